/* This is a wide file. */
#include "mime/quoted-printable-decoder.h"

#include "bytes/escapes.h"
#include "bytes/stride.h"

static inline int hex_value(char digit)
{
    return (digit & 0xF) + 9 * (digit >> 6);
}

/* Reads the "=" at @at, which need not turn out to start an escape. */
ALWAYS_INLINE Escape read_escape(const char *at, const char *end, char *out)
{
    /* The two usual forms alternate unpredictably, so they are told apart without a branch. */
    if (G_LIKELY(end - at >= 3)) {
        size_t is_hex = (size_t)g_ascii_isxdigit(at[1]) & (size_t)g_ascii_isxdigit(at[2]);
        size_t is_break = at[1] == '\n';

        *out = (char)((unsigned)hex_value(at[1]) << 4 | (unsigned)hex_value(at[2]));
        if (G_LIKELY(is_hex | is_break))
            return (Escape){2 + is_hex, is_hex};
    }

    /* Transport may pad a soft line break with blanks. */
    const char *after = skip_blanks(at + 1, end);
    if (end - after >= 2 && after[0] == '\r' && after[1] == '\n')
        after++;
    if (after == end || *after == '\n')
        return (Escape){(size_t)(after - at) + (after < end ? 1 : 0), 0};
    return escape_literal(at, out);
}

/* Copies a whole stride, which is quicker than copying just the bytes that are wanted of it. */
ALWAYS_INLINE void copy_stride(char *out, const char *at, const char *end)
{
    Stride stride = stride_load_until(at, end);

    memcpy(out, &stride, sizeof stride);
}

/*
 * Decodes from @at until the source ends or *@count bytes are made, and returns where it stopped.
 * *@count becomes the number made. @out may be NULL, and otherwise has a stride of room to spare.
 */
ALWAYS_INLINE const char *decode(const char *at, const char *end, char *out, size_t *count)
{
    size_t made = 0;
    char unwanted = 0;

    while (at < end && made < *count) {
        const char *stride = at;
        ptrdiff_t length = MIN(end - at, (ptrdiff_t)MIN(*count - made, (size_t)STRIDE));
        uint64_t signs = stride_equal(stride_load_until(at, end), '=') & bits_below(length);

        /* No escape holds a second "=", so each of these is the start of one. */
        for (; signs != 0; signs &= signs - 1) {
            const char *sign = stride + first_bit(signs);

            if (out != NULL)
                copy_stride(out + made, at, end);
            made += (size_t)(sign - at);

            Escape escape = read_escape(sign, end, out != NULL ? out + made : &unwanted);
            made += escape.produced;
            at = sign + escape.consumed;
        }
        if (out != NULL)
            copy_stride(out + made, at, end);

        ptrdiff_t plain = MAX(stride + length - at, 0);
        made += (size_t)plain;
        at += plain;
    }
    *count = made;
    return at;
}

void quoted_printable_decode(Span source, Buffer *out)
{
    char *room = buffer_reserve(out, source.length + STRIDE);
    size_t count = SIZE_MAX;

    if (room != NULL) {
        decode(source.data, span_end(source), room, &count);
        out->length += count;
    }
}

const char *quoted_printable_skip(Span source, size_t count)
{
    return decode(source.data, span_end(source), NULL, &count);
}
