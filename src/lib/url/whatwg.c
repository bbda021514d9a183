#include "url/whatwg.h"

#include "url/scheme.h"
#include "url/split.h"

#define HIGHEST_PORT 65535

static const char *skip_slashes(const char *at, const char *end, bool special)
{
    while (at < end && (*at == '/' || (special && *at == '\\')))
        at++;
    return at;
}

/* 1 or 2 if @segment is "." or "..", with any of its dots written "%2e"; otherwise 0. */
static size_t count_dots(Span segment)
{
    size_t dots = 0;

    for (; dots < 2 && segment.length > 0; dots++) {
        if (*segment.data != '.' && !span_starts_nocase(segment, SPAN("%2e")))
            return 0;
        segment = span_skip(segment, *segment.data == '.' ? 1 : 3);
    }
    return segment.length == 0 ? dots : 0;
}

static Span next_segment(const char *at, const char *end, bool special)
{
    return span_between(at, special ? search_any(at, end, "/\\") : search_any(at, end, "/"));
}

G_GNUC_NO_INLINE bool whatwg_differs(Span reference, bool special)
{
    const char *end = search_any(reference.data, span_end(reference), "?#%\\");

    if (special && url_net_loc(reference).length == 2)
        return true;
    if (end == span_end(reference) || byte_is_one_of(*end, "?#"))
        return false;

    end = search_any(end, span_end(reference), "?#");
    if (special && search_byte(reference.data, end, '\\') < end)
        return true;
    for (const char *at = reference.data; at < end; at++) {
        Span segment = next_segment(at, end, false);

        if (segment.length > 2 && count_dots(segment) > 0)
            return true;
        at = MIN(span_end(segment), end - 1);
    }
    return false;
}

void whatwg_append_respelled(Buffer *out, Span url, bool special)
{
    const char *at = span_end(url_scheme(url, URL_RFC3986));
    const char *end = search_any(at, span_end(url), "?#");
    const char *after_slashes = skip_slashes(at, end, special);

    buffer_append(out, span_between(url.data, at));
    if (special && (at > url.data || after_slashes - at >= 2)) {
        Span host = next_segment(after_slashes, end, special);

        buffer_append(out, SPAN("//"));
        buffer_append(out, host);
        at = span_end(host);
    }
    while (at < end) {
        Span segment = next_segment(at, end, special);
        size_t dots = count_dots(segment);

        buffer_append(out, dots > 0 ? span_head(SPAN(".."), dots) : segment);
        if (dots > 0 || span_end(segment) < end)
            buffer_append_byte(out, '/');
        at = span_skip(span_between(span_end(segment), end), 1).data;
    }
    buffer_append(out, span_between(end, span_end(url)));
}

void whatwg_straighten_slashes(Buffer *url, size_t start)
{
    for (size_t i = start; i < url->length && !byte_is_one_of(url->data[i], "?#"); i++) {
        if (url->data[i] == '\\')
            url->data[i] = '/';
    }
}

Span whatwg_drop_scheme(Span url, Span scheme)
{
    Span own = scheme_name(url);
    Span rest = span_skip(url, own.length + 1);

    if (own.length != scheme.length || !scheme_find(own)->is_special ||
        g_ascii_strncasecmp(own.data, scheme.data, own.length) != 0 ||
        skip_slashes(rest.data, span_end(rest), true) - rest.data >= 2)
        return url;
    return rest;
}

/* Of the bytes that are percent-encoded in a host, browsers take only those of other letters. */
static bool has_forbidden_byte(Span host)
{
    const char *end = span_end(host);

    for (const char *at = host.data; (at = search_any(at, end, "%^|")) < end; at++) {
        if (*at != '%' || end - at < 3 || !g_ascii_isxdigit(at[1]) || !g_ascii_isxdigit(at[2]))
            return true;

        int byte = g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]);
        if (byte <= ' ' || byte_is_one_of((char)byte, "#%/:<>?@[\\]^|\x7F"))
            return true;
    }
    return false;
}

bool whatwg_refuses(Span net_loc)
{
    const char *end = span_end(net_loc);
    const char *host = span_end(url_user_info(net_loc));
    const char *host_end = host < end && *host == '[' ? search_byte(host, end, ']') : host;
    const char *colon = search_byte(host_end, end, ':');
    unsigned port = 0;

    for (const char *at = colon; at < end && ++at < end;) {
        if (!g_ascii_isdigit(*at) || (port = port * 10 + (unsigned)(*at - '0')) > HIGHEST_PORT)
            return true;
    }
    return colon == host || has_forbidden_byte(span_between(host, colon));
}
