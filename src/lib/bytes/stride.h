/*
 * Sixty-four bytes at a time, for the wide files (see wide.h). A question about such a stride is
 * answered with one bit for each byte, and the first byte has the lowest bit.
 */
#pragma once

#include "bytes/block.h"

#if VECTOR_SIZE > 16
#include <immintrin.h>
#endif

#define VECTORS_IN_STRIDE (STRIDE / VECTOR_SIZE)

typedef unsigned char Vector __attribute__((vector_size(VECTOR_SIZE)));

typedef struct {
    Vector vectors[VECTORS_IN_STRIDE];
} Stride;

/* The bits of the first @count bytes of a stride, or all of them. */
static inline uint64_t bits_below(ptrdiff_t count)
{
    return (size_t)count < STRIDE ? (UINT64_C(1) << (size_t)count % STRIDE) - 1 : UINT64_MAX;
}

static inline ptrdiff_t first_bit(uint64_t bits)
{
    return __builtin_ctzll(bits);
}

static inline ptrdiff_t last_bit(uint64_t bits)
{
    return STRIDE - 1 - __builtin_clzll(bits);
}

ALWAYS_INLINE Stride stride_load(const char *at)
{
    Stride stride;

#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < VECTORS_IN_STRIDE; i++)
        memcpy(&stride.vectors[i], at + i * VECTOR_SIZE, VECTOR_SIZE);
    return stride;
}

/* Reads nothing from @end on, and has NUL in the place of those bytes. */
ALWAYS_INLINE Stride stride_load_until(const char *at, const char *end)
{
    if (G_LIKELY(end - at >= STRIDE))
        return stride_load(at);
#if VECTOR_SIZE == 64
    return (Stride){{(Vector)_mm512_maskz_loadu_epi8(bits_below(end - at), at)}};
#else
    char padded[STRIDE] = {0};

    return stride_load(memcpy(padded, at, (size_t)(end - at)));
#endif
}

/* The bytes that are from @low to @high once the bits @fold are set in them. */
ALWAYS_INLINE uint64_t stride_range(Stride stride, unsigned char fold, unsigned char low,
                                    unsigned char high)
{
    bool is_one = __builtin_constant_p(high - low) && low == high;
    unsigned char span = (unsigned char)(high - low);
    uint64_t bits = 0;

#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < VECTORS_IN_STRIDE; i++) {
        Vector bytes = stride.vectors[i] | fold;
#if VECTOR_SIZE == 64
        bits = is_one
                   ? _mm512_cmpeq_epi8_mask((__m512i)bytes, _mm512_set1_epi8((char)low))
                   : _mm512_cmple_epu8_mask((__m512i)(bytes - low), _mm512_set1_epi8((char)span));
#else
        Vector marks = is_one ? (Vector)(bytes == low) : (Vector)(bytes - low <= span);
#if VECTOR_SIZE == 32
        bits |= (uint64_t)(unsigned)_mm256_movemask_epi8((__m256i)marks) << (i * VECTOR_SIZE);
#else
        bits |= (uint64_t)block_bits(marks) << (i * VECTOR_SIZE);
#endif
#endif
    }
    return bits;
}

ALWAYS_INLINE uint64_t stride_equal(Stride stride, char byte)
{
    return stride_range(stride, 0, (unsigned char)byte, (unsigned char)byte);
}

/* The bytes that are in the literal @set. */
ALWAYS_INLINE uint64_t stride_any(Stride stride, const char *set)
{
    size_t count = strlen(set);
    uint64_t bits = 0;

#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        bits |= stride_equal(stride, set[i]);
    return bits;
}

ALWAYS_INLINE uint64_t stride_letters(Stride stride)
{
    return stride_range(stride, 'a' - 'A', 'a', 'z');
}

/*
 * The positions in the stride at @at where @count bytes in a row, looked up by their low five bits
 * in a table each, have some bit in common. 16-byte vectors have no such lookup, so with them every
 * position is returned.
 */
ALWAYS_INLINE uint64_t stride_match_tables(const char *at, const guint8 (*tables)[32], int count)
{
#if VECTOR_SIZE == 64
    __m512i common = _mm512_set1_epi8(-1);

#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        __m512i table = _mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)tables[i]));

        common &= _mm512_permutexvar_epi8(_mm512_loadu_si512(at + i), table);
    }
    return _mm512_test_epi8_mask(common, common);
#elif VECTOR_SIZE == 32
    Stride common;

#pragma GCC unroll 2
    for (ptrdiff_t half = 0; half < VECTORS_IN_STRIDE; half++) {
        common.vectors[half] = ~(Vector){0};
#pragma GCC unroll 4
        for (int i = 0; i < count; i++) {
            __m256i bytes = _mm256_loadu_si256((const void *)(at + half * VECTOR_SIZE + i));
            __m256i low = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)tables[i]));
            __m256i high =
                _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(tables[i] + 16)));

            common.vectors[half] &= (Vector)_mm256_blendv_epi8(_mm256_shuffle_epi8(low, bytes),
                                                               _mm256_shuffle_epi8(high, bytes),
                                                               _mm256_slli_epi16(bytes, 3));
        }
    }
    return ~stride_equal(common, 0);
#else
    (void)at, (void)tables, (void)count;
    return UINT64_MAX;
#endif
}
