#include "judge/anchors.h"

#include "bytes/search.h"
#include "judge/utf8-reading.h"
#include "scan/html/html.h"

#include <stdlib.h>

#define FNV_START G_GUINT64_CONSTANT(0xCBF29CE484222325)
#define FNV_PRIME G_GUINT64_CONSTANT(0x100000001B3)

typedef struct {
    Anchors *anchors;
    Utf8Reading utf8;
} Gathering;

static guint64 hash_name(Span name, bool percent_decoded)
{
    guint64 hash = FNV_START;

    for (const char *at = name.data, *end = span_end(name); at < end; at++) {
        int byte = (guchar)*at;

        if (percent_decoded && byte == '%' && end - at > 2 && g_ascii_isxdigit(at[1]) &&
            g_ascii_isxdigit(at[2])) {
            byte = g_ascii_xdigit_value(at[1]) << 4 | g_ascii_xdigit_value(at[2]);
            at += 2;
        }
        hash = (hash ^ (guint64)byte) * FNV_PRIME;
    }
    return hash;
}

static int compare_hashes(const void *left, const void *right)
{
    guint64 first = *(const guint64 *)left;
    guint64 second = *(const guint64 *)right;

    return (first > second) - (first < second);
}

static void add_anchor(const Reference *name, void *data)
{
    Gathering *gathering = data;
    Anchors *anchors = gathering->anchors;

    if (name->raw.length > 0) {
        guint64 hash = hash_name(utf8_reading_decode(&gathering->utf8, anchors->view, name), false);

        BUFFER_PUSH(&anchors->hashes, hash);
    }
}

static void gather(Anchors *anchors)
{
    Memory *memory = anchors->hashes.memory;
    Gathering gathering = {.anchors = anchors};

    utf8_reading_init(&gathering.utf8, memory);
    html_scan_anchors((Markup){anchors->view->text, anchors->xml},
                      &(Sink){add_anchor, &gathering, memory});
    utf8_reading_clear(&gathering.utf8);
    if (anchors->hashes.length > 0)
        qsort(anchors->hashes.data, BUFFER_COUNT(&anchors->hashes, guint64), sizeof(guint64),
              compare_hashes);
    anchors->gathered = true;
}

static bool has_hash(const Anchors *anchors, guint64 hash)
{
    return anchors->hashes.length > 0 &&
           bsearch(&hash, anchors->hashes.data, BUFFER_COUNT(&anchors->hashes, guint64),
                   sizeof hash, compare_hashes) != NULL;
}

/* HTML Standard, "find a potential indicated element": as written, then percent-decoded. */
bool anchors_contain(Anchors *anchors, Span fragment)
{
    if (fragment.length == 0 || span_equal_nocase(fragment, SPAN("top")))
        return true;
    if (!anchors->gathered)
        gather(anchors);
    return has_hash(anchors, hash_name(fragment, false)) ||
           (span_has(fragment, '%') && has_hash(anchors, hash_name(fragment, true)));
}
