/* Cutting a Source into batches of whole messages. */
#pragma once

#include "archive/mbox.h"
#include "archive/source.h"

typedef struct {
    Source *source;
    bool is_mbox;
    size_t message_limit;
    MboxSearch search;
} Reader;

typedef struct {
    size_t length;
    bool is_overflow; /* more of a message that was past the limit, not one of its own */
} Slice;

/*
 * Moves the next messages into @bytes, and describes each with a Slice in @slices; none at the
 * end of the input. A message past the limit comes in pieces, of which the first is past it too.
 */
bool reader_next(Reader *reader, Buffer *bytes, Buffer *slices, GError **error);
