/* Decoding quoted-printable, and the way back from a position in the result to the source. */
#pragma once

#include "bytes/buffer.h"
#include "bytes/wide.h"

/* Appends what @source stands for. */
DECLARE_WIDE(void, quoted_printable_decode, Span source, Buffer *out);
#define quoted_printable_decode WIDE(quoted_printable_decode)

/* The position in @source just after whatever makes its first @count decoded bytes. */
DECLARE_WIDE(const char *, quoted_printable_skip, Span source, size_t count);
#define quoted_printable_skip WIDE(quoted_printable_skip)

static inline bool quoted_printable_opens_with_hex(const char *at, const char *end)
{
    return end - at >= 2 && g_ascii_isxdigit(at[0]) && g_ascii_isxdigit(at[1]);
}
