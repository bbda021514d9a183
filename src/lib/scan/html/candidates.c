/* This is a wide file. */
#include "scan/html/candidates.h"

#include "bytes/stride.h"
#include "url/split.h"

G_STATIC_ASSERT(CANDIDATE_MARGIN >= STRIDE);

/* Whether a stride, and the few bytes that are looked at after a candidate, are left. */
static inline bool has_room(const char *at, const char *end)
{
    return end - at >= STRIDE + 2 + BLOCK_SIZE;
}

/* The bytes of the stride at @at that may follow one of @words, and the "!" of each "<!". */
ALWAYS_INLINE uint64_t filter_stride(const char *at, const Words *words)
{
    Stride own = stride_load(at);
    Stride before = stride_load(at - 1);
    uint64_t bits = 0;

    EACH_VECTOR (i) {
        Vector groups = ~(Vector){0};

#pragma GCC unroll 5
        for (int j = 0; j < ENDING_LENGTH; j++)
            groups &=
                vector_look_up(words->endings[j], stride_load(at - ENDING_LENGTH + j).vectors[i]);

        Marks ends = vector_below(own.vectors[i], '?') & vector_differs(own.vectors[i], '-') &
                     vector_differs(groups, '\0') & ~vector_below(before.vectors[i], 'A');
        Marks declarations =
            vector_equal(before.vectors[i], '<') & vector_equal(own.vectors[i], '!');

        bits |= marks_bits(ends | declarations, i);
    }
    return bits;
}

/* CSS has no URL without a function or an at-rule, either of which may be escaped. */
ALWAYS_INLINE bool is_plain_style(const char *value, const char *end, const char *stops)
{
    for (; has_room(value, end); value += STRIDE) {
        uint64_t bits = stride_any(stride_load(value), stops);

        if (bits != 0)
            return value[first_bit(bits)] == *stops;
    }
    return false;
}

/* Whether the attribute whose name ends at @at, if it is one, may hold a wanted reference. */
ALWAYS_INLINE bool may_hold_url(const char *at, const char *end, WordUse use, bool skips_absolute)
{
    if (*at != '=')
        return byte_is_space(*at) || byte_is_one_of(*at, "/>");
    if (use & WORD_STYLE)
        return at[1] == '"' ? !is_plain_style(at + 2, end, "\"(@&")
                            : at[1] != '\'' || !is_plain_style(at + 2, end, "'(@&");

    const char *value = at + 1 + ((at[1] == '"') | (at[1] == '\''));
    return !skips_absolute || !(use & WORD_ONE_URL) ||
           !url_is_absolute((Span){value, BLOCK_SIZE}, URL_RFC3986);
}

ALWAYS_INLINE bool is_candidate(const char *at, const char *end, const Words *words,
                                bool skips_absolute)
{
    const Word *word = html_find_word(words, at);

    if (word == NULL)
        return *at == '!' && at[-1] == '<';
    if ((word->use & WORD_ELEMENT) && byte_is_one_of(at[-1 - word->length], "</"))
        return true;
    return (word->use & WORD_ATTRIBUTE) && may_hold_url(at, end, word->use, skips_absolute);
}

/* The last byte from @start and before @at that is the literal @byte, or NULL. */
ALWAYS_INLINE const char *search_back(const char *start, const char *at, const char *byte)
{
    for (;; at -= STRIDE) {
        uint64_t bits = stride_any(stride_load(at - STRIDE), byte);

        if (bits != 0)
            return at - STRIDE + last_bit(bits) >= start ? at - STRIDE + last_bit(bits) : NULL;
        if (at - start <= STRIDE)
            return NULL;
    }
}

/* The last quotation mark of one kind before some place. */
typedef struct {
    const char *at; /* NULL if there is none */
    bool may_open_value;
} Quote;

/* Moves @quote back until it comes before @at. */
ALWAYS_INLINE void find_quote(Quote *quote, const char *start, const char *at, const char *mark)
{
    if (quote->at == NULL || quote->at < at)
        return;
    quote->at = search_back(start, at, mark);
    quote->may_open_value =
        quote->at != NULL && span_end(span_trim_end(span_between(start, quote->at)))[-1] == '=';
}

/*
 * A place from @start to @at that is between tags. No comment or raw text opens in that stretch. So
 * text follows any ">" that is not in a quoted value, and in one, the last such quotation mark
 * before it follows an "=".
 */
static inline const char *step_back(const char *start, const char *at)
{
    Quote double_quote = {at, false};
    Quote single_quote = {at, false};

    for (const char *close; (close = search_back(start, at, ">")) != NULL;) {
        find_quote(&double_quote, start, close, "\"");
        find_quote(&single_quote, start, close, "'");
        if (double_quote.may_open_value)
            at = double_quote.at;
        else if (single_quote.may_open_value)
            at = single_quote.at;
        else
            return close + 1;
    }
    return start;
}

Candidate html_find_candidate(const char *at, const char *end, const Words *words,
                              bool skips_absolute)
{
    const char *start = at;

    for (; has_room(at, end); at += STRIDE) {
        for (uint64_t bits = filter_stride(at, words); bits != 0; bits &= bits - 1) {
            const char *found = at + first_bit(bits);

            if (is_candidate(found, end, words, skips_absolute))
                return (Candidate){step_back(start, found), found};
        }
    }
    return (Candidate){step_back(start, at), end};
}
