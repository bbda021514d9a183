/*
 * Making "#name" links work in a box. A browser looks for their target outside shadow trees only.
 * So each target gets an empty stand-in outside the tree, which a slot displays at the right place.
 */
#pragma once

#include "bytes/string-table.h"
#include "page/writer.h"

typedef struct {
    StringTable wanted;
    Buffer targets; /* of Target, in the order of the output */
    Buffer key;
} BoxAnchors;

BoxAnchors box_anchors_new(Memory *memory);
void box_anchors_clear(BoxAnchors *anchors);

/* Notes a link to @fragment, which is without its "#". */
void box_anchors_want(BoxAnchors *anchors, Span fragment);

/* Notes that the output has the id or @name at @mark. It is HTML text, and is not copied. */
void box_anchors_offer(BoxAnchors *anchors, Span name, WriterMark mark);

/* Inserts the slots into @out, and writes the stand-ins to @stand_ins. */
void box_anchors_place(BoxAnchors *anchors, Writer *out, Writer *stand_ins);
