#include "page/sanitise/box-tables.h"

#include "bytes/search.h"
#include "page/sanitise/box-style.h"

/* These err on the wide side, since a table that is printed too small loses nothing. */
#define CHARACTER_WIDTH 10
#define CELL_PADDING 10
#define PAPER_WIDTH 700
#define LEAST_PERCENT 40
/* A longer word, such as a URL, may break anywhere. If all could, one column would crush another.
 */
#define LONGEST_WORD 28

unsigned declared_size(const Token *tag, const char *dimension)
{
    Span style = html_attribute_value(tag, SPAN("style"));
    Span size = style.data != NULL ? box_style_find(style, dimension) : SPAN("");

    if (size.length == 0)
        size = html_attribute_value(tag, span_of_string(dimension));
    return size.data != NULL ? box_style_pixels(size) : 0;
}

/* Tables past the most that are measured count as part of the one around them. */
static LeastWidths *innermost(BoxTables *tables)
{
    return &tables->widths[MIN(tables->open, MOST_MEASURED_TABLES) - 1];
}

static void end_cell(LeastWidths *widths)
{
    widths->row += widths->cell > 0 ? widths->cell + CELL_PADDING : 0;
    widths->cell = 0;
    widths->table = MAX(widths->table, widths->row);
}

void box_tables_open(BoxTables *tables, const Token *tag, Writer *out)
{
    if (tables->open == 0) {
        Span align = html_attribute_value(tag, SPAN("align"));

        /* Text must be able to flow around a table that floats. */
        tables->scrolls = align.data == NULL || !span_in_list_nocase(align, "left right");
        if (tables->scrolls)
            writer_open(out, "basemail-scroll", NULL);
    }
    writer_open(out, "table", NULL);
    if (tables->open == 0) {
        writer_set(out, "basemail-table", "");
        writer_value_number(out, ++tables->outermost);
    }
    if (++tables->open <= MOST_MEASURED_TABLES)
        *innermost(tables) = (LeastWidths){.table = declared_size(tag, "width")};
}

/*
 * A table that is too wide even at the least size has its words broken. Firefox does not zoom a
 * font size that is inherited.
 */
static void write_print_size(size_t number, size_t width, Writer *out)
{
    size_t percent = (size_t)PAPER_WIDTH * 100 / width;
    g_autofree char *css = g_strdup_printf(
        "@media print{@layer basemail{[basemail-table=\"%zu\"]{zoom:%zu%%;font-size:16px;%s}}}",
        number, MAX(percent, LEAST_PERCENT),
        percent < LEAST_PERCENT ? "*{overflow-wrap:anywhere!important;"
                                  "width:auto!important}"
                                : "");

    writer_style(out, SPAN(""), span_of_string(css));
}

void box_tables_close(BoxTables *tables, Writer *out)
{
    writer_close(out, "table");
    if (tables->open == 0)
        return;
    end_cell(innermost(tables));

    size_t width = innermost(tables)->table;
    if (--tables->open > 0) {
        innermost(tables)->cell = MAX(innermost(tables)->cell, width);
        return;
    }
    if (tables->scrolls)
        writer_close(out, "basemail-scroll");
    if (width > PAPER_WIDTH)
        write_print_size(tables->outermost, width, out);
}

void box_tables_note_tag(BoxTables *tables, const Token *tag)
{
    bool is_row = span_equal_nocase(tag->name, SPAN("tr"));

    if (tables->open == 0 || !(is_row || span_equal_nocase(tag->name, SPAN("td")) ||
                               span_equal_nocase(tag->name, SPAN("th"))))
        return;
    end_cell(innermost(tables));
    if (is_row)
        innermost(tables)->row = 0;
}

/* Chinese and Japanese can break between any two characters, and those take three bytes. */
static size_t count_characters(Span word)
{
    size_t count = 0;
    bool in_reference = false;

    for (const char *at = word.data; at < span_end(word); at++) {
        count += in_reference || byte_continues_utf8(*at) || (guchar)*at > 0xE2 ? 0 : 1;
        in_reference = *at == '&' || (in_reference && (g_ascii_isalnum(*at) || *at == '#'));
    }
    return count;
}

void box_tables_write_text(BoxTables *tables, Span text, Writer *out)
{
    LeastWidths *widths = innermost(tables);
    const char *end = span_end(text);
    const char *written = text.data;

    for (const char *at = text.data; (at = skip_spaces(at, end)) < end;) {
        Span word = span_between(at, search_any(at, end, " \t\r\n\f"));
        bool matters = word.length > MIN(widths->cell / CHARACTER_WIDTH, LONGEST_WORD);
        size_t characters = matters ? count_characters(word) : 0;

        at = span_end(word);
        if (characters <= LONGEST_WORD) {
            widths->cell = MAX(widths->cell, characters * CHARACTER_WIDTH);
            continue;
        }
        writer_text(out, span_between(written, word.data), AS_HTML);
        if (!writer_has_room(out))
            return;
        writer_open(out, "basemail-long", NULL);
        writer_text(out, word, AS_HTML);
        writer_close(out, "basemail-long");
        written = at;
    }
    writer_text(out, span_between(written, end), AS_HTML);
}
