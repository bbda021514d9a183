#include "scan/html/values.h"

#include "bytes/search.h"

static const char *skip_word(const char *at, const char *end)
{
    return search_any(at, end, " \t\n\r\f");
}

static const char *skip_descriptors(const char *at, const char *end)
{
    while ((at = search_any(at, end, ",(")) < end && *at == '(')
        at = search_byte(at, end, ')');
    return at;
}

/* HTML Standard, "parse a srcset attribute": whitespace ends a URL, a comma inside one does not. */
void html_scan_srcset(Span value, Emitter *emitter)
{
    const char *end = span_end(value);

    emitter->reference.place.in_srcset = true;
    for (const char *at = value.data; at < end;) {
        if (byte_is_space(*at) || *at == ',') {
            at++;
            continue;
        }

        Span url = span_between(at, skip_word(at, end));
        at = span_ends(url, SPAN(",")) ? span_end(url) : skip_descriptors(span_end(url), end);
        while (span_ends(url, SPAN(",")))
            url.length--;
        emit(emitter, url);
    }
}

/* HTML Standard, "shared declarative refresh steps". */
void html_scan_refresh(Span value, Emitter *emitter)
{
    const char *end = span_end(value);
    const char *time = skip_spaces(value.data, end);
    const char *at = time;

    while (at < end && (g_ascii_isdigit(*at) || *at == '.'))
        at++;
    if (at == time || at == end || !(byte_is_space(*at) || byte_is_one_of(*at, ";,")))
        return;
    at = skip_spaces(at, end);
    if (at < end && byte_is_one_of(*at, ";,"))
        at = skip_spaces(at + 1, end);
    if (span_starts_nocase(span_between(at, end), SPAN("url"))) {
        const char *equals = skip_spaces(at + 3, end);

        if (equals < end && *equals == '=')
            at = skip_spaces(equals + 1, end);
    }
    if (at < end && byte_is_one_of(*at, "\"'")) {
        emitter->reference.place.inner_quote = *at;
        end = search_byte(at + 1, end, *at);
        at++;
    }
    if (at < end)
        emit(emitter, span_between(at, end));
}

void html_scan_url_list(Span value, Emitter *emitter)
{
    const char *end = span_end(value);

    for (const char *at = value.data; (at = skip_spaces(at, end)) < end;) {
        Span url = span_between(at, skip_word(at, end));

        emit(emitter, url);
        at = span_end(url);
    }
}
