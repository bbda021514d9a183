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

static inline bool matches(const char *at, Span text, unsigned char fold)
{
    Span here = {at, text.length};

    return fold != 0 ? span_is(here, text) : *at == *text.data && span_equal(here, text);
}

/* glibc's memmem() is several times slower than this on the short needles that mail needs. */
ALWAYS_INLINE const char *search(const char *at, const char *end, Span text, unsigned char fold)
{
    const ptrdiff_t length = (ptrdiff_t)text.length;

    if (end - at < BLOCK_SIZE + length) {
        while (end - at >= length && !matches(at, text, fold))
            at++;
        return end - at >= length ? at : end;
    }
    /* The last block overlaps the one before it. */
    for (const char *last = end - length + 1 - BLOCK_SIZE;; at = MIN(at + BLOCK_SIZE, last)) {
        while (last - at >= STRIDE &&
               block_bits(candidates(at, text, fold) | candidates(at + BLOCK_SIZE, text, fold) |
                          candidates(at + 2 * BLOCK_SIZE, text, fold) |
                          candidates(at + 3 * BLOCK_SIZE, text, fold)) == 0)
            at += STRIDE;
        for (unsigned bits = block_bits(candidates(at, text, fold)); bits != 0; bits &= bits - 1) {
            if (matches(at + __builtin_ctz(bits), text, fold))
                return at + __builtin_ctz(bits);
        }
        if (at == last)
            return end;
    }
}

const char *search_text(const char *at, const char *end, Span text)
{
    return search(at, end, text, 0);
}

const char *search_word(const char *at, const char *end, Span word)
{
    return search(at, end, word, 'a' - 'A');
}

const char *search_line_start(const char *start, const char *at)
{
    const char *line_feed = memrchr(start, '\n', (size_t)(at - start));

    return line_feed != NULL ? line_feed + 1 : start;
}
