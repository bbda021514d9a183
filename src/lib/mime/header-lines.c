/* This is a wide file. */
#include "mime/header-lines.h"

#include "bytes/stride.h"

void header_find_field_ends(Span text, FieldEnds *found)
{
    const char *end = span_end(text);
    guint32 *out = found->ends;

    for (const char *at = text.data; at < end; at += MIN(STRIDE, end - at)) {
        Stride next = stride_load_until(at + 1, end);
        uint64_t ends = stride_equal(stride_load_until(at, end), '\n') & ~stride_any(next, " \t");
        uint64_t stops = ends & stride_any(next, "\n\r-");
        guint32 offset = (guint32)(at + 1 - text.data);

        /* Few strides hold over three ends. Always writing three avoids a mispredicted branch. */
        ends &= stops ^ (stops - 1);
        guint32 *last = out + __builtin_popcountll(ends);
        do {
#pragma GCC unroll 3
            for (int i = 0; i < 3; i++, ends &= ends - 1)
                *out++ = offset + (guint32)first_bit(ends | UINT64_C(1) << (STRIDE - 1));
        } while (G_UNLIKELY(ends != 0));
        out = last;

        found->count = (size_t)(out - found->ends);
        if (stops != 0 || found->count >= FIELD_BATCH)
            return;
    }
    if (out == found->ends || out[-1] < text.length)
        *out++ = (guint32)text.length;
    found->count = (size_t)(out - found->ends);
}

const char *header_find_blank_line(Span text)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end; at += MIN(STRIDE, end - at)) {
        uint64_t bits = stride_equal(stride_load_until(at, end), '\n') &
                        stride_any(stride_load_until(at + 1, end), "\n\r");

        for (; G_UNLIKELY(bits != 0); bits &= bits - 1) {
            const char *line = at + first_bit(bits) + 1;

            if (span_starts_with_line_end(span_between(line, end)))
                return line;
        }
    }
    return end;
}
