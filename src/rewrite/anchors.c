#include "rewrite/anchors.h"

#include "bytes/search.h"

typedef struct {
    Anchors *anchors;
    Meaning meaning;
} Gathering;

Anchors anchors_new(const AsciiView *view, bool xml, Memory *memory)
{
    return (Anchors){.view = view, .xml = xml, .names = table_new(memory)};
}

void anchors_clear(Anchors *anchors)
{
    table_clear(&anchors->names);
}

static void add_anchor(const Reference *name, void *data)
{
    Gathering *gathering = data;
    Anchors *anchors = gathering->anchors;

    table_add(&anchors->names, meaning_read(&gathering->meaning, anchors->view, name), SPAN(""), 0);
}

static void gather(Anchors *anchors)
{
    Memory *memory = anchors->names.text.memory;
    Gathering gathering = {.anchors = anchors};

    meaning_init(&gathering.meaning, memory);
    html_scan_anchors((Markup){anchors->view->text, anchors->xml},
                      &(Sink){add_anchor, &gathering, memory});
    meaning_clear(&gathering.meaning);
    table_seal(&anchors->names);
    anchors->gathered = true;
}

/* HTML Standard, "find a potential indicated element": as written, then percent-decoded. */
bool anchors_contain(Anchors *anchors, Span fragment)
{
    if (fragment.length == 0 || span_equal_nocase(fragment, SPAN("top")))
        return true;
    if (!anchors->gathered)
        gather(anchors);
    if (table_find(&anchors->names, fragment) != NULL)
        return true;
    if (!span_has(fragment, '%'))
        return false;

    g_autofree char *decoded = g_uri_unescape_segment(fragment.data, span_end(fragment), NULL);
    return decoded != NULL && table_find(&anchors->names, span_of_string(decoded)) != NULL;
}
