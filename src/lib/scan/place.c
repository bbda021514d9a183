#include "scan/place.h"

#include "bytes/search.h"
#include "scan/markdown/escapes.h"

/* What stands for @byte at @place; NULL for the byte itself. */
static const char *escape(Place place, char byte)
{
    bool css = place.language == LANGUAGE_CSS;
    bool attribute = place.attribute != QUOTING_NONE;
    bool ends_attribute = place.attribute == QUOTING_SINGLE || place.attribute == QUOTING_BARE;

    switch (byte) {
    case '&':
        /* A style element is raw text in HTML but not in SVG; a CSS escape suits both. */
        return attribute ? "&amp;" : css ? "\\000026" : NULL;
    case '\'':
        if (css && place.inner_quote != '"')
            return ends_attribute ? "\\&#39;" : "\\'";
        return place.inner_quote == '\'' ? "%27" : ends_attribute ? "&#39;" : NULL;
    case '(':
        return css && place.inner_quote == '\0' ? "\\(" : NULL;
    case ')':
        return css && place.inner_quote == '\0' ? "\\)" : NULL;
    default:
        return NULL;
    }
}

/* A final comma would end a srcset candidate. "-" or "!" before the ">" could end a comment. */
static const char *escape_last(Place place, char byte)
{
    if (place.in_srcset && byte == ',')
        return "%2C";
    if (place.attribute == QUOTING_BARE && (byte == '-' || byte == '!'))
        return byte == '-' ? "&#45;" : "&#33;";
    return NULL;
}

static void append_outside_frames(Buffer *out, Place place, Span url, bool whole)
{
    const char *last =
        whole && url.length > 0 ? escape_last(place, url.data[url.length - 1]) : NULL;
    const char *end = span_end(url) - (last != NULL ? 1 : 0);
    const char *plain = url.data;

    if (place.language == LANGUAGE_MARKDOWN) {
        markdown_append_destination(out, url, place.inner_quote == '<');
        return;
    }
    if (place.attribute == QUOTING_NO_VALUE)
        buffer_append(out, SPAN("=\""));
    for (const char *at = plain; (at = search_any(at, end, PLACE_ESCAPED)) < end; at++) {
        const char *escaped = escape(place, *at);

        if (escaped != NULL) {
            buffer_append(out, span_between(plain, at));
            buffer_append(out, span_of_string(escaped));
            plain = at + 1;
        }
    }
    buffer_append(out, span_between(plain, end));
    if (last != NULL)
        buffer_append(out, span_of_string(last));
    if (place.attribute == QUOTING_NO_VALUE)
        buffer_append_byte(out, '"');
}

static void append_in_attribute(Buffer *out, Span text)
{
    for (const char *at = text.data; at < span_end(text); at++)
        buffer_append(out, *at == '&'    ? SPAN("&amp;")
                           : *at == '"'  ? SPAN("&quot;")
                           : *at == '\'' ? SPAN("&#39;")
                                         : (Span){at, 1});
}

G_GNUC_NO_INLINE void place_append(Buffer *out, Place place, Span url, bool whole)
{
    if (place.frames == 0) {
        append_outside_frames(out, place, url, whole);
        return;
    }

    g_auto(Buffer) inner = buffer_new(out->memory);

    place.frames--;
    place_append(&inner, place, url, whole);
    append_in_attribute(out, buffer_span(&inner));
}
