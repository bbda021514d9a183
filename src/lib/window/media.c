#include "window/media.h"

#include "bytes/search.h"
#include "scan/css/token.h"
#include "window/properties.h"

#define WINDOW_WIDTH 1000
#define WINDOW_HEIGHT 800

/* The window's value for the feature @name, without "min-" or "max-"; 0 if it has no number. */
static int size_of(Span name)
{
    return span_in_list_nocase(name, "width device-width")     ? WINDOW_WIDTH
           : span_in_list_nocase(name, "height device-height") ? WINDOW_HEIGHT
           : span_in_list_nocase(name, "device-pixel-ratio")   ? 1
                                                               : 0;
}

static bool matches_value(Span name, Span value)
{
    name = span_skip(name, span_starts_nocase(name, SPAN("-webkit-")) ? strlen("-webkit-") : 0);

    int size = size_of(span_skip(name, strlen("min-")));
    int bound = length_read(value);
    if (size > 0 && bound != LENGTH_UNKNOWN) {
        /* A ratio of 1.5 has been rounded down. */
        bool is_fraction = size == 1 && span_has(value, '.') && !span_ends(value, SPAN(".0"));

        return span_starts_nocase(name, SPAN("min-")) ? size >= bound + is_fraction : size <= bound;
    }
    return span_in_list_nocase(value, "light landscape hover fine no-preference");
}

static int side_of_range(Span side)
{
    side = span_trim(side);
    return size_of(side) > 0 ? size_of(side) : length_read(side);
}

/* As in "width <= 600px" and "400px < width < 700px". */
static bool matches_range(Span range)
{
    const char *end = span_end(range);
    const char *sign = search_any(range.data, end, "<>");
    bool matches = sign < end;

    for (const char *start = range.data; sign < end && matches;) {
        bool may_equal = sign + 1 < end && sign[1] == '=';
        const char *after = sign + 1 + may_equal;
        const char *next = search_any(after, end, "<>");
        int left = side_of_range(span_between(start, sign));
        int right = side_of_range(span_between(after, next));

        matches = left == right ? may_equal : (left < right) == (*sign == '<');
        start = after;
        sign = next;
    }
    return matches;
}

/* Takes what follows an opening parenthesis off @rest. */
static bool take_feature(Span *rest)
{
    Span feature = span_between(rest->data, search_any(rest->data, span_end(*rest), ")"));
    const char *colon = search_any(feature.data, span_end(feature), ":");

    *rest = span_skip(*rest, feature.length + 1);
    if (colon == span_end(feature))
        return matches_range(feature);
    return matches_value(span_trim(span_between(feature.data, colon)),
                         span_trim(span_between(colon + 1, span_end(feature))));
}

static bool matches_query(Span query)
{
    bool is_negated = false;
    bool matches = true;

    for (CssToken token; (token = css_take_significant(&query)).kind != CSS_END;) {
        if (css_token_is_delimiter(&token, '('))
            matches &= take_feature(&query);
        else if (token.kind == CSS_WORD && css_token_is(&token, "not"))
            is_negated = true;
        else
            matches &= token.kind == CSS_WORD && css_token_is(&token, "only and all screen");
    }
    return matches != is_negated;
}

bool media_match(Span queries)
{
    do {
        Span query = span_between(queries.data, search_any(queries.data, span_end(queries), ","));

        if (matches_query(query))
            return true;
        queries = span_skip(queries, query.length + 1);
    } while (queries.length > 0);
    return false;
}
