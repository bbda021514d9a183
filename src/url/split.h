/* The six components of a URL (RFC 1808 section 2.4, RFC 3986 section 3). */
#pragma once

#include "bytes/span.h"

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
Span url_scheme(Span url, UrlRules rules);

static inline bool url_is_absolute(Span url, UrlRules rules)
{
    return url_scheme(url, rules).length > 0;
}

/* Each of these gives the component that opens @rest. */
Span url_net_loc(Span rest);
Span url_path(Span rest, UrlRules rules);

UrlParts url_split(Span url, UrlRules rules);

/* The "user:password@" of a net_loc; if there is none, an empty span where the host starts. */
Span url_user_info(Span net_loc);
