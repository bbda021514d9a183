#include "judge/anchors.h"

#include "judge/utf8-reading.h"
#include "scan/html/html.h"
#include "target/host.h"

typedef struct {
    Anchors *anchors;
    Utf8Reading utf8;
} Gathering;

static void add_anchor(const Reference *name, void *data)
{
    Gathering *gathering = data;
    Anchors *anchors = gathering->anchors;

    if (name->raw.length > 0)
        string_table_add(&anchors->names, (StringEntry){.key = utf8_reading_decode(
                                                            &gathering->utf8, anchors->view, name),
                                                        .value = SPAN("")});
}

static void gather(Anchors *anchors)
{
    Memory *memory = anchors->names.text.memory;
    Gathering gathering = {.anchors = anchors};

    utf8_reading_init(&gathering.utf8, memory);
    html_scan_anchors((Markup){anchors->view->text, anchors->xml},
                      &(Sink){add_anchor, &gathering, .memory = memory});
    utf8_reading_clear(&gathering.utf8);
    string_table_seal(&anchors->names);
    anchors->gathered = true;
}

/* HTML Standard, "find a potential indicated element": as written, then percent-decoded. */
G_GNUC_NO_INLINE bool anchors_contain(Anchors *anchors, Span fragment)
{
    if (fragment.length == 0 || span_equal_nocase(fragment, SPAN("top")))
        return true;
    if (!anchors->gathered)
        gather(anchors);
    if (string_table_find(&anchors->names, fragment) != NULL)
        return true;

    g_auto(Buffer) decoded = buffer_new(anchors->names.text.memory);
    append_hex_decoded(&decoded, fragment, '%');
    return string_table_find(&anchors->names, buffer_span(&decoded)) != NULL;
}
