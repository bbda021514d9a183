/* The places in an HTML document that a fragment can name. They are gathered on first use. */
#pragma once

#include "rewrite/meaning.h"
#include "rewrite/table.h"
#include "scan/html.h"

typedef struct {
    const AsciiView *view;
    bool xml;
    bool gathered;
    Table names;
} Anchors;

Anchors anchors_new(const AsciiView *view, bool xml, Memory *memory);
void anchors_clear(Anchors *anchors);

/* Whether @fragment, in UTF-8 and without its "#", leads to a place in the document. */
bool anchors_contain(Anchors *anchors, Span fragment);
