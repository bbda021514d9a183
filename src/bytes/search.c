#include "bytes/search.h"

#define STRIDE (4 * BLOCK_SIZE)

/* Marks each position where the first, second and last bytes of @text fit, ignoring bits @fold. */
static inline Block candidates(const char *at, Span text, unsigned char fold)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    size_t last = text.length - 1;

    return (Block)(((block_load(at) | fold) == (unsigned char)(bytes[0] | fold)) &
                   ((block_load(at + 1) | fold) == (unsigned char)(bytes[1] | fold)) &
                   ((block_load(at + last) | fold) == (unsigned char)(bytes[last] | fold)));
}

/* glibc's memmem() is several times slower than this on the short needles that mail needs. */
__attribute__((always_inline)) static inline const char *search(const char *at, const char *end,
                                                                Span text, unsigned char fold)
{
    ptrdiff_t length = (ptrdiff_t)text.length;

    for (; end - at >= length; at++) {
        while (end - at >= STRIDE + length &&
               block_first(candidates(at, text, fold) | candidates(at + BLOCK_SIZE, text, fold) |
                           candidates(at + 2 * BLOCK_SIZE, text, fold) |
                           candidates(at + 3 * BLOCK_SIZE, text, fold)) == BLOCK_SIZE)
            at += STRIDE;
        for (ptrdiff_t step = BLOCK_SIZE; step == BLOCK_SIZE && end - at >= BLOCK_SIZE + length;
             at += step)
            step = block_first(candidates(at, text, fold));

        Span here = {at, text.length};
        if (fold != 0 ? span_is(here, text) : *at == *text.data && span_equal(here, text))
            return at;
    }
    return end;
}

const char *search_text(const char *at, const char *end, Span text)
{
    return search(at, end, text, 0);
}

const char *search_word(const char *at, const char *end, Span word)
{
    return search(at, end, word, 'a' - 'A');
}

/* The first byte that @classify does not mark. */
__attribute__((always_inline)) static inline const char *
search_unmarked(const char *at, const char *end, Block (*classify)(Block))
{
    const char *start = at;

    for (; end - at >= BLOCK_SIZE; at += BLOCK_SIZE) {
        ptrdiff_t first = block_first(~classify(block_load(at)));

        if (first < BLOCK_SIZE)
            return at + first;
    }
    if (at > start)
        return end - BLOCK_SIZE + block_first(~classify(block_load(end - BLOCK_SIZE)));

    /* No class has NUL, so the padding stops the search at the end. */
    Block last = {0};
    memcpy(&last, at, (size_t)(end - at));
    return at + block_first(~classify(last));
}

static inline Block mark_base64(Block block)
{
    /* '/' comes just before the digits. */
    return (Block)(((block | 0x20) - 'a' < 26) | (block - '/' < 11) | (block == '+'));
}

const char *search_not_base64(const char *at, const char *end)
{
    return search_unmarked(at, end, mark_base64);
}

static inline Block mark_plain(Block block)
{
    return (Block)((block - ' ' < 0x7F - ' ') & (block != '"') & (block != '\\'));
}

const char *search_not_plain(const char *at, const char *end)
{
    return search_unmarked(at, end, mark_plain);
}

const char *search_line_start(const char *start, const char *at)
{
    const char *line_feed = memrchr(start, '\n', (size_t)(at - start));

    return line_feed != NULL ? line_feed + 1 : start;
}
