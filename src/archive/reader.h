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

typedef struct {
    Span text;
    Buffer slices; /* of Slice; they tile the text */
    Buffer storage;
} Messages;

/*
 * Replaces @messages with the next ones; there are no slices at the end of the input. A message
 * past the limit comes in pieces, of which the first is past it too.
 */
bool reader_next(Reader *reader, Messages *messages, GError **error);
