#include "page/sanitise/selectors.h"

#include "bytes/search.h"
#include "page/sanitise/allowed.h"
#include "page/sanitise/box-style.h"
#include "scan/css/token.h"

#define WORD_BITS 64

static size_t bit_of(const SelectedAttributes *selected, Span name)
{
    size_t hash = 0;

    for (size_t i = 0; i < name.length; i++)
        hash = hash * 31 + (guchar)byte_lower(name.data[i]);
    return hash % (G_N_ELEMENTS(selected->bits) * WORD_BITS);
}

bool selected_attributes_have(const SelectedAttributes *selected, Span name)
{
    size_t bit = bit_of(selected, name);

    return (selected->bits[bit / WORD_BITS] >> bit % WORD_BITS & 1) != 0;
}

static void append_attribute(Span name, SelectedAttributes *selected, Buffer *out)
{
    if (allowed_attribute(name) == ALLOW_NO_ATTRIBUTE) {
        size_t bit = bit_of(selected, name);

        selected->bits[bit / WORD_BITS] |= (guint64)1 << bit % WORD_BITS;
        buffer_append(out, SPAN(RENAMED_ATTRIBUTE));
    }
    buffer_append(out, name);
}

/* In parentheses a word may be anything, such as "odd", and in @keyframes it is "from" or "to". */
static void append_element(Span name, bool boxed, bool is_nested, Buffer *out)
{
    if (boxed && span_equal_nocase(name, SPAN("html"))) {
        name = SPAN(BOX_HTML);
    } else if (boxed && span_equal_nocase(name, SPAN("body"))) {
        name = SPAN(BOX_BODY);
    } else if (!is_nested && allowed_element(name) == ALLOW_RENAMED &&
               !span_in_list_nocase(name, "from to")) {
        buffer_append(out, SPAN(RENAMED_ELEMENT));
    }
    buffer_append(out, name);
}

/* Most of a selector is classes and combinators. A class with an escape is left for its token. */
static Span take_classes(Span *rest)
{
    const char *start = rest->data;
    const char *end = span_end(*rest);
    const char *at = start;

    while (at < end && (byte_is_space(*at) || byte_is_one_of(*at, ".,>{"))) {
        const char *next = *at == '.' ? search_word_end(at + 1, end, "-_") : at + 1;

        if (*at == '.' && next < end && (*next == '\\' || (guchar)*next >= 0x80))
            break;
        at = next;
    }
    *rest = span_between(at, end);
    return span_between(start, at);
}

void selectors_append(Span selectors, bool boxed, SelectedAttributes *selected, Buffer *out)
{
    char before = ' '; /* the last delimiter, if nothing but space has followed */
    bool in_brackets = false;
    size_t depth = 0;

    while (selectors.length > 0) {
        if (!byte_is_one_of(before, ".:["))
            buffer_append(out, take_classes(&selectors));

        if (selectors.length == 0)
            break;

        CssToken token = css_take_token(&selectors);
        bool is_word = token.kind == CSS_WORD;

        if (is_word && before == '[')
            append_attribute(token.source, selected, out);
        else if (is_word && before == ':' && boxed && css_token_is(&token, "root"))
            buffer_append(out, SPAN("is(" BOX_HTML ")"));
        else if (is_word && !in_brackets && !byte_is_one_of(before, ".:"))
            append_element(token.source, boxed, depth > 0, out);
        else
            buffer_append(out, token.source);
        if (token.kind == CSS_SPACE)
            continue;
        before = (char)(token.kind == CSS_DELIMITER ? *token.source.data : ' ');
        in_brackets = before == '[' || (in_brackets && before != ']');
        depth += token.kind == CSS_FUNCTION ? 1 : 0;
        depth -= before == ')' && depth > 0 ? 1 : 0;
    }
}
