/* The path, query and fragment of a URL, and the parameters of that query. */
#pragma once

#include "url/split.h"

/* Splits @rest, which is all that follows the host and the port. */
static inline UrlParts split_rest(Span rest)
{
    const char *end = span_end(rest);
    Span path = url_path(rest, URL_RFC3986);
    const char *fragment = search_byte(span_end(path), end, '#');

    return (UrlParts){.path = path,
                      .query = span_between(span_end(path), fragment),
                      .fragment = span_between(fragment, end)};
}

typedef struct {
    Span whole; /* without the "?" or "&" before it */
    Span name;
    Span value;
} QueryParameter;

/* Takes the first parameter off @query, which starts with "?" or "&". */
static inline QueryParameter query_take_parameter(Span *query)
{
    const char *start = query->data + 1;
    const char *name_end = search_any(start, span_end(*query), "&=");
    Span whole = span_between(start, search_any(name_end, span_end(*query), "&"));

    *query = span_between(span_end(whole), span_end(*query));
    return (QueryParameter){whole, span_between(start, name_end),
                            span_skip(span_between(name_end, span_end(whole)), 1)};
}
