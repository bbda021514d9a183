/* Finding inline PGP blocks (RFC 4880 section 6.2), whose text must not change. */
#pragma once

#include "bytes/span.h"

typedef struct {
    Span text;
    Span block; /* the one last found; no data before the first search */
} Armour;

/* Whether @part of the text overlaps a block. Successive parts must not go backwards. */
bool armour_covers(Armour *armour, Span part);
