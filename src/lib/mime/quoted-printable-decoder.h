/* Decoding quoted-printable, and the way back from a position in the result to the source. */
#pragma once

#include "bytes/buffer.h"
#include "bytes/wide.h"

/* Appends what @source stands for. */
DECLARE_WIDE(void, quoted_printable_decode, Span source, Buffer *out);
#define quoted_printable_decode WIDE(quoted_printable_decode)

/* How far the way back has been followed. It starts with only its source set. */
typedef struct {
    Span source;
    size_t read; /* in whole strides */
    size_t made;
    ptrdiff_t overhang;
    /* Of the last stride, the bytes that made one, and those of them that started an escape. */
    guint64 kept;
    guint64 escapes;
} QuotedPrintableCursor;

/*
 * The position in the source just after whatever makes its first @count decoded bytes. Successive
 * counts must not go down.
 */
DECLARE_WIDE(const char *, quoted_printable_locate, QuotedPrintableCursor *cursor, size_t count);
#define quoted_printable_locate WIDE(quoted_printable_locate)

static inline bool quoted_printable_opens_with_hex(const char *at, const char *end)
{
    return end - at >= 2 && g_ascii_isxdigit(at[0]) && g_ascii_isxdigit(at[1]);
}
