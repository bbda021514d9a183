/*
 * Sixty-four bytes at a time, for the wide files (see wide.h). Such a stride is one, two or four
 * vectors. A question about a vector is answered with marks, which combine with &, | and ~. Turning
 * marks into bits is the costly step, so it comes last. The first byte has the lowest bit.
 */
#pragma once

#include "bytes/block.h"
#include "bytes/span.h"

#if VECTOR_SIZE > 16
#include <immintrin.h>
#endif

#define VECTORS_IN_STRIDE (STRIDE / VECTOR_SIZE)

typedef unsigned char Vector __attribute__((vector_size(VECTOR_SIZE)));

#if VECTOR_SIZE == 64
typedef uint64_t Marks;
#else
typedef Vector Marks;
#endif

#define EACH_VECTOR(i) _Pragma("GCC unroll 4") for (ptrdiff_t i = 0; (i) < VECTORS_IN_STRIDE; (i)++)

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

/* As first_bit(), but @bits may be 0, and then the answer means nothing. */
static inline ptrdiff_t first_bit_if_any(uint64_t bits)
{
#if VECTOR_SIZE > 16
    return (ptrdiff_t)_tzcnt_u64(bits);
#else
    return first_bit(bits | UINT64_C(1) << (STRIDE - 1));
#endif
}

/* The bit of @bits that has @count others below it. */
static inline ptrdiff_t nth_bit(uint64_t bits, size_t count)
{
#if VECTOR_SIZE > 16
    return first_bit(_pdep_u64(UINT64_C(1) << count, bits));
#else
    for (; count > 0; count--)
        bits &= bits - 1;
    return first_bit(bits);
#endif
}

static inline size_t count_bits(uint64_t bits)
{
    return (size_t)__builtin_popcountll(bits);
}

ALWAYS_INLINE Stride stride_load(const char *at)
{
    typedef Vector Unaligned __attribute__((aligned(1), may_alias));
    Stride stride;

    EACH_VECTOR (i)
        stride.vectors[i] = *(const Unaligned *)(at + i * VECTOR_SIZE);
    return stride;
}

/* Loads that straddle two cache lines hide from the processor that a loop goes straight on. */
ALWAYS_INLINE void stride_prefetch(const char *at, size_t strides)
{
    /* That may be past the end, where no pointer may be. */
    __builtin_prefetch((const void *)((uintptr_t)at + strides * STRIDE)); /* NOLINT */
}

/* How many strides ahead to ask for text that is in some cache already. */
#define NEAR_AHEAD 8

/* The distance from @at to the next cache line, from where loads are twice as quick. */
static inline ptrdiff_t stride_to_line(const char *at)
{
    return STRIDE - (ptrdiff_t)((uintptr_t)at % STRIDE);
}

/* The stride @offset bytes after @at. It reads nothing from @end on, and has NUL for those bytes.
 */
ALWAYS_INLINE Stride stride_load_until(const char *at, ptrdiff_t offset, const char *end)
{
    ptrdiff_t left = end - at - offset;

    if (LIKELY(left >= STRIDE))
        return stride_load(at + offset);
    if (left <= 0)
        return (Stride){0};
#if VECTOR_SIZE == 64
    return (Stride){{(Vector)_mm512_maskz_loadu_epi8(bits_below(left), at + offset)}};
#else
    char padded[STRIDE] = {0};

    return stride_load(memcpy(padded, at + offset, (size_t)left));
#endif
}

/*
 * @byte in every place. Unless it is hidden from GCC, that builds such a constant anew in each
 * round of a loop, with the very unit of the processor that the comparisons need.
 */
ALWAYS_INLINE Vector vector_of(char byte)
{
    Vector vector = (Vector){0} + (unsigned char)byte;

#if VECTOR_SIZE > 16
    __asm__("" : "+v"(vector));
#endif
    return vector;
}

ALWAYS_INLINE Marks vector_equal(Vector bytes, char byte)
{
#if VECTOR_SIZE == 64
    return _mm512_cmpeq_epi8_mask((__m512i)bytes, (__m512i)vector_of(byte));
#else
    return (Marks)(bytes == vector_of(byte));
#endif
}

/* The bytes that have any of the @bits. */
ALWAYS_INLINE Marks vector_has(Vector bytes, char bits)
{
#if VECTOR_SIZE == 64
    return _mm512_test_epi8_mask((__m512i)bytes, (__m512i)vector_of(bits));
#else
    return ~vector_equal(bytes & vector_of(bits), '\0');
#endif
}

ALWAYS_INLINE Marks vector_differs(Vector bytes, char byte)
{
#if VECTOR_SIZE == 64
    return _mm512_cmpneq_epi8_mask((__m512i)bytes, (__m512i)vector_of(byte));
#else
    return ~vector_equal(bytes, byte);
#endif
}

