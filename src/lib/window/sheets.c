#include "window/sheets.h"

#include "bytes/search.h"
#include "scan/css/token.h"
#include "window/media.h"

/* Takes all up to the brace that closes the present block. Only its own @declarations are read. */
static void take_block(Span *css, Declarations *declarations)
{
    for (size_t depth = 1; depth > 0 && css->length > 0;) {
        Span statement = css_take_statement(css);

        if (span_ends(statement, SPAN("{")))
            depth++;
        else if (depth == 1 && declarations != NULL)
            declarations_read(declarations, statement);
        depth -= span_ends(statement, SPAN("}")) ? 1 : 0;
    }
}

/* Senders test for a vendor's property to single out one mail program. */
static bool is_obeyed(const CssToken *keyword, Span condition)
{
    condition = span_trim(condition);
    if (css_token_is(keyword, "supports"))
        return !span_starts_nocase(condition, SPAN("not")) && !span_starts(condition, SPAN("(-"));
    return css_token_is(keyword, "media") ? media_match(condition) : css_token_is(keyword, "layer");
}

void sheets_read_one(Span css, Rules *rules)
{
    for (css = span_skip_bom(css); css.length > 0;) {
        Span statement = css_take_statement(&css);

        if (!span_ends(statement, SPAN("{")))
            continue;

        Span prelude = span_head(statement, statement.length - 1);
        Span rest = prelude;
        CssToken first = css_take_significant(&rest);
        Declarations declarations = {0};

        if (first.kind != CSS_AT_KEYWORD)
            take_block(&css, &declarations);
        else if (!is_obeyed(&first, rest))
            take_block(&css, NULL);
        if (declarations.set != 0)
            rules_add(rules, prelude, &declarations);
    }
}

static bool is_for_this_window(const Token *tag)
{
    Span media = html_attribute_value(tag, SPAN("media"));

    return media.length == 0 || media_match(media);
}

static void read_link_element(const Token *tag, Rules *rules, LinkedSheetFunction read_linked,
                              void *data)
{
    Span href = html_attribute_value(tag, SPAN("href"));

    if (read_linked != NULL && href.length > 0 && is_for_this_window(tag) &&
        html_link_is_style_sheet(tag))
        read_linked(href, rules, data);
}

static void read_style_element(const Token *tag, Rules *rules)
{
    if (is_for_this_window(tag) && html_style_is_css(tag))
        sheets_read_one(html_style_text(tag), rules);
}

void sheets_read(Markup markup, Rules *rules, LinkedSheetFunction read_linked, void *data)
{
    const char *end = span_end(markup.text);
    const char *next_style = NULL;
    const char *next_link = NULL;
    HtmlReader reader;
    Token tag;

    html_reader_init(&reader, markup.text, markup.xml ? HTML_XML : 0);
    for (;;) {
        /* Most sheets are at the top, and the rest of the document need not be tokenized. */
        if (next_style == NULL || next_style < reader.at)
            next_style = search_text_nocase(reader.at, end, SPAN("<style"));
        if (next_link == NULL || next_link < reader.at)
            next_link = search_text_nocase(reader.at, end, SPAN("<link"));
        if (MIN(next_style, next_link) == end || !html_reader_find(&reader, &tag))
            return;
        if (!tag.inert && (tag.element->traits & TRAIT_STYLE))
            read_style_element(&tag, rules);
        else if (!tag.inert && span_equal_nocase(tag.name, SPAN("link")))
            read_link_element(&tag, rules, read_linked, data);
    }
}
