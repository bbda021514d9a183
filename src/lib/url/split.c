#include "url/split.h"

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
