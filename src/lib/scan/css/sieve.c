/* This is a wide file. */
#include "scan/css/sieve.h"

#include "bytes/stride.h"

const char *css_sieve(const char *at, const char *end)
{
    /* A name may have ended just before @at. */
    uint64_t follows_name = 1;

    for (; at < end; at += MIN(STRIDE, end - at)) {
        Stride own = stride_load_until(at, 0, end);
        Stride next = stride_load_until(at, 1, end);
        uint64_t name_ends = 0;
        uint64_t marks = 0;

        stride_prefetch(at, NEAR_AHEAD);
        EACH_VECTOR (i) {
            Vector bytes = own.vectors[i];
            Marks comments = vector_equal(bytes, '/') & vector_equal(next.vectors[i], '*');

            name_ends |= marks_bits(vector_any(vector_fold(bytes), "lt"), i);
            marks |= marks_bits(vector_any(bytes, "\"'@\\") | comments, i);
        }
        marks |= stride_any(own, "(") & (name_ends << 1 | follows_name);
        if (marks != 0)
            return at + first_bit(marks);
        follows_name = name_ends >> (STRIDE - 1);
    }
    return end;
}

/* Browsers save every colour as rgb(), so these are most of the functions in any style sheet. */
static inline bool opens_plain_function(Span text)
{
    return span_ends(text, SPAN("rgb(")) || span_ends(text, SPAN("rgba(")) ||
           span_ends(text, SPAN("var("));
}

/* What one stride of a style sheet leaves for the next. */
typedef struct {
    uint64_t follows_word; /* its first byte follows one of a word, or ".", "#" or ":" */
    uint64_t has_name;     /* the statement that reaches into it names something */
} Carries;

/* Those of the @ends of statements that come after a "[", or after a word that may be a name. */
ALWAYS_INLINE uint64_t find_naming(Stride stride, uint64_t ends, Carries *carries)
{
    uint64_t words = stride_any(stride, "-_");
    uint64_t sum = 0;

    EACH_VECTOR (i) {
        Vector bytes = stride.vectors[i];

        words |= marks_bits(vector_range(vector_fold(bytes), 'a', 'z') |
                                vector_range(bytes, '0', '9') | vector_below(bytes, '\0'),
                            i);
    }

    uint64_t joined = words | stride_any(stride, ".#:");
    uint64_t names = (words & ~(joined << 1 | carries->follows_word)) | stride_any(stride, "[");

    /* A bit that is added inside a statement is carried to its end. */
    carries->has_name = __builtin_add_overflow(~ends, names | carries->has_name, &sum);
    carries->follows_word = joined >> (STRIDE - 1);
    return sum & ends;
}

Span css_take_plain_statements(Span *rest, bool stops_at_names)
{
    const char *start = rest->data;
    const char *end = span_end(*rest);
    const char *taken = start;
    Carries carries = {0};
    uint64_t stops = 0;

    for (const char *at = start; at < end && stops == 0; at += MIN(STRIDE, end - at)) {
        Stride own = stride_load_until(at, 0, end);
        uint64_t openings = stride_any(own, "{");
        uint64_t ends = openings | stride_any(own, "};");

        stops = stride_any(own, "\"'/\\(@<&");
        if (stops_at_names)
            stops |= openings & find_naming(own, ends, &carries);
        while (stops != 0 && opens_plain_function(span_between(start, at + first_bit(stops) + 1)))
            stops &= stops - 1;
        ends &= ~stops & (stops - 1);
        taken = ends != 0 ? at + last_bit(ends) + 1 : taken;
    }
    *rest = span_between(taken, end);
    return span_between(start, taken);
}
