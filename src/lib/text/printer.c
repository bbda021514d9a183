#include "text/printer.h"

#include "bytes/search.h"
#include "text/characters.h"

/* Terminals drop a hyperlink with a longer URL. */
#define LONGEST_HYPERLINK 2083
/* No number of a note is longer, even with spaces in its brackets. */
#define LONGEST_NUMBER 12
#define LONGEST_SCHEME 16

#define HYPERLINK "\033]8;;"
#define END_OF_STRING "\033\\"

static bool is_hyperlink(const Printer *printer, Style style)
{
    return style_link(style) > 0 &&
           numbering_get(printer->urls, style_link(style)).length <= LONGEST_HYPERLINK;
}

/* The sequence may hold only ASCII, and the URL has no control characters. */
static void print_hyperlink(Printer *printer, Span url)
{
    buffer_append(printer->out, SPAN(HYPERLINK));
    for (const char *at = url.data; at < span_end(url); at++) {
        if (*at & 0x80)
            buffer_append_hex(printer->out, "%", *at);
        else
            buffer_append_byte(printer->out, *at);
    }
    buffer_append(printer->out, SPAN(END_OF_STRING));
}

static void print_colour(Buffer *out, Style style)
{
    buffer_append(out, SPAN("\033[0"));
    if (style & (STYLE_BOLD | STYLE_WARNING))
        buffer_append(out, SPAN(";1"));
    if (style & STYLE_ITALIC)
        buffer_append(out, SPAN(";3"));
    if (style & STYLE_WARNING)
        buffer_append(out, SPAN(";31"));
    else if (style & STYLE_NUMBER)
        buffer_append(out, SPAN(";36"));
    else if (style_link(style) > 0)
        buffer_append(out, SPAN(";4"));
    buffer_append_byte(out, 'm');
}

static void print_style(Printer *printer, Style style)
{
    if (printer->hyperlinks && style_link(style) != style_link(printer->style)) {
        if (is_hyperlink(printer, printer->style))
            print_hyperlink(printer, SPAN(""));
        if (is_hyperlink(printer, style))
            print_hyperlink(printer, numbering_get(printer->urls, style_link(style)));
    }
    if (printer->colour && style != printer->style)
        print_colour(printer->out, style);
    printer->style = style;
}

/* The next character from @at that can be seen, or @end. */
static const char *skip_unseen(const char *at, const char *end)
{
    while (at < end && (byte_is_code(*at) || character_read(at, end).kind != CHARACTER_VISIBLE))
        at += byte_is_code(*at) ? 1 : character_read(at, end).length;
    return at;
}

/* If a number in square brackets starts at @at, the position of its closing bracket; else NULL. */
static const char *find_closing_bracket(const char *at, const char *end)
{
    for (size_t count = 0; count <= LONGEST_NUMBER; count++) {
        at = skip_unseen(at + character_read(at, end).length, end);
        if (at == end)
            return NULL;

        gunichar code = character_read(at, end).code;
        if (code == ']' || code == U'］')
            return count > 0 ? at : NULL;
        if (!g_unichar_isdigit(code) && !byte_is_one_of(*at, "lIO|"))
            return NULL;
    }
    return NULL;
}

static bool starts_with_url(const char *at, const char *end)
{
    Span head = span_head(span_between(skip_unseen(at, end), end), LONGEST_SCHEME);

    return span_starts(span_between(search_word_end(head.data, span_end(head), ""), end),
                       SPAN("://"));
}

/*
 * A sender's "[7]" gets round brackets at the start of a line. It also gets them before a URL,
 * since a pager that is narrower than the text may start a line anywhere.
 */
static const char *find_forgery(const Printer *printer, const char *at, const char *first,
                                const char *end)
{
    if ((at != first && (printer->style & STYLE_NUMBER)) ||
        (*at != '[' && !span_starts(span_between(at, end), SPAN("［"))))
        return NULL;

    const char *closing = find_closing_bracket(at, end);
    return closing != NULL && (at == first ||
                               starts_with_url(closing + character_read(closing, end).length, end))
               ? closing
               : NULL;
}

bool printer_print_line(Span line, void *data)
{
    Printer *printer = data;
    Buffer *out = printer->out;
    size_t start = out->length;
    const char *end = span_end(line);
    const char *first = skip_unseen(line.data, end);
    const char *closing = NULL;

    for (const char *at = line.data; at < end;) {
        const char *stop = search_unprintable_or(at, end, "[]");
        const char *found = NULL;
        Style style;

        buffer_append(out, span_between(at, stop));
        if ((at = stop) == end)
            break;
        if (*at == CODE_STYLE) {
            at = galley_read_style(at, end, &style);
            print_style(printer, style);
            continue;
        }

        Span bytes = span_head(span_between(at, end), (size_t)(g_utf8_next_char(at) - at));
        if (byte_is_code(*at))
            buffer_append_byte(out, ' ');
        else if (at == closing || (found = find_forgery(printer, at, first, end)) != NULL)
            buffer_append_byte(out, at == closing ? ')' : '(');
        else
            buffer_append(out, bytes);
        closing = found != NULL ? found : closing;
        at = span_end(bytes);
    }
    buffer_append_byte(out, '\n');
    if (out->length > printer->limit)
        out->length = start;
    return out->length > start;
}

void printer_print_notes(Printer *printer)
{
    Buffer *out = printer->out;
    guint32 count = numbering_count(printer->urls);

    if (count > 0 && out->length > 0)
        buffer_append_byte(out, '\n');
    for (guint32 number = 1; number <= count; number++) {
        printer->hyperlinks &= out->length < printer->limit;
        print_style(printer, style_of_link(number) | STYLE_NUMBER);
        buffer_append_byte(out, '[');
        buffer_append_number(out, number);
        buffer_append(out, SPAN("] "));
        buffer_append(out, numbering_get(printer->urls, number));
        print_style(printer, 0);
        buffer_append_byte(out, '\n');
    }
}

void printer_append_url(Buffer *out, Span url)
{
    const char *end = span_end(url);

    for (const char *at = url.data; at < end;) {
        const char *stop = search_unprintable_or(at, end, " ");

        buffer_append(out, span_between(at, stop));
        if (stop == end)
            break;

        Character character = character_read(stop, end);
        at = stop + character.length;
        if (character.kind == CHARACTER_VISIBLE)
            buffer_append(out, span_between(stop, at));
        for (; character.kind != CHARACTER_VISIBLE && stop < at; stop++)
            buffer_append_hex(out, "%", *stop);
    }
}
