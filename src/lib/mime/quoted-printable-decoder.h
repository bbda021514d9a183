/* Decoding quoted-printable, and the way back from a position in the result to the source. */
#pragma once

#include "bytes/buffer.h"
#include "bytes/wide.h"

/*
 * Appends what @source stands for. Unless @trail is NULL, it gets what the way back needs: for each
 * stride of the source, a guint64 with the bits of the bytes that made one.
 */
DECLARE_WIDE(void, quoted_printable_decode, Span source, Buffer *out, Buffer *trail);
#define quoted_printable_decode WIDE(quoted_printable_decode)

/* How far the way back has been followed. It starts with only its source and its trail set. */
typedef struct {
    Span source;
    const Buffer *trail;
    size_t strides; /* how many have been passed */
    size_t made;    /* by those */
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
