#include "url/split.h"

#include "bytes/search.h"

Span url_scheme(Span url, UrlRules rules)
{
    size_t length = (size_t)(search_word_end(url.data, span_end(url), "+-.") - url.data);

    /* RFC 1808 lets a scheme start with a digit. To a browser, "12:30.html" is a file. */
    if (length == 0 || length == url.length || url.data[length] != ':' ||
        (rules == URL_RFC3986 && !g_ascii_isalpha(url.data[0])))
        return span_head(url, 0);
    return span_head(url, length + 1);
}

Span url_net_loc(Span rest)
{
    if (!span_starts(rest, SPAN("//")))
        return span_head(rest, 0);
    /* RFC 1808 ends it only at "/", which would make the query of "http://a?x" a host name. */
    return span_between(rest.data, search_any(rest.data + 2, span_end(rest), "/?#"));
}

Span url_path(Span rest, UrlRules rules)
{
    return span_between(rest.data, rules == URL_RFC1808
                                       ? search_any(rest.data, span_end(rest), ";?#")
                                       : search_any(rest.data, span_end(rest), "?#"));
}

UrlParts url_split(Span url, UrlRules rules)
{
    const char *end = span_end(url);
    UrlParts parts;

    parts.scheme = url_scheme(url, rules);
    parts.net_loc = url_net_loc(span_between(span_end(parts.scheme), end));
    parts.path = url_path(span_between(span_end(parts.net_loc), end), rules);

    const char *query = search_any(span_end(parts.path), end, "?#");
    const char *fragment = search_byte(query, end, '#');

    parts.params = span_between(span_end(parts.path), query);
    parts.query = span_between(query, fragment);
    parts.fragment = span_between(fragment, end);
    return parts;
}

Span url_user_info(Span net_loc)
{
    Span info = span_skip(net_loc, 2);

    while (info.length > 0 && info.data[info.length - 1] != '@')
        info.length--;
    return info;
}
