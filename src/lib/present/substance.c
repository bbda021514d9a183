#include "present/substance.h"

#include "bytes/search.h"
#include "scan/html/entities.h"
#include "scan/html/reader.h"

#define BLANK_BRAILLE_PATTERN 0x2800
#define SOFT_HYPHEN 0xAD

Substance substance_of_text(Span text)
{
    for (const char *at = text.data; at < span_end(text); at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (!g_unichar_isspace(character) && !g_unichar_iszerowidth(character) &&
            character != BLANK_BRAILLE_PATTERN && character != SOFT_HYPHEN)
            return SUBSTANCE_REAL;
    }
    return SUBSTANCE_NONE;
}

static Span attribute(const Token *tag, Span name)
{
    Span value = html_attribute_value(tag, name);

    return value.data != NULL ? span_trim(value) : SPAN("");
}

static bool declares(Span style, Span property, Span value)
{
    const char *at = search_text_nocase(style.data, span_end(style), property);
    Span rest = span_trim(span_skip(span_between(at, span_end(style)), property.length));

    return span_starts(rest, SPAN(":")) && span_starts_nocase(span_trim(span_skip(rest, 1)), value);
}

static bool is_hidden(const Token *tag)
{
    Span style = attribute(tag, SPAN("style"));

    return html_attribute_value(tag, SPAN("hidden")).data != NULL ||
           declares(style, SPAN("display"), SPAN("none")) ||
           declares(style, SPAN("visibility"), SPAN("hidden"));
}

/* A link or a background is something, even on an empty element. */
static bool may_draw(const Token *tag)
{
    Span css =
        span_equal_nocase(tag->name, SPAN("style")) ? tag->content : attribute(tag, SPAN("style"));

    return attribute(tag, SPAN("href")).length > 0 ||
           attribute(tag, SPAN("background")).length > 0 ||
           search_text_nocase(css.data, span_end(css), SPAN("url(")) < span_end(css);
}

static Substance substance_of_element(const Token *tag)
{
    if (span_in_list_nocase(tag->name, "xmp textarea plaintext"))
        return substance_of_text(tag->content);
    if (!span_in_list_nocase(tag->name, "img image svg video audio object iframe frame input "
                                        "v:imagedata"))
        return may_draw(tag) ? SUBSTANCE_FAINT : SUBSTANCE_NONE;
    return span_in_list_nocase(attribute(tag, SPAN("src")), "cid:* data:*") &&
                   !span_in_list_nocase(attribute(tag, SPAN("width")), "0 1 0px 1px")
               ? SUBSTANCE_REAL
               : SUBSTANCE_FAINT;
}

/* The outermost element that hides what is in it. */
typedef struct {
    Span name;
    size_t depth; /* how many elements of that name are open, from it on */
} Hiding;

static void follow_hiding(Hiding *hiding, const Token *tag)
{
    bool opens = tag->kind == TOKEN_START_TAG;

    if (hiding->depth > 0 && tag->name.length == hiding->name.length &&
        g_ascii_strncasecmp(tag->name.data, hiding->name.data, tag->name.length) == 0)
        hiding->depth = opens ? hiding->depth + 1 : hiding->depth - 1;
    else if (hiding->depth == 0 && opens && !tag->self_closing &&
             !span_in_list_nocase(tag->name, "img input br hr meta link") &&
             (span_equal_nocase(tag->name, SPAN("template")) || is_hidden(tag)))
        *hiding = (Hiding){tag->name, 1};
}

Substance substance_of_html(Markup html, Memory *memory)
{
    g_auto(Buffer) storage = buffer_new(memory);
    Substance most = SUBSTANCE_NONE;
    Hiding hiding = {0};
    HtmlReader reader;
    Token token;

    html_reader_init(&reader, html.text, html.xml ? HTML_XML : 0);
    do {
        Unescaped decoded;

        html_reader_next(&reader, &token);
        unescape(&decoded, &entity_syntax, token.text_before, &storage);

        Substance text = substance_of_text(decoded.text);
        Substance own = token.kind == TOKEN_START_TAG ? substance_of_element(&token)
                        : token.kind == TOKEN_CDATA   ? substance_of_text(token.content)
                                                      : SUBSTANCE_NONE;
        Substance found = MIN(MAX(text, own), hiding.depth > 0 ? SUBSTANCE_FAINT : SUBSTANCE_REAL);

        most = MAX(most, found);
        if (token.kind == TOKEN_START_TAG || token.kind == TOKEN_END_TAG)
            follow_hiding(&hiding, &token);
    } while (token.kind != TOKEN_END && most != SUBSTANCE_REAL);
    return most;
}
