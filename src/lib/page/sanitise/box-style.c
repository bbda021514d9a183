#include "page/sanitise/box-style.h"

#include "bytes/search.h"
#include "scan/css/token.h"

#define MAX_PIXELS 100000

/*
 * An absolute element adds nothing to the height of a box, and would be cut off. A float that takes
 * no width lies in much the same place, and does add to it. Within a positioned element, which is
 * what overlays are made with, it stays absolute. Its top becomes a margin, since Firefox would
 * shift each printed piece of it by an offset, and off the sheet.
 */
#define LIFTED                                                                                     \
    "position:var(--basemail-position,absolute);float:left;"                                       \
    "margin-right:calc(-100%*var(--basemail-lift))!important;"                                     \
    "margin-top:calc(var(--basemail-top)*var(--basemail-lift))!important;"                         \
    "--basemail-offset:calc(1 - var(--basemail-lift))"
#define POSITIONED "--basemail-position:absolute;--basemail-lift:0;"

/* The property that @declaration starts with. */
static Span property_of(Span declaration)
{
    const char *end = span_end(declaration);
    const char *name = skip_spaces(declaration.data, end);

    if (name < end && *name == '/')
        return css_take_significant(&declaration).source;
    return span_between(name, search_word_end(name, end, "-"));
}

/* Without "!important" */
static Span value_of(Span declaration, Span property)
{
    const char *end = span_end(declaration);
    Span value = span_skip(span_between(search_byte(span_end(property), end, ':'), end), 1);

    return span_trim(span_between(value.data, search_any(value.data, end, ";}!")));
}

unsigned box_style_pixels(Span length)
{
    static const struct {
        char name[sizeof "px"];
        double pixels;
    } units[] = {{"", 1}, {"px", 1}, {"pt", 96 / 72.0}, {"in", 96}, {"cm", 96 / 2.54}};
    Span text = span_trim(length);
    char number[sizeof "1234567890.1234567890px"] = "";
    char *unit;

    if (text.length == 0 || text.length >= sizeof number || !g_ascii_isdigit(*text.data))
        return 0;
    memcpy(number, text.data, text.length);

    double value = g_ascii_strtod(number, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strcasecmp(unit, units[i].name) == 0)
            return (unsigned)MIN(value * units[i].pixels + 0.5, MAX_PIXELS);
    }
    return 0;
}

Span box_style_find(Span declarations, const char *property)
{
    Span wanted = span_of_string(property);
    Span value = SPAN("");

    while (declarations.length > 0) {
        Span declaration = css_take_statement(&declarations);
        Span name = property_of(declaration);

        if (span_equal_nocase(name, wanted))
            value = value_of(declaration, name);
    }
    return value;
}

static bool has_offset(Span block, const char *side)
{
    Span value = box_style_find(block, side);

    return value.length > 0 && !span_equal_nocase(value, SPAN("auto"));
}

/* A float can stand in only for an element that is placed from the top left. */
static bool can_float(Span *unread)
{
    Span block = *unread;

    *unread = span_skip(block, block.length);
    return (!has_offset(block, "right") || has_offset(block, "left")) &&
           (!has_offset(block, "bottom") || has_offset(block, "top")) &&
           !span_starts(box_style_find(block, "margin-top"), SPAN("-")) &&
           !span_starts(box_style_find(block, "margin"), SPAN("-"));
}

static bool is_design_width(Span value)
{
    unsigned width = box_style_pixels(value);

    return width >= BOX_NARROWEST_DESIGN && width <= BOX_WIDEST_DESIGN;
}

/* Appends @text up to its @value, and that in pixels between two strings. Returns the rest. */
static Span replace_pixels(Span text, Span value, const char *before, const char *after,
                           Buffer *out)
{
    buffer_append(out, span_between(text.data, value.data));
    buffer_append(out, span_of_string(before));
    buffer_append_number(out, box_style_pixels(value));
    buffer_append(out, span_of_string(after));
    return span_between(span_end(value), span_end(text));
}

void box_style_append_declaration(Span text, Span *block, Buffer *out)
{
    Span name = property_of(text);
    Span value = name.length <= strlen("min-width") ? value_of(text, name) : SPAN("");

    if (span_equal_nocase(name, SPAN("position"))) {
        if (span_in_list_nocase(value, "absolute fixed") && can_float(block)) {
            buffer_append(out, SPAN(LIFTED));
            text = span_ends(text, SPAN("}")) ? SPAN("}") : SPAN(";");
        } else {
            buffer_append(out, SPAN(POSITIONED));
        }
    } else if (span_equal_nocase(name, SPAN("top")) && box_style_pixels(value) > 0) {
        buffer_append(out, SPAN("--basemail-top:"));
        buffer_append_number(out, box_style_pixels(value));
        buffer_append(out, SPAN("px;"));
        text = replace_pixels(text, value, "calc(", "px*var(--basemail-offset))", out);
    } else if ((span_equal_nocase(name, SPAN("width")) ||
                span_equal_nocase(name, SPAN("min-width"))) &&
               is_design_width(value)) {
        text = replace_pixels(text, value, "var(--basemail-fit,", "px)", out);
    } else if (span_equal_nocase(name, SPAN("height")) && span_equal_nocase(value, SPAN("100vh"))) {
        buffer_append(out, SPAN("min-"));
        text = span_between(name.data, span_end(text));
    }
    buffer_append(out, text);
}

/* No screen that shows a page is a grid of characters, so "(grid:0)" always matches. */
void box_style_append_query(Span query, Buffer *out)
{
    for (CssToken token; (token = css_take_token(&query)).kind != CSS_END;) {
        Span rest = query;

        if (token.kind == CSS_WORD && css_token_is(&token, "prefers-color-scheme")) {
            CssToken colon = css_take_significant(&rest);
            CssToken scheme = css_take_significant(&rest);

            if (css_token_is_delimiter(&colon, ':')) {
                buffer_append(out,
                              css_token_is(&scheme, "light") ? SPAN("grid:0") : SPAN("grid:1"));
                query = rest;
                continue;
            }
        }
        buffer_append(out, token.source);
    }
}
