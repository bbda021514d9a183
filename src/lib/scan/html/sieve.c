/* This is a wide file. */
#include "scan/html/sieve.h"

#include "bytes/stride.h"

/* What one stride hands on to the next. Each member is 0 or 1, apart from the last. */
typedef struct {
    uint64_t in_tag;
    uint64_t in_word;
    uint64_t after_opening;
    uint64_t after_equals;
    uint64_t after_letter;
    uint64_t in_quotes; /* all bits or none */
} Carry;

/* The bits just after those of @bits. */
ALWAYS_INLINE uint64_t follow(uint64_t bits, uint64_t *carry)
{
    uint64_t followers = bits << 1 | *carry;

    *carry = bits >> (STRIDE - 1);
    return followers;
}

/*
 * The bits from each of @starts up to and including the first that is not in @run. An addition
 * finds them, as its carry ripples through the run. A start within such a stretch comes out unset.
 */
ALWAYS_INLINE uint64_t extend(uint64_t starts, uint64_t run, uint64_t *carry)
{
    uint64_t sum = 0;
    bool overflows = __builtin_add_overflow(run, starts, &sum);

    overflows |= __builtin_add_overflow(sum, *carry, &sum);
    *carry = overflows;
    return sum ^ run;
}

/* The bits from each odd one of @quotes up to, but not including, the next one. */
ALWAYS_INLINE uint64_t between(uint64_t quotes, uint64_t *carry)
{
#pragma GCC unroll 6
    for (int distance = 1; distance < STRIDE; distance *= 2)
        quotes ^= quotes << distance;
    quotes ^= *carry;
    *carry = 0 - (quotes >> (STRIDE - 1));
    return quotes;
}

/* Those of the @name_ends in the stride at @at that may end a name of interest. */
ALWAYS_INLINE uint64_t find_endings(const char *at, uint64_t name_ends, const NameEndings *endings)
{
    uint64_t found = 0;

    name_ends &= stride_match_tables(at + 1 - ENDING_LENGTH, endings->groups, ENDING_LENGTH);
    for (; name_ends != 0; name_ends &= name_ends - 1)
        found |= html_has_ending(endings, at + first_bit(name_ends)) << first_bit(name_ends);
    return found;
}

/* Sets the bits of the tags' "<" in *@starts, and returns those at which the reader is needed. */
ALWAYS_INLINE uint64_t sift(const char *at, const NameEndings *endings, Carry *carry,
                            uint64_t *starts)
{
    Stride stride = stride_load(at);
    uint64_t opening = stride_equal(stride, '<');
    uint64_t closing = stride_equal(stride, '>');
    uint64_t slash = stride_equal(stride, '/');
    uint64_t letter = stride_letters(stride);
    uint64_t space = stride_equal(stride, ' ') |
                     (stride_range(stride, 0, '\t', '\r') & ~stride_equal(stride, '\v'));

    /* A plain tag ends at its first ">", and its only quotes are pairs of double ones. */
    uint64_t in_tag = extend(opening, ~closing, &carry->in_tag);
    uint64_t quote = stride_equal(stride, '"') & in_tag;
    uint64_t in_quotes = between(quote, &carry->in_quotes);
    uint64_t bare = in_tag & ~in_quotes;
    uint64_t odd = (opening & ~in_tag) | (closing & in_quotes) |
                   (stride_equal(stride, '\'') & bare) |
                   (follow(opening, &carry->after_opening) & ~(letter | slash));

    /* Each "=" stands between a name and its value, and each pair of quotes follows an "=". */
    uint64_t equals = stride_equal(stride, '=') & bare;
    uint64_t after_equals = follow(equals, &carry->after_equals);
    uint64_t after_letter = follow(letter, &carry->after_letter);
    uint64_t word = ~(space | closing | quote);
    uint64_t name_or_bare_value = extend((opening | after_equals) & word, word, &carry->in_word);

    odd |= (equals & (name_or_bare_value | after_equals | ~after_letter)) | (after_equals & space) |
           (quote & in_quotes & ~after_equals);

    /* A style attribute holds no URL without one of these, so its name is not among the endings. */
    odd |= stride_any(stride, "(@&") & in_tag;

    *starts = opening & in_tag;
    return odd |
           find_endings(at, (space | slash | closing | equals) & bare & after_letter, endings);
}

const char *html_sieve(const char *at, const char *end, const NameEndings *endings)
{
    const char *last_start = at;
    Carry carry = {0};

    for (; end - at >= STRIDE; at += STRIDE) {
        uint64_t starts = 0;
        uint64_t stops = sift(at, endings, &carry, &starts);

        starts &= stops ^ (stops - 1);
        last_start = starts != 0 ? at + last_bit(starts | 1) : last_start;
        if (stops != 0)
            break;
    }
    return last_start;
}
