/* This is a wide file. */
#include "mime/base64-digits.h"

#include "bytes/stride.h"

/* A group is four digits or three bytes. */
typedef guint32 Groups __attribute__((vector_size(VECTOR_SIZE)));
typedef signed char Signed __attribute__((vector_size(VECTOR_SIZE)));

#define BYTES_IN_VECTOR ((size_t)VECTOR_SIZE / 4 * 3)

#define REPEAT_16(index, at)                                                                       \
    index((at)), index((at) + 1), index((at) + 2), index((at) + 3), index((at) + 4),               \
        index((at) + 5), index((at) + 6), index((at) + 7), index((at) + 8), index((at) + 9),       \
        index((at) + 10), index((at) + 11), index((at) + 12), index((at) + 13), index((at) + 14),  \
        index((at) + 15)
#define FOR_16(index) REPEAT_16(index, 0)
#define FOR_32(index) FOR_16(index), REPEAT_16(index, 16)
#define FOR_64(index) FOR_32(index), REPEAT_16(index, 32), REPEAT_16(index, 48)

/* A vector whose byte i is byte index(i) of @vector. */
#ifdef __clang__
#define SHUFFLE(vector, index)                                                                     \
    __builtin_shufflevector(vector, vector, G_PASTE(FOR_, VECTOR_SIZE)(index))
#else
#define SHUFFLE(vector, index)                                                                     \
    __builtin_shuffle(vector, (Vector){G_PASTE(FOR_, VECTOR_SIZE)(index)})
#endif

/* Where in a group, as a number, its byte or digit @i lies. */
#if G_BYTE_ORDER == G_LITTLE_ENDIAN
#define BYTE_INDEX(i) (2 - (i))
#define DIGIT_SHIFT(i) (8 * (i))
#define SPREAD(i) ((i) / 4 * 3 + ((i) % 4 < 3 ? 2 - (i) % 4 : 0))
#else
#define BYTE_INDEX(i) (1 + (i))
#define DIGIT_SHIFT(i) (24 - 8 * (i))
#define SPREAD(i) ((i) / 4 * 3 + ((i) % 4 > 0 ? (i) % 4 - 1 : 0))
#endif
#define PACK(i) (((i) / 3 * 4 + BYTE_INDEX((i) % 3)) % VECTOR_SIZE)

/* @step in each byte of @bytes that is above @bound, and otherwise 0. */
ALWAYS_INLINE Vector step_above(Vector bytes, signed char bound, int step)
{
    return (Vector)((Signed)bytes > bound) & (unsigned char)step;
}

/* The alphabet is five runs of ASCII, and each run has its own distance from its values. */
ALWAYS_INLINE Vector values_of(Vector digits)
{
    return digits + (62 - '+') + step_above(digits, '+', (63 - '/') - (62 - '+')) +
           step_above(digits, '/', (52 - '0') - (63 - '/')) +
           step_above(digits, '9', -'A' - (52 - '0')) + step_above(digits, 'Z', (26 - 'a') + 'A');
}

ALWAYS_INLINE Vector digits_of(Vector values)
{
    return values + 'A' + step_above(values, 25, ('a' - 26) - 'A') +
           step_above(values, 51, ('0' - 52) - ('a' - 26)) +
           step_above(values, 61, ('+' - 62) - ('0' - 52)) +
           step_above(values, 62, ('/' - 63) - ('+' - 62));
}

size_t base64_decode_digits(Span digits, char *out)
{
    for (size_t done = 0; done < digits.length; done += VECTOR_SIZE, out += BYTES_IN_VECTOR) {
        Vector vector;
        Groups numbers = {0};

        memcpy(&vector, digits.data + done, sizeof vector);
        Groups values = (Groups)values_of(vector);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            numbers |= (values >> DIGIT_SHIFT(i) & 0x3F) << (18 - 6 * i);
        vector = SHUFFLE((Vector)numbers, PACK);
        memcpy(out, &vector, sizeof vector);
    }
    return digits.length * 3 / 4;
}

size_t base64_encode_digits(Span bytes, char *out)
{
    size_t length = (bytes.length + 2) / 3 * 4;
    char *at = out;

    for (size_t done = 0; done < bytes.length; done += BYTES_IN_VECTOR, at += VECTOR_SIZE) {
        Vector vector;
        Groups values = {0};

        memcpy(&vector, bytes.data + done, sizeof vector);
        Groups numbers = (Groups)SHUFFLE(vector, SPREAD);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            values |= (numbers >> (18 - 6 * i) & 0x3F) << DIGIT_SHIFT(i);
        vector = digits_of((Vector)values);
        memcpy(at, &vector, sizeof vector);
    }
    for (size_t missing = (3 - bytes.length % 3) % 3; missing > 0; missing--)
        out[length - missing] = '=';
    return length;
}

const char *base64_skip_digits(const char *at, const char *end)
{
    for (;; at += STRIDE) {
        Stride stride = stride_load_until(at, 0, end);
        uint64_t digits = 0;

        EACH_VECTOR (i)
            digits |= marks_bits(vector_range(vector_fold(stride.vectors[i]), 'a', 'z') |
                                     vector_range(stride.vectors[i], '/', '9') |
                                     vector_equal(stride.vectors[i], '+'),
                                 i);
        if (digits != UINT64_MAX)
            return at + first_bit(~digits);
    }
}
