/*
 * The spellings that browsers (the WHATWG URL Standard) read differently from RFC 3986. Once a URL
 * is respelled, the one resolver gives the browser's result.
 */
#pragma once

#include "bytes/buffer.h"

/* Whether the relative @reference needs respelling under a base whose scheme is @special. */
bool whatwg_differs(Span reference, bool special);

/*
 * Appends @url with a slash for each backslash, two slashes before its host, plain dots in its dot
 * segments, and a slash after a final dot segment.
 */
void whatwg_append_respelled(Buffer *out, Span url, bool special);

/* Turns each backslash before the query into a slash, in the URL that is in @url from @start. */
void whatwg_straighten_slashes(Buffer *url, size_t start);

/* @url less its scheme if it is relative to a browser, as "http:g" is under the @scheme http. */
Span whatwg_drop_scheme(Span url, Span scheme);

/* Whether a browser would refuse the host or port in @net_loc. */
bool whatwg_refuses(Span net_loc);
