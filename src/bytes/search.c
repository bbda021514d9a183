#include "bytes/search.h"

/* Marks where the first byte of @text and a late one fit, ignoring the bits @fold. */
static inline Block candidates(const char *at, Span text, unsigned char fold)
{
    /* The last byte is often a space, which rules out little. */
    size_t late = MAX(text.length - 2, 1);

    return (Block)(((block_load(at) | fold) == (unsigned char)(text.data[0] | fold)) &
                   ((block_load(at + late) | fold) == (unsigned char)(text.data[late] | fold)));
}

static inline bool matches(const char *at, Span text, unsigned char fold)
{
    Span here = {at, text.length};

    return fold != 0 ? span_equal_nocase(here, text) : *at == *text.data && span_equal(here, text);
}

/* The first match among the positions from @at that @bits marks, or NULL. */
static inline const char *confirm(const char *at, uint64_t bits, Span text, unsigned char fold)
{
    for (; bits != 0; bits &= bits - 1) {
        if (matches(at + __builtin_ctzll(bits), text, fold))
            return at + __builtin_ctzll(bits);
    }
    return NULL;
}

static inline const char *search_stride(const char *at, Span text, unsigned char fold)
{
    Block marks[STRIDE / BLOCK_SIZE];
    Block any = {0};
    uint64_t bits = 0;

    for (ptrdiff_t i = 0; i < STRIDE / BLOCK_SIZE; i++) {
        marks[i] = candidates(at + i * BLOCK_SIZE, text, fold);
        any |= marks[i];
    }
    if (G_LIKELY(block_bits(any) == 0))
        return NULL;
    for (ptrdiff_t i = 0; i < STRIDE / BLOCK_SIZE; i++)
        bits |= (uint64_t)block_bits(marks[i]) << (i * BLOCK_SIZE);
    return confirm(at, bits, text, fold);
}

/* glibc's memmem() is several times slower than this on the short needles that mail needs. */
ALWAYS_INLINE const char *search(const char *at, const char *end, Span text, unsigned char fold)
{
    const char *start = at;
    const char *found = NULL;
    ptrdiff_t positions = end - at - (ptrdiff_t)text.length + 1;

    for (; positions >= STRIDE; positions -= STRIDE, at += STRIDE) {
        if ((found = search_stride(at, text, fold)) != NULL)
            return found;
    }
    for (; positions > 0 && found == NULL; positions -= BLOCK_SIZE, at += BLOCK_SIZE) {
        /* The last block overlaps the one before it, if there is one. */
        const char *block = at - MIN(MAX(BLOCK_SIZE - positions, 0), at - start);
        uint64_t bits = at - block + positions >= BLOCK_SIZE
                            ? block_bits(candidates(block, text, fold))
                            : (UINT64_C(1) << positions) - 1;

        found = confirm(block, bits, text, fold);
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

const char *search_line_start(const char *start, const char *at)
{
    const char *line_feed = memrchr(start, '\n', (size_t)(at - start));

    return line_feed != NULL ? line_feed + 1 : start;
}
