/* This is a wide file. */
#include "scan/css/sieve.h"

#include "bytes/stride.h"

const char *css_sieve(const char *at, const char *end)
{
    /* A name may have ended just before @at. */
    uint64_t follows_name = 1;

    for (; at < end; at += MIN(STRIDE, end - at)) {
        Stride own = stride_load_until(at, 0, end);
        Stride next = stride_load_until(at, 1, end);
        uint64_t name_ends = 0;
        uint64_t marks = 0;

        stride_prefetch(at, NEAR_AHEAD);
        EACH_VECTOR (i) {
            Vector bytes = own.vectors[i];
            Marks comments = vector_equal(bytes, '/') & vector_equal(next.vectors[i], '*');

            name_ends |= marks_bits(vector_any(vector_fold(bytes), "lt"), i);
            marks |= marks_bits(vector_any(bytes, "\"'@\\") | comments, i);
        }
        marks |= stride_any(own, "(") & (name_ends << 1 | follows_name);
        if (marks != 0)
            return at + first_bit(marks);
        follows_name = name_ends >> (STRIDE - 1);
    }
    return end;
}
