/* The six components of a URL (RFC 1808 section 2.4, RFC 3986 section 3). */
#pragma once

#include "bytes/search.h"

typedef enum {
    URL_RFC1808,
    URL_RFC3986,
} UrlRules;

/* Each component includes its delimiter, so that they tile the URL; an absent one is empty. */
typedef struct {
    Span scheme;   /* "http:" */
    Span net_loc;  /* "//host" */
    Span path;     /* "/a/b" */
    Span params;   /* ";p"; part of the path under RFC 3986 */
    Span query;    /* "?q" */
    Span fragment; /* "#f" */
} UrlParts;

/* The scheme with its colon. It is empty if @url is relative. */
ALWAYS_INLINE Span url_scheme(Span url, UrlRules rules)
{
    if (span_starts(url, SPAN("/")))
        return span_head(url, 0);

    size_t length = (size_t)(search_word_end(url.data, span_end(url), "+-.") - url.data);

    /* RFC 1808 lets a scheme start with a digit. To a browser, "12:30.html" is a file. */
    if (length == 0 || length == url.length || url.data[length] != ':' ||
        (rules == URL_RFC3986 && !g_ascii_isalpha(url.data[0])))
        return span_head(url, 0);
    return span_head(url, length + 1);
}

static inline bool url_is_absolute(Span url, UrlRules rules)
{
    return url_scheme(url, rules).length > 0;
}

/* Each of these gives the component that opens @rest. */
static inline Span url_net_loc(Span rest)
{
    if (!span_starts(rest, SPAN("//")))
        return span_head(rest, 0);
    /* RFC 1808 ends it only at "/", which would make the query of "http://a?x" a host name. */
    return span_between(rest.data, search_any(rest.data + 2, span_end(rest), "/?#"));
}

static inline Span url_path(Span rest, UrlRules rules)
{
    return span_between(rest.data, rules == URL_RFC1808
                                       ? search_any(rest.data, span_end(rest), ";?#")
                                       : search_any(rest.data, span_end(rest), "?#"));
}

UrlParts url_split(Span url, UrlRules rules);

/* The "user:password@" of a net_loc; if there is none, an empty span where the host starts. */
Span url_user_info(Span net_loc);
