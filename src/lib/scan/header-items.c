/* This is a wide file. */
#include "scan/header-items.h"

#include "bytes/stride.h"

bool header_may_have_relative_items(Span field)
{
    uint64_t doubts = 0;
    uint64_t follows_bracket = 0;
    uint64_t goes_on = 0; /* the letters after a bracket reach into the next stride */

    for (ptrdiff_t done = 0; done <= (ptrdiff_t)field.length; done += STRIDE) {
        Stride own = stride_load_until(field.data, done, span_end(field));
        Stride next = stride_load_until(field.data, done + 1, span_end(field));
        Stride fifth = stride_load_until(field.data, done + 4, span_end(field));
        uint64_t brackets = stride_any(own, "<");
        uint64_t starts = brackets << 1 | follows_bracket;
        uint64_t letters = 0;
        uint64_t ends = 0;

        EACH_VECTOR (i)
            letters |= marks_bits(vector_range(vector_fold(own.vectors[i]), 'a', 'z'), i);

        /* Adding a bit at the start of a run of letters carries it to the byte after them. */
        goes_on = __builtin_add_overflow(letters, (starts & letters) | goes_on, &ends);
        follows_bracket = brackets >> (STRIDE - 1);
        doubts |= (starts & ~letters) | (ends & ~letters & ~stride_any(own, ":"));
        /* "<URL:" has no scheme, and "=?" opens an encoded-word. */
        doubts |=
            (brackets & stride_any(fifth, ":")) | (stride_any(own, "=") & stride_any(next, "?"));
    }
    return doubts != 0;
}
