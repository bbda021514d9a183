#include "scan/place.h"

#include "bytes/search.h"
#include "scan/markdown/escapes.h"

/* What stands for the byte at @at in @url at @place; NULL for the byte itself. */
static const char *escape(Place place, Span url, const char *at)
{
    bool css = place.language == LANGUAGE_CSS;
    bool attribute = place.attribute != QUOTING_NONE;
    bool ends_attribute = place.attribute == QUOTING_SINGLE || place.attribute == QUOTING_BARE;

    switch (*at) {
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
    case '?':
        /* "=?" would open an encoded-word. */
        return place.language == LANGUAGE_HEADER && at > url.data && at[-1] == '=' ? "%3F" : NULL;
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
    for (const char *at = plain; (at = search_any(at, end, "&'()?")) < end; at++) {
        const char *escaped = escape(place, url, at);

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

void place_append(Buffer *out, Place place, Span url, bool whole)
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

bool place_forbids_replacing(Place place, Span url)
{
    /* A backtick may be all that keeps its line from opening a block of code. */
    if (place.language == LANGUAGE_MARKDOWN)
        return span_has(url, '`');
    if (place.language != LANGUAGE_CSS)
        return place.is_fragile;

    /* In the style of an SVG, "<![CDATA[", "<!--" and their ends count even inside a URL. */
    const char *end = span_end(url);
    for (const char *at = url.data; (at = search_any(at, end, "<>")) < end; at++) {
        if (*at == '<' ? span_starts(span_between(at, end), SPAN("<!"))
                       : at > url.data && byte_is_one_of(at[-1], "]-!"))
            return true;
    }
    return false;
}

bool place_forbids_resolving(Place place, Span url)
{
    /* Dropping the dot segment from "</./style>" or "</./noframes>" would make an end tag. */
    if (place.language == LANGUAGE_CSS)
        return search_any(url.data, span_end(url), "<>") < span_end(url);
    if (place.language == LANGUAGE_HTML)
        return span_has(url, '<') && span_has_text(url, SPAN("</"));
    if (place.is_fragile)
        return true;
    return (place.language == LANGUAGE_MARKDOWN || place.follows_open_markup) &&
           markdown_cancels_markup(url);
}

bool place_forbids_base(Place place, Span base)
{
    return place.follows_open_markup && markdown_holds_markup(base);
}
