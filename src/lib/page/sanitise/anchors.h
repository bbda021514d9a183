/*
 * Making "#name" links work in a box. A browser looks for their target outside shadow trees only.
 * So each target gets an empty stand-in outside the tree, which a slot displays at the right place.
 */
#pragma once

#include "bytes/buffer.h"

typedef struct {
    Buffer names;   /* each ends with NUL */
    Buffer wanted;  /* of size_t, offsets into the names */
    Buffer targets; /* of Target, in the order of the output */
} BoxAnchors;

BoxAnchors box_anchors_new(Memory *memory);
void box_anchors_clear(BoxAnchors *anchors);

/* Notes a link to the fragment @name, as escape_url() wrote it. */
void box_anchors_want(BoxAnchors *anchors, Span name);

/* Notes that @position in the output has the id or @name, which is HTML text. */
void box_anchors_offer(BoxAnchors *anchors, Span name, size_t position);

/* Inserts the slots into @out, and appends the stand-ins to @stand_ins. */
void box_anchors_place(const BoxAnchors *anchors, Buffer *out, Buffer *stand_ins);
