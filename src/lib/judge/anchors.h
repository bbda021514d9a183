/* The places in an HTML document that a fragment can name. They are gathered on first use. */
#pragma once

#include "bytes/string-table.h"
#include "charset/ascii-view.h"

typedef struct {
    const AsciiView *view;
    bool xml;
    bool gathered;
    StringTable names; /* in UTF-8 */
} Anchors;

static inline Anchors anchors_new(const AsciiView *view, bool xml, Memory *memory)
{
    return (Anchors){.view = view, .xml = xml, .names = string_table_new(memory)};
}

static inline void anchors_clear(Anchors *anchors)
{
    string_table_clear(&anchors->names);
}

/* Whether @fragment, in UTF-8 and without its "#", leads to a place in the document. */
bool anchors_contain(Anchors *anchors, Span fragment);
