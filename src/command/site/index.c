#include "site/index.h"

#include "bytes/search.h"
#include "mime/gmime.h"
#include "page/escape.h"
#include "page/shell.h"
#include "site/style-sheets.h"

#include <stdlib.h>

#define MAX_CELL 300
#define MAX_DATE 100
/* A row is made before its message has a number. Until then, this byte stands for its path. */
#define PATH_MARK '\1'

static void append_label(Span text, Buffer *out)
{
    Span shown = span_head_utf8(text, MAX_CELL);

    escape_label(out, shown);
    if (shown.length < text.length)
        APPEND(out, "&hellip;");
}

/* The time is shown as on the sender's clock, which is how the message gives it too. */
static gint64 append_date(const char *text, Buffer *out)
{
    g_autoptr(GDateTime) date =
        strlen(text) <= MAX_DATE ? GMIME(g_mime_utils_header_decode_date)(text) : NULL;
    char shown[sizeof "2027-01-01 00:00"];

    if (date == NULL) {
        append_label(span_of_string(text), out);
        return G_MININT64;
    }
    g_snprintf(shown, sizeof shown, "%04d-%02d-%02d %02d:%02d", g_date_time_get_year(date),
               g_date_time_get_month(date), g_date_time_get_day_of_month(date),
               g_date_time_get_hour(date), g_date_time_get_minute(date));
    buffer_append(out, span_of_string(shown));
    return g_date_time_to_unix(date);
}

/* The "Name" of "Name <address>", or else all of @from. */
static Span name_of(Span from)
{
    Span name = span_trim(span_between(from.data, search_byte(from.data, span_end(from), '<')));

    if (name.length >= 2 && span_starts(name, SPAN("\"")) && span_ends(name, SPAN("\"")))
        name = span_trim((Span){name.data + 1, name.length - 2});
    return name.length > 0 ? name : from;
}

gint64 index_append_cells(const IndexHeaders *headers, Buffer *cells)
{
    Span from = span_trim(span_of_string(headers->from != NULL ? headers->from : ""));
    Span subject = span_trim(span_of_string(headers->subject != NULL ? headers->subject : ""));

    APPEND(cells, "<td>");

    gint64 time = headers->date != NULL ? append_date(headers->date, cells) : G_MININT64;
    APPEND(cells, "</td><td title=\"");
    append_label(from, cells);
    APPEND(cells, "\"><bdi>");
    append_label(name_of(from), cells);
    APPEND(cells, "</bdi></td><td><a href=\"");
    buffer_append_byte(cells, PATH_MARK);
    APPEND(cells, "\"><bdi>");
    append_label(subject.length > 0 ? subject : SPAN("(no subject)"), cells);
    APPEND(cells, "</bdi></a></td>");
    return time;
}

size_t index_add(Index *index, gint64 time, Span cells)
{
    const char *mark = search_byte(cells.data, span_end(cells), PATH_MARK);
    IndexRow row = {time, BUFFER_COUNT(&index->rows, IndexRow) + 1, index->text.length, 0};

    buffer_append(&index->text, span_between(cells.data, mark));
    index_append_message_path(row.number, &index->text);
    buffer_append(&index->text, span_skip(span_between(mark, span_end(cells)), 1));
    row.length = index->text.length - row.cells;
    BUFFER_PUSH(&index->rows, row);
    return row.number;
}

static int compare_rows(const void *left_row, const void *right_row)
{
    const IndexRow *left = left_row;
    const IndexRow *right = right_row;

    if (left->time != right->time)
        return left->time > right->time ? -1 : 1;
    return left->number > right->number ? -1 : 1;
}

static size_t count_pages(const Index *index)
{
    size_t rows = BUFFER_COUNT(&index->rows, IndexRow);

    return rows > 0 ? (rows - 1) / INDEX_ROWS_ON_A_PAGE + 1 : 1;
}

size_t index_sort(Index *index)
{
    if (index->rows.length > 0)
        qsort(index->rows.data, BUFFER_COUNT(&index->rows, IndexRow), sizeof(IndexRow),
              compare_rows);
    return count_pages(index);
}

void index_append_page_path(size_t number, Buffer *out)
{
    APPEND(out, "index");
    if (number > 1) {
        APPEND(out, "-");
        buffer_append_number(out, number);
    }
    APPEND(out, ".html");
}

void index_append_message_path(size_t number, Buffer *out)
{
    APPEND(out, INDEX_MESSAGE_FOLDER "/");
    buffer_append_number(out, number);
    APPEND(out, ".html");
}

static void append_link(size_t number, const char *label, Buffer *out)
{
    APPEND(out, " <a href=\"");
    index_append_page_path(number, out);
    APPEND(out, "\">");
    buffer_append(out, span_of_string(label));
    APPEND(out, "</a>");
}

static void append_navigation(size_t number, size_t count, Buffer *out)
{
    if (count == 1)
        return;
    APPEND(out, "<nav><span>Page ");
    buffer_append_number(out, number);
    APPEND(out, " of ");
    buffer_append_number(out, count);
    APPEND(out, "</span>");
    if (number > 1) {
        append_link(1, "Newest", out);
        append_link(number - 1, "Newer", out);
    }
    if (number < count) {
        append_link(number + 1, "Older", out);
        append_link(count, "Oldest", out);
    }
    APPEND(out, "</nav>\n");
}

void index_append_page(const Index *index, size_t number, const char *title, Buffer *out)
{
    const IndexRow *rows = BUFFER_ITEMS(&index->rows, IndexRow);
    size_t count = BUFFER_COUNT(&index->rows, IndexRow);
    size_t first = (number - 1) * INDEX_ROWS_ON_A_PAGE;
    g_auto(Buffer) heading = buffer_new(out->memory);

    append_label(span_of_string(title), &heading);
    shell_append_opening(SPAN(""), BASEMAIL_PAGE_DEFAULT, buffer_span(&heading),
                         SPAN("<style>" INDEX_CSS "</style>\n"), out);
    APPEND(out, "<header><h1>");
    buffer_append(out, buffer_span(&heading));
    APPEND(out, "</h1><small>");
    buffer_append_number(out, count);
    buffer_append(out, count == 1 ? SPAN(" message") : SPAN(" messages"));
    APPEND(out, "</small></header>\n");
    append_navigation(number, count_pages(index), out);
    APPEND(out,
           "<table><thead><tr><th>Date</th><th>From</th><th>Subject</th></tr></thead><tbody>\n");
    for (size_t i = first; i < MIN(count, first + INDEX_ROWS_ON_A_PAGE); i++) {
        APPEND(out, "<tr>");
        buffer_append(out, (Span){index->text.data + rows[i].cells, rows[i].length});
        APPEND(out, "</tr>\n");
    }
    APPEND(out, "</tbody></table>\n");
    append_navigation(number, count_pages(index), out);
    APPEND(out, SHELL_CLOSING);
}