/* The bytes that are less than @bound as signed numbers, as all beyond ASCII are. */
ALWAYS_INLINE Marks vector_below(Vector bytes, char bound)
{
#if VECTOR_SIZE == 64
    return _mm512_cmplt_epi8_mask((__m512i)bytes, (__m512i)vector_of(bound));
#else
    typedef signed char Signed __attribute__((vector_size(VECTOR_SIZE)));

    return (Marks)((Signed)bytes < (Signed)vector_of(bound));
#endif
}

ALWAYS_INLINE Marks vector_range(Vector bytes, char low, char high)
{
    return vector_below(bytes + vector_of((char)(0x80 - low)), (char)(0x80 + high - low + 1));
}

/* The bytes that are in the literal @set, which is not empty. */
ALWAYS_INLINE Marks vector_any(Vector bytes, const char *set)
{
    size_t count = strlen(set);
    Marks marks = vector_equal(bytes, set[0]);

#pragma GCC unroll 16
    for (size_t i = 1; i < count; i++)
        marks |= vector_equal(bytes, set[i]);
    return marks;
}

/*
 * NUL where @bytes has @byte. Such matches combine with | for "both" and vector_least() for
 * "either". With the widest vectors, that is quicker than combining marks.
 */
ALWAYS_INLINE Vector vector_match(Vector bytes, char byte)
{
    return bytes ^ vector_of(byte);
}

/* The lesser byte in each place. */
ALWAYS_INLINE Vector vector_least(Vector left, Vector right)
{
#if VECTOR_SIZE == 64
    return (Vector)_mm512_min_epu8((__m512i)left, (__m512i)right);
#elif VECTOR_SIZE == 32
    return (Vector)_mm256_min_epu8((__m256i)left, (__m256i)right);
#else
    return right ^ ((left ^ right) & (Vector)(left < right));
#endif
}

/* Letters become lower case. Other bytes may change too, but none becomes a letter. */
ALWAYS_INLINE Vector vector_fold(Vector bytes)
{
    return bytes | vector_of('a' - 'A');
}

ALWAYS_INLINE Vector vector_choose(Marks marks, Vector marked, Vector others)
{
#if VECTOR_SIZE == 64
    return (Vector)_mm512_mask_blend_epi8(marks, (__m512i)others, (__m512i)marked);
#else
    return others ^ ((others ^ marked) & marks);
#endif
}

/*
 * The entry of @table for the low five bits of each byte, or else more bits than that entry
 * has. Vectors of 32 bytes can tell only four bits apart, and those of 16 have no lookup at all.
 */
ALWAYS_INLINE Vector vector_look_up(const guint8 table[32], Vector bytes)
{
#if VECTOR_SIZE == 64
    __m512i both = _mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)table));

    return (Vector)_mm512_permutexvar_epi8((__m512i)bytes, both);
#elif VECTOR_SIZE == 32
    Block merged = block_load((const char *)table) | block_load((const char *)table + BLOCK_SIZE);

    return (Vector)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256((__m128i)merged),
                                       (__m256i)(bytes & vector_of(0xF)));
#else
    (void)table, (void)bytes;
    return ~(Vector){0};
#endif
}

/* The bits, within its stride, of the @marks of vector @i. */
ALWAYS_INLINE uint64_t marks_bits(Marks marks, ptrdiff_t i)
{
#if VECTOR_SIZE == 64
    uint64_t bits = marks;
#elif VECTOR_SIZE == 32
    uint64_t bits = (unsigned)_mm256_movemask_epi8((__m256i)marks);
#else
    uint64_t bits = block_bits(marks);
#endif
    return bits << (i * VECTOR_SIZE);
}

/* The bits of the bytes that are in the literal @set. */
ALWAYS_INLINE uint64_t stride_any(Stride stride, const char *set)
{
    uint64_t bits = 0;

    EACH_VECTOR (i)
        bits |= marks_bits(vector_any(stride.vectors[i], set), i);
    return bits;
}

/* How many more numbers than there are bits list_bits() may write. */
#define LIST_SPARE 3

/* Writes @offset plus the place of each of @bits to @out. */
ALWAYS_INLINE void list_bits(guint32 *out, uint64_t bits, size_t offset)
{
    /* Few strides have more. Always writing so many avoids a mispredicted branch. */
    do {
#pragma GCC unroll 3
        for (int i = 0; i < LIST_SPARE; i++, bits &= bits - 1)
            *out++ = (guint32)offset + (guint32)first_bit_if_any(bits);
    } while (UNLIKELY(bits != 0));
}
