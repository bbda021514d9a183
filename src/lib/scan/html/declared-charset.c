#include "scan/html/declared-charset.h"

#include "bytes/search.h"

/* Text that could be read this far as ASCII is not UTF-16, whatever it says. */
static const Charset *charset_claimed_by(Span label)
{
    const Charset *charset = charset_by_label(label);

    if (charset == NULL || !charset_is_wide(charset))
        return charset;
    return charset->family == CHARSET_UTF_16 ? charset_utf8() : NULL;
}

/* The value after the first @word and "=" in @text, in quotes or up to a space or semicolon. */
static Span find_assigned_value(Span text, Span word)
{
    const char *end = span_end(text);
    const char *at = text.data;

    do {
        if ((at = search_text_nocase(at, end, word)) == end)
            return SPAN("");
        at = skip_spaces(at + word.length, end);
    } while (at == end || *at != '=');

    at = skip_spaces(at + 1, end);
    if (at == end || !byte_is_one_of(*at, "\"'"))
        return span_between(at, search_any(at, end, "; \t\n\r\f"));

    const char *close = search_byte(at + 1, end, *at);
    return close < end ? span_between(at + 1, close) : SPAN("");
}

static const Charset *read_meta(const Token *tag)
{
    Span charset = html_attribute_value(tag, SPAN("charset"));
    Span content = html_attribute_value(tag, SPAN("content"));

    if (charset.data != NULL)
        return charset_claimed_by(charset);
    if (content.data == NULL || !html_is_equivalent_of(tag, SPAN("content-type")))
        return NULL;
    return charset_claimed_by(find_assigned_value(content, SPAN("charset")));
}

/* Looking only near the top would lose an element that the edits before it have pushed down. */
static const Charset *find_meta(Markup markup)
{
    const Charset *charset = NULL;
    const char *found = NULL;
    HtmlReader reader;
    Token tag;

    html_reader_init(&reader, markup.text, markup.xml ? HTML_XML : 0);
    while (charset == NULL && html_find_near(&reader, TRAIT_META, SPAN("charset"), &found, &tag))
        charset = read_meta(&tag);
    return charset;
}

static const Charset *read_xml_declaration(Span text)
{
    if (!span_starts(text, SPAN("<?xml")))
        return NULL;
    text = span_between(text.data, search_byte(text.data, span_end(text), '>'));
    return charset_claimed_by(find_assigned_value(text, SPAN("encoding")));
}

const Charset *markup_declared_charset(Markup markup)
{
    const Charset *declared = read_xml_declaration(markup.text);
    const Charset *meta = markup.xml && declared != NULL ? NULL : find_meta(markup);

    return meta != NULL ? meta : declared;
}

/* CSS Syntax section 3.2 allows only this one spelling. */
const Charset *css_declared_charset(Span css)
{
    const Span opening = SPAN("@charset \"");

    if (!span_starts(css, opening))
        return NULL;

    const char *start = css.data + opening.length;
    const char *close = search_byte(start, span_end(css), '"');
    return span_starts(span_between(close, span_end(css)), SPAN("\";"))
               ? charset_claimed_by(span_between(start, close))
               : NULL;
}
