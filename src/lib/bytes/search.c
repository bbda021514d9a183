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

/* @bits without the positions from @at that come before the first match. */
ALWAYS_INLINE uint64_t confirm(const char *at, uint64_t bits, Span text, unsigned char fold)
{
    for (; bits != 0; bits &= bits - 1) {
        Span here = {at + first_bit(bits), text.length};

        if (fold != 0 ? span_equal_nocase(here, text) : span_equal(here, text))
            break;
    }
    return bits;
}

/* Compares three bytes of @text at every position, without the bits @fold, and then the rest. */
ALWAYS_INLINE const char *search(const char *at, const char *end, Span text, unsigned char fold)
{
    size_t middle = text.length / 2;
    size_t last = text.length - 1;
    ptrdiff_t positions = end - at - (ptrdiff_t)last;
    uint64_t bits = 0;

    for (; positions >= STRIDE; positions -= STRIDE, at += STRIDE) {
        bits = mark_byte(stride_load(at), text.data[0], fold) &
               mark_byte(stride_load(at + middle), text.data[middle], fold) &
               mark_byte(stride_load(at + last), text.data[last], fold);

        __builtin_prefetch(at + MIN(positions, PREFETCH_DISTANCE));
        if (G_UNLIKELY(bits != 0) && (bits = confirm(at, bits, text, fold)) != 0)
            return at + first_bit(bits);
    }
    if (positions > 0) {
        bits = mark_byte(stride_load_until(at, end), text.data[0], fold) &
               mark_byte(stride_load_until(at + last, end), text.data[last], fold);
        bits = confirm(at, bits & bits_below(positions), text, fold);
    }
    return bits != 0 ? at + first_bit(bits) : end;
}

const char *search_text(const char *at, const char *end, Span text)
{
    return search(at, end, text, 0);
}

const char *search_text_nocase(const char *at, const char *end, Span word)
{
    return search(at, end, word, 'a' - 'A');
}
