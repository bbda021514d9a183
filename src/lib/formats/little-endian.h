/* Reading Microsoft's binary formats. A read past the end gives nothing, and is remembered. */
#pragma once

#include "bytes/span.h"

typedef struct {
    Span rest;
    bool is_damaged;
} ByteReader;

static inline Span byte_reader_take(ByteReader *reader, size_t length)
{
    Span taken = span_head(reader->rest, length);

    reader->is_damaged |= taken.length < length;
    reader->rest = span_skip(reader->rest, length);
    return taken;
}

/* The number in the first four of @bytes, or in all if there are fewer. */
static inline guint32 little_endian(Span bytes)
{
    guint32 number = 0;

    for (size_t i = MIN(bytes.length, sizeof number); i > 0; i--)
        number = number << 8 | (guchar)bytes.data[i - 1];
    return number;
}

static inline guint32 byte_reader_number(ByteReader *reader, size_t length)
{
    return little_endian(byte_reader_take(reader, length));
}
