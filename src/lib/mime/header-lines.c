/* This is a wide file. */
#include "mime/header-lines.h"

#include "bytes/stride.h"
#include "mime/field-names.h"

G_STATIC_ASSERT(G_N_ELEMENTS((FieldEnds){0}.ends) >= FIELD_BATCH + STRIDE + LIST_SPARE);

/* What a stride of a header holds. */
typedef struct {
    uint64_t ends; /* the line feeds that end a field */
    /* Those of them after which the header may end, and each "<" with a colon where "<URL:" has. */
    uint64_t rare;
} HeaderBits;

ALWAYS_INLINE HeaderBits read_stride(const char *at, const char *end)
{
    bool is_whole = LIKELY(end - at >= STRIDE + 4);
    Stride own = is_whole ? stride_load(at) : stride_load_until(at, 0, end);
    Stride next = is_whole ? stride_load(at + 1) : stride_load_until(at, 1, end);
    Stride fifth = is_whole ? stride_load(at + 4) : stride_load_until(at, 4, end);
    HeaderBits bits = {0};

    stride_prefetch(at, NEAR_AHEAD);
    EACH_VECTOR (i) {
        Vector first = next.vectors[i];
        Vector feeds = vector_match(own.vectors[i], '\n');
        Vector blanks = vector_least(vector_match(first, ' '), vector_match(first, '\t'));
        /* A carriage return folds to a dash. */
        Vector stops =
            vector_least(vector_match(first, '\n'), vector_match(vector_fold(first), '-'));
        Vector brackets = vector_match(own.vectors[i], '<') | vector_match(fifth.vectors[i], ':');

        bits.ends |= marks_bits(vector_equal(feeds, '\0') & vector_differs(blanks, '\0'), i);
        bits.rare |= marks_bits(vector_equal(vector_least(feeds | stops, brackets), '\0'), i);
    }
    return bits;
}

static FieldSet find_named(Span text, const FieldEnds *found)
{
    FieldSet named = 0;
    size_t count = found->count;

    while (count > 1 && text.length - found->ends[count - 2] < FIELD_OPENING_LENGTH)
        count--;
    while (--count > 0)
        named = 2 * named + field_may_be_named(text.data + found->ends[count - 1]);
    return 2 * named + (text.length >= FIELD_OPENING_LENGTH && field_may_be_named(text.data));
}

void header_find_field_ends(Span text, FieldEnds *found)
{
    FieldSet bracketed = 0;
    size_t count = 0;
    size_t done = 0;

    for (; done < text.length; done += STRIDE) {
        HeaderBits bits = read_stride(text.data + done, span_end(text));
        uint64_t stops = bits.rare & bits.ends;

        if (UNLIKELY(bits.rare != 0)) {
            uint64_t brackets = bits.rare ^ stops;

            bits.ends &= stops ^ (stops - 1);
            for (; brackets != 0; brackets &= brackets - 1)
                bracketed |=
                    field_set_of(count + count_bits(bits.ends & bits_below(first_bit(brackets))));
        }
        list_bits(found->ends + count, bits.ends, done + 1);
        count += count_bits(bits.ends);
        if (stops != 0 || count >= FIELD_BATCH)
            break;
    }
    if (count == 0 || (done >= text.length && found->ends[count - 1] < text.length))
        found->ends[count++] = (guint32)text.length;
    found->count = MIN(count, FIELD_BATCH);
    found->named = find_named(text, found);
    found->bracketed = bracketed;
}

const char *header_find_blank_line(Span text)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end; at += MIN(STRIDE, end - at)) {
        uint64_t bits = stride_any(stride_load_until(at, 0, end), "\n") &
                        stride_any(stride_load_until(at, 1, end), "\n\r");

        for (; UNLIKELY(bits != 0); bits &= bits - 1) {
            const char *line = at + first_bit(bits) + 1;

            if (span_starts_with_line_end(span_between(line, end)))
                return line;
        }
    }
    return end;
}
