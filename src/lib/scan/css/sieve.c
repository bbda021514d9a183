/* This is a wide file. */
#include "scan/css/sieve.h"

#include "bytes/stride.h"

const char *css_sieve(const char *at, const char *end)
{
    /* A name may have ended just before @at. */
    uint64_t follows_name = 1;

    for (; at < end; at += MIN(STRIDE, end - at)) {
        Stride stride = stride_load_until(at, end);
        uint64_t name_ends =
            stride_range(stride, 'a' - 'A', 'l', 'l') | stride_range(stride, 'a' - 'A', 't', 't');
        uint64_t marks =
            stride_any(stride, "\"'@\\") |
            (stride_equal(stride, '(') & (name_ends << 1 | follows_name)) |
            (stride_equal(stride, '/') & stride_equal(stride_load_until(at + 1, end), '*'));

        if (marks != 0)
            return at + first_bit(marks);
        follows_name = name_ends >> (STRIDE - 1);
    }
    return end;
}
