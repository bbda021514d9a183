/*
 * Sixteen bytes at a time. These are the compiler's generic vectors, which become SSE2 or NEON
 * with no build flags. They suit the searches that end after a few bytes.
 */
#pragma once

#include "bytes/inline.h"

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef unsigned char Block __attribute__((vector_size(16)));
typedef signed char SignedBlock __attribute__((vector_size(16)));

#define BLOCK_SIZE ((ptrdiff_t)sizeof(Block))

static inline Block block_load(const char *at)
{
    Block block;

    memcpy(&block, at, sizeof block);
    return block;
}

/* Loads the @count bytes at @at, fewer than a block, and pads them with NUL. */
ALWAYS_INLINE Block block_load_short(const char *at, ptrdiff_t count)
{
    typedef uint64_t Halves __attribute__((vector_size(16)));
    uint64_t low = 0;
    uint64_t high = 0;

    if (count >= 8) {
        memcpy(&low, at, 8);
        memcpy(&high, at + count - 8, 8);
        high = GUINT64_FROM_LE(high) >> 8 >> (8 * (15 - count));
        return (Block)(Halves){low, GUINT64_TO_LE(high)};
    }
    if (count >= 4) {
        uint32_t ends[2];

        memcpy(&ends[0], at, 4);
        memcpy(&ends[1], at + count - 4, 4);
        low = GUINT32_FROM_LE(ends[0]) | (uint64_t)GUINT32_FROM_LE(ends[1]) << (8 * (count - 4));
    } else {
        for (ptrdiff_t i = 0; i < count; i++)
            low |= (uint64_t)(unsigned char)at[i] << (8 * i);
    }
    return (Block)(Halves){GUINT64_TO_LE(low), 0};
}

/* The top bit of each byte of @marks, such as a comparison's result. The first is the lowest. */
static inline unsigned block_bits(Block marks)
{
#ifdef __SSE2__
    typedef char Signed __attribute__((vector_size(16)));

    return (unsigned)__builtin_ia32_pmovmskb128((Signed)marks);
#else
    const uint64_t tops = UINT64_C(0x8080808080808080);
    const uint64_t gather = UINT64_C(0x0002040810204081);
    uint64_t halves[2];

    memcpy(halves, &marks, sizeof halves);
    return (unsigned)((GUINT64_FROM_LE(halves[0]) & tops) * gather >> 56 |
                      (GUINT64_FROM_LE(halves[1]) & tops) * gather >> 56 << 8);
#endif
}

/* Marks the bytes of @block that belong to some class, which @set may describe. */
typedef Block (*BlockClass)(Block block, const char *set);

#define STRIDE (4 * BLOCK_SIZE)

/* The first byte in @class, or @end. Inlined, so that the class becomes a few comparisons. */
ALWAYS_INLINE const char *block_search(const char *at, const char *end, BlockClass class,
                                       const char *set)
{
    unsigned bits = 0;

    if (UNLIKELY(end - at < BLOCK_SIZE)) {
        /* The bit of @end stops the search there. */
        bits = block_bits(class(block_load_short(at, end - at), set));
        return at + __builtin_ctz(bits | 1U << (size_t)(end - at) % BLOCK_SIZE);
    }
    /* The final block overlaps the one before it, and so needs no padding. */
    for (const char *final = end - BLOCK_SIZE; (bits = block_bits(class(block_load(at), set))) == 0;
         at = MIN(at + BLOCK_SIZE, final)) {
        if (at == final)
            return end;
    }
    return at + (unsigned)__builtin_ctz(bits);
}

/* The same, 64 bytes at a time. It is faster when the byte is a line or more away. */
ALWAYS_INLINE const char *block_search_far(const char *at, const char *end, BlockClass class,
                                           const char *set)
{
    for (; LIKELY(end - at >= STRIDE); at += STRIDE) {
        uint64_t bits = 0;

#pragma GCC unroll 4
        for (ptrdiff_t done = 0; done < STRIDE; done += BLOCK_SIZE)
            bits |= (uint64_t)block_bits(class(block_load(at + done), set)) << done;
        if (bits != 0)
            return at + __builtin_ctzll(bits);
    }
    return block_search(at, end, class, set);
}
