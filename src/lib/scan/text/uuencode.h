/*
 * Uuencoded files in plain text. Their alphabet can spell "<URL:...>", and an edit there would
 * corrupt the file.
 */
#pragma once

#include "bytes/span.h"

/* Start with only the text set. */
typedef struct {
    Span text;
    Span block; /* the first one that does not end before the last position asked about */
} UuencodedBlocks;

/* Whether any of @url is uuencoded data. Successive URLs must not go backwards. */
bool uuencoded_blocks_touch(UuencodedBlocks *blocks, Span url);
