/* This is a wide file. */
#include "scan/html/candidates.h"

#include "bytes/stride.h"
#include "url/split.h"

/* The reader may leap over a long script or style sheet, so no search goes further than this. */
#define MOST_SEARCHED 4096

/* Whether a stride, and the few bytes that are looked at after a candidate, are left. */
static inline bool has_room(const char *at, const char *end)
{
    return end - at >= STRIDE + 2 + BLOCK_SIZE;
}

/*
 * The bytes of the stride at @at that may follow one of @words, and the "!" of each "<!". The
 * apostrophes that follow no letter make a NUL in *@apostrophes.
 */
ALWAYS_INLINE uint64_t filter_stride(const char *at, const Words *words, Vector *apostrophes)
{
    Stride own = stride_load(at);
    Stride before = stride_load(at - 1);
    uint64_t bits = 0;

    stride_prefetch(at, NEAR_AHEAD);
    EACH_VECTOR (i) {
        Vector groups = ~(Vector){0};

#pragma GCC unroll 5
        for (int j = 0; j < ENDING_LENGTH; j++)
            groups &=
                vector_look_up(words->endings[j], stride_load(at - ENDING_LENGTH + j).vectors[i]);

        /* Letters have the bit 0x40, and no byte that can follow a name does. */
        Vector word_ends = before.vectors[i] & ~own.vectors[i] & vector_of(0x40);
        Marks ends = vector_has(vector_least(word_ends, groups), ~0);
        Marks declarations = vector_equal(
            vector_match(before.vectors[i], '<') | vector_match(own.vectors[i], '!'), '\0');

        *apostrophes = vector_least(*apostrophes, (before.vectors[i] & vector_of(0x40)) |
                                                      vector_match(own.vectors[i], '\''));
        bits |= marks_bits(ends | declarations, i);
    }
    return bits;
}

/*
 * CSS has no URL without a function or an at-rule, either of which may be escaped. The literal
 * @stops are the closing quotation mark and then the signs of those.
 */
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

/* Whether the reader must see the name that ends at @at, if it has this @use. */
ALWAYS_INLINE bool is_candidate(const char *at, const char *end, WordUse use, bool skips_absolute)
{
    return (use & WORD_ELEMENT) || may_hold_url(at, end, use, skips_absolute);
}

/* The uses that the bytes before @at allow. A "<!" counts as an element. */
ALWAYS_INLINE WordUse find_use(const char *at, const Words *words)
{
    const Word *word = html_find_word(words, at);
    char before = at[-1 - word->length];
    bool may_be_element = (before == '<') | (before == '/');

    return (word->use & ~(may_be_element ? 0U : WORD_ELEMENT)) |
           (at[-1] == '<' ? WORD_ELEMENT : 0U);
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
    const char *at;     /* NULL if there is none */
    const char *opener; /* the same if it may open a value, and otherwise NULL */
} Quote;

/* Moves @quote back until it comes before @at. */
ALWAYS_INLINE void find_quote(Quote *quote, const char *start, const char *at, const char *mark)
{
    if (quote->at == NULL || quote->at < at)
        return;
    quote->at = search_back(start, at, mark);
    quote->opener = NULL;
    if (quote->at != NULL && span_end(span_trim_end(span_between(start, quote->at)))[-1] == '=')
        quote->opener = quote->at;
}

/*
 * A place from @start to @at that is between tags. No comment or raw text opens in that stretch. So
 * text follows any ">" that is not in a quoted value, and in one, the last such quotation mark
 * before it follows an "=".
 */
ALWAYS_INLINE const char *step_back(const char *start, const char *at, const char *plain_from)
{
    Quote double_quote = {at, NULL};
    Quote single_quote = {start < plain_from ? at : NULL, NULL};

    for (const char *close; (close = search_back(start, at, ">")) != NULL;) {
        find_quote(&double_quote, start, close, "\"");
        find_quote(&single_quote, start, close, "'");
        at = double_quote.opener != NULL ? double_quote.opener : single_quote.opener;
        if (LIKELY(at == NULL))
            return close + 1;
    }
    return start;
}

/* Searches on, and lists what passes the filter by its distance from where the search was. */
ALWAYS_INLINE size_t list_places(TagCandidates *candidates, const char *end, const Words *words,
                                 guint32 *places)
{
    const char *start = candidates->searched;
    Vector apostrophes = ~(Vector){0};
    size_t count = 0;
    size_t done = 0;

    for (end = start + MIN(end - start, MOST_SEARCHED);
         count < CANDIDATE_BATCH && has_room(start + done, end); done += STRIDE) {
        uint64_t bits = filter_stride(start + done, words, &apostrophes);

        list_bits(places + count, bits, done);
        count += count_bits(bits);
    }
    candidates->searched = start + done;
    if (marks_bits(vector_equal(apostrophes, '\0'), 0) != 0)
        candidates->plain_from = candidates->searched;
    return count;
}

void candidates_search(TagCandidates *candidates, const char *at, const char *end,
                       const Words *words, bool skips_absolute)
{
    const char *start = candidates->searched = MAX(candidates->searched, at);
    guint32 places[MOST_CANDIDATES + LIST_SPARE];
    WordUse uses[MOST_CANDIDATES];
    size_t listed = list_places(candidates, end, words, places);
    size_t named = 0;
    TagCandidate *out = candidates->items;

    for (size_t i = 0; i < listed; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it cannot count bits. */
        guint32 place = places[i];
        WordUse use = find_use(start + place, words);

        places[named] = place;
        uses[named] = use;
        named += use != 0;
    }
    for (size_t i = 0; i < named; i++) {
        const char *place = start + places[i];

        if (is_candidate(place, end, uses[i], skips_absolute)) {
            *out++ = (TagCandidate){step_back(at, place, candidates->plain_from), place};
            at = place;
        }
    }
    if (!has_room(candidates->searched, end))
        *out++ = (TagCandidate){step_back(at, candidates->searched, candidates->plain_from), end};
    candidates->next = 0;
    candidates->count = (size_t)(out - candidates->items);
}
