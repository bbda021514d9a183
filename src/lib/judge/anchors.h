/* The places in an HTML document that a fragment can name. They are gathered on first use. */
#pragma once

#include "charset/ascii-view.h"

typedef struct {
    const AsciiView *view;
    bool xml;
    bool gathered;
    /* Of the names, sorted. A sender who makes two collide only keeps a link as it is. */
    Buffer hashes;
} Anchors;

static inline Anchors anchors_new(const AsciiView *view, bool xml, Memory *memory)
{
    return (Anchors){.view = view, .xml = xml, .hashes = buffer_new(memory)};
}

static inline void anchors_clear(Anchors *anchors)
{
    buffer_clear(&anchors->hashes);
}

/* Whether @fragment, in UTF-8 and without its "#", leads to a place in the document. */
bool anchors_contain(Anchors *anchors, Span fragment);
