/* This is a wide file. glibc's memmem() is several times slower on the short texts of mail. */
#include "bytes/search.h"

#include "bytes/stride.h"

/* How many strides ahead to ask for text that has to come from memory. */
#define FAR_AHEAD 64

/* @bits without the positions from @at that come before the first match. */
ALWAYS_INLINE uint64_t confirm(const char *at, uint64_t bits, Span text, bool folds)
{
    for (; bits != 0; bits &= bits - 1) {
        Span here = {at + first_bit(bits), text.length};

        if (folds ? span_equal_nocase(here, text) : span_equal(here, text))
            break;
    }
    return bits;
}

ALWAYS_INLINE Vector match_byte(Vector bytes, char byte, bool folds)
{
    return folds ? vector_match(vector_fold(bytes), (char)(byte | ('a' - 'A')))
                 : vector_match(bytes, byte);
}

ALWAYS_INLINE Marks mark_byte(Vector bytes, char byte, bool folds)
{
    return folds ? vector_equal(match_byte(bytes, byte, true), '\0') : vector_equal(bytes, byte);
}

/*
 * Compares the first and last byte of @text at every position, and then the rest. Unless the first
 * @is_rare, the middle one is compared at every position too.
 */
ALWAYS_INLINE const char *search(const char *at, const char *end, Span text, bool folds,
                                 bool is_rare)
{
    ptrdiff_t middle = (ptrdiff_t)text.length / 2;
    ptrdiff_t last = (ptrdiff_t)text.length - 1;
    const char probes[] = {text.data[0], text.data[middle], text.data[last]};
    ptrdiff_t positions = end - at - last;
    uint64_t bits = 0;

    if (positions < STRIDE) {
        Stride firsts = stride_load_until(at, 0, end);

        EACH_VECTOR (i)
            bits |= marks_bits(mark_byte(firsts.vectors[i], probes[0], folds), i);
        bits = confirm(at, bits & bits_below(MAX(positions, 0)), text, folds);
        return bits != 0 ? at + first_bit(bits) : end;
    }
    /* The final stride overlaps the one before it, and so needs no padding. */
    const char *final = at + positions - STRIDE;
    for (bool is_last = false;; at = final, is_last = true) {
        for (ptrdiff_t step = stride_to_line(at); at <= final; at += step, step = STRIDE) {
            stride_prefetch(at, NEAR_AHEAD);
            EACH_VECTOR (i) {
                Vector misses =
                    match_byte(stride_load(at).vectors[i], probes[0], folds && !is_rare) |
                    match_byte(stride_load(at + last).vectors[i], probes[2], folds);

                if (!is_rare)
                    misses |= match_byte(stride_load(at + middle).vectors[i], probes[1], folds);
                bits |= marks_bits(vector_equal(misses, '\0'), i);
            }
            if (UNLIKELY(bits != 0) && (bits = confirm(at, bits, text, folds)) != 0)
                return at + first_bit(bits);
        }
        if (is_last)
            return end;
    }
}

const char *search_text(const char *at, const char *end, Span text)
{
    return *text.data == '\n' ? search(at, end, text, false, true)
                              : search(at, end, text, false, false);
}

const char *search_text_nocase(const char *at, const char *end, Span word)
{
    return *word.data == '<' ? search(at, end, word, true, true)
                             : search(at, end, word, true, false);
}

const char *search_either_line(const char *at, const char *end, Span exact, Span word)
{
    ptrdiff_t exact_last = (ptrdiff_t)exact.length - 1;
    ptrdiff_t word_last = (ptrdiff_t)word.length - 1;
    const char probes[] = {exact.data[1], exact.data[exact_last], word.data[1],
                           word.data[word_last]};

    for (ptrdiff_t step = stride_to_line(at); end - at >= STRIDE + MAX(exact_last, word_last);
         at += step, step = STRIDE) {
        Stride feeds = stride_load(at);
        Stride firsts = stride_load(at + 1);
        Stride exact_lasts = stride_load(at + exact_last);
        Stride word_lasts = stride_load(at + word_last);
        uint64_t bits = 0;

        EACH_VECTOR (i)
            bits |= marks_bits(vector_equal(feeds.vectors[i], '\n') &
                                   ((mark_byte(firsts.vectors[i], probes[0], false) &
                                     mark_byte(exact_lasts.vectors[i], probes[1], false)) |
                                    (mark_byte(firsts.vectors[i], probes[2], true) &
                                     mark_byte(word_lasts.vectors[i], probes[3], false))),
                               i);
        stride_prefetch(at, FAR_AHEAD);
        if (UNLIKELY(bits != 0) &&
            (bits = confirm(at, bits, exact, false) | confirm(at, bits, word, true)) != 0)
            return at + first_bit(bits);
    }

    const char *found = search_text(at, end, exact);
    const char *other = search_text_nocase(at, end, word);
    return MIN(found, other);
}
