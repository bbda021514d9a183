/* This is a wide file. glibc's memmem() is several times slower on the short texts of mail. */
#include "bytes/search.h"

#include "bytes/stride.h"

/* How far ahead of a long search the memory is asked for. */
#define PREFETCH_DISTANCE 1024

ALWAYS_INLINE uint64_t mark_byte(Stride stride, char byte, unsigned char fold)
{
    unsigned char folded = (unsigned char)byte | fold;

    return stride_range(stride, fold, folded, folded);
}

/* The first match among the positions from @at that @bits marks, or NULL. */
ALWAYS_INLINE const char *confirm(const char *at, uint64_t bits, Span text, unsigned char fold)
{
    for (; bits != 0; bits &= bits - 1) {
        Span here = {at + first_bit(bits), text.length};

        if (fold != 0 ? span_equal_nocase(here, text) : span_equal(here, text))
            return here.data;
    }
    return NULL;
}

/* Compares three bytes of @text at every position, without the bits @fold, and then the rest. */
ALWAYS_INLINE const char *search(const char *at, const char *end, Span text, unsigned char fold)
{
    size_t middle = text.length / 2;
    size_t last = text.length - 1;
    ptrdiff_t positions = end - at - (ptrdiff_t)last;
    const char *found = NULL;

    for (; positions >= STRIDE; positions -= STRIDE, at += STRIDE) {
        uint64_t bits = mark_byte(stride_load(at), text.data[0], fold) &
                        mark_byte(stride_load(at + middle), text.data[middle], fold) &
                        mark_byte(stride_load(at + last), text.data[last], fold);

        __builtin_prefetch(at + MIN(positions, PREFETCH_DISTANCE));
        if (G_UNLIKELY(bits != 0) && (found = confirm(at, bits, text, fold)) != NULL)
            return found;
    }
    if (positions > 0) {
        Stride rest = stride_load_until(at, end);

        found = confirm(at,
                        mark_byte(rest, text.data[0], fold) & bits_below(positions) &
                            mark_byte(stride_load_until(at + last, end), text.data[last], fold),
                        text, fold);
    }
    return found != NULL ? found : end;
}

const char *search_text(const char *at, const char *end, Span text)
{
    return search(at, end, text, 0);
}

const char *search_text_nocase(const char *at, const char *end, Span word)
{
    return search(at, end, word, 'a' - 'A');
}
