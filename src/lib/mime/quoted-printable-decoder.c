/*
 * This is a wide file. Escapes come too irregularly for a branch to be predicted, so a whole stride
 * is read at once: each "=" of an escape becomes its byte, and what else belongs to it is dropped.
 */
#include "mime/quoted-printable-decoder.h"

#include "bytes/stride.h"

/* What one stride of the source stands for. */
typedef struct {
    Stride bytes;
    uint64_t kept; /* those of the bytes that are in the decoded text */
} Decoded;

ALWAYS_INLINE Marks mark_hex(Vector bytes)
{
    return vector_range(bytes, '0', '9') | vector_range(vector_fold(bytes), 'a', 'f');
}

ALWAYS_INLINE Vector hex_values(Vector digits)
{
    return vector_choose(vector_below(digits, 'A'), digits, digits + vector_of(9)) & vector_of(0xF);
}

/* The length of the soft line break at the "=" at @at, or 0. Transport may pad one with blanks. */
static ptrdiff_t measure_soft_break(const char *at, const char *end)
{
    Span rest = span_between(skip_blanks(at + 1, end), end);

    if (rest.length > 0 && !span_starts_with_line_end(rest))
        return 0;
    return span_skip(rest, span_starts(rest, SPAN("\r")) ? 2 : 1).data - at;
}

/* Reads the stride at @at. *@overhang is how far into it, and then the next, an escape reaches. */
ALWAYS_INLINE Decoded decode_stride(const char *at, const char *end, ptrdiff_t *overhang)
{
    typedef guint16 Pairs __attribute__((vector_size(VECTOR_SIZE)));
    bool is_whole = LIKELY(end - at >= STRIDE + 2);
    Decoded decoded = {is_whole ? stride_load(at) : stride_load_until(at, 0, end),
                       is_whole ? UINT64_MAX : bits_below(end - at)};
    Stride seconds = is_whole ? stride_load(at + 1) : stride_load_until(at, 1, end);
    Stride thirds = is_whole ? stride_load(at + 2) : stride_load_until(at, 2, end);
    uint64_t signs = 0;
    uint64_t escapes = 0;
    uint64_t lf_breaks = 0;
    uint64_t crlf_breaks = 0;

    stride_prefetch(at, NEAR_AHEAD);
    EACH_VECTOR (i) {
        Vector second = seconds.vectors[i];
        Vector third = thirds.vectors[i];
        Marks sign = vector_equal(decoded.bytes.vectors[i], '=');
        Marks escape = sign & mark_hex(second) & mark_hex(third);
        Vector value = (Vector)((Pairs)hex_values(second) << 4) | hex_values(third);

        decoded.bytes.vectors[i] = vector_choose(escape, value, decoded.bytes.vectors[i]);
        escapes |= marks_bits(escape, i);
        signs |= marks_bits(sign, i);
        lf_breaks |= marks_bits(sign & vector_equal(second, '\n'), i);
        crlf_breaks |= marks_bits(sign & vector_equal(second, '\r') & vector_equal(third, '\n'), i);
    }

    /* No escape holds a second "=", so they cannot overlap. */
    uint64_t triples = escapes | crlf_breaks;
    uint64_t usual = triples | lf_breaks;

    decoded.kept &= ~(bits_below(*overhang) | lf_breaks | crlf_breaks | usual << 1 | triples << 2);
    *overhang = MAX(*overhang - STRIDE, (ptrdiff_t)(triples >> 62 | lf_breaks >> 63));
    for (signs &= ~usual; UNLIKELY(signs != 0); signs &= signs - 1) {
        ptrdiff_t length = measure_soft_break(at + first_bit(signs), end);

        decoded.kept &= ~(bits_below(length) << first_bit(signs));
        *overhang = MAX(*overhang, first_bit(signs) + length - STRIDE);
    }
    return decoded;
}

/* Writes the @kept ones of @bytes to @out, which has room for a whole stride more than that. */
ALWAYS_INLINE void pack(char *out, Stride bytes, uint64_t kept)
{
#if VECTOR_SIZE == 64
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(kept, (__m512i)bytes.vectors[0]));
#elif VECTOR_SIZE == 32
    static const guint8 packings[256][8] = {
#include "mime/packings.inc"
    };

#pragma GCC unroll 8
    for (int i = 0; i < STRIDE; i += 8) {
        __m128i eight = _mm_loadl_epi64((const void *)((const char *)&bytes + i));
        guint8 own = (guint8)(kept >> i);

        _mm_storel_epi64((void *)out,
                         _mm_shuffle_epi8(eight, _mm_loadl_epi64((const void *)packings[own])));
        out += count_bits(own);
    }
#else
    Stride padded[2] = {bytes};

    for (uint64_t firsts = kept & ~(kept << 1), lasts = kept & ~(kept >> 1); firsts != 0;
         firsts &= firsts - 1, lasts &= lasts - 1) {
        memcpy(out, (const char *)padded + first_bit(firsts), STRIDE);
        out += first_bit(lasts) + 1 - first_bit(firsts);
    }
#endif
}

void quoted_printable_decode(Span source, Buffer *out, Buffer *trail)
{
    size_t trail_length = (source.length + STRIDE - 1) / STRIDE * sizeof(uint64_t);
    char *room = buffer_reserve(out, source.length + STRIDE);
    char *steps = trail != NULL ? buffer_reserve(trail, trail_length) : NULL;
    ptrdiff_t overhang = 0;
    size_t made = 0;

    if (room == NULL || (trail != NULL && steps == NULL))
        return;
    for (size_t done = 0; done < source.length; done += STRIDE) {
        Decoded decoded = decode_stride(source.data + done, span_end(source), &overhang);

        stride_prefetch(room + made, NEAR_AHEAD);
        pack(room + made, decoded.bytes, decoded.kept);
        made += count_bits(decoded.kept);
        if (steps != NULL)
            steps = mempcpy(steps, &decoded.kept, sizeof decoded.kept);
    }
    out->length += made;
    if (trail != NULL)
        trail->length += trail_length;
}

const char *quoted_printable_locate(QuotedPrintableCursor *cursor, size_t count)
{
    const uint64_t *kept = BUFFER_ITEMS(cursor->trail, uint64_t);
    size_t stride = cursor->strides;
    size_t made = cursor->made;

    if (count == 0)
        return cursor->source.data;
    while (made + count_bits(kept[stride]) < count)
        made += count_bits(kept[stride++]);
    cursor->strides = stride;
    cursor->made = made;

    const char *last =
        cursor->source.data + stride * STRIDE + nth_bit(kept[stride], count - made - 1);
    bool is_escape =
        *last == '=' && quoted_printable_opens_with_hex(last + 1, span_end(cursor->source));
    return last + (is_escape ? 3 : 1);
}
