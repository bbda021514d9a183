/*
 * Searching bytes. Every search returns @end when it finds nothing.
 *
 * This is the only vector code in the project. It uses the compiler's generic vectors, which
 * become SSE2 or NEON with no build flags.
 */
#pragma once

#include "bytes/span.h"

#include <stdint.h>

typedef unsigned char Block __attribute__((vector_size(16)));
typedef uint64_t BlockHalves __attribute__((vector_size(16)));

#define BLOCK_SIZE ((ptrdiff_t)sizeof(Block))

static inline Block block_load(const char *at)
{
    Block block;

    memcpy(&block, at, sizeof block);
    return block;
}

/* The index of the first byte of @hits that is set, or BLOCK_SIZE. */
static inline ptrdiff_t block_first(Block hits)
{
    BlockHalves halves = (BlockHalves)hits;

    if ((halves[0] | halves[1]) == 0)
        return BLOCK_SIZE;
    if (halves[0] != 0)
        return __builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8;
    return 8 + __builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8;
}

static inline const char *search_byte(const char *at, const char *end, char byte)
{
    const char *found = memchr(at, byte, (size_t)(end - at));

    return found != NULL ? found : end;
}

/* The first byte that is in @set. Inlined, so that a literal set becomes a few comparisons. */
__attribute__((always_inline)) static inline const char *search_any(const char *at, const char *end,
                                                                    const char *set)
{
    size_t count = strlen(set);

    for (; end - at >= BLOCK_SIZE; at += BLOCK_SIZE) {
        Block block = block_load(at);
        Block hits = {0};

#pragma GCC unroll 8
        for (size_t i = 0; i < count; i++)
            hits |= (Block)(block == (unsigned char)set[i]);
        ptrdiff_t first = block_first(hits);
        if (first < BLOCK_SIZE)
            return at + first;
    }
    while (at < end && !byte_is_one_of(*at, set))
        at++;
    return at;
}

/* The first @text, which has two bytes or more. */
const char *search_text(const char *at, const char *end, Span text);

/* As search_text(), for a lower-case @word in any letter case. */
const char *search_word(const char *at, const char *end, Span word);

/* The first byte outside the base64 alphabet. */
const char *search_not_base64(const char *at, const char *end);

/* The first byte that is not printable ASCII, or is a double quote or a backslash. */
const char *search_not_plain(const char *at, const char *end);

/* The start of the line after the one that @at is in. */
static inline const char *search_next_line(const char *at, const char *end)
{
    const char *line_feed = search_byte(at, end, '\n');

    return line_feed < end ? line_feed + 1 : end;
}

/* The start of the line that @at is in, or @start if that is later. */
const char *search_line_start(const char *start, const char *at);

static inline bool span_has(Span span, char byte)
{
    return memchr(span.data, byte, span.length) != NULL;
}

static inline bool span_has_text(Span span, Span text)
{
    return search_text(span.data, span_end(span), text) < span_end(span);
}

/* Takes the first line, with its line end, off @rest. */
static inline Span span_take_line(Span *rest)
{
    Span line = span_between(rest->data, search_next_line(rest->data, span_end(*rest)));

    *rest = span_skip(*rest, line.length);
    return line;
}
