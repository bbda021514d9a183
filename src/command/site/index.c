#include "site/index.h"

#include "bytes/search.h"
#include "mime/gmime.h"
#include "page/shell.h"
#include "site/style-sheets.h"

#include <stdlib.h>

#define MAX_CELL 300
#define MAX_DATE 100

static void append_label(Span text, Buffer *out)
{
    Span shown = span_head_utf8(text, MAX_CELL);

    buffer_append(out, shown);
    if (shown.length < text.length)
        buffer_append(out, SPAN("…"));
    buffer_append_byte(out, '\0');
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
    append_label(span_of_string(shown), out);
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

    gint64 time = append_date(headers->date != NULL ? headers->date : "", cells);

    append_label(from, cells);
    append_label(name_of(from), cells);
    append_label(subject.length > 0 ? subject : SPAN("(no subject)"), cells);
    return time;
}

size_t index_add(Index *index, gint64 time, Span cells)
{
    IndexRow row = {time, BUFFER_COUNT(&index->rows, IndexRow) + 1, index->text.length,
                    cells.length};

    buffer_append(&index->text, cells);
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
    buffer_append(out, SPAN("index"));
    if (number > 1) {
        buffer_append(out, SPAN("-"));
        buffer_append_number(out, number);
    }
    buffer_append(out, SPAN(".html"));
}

void index_append_message_path(size_t number, Buffer *out)
{
    buffer_append(out, SPAN(INDEX_MESSAGE_FOLDER "/"));
    buffer_append_number(out, number);
    buffer_append(out, SPAN(".html"));
}

static void open_link(void (*append_path)(size_t, Buffer *), size_t number, Writer *out)
{
    Memory memory = {0};
    g_auto(Buffer) path = buffer_new(&memory);

    append_path(number, &path);
    writer_open(out, "a", NULL);
    writer_attribute(out, SPAN("href"), buffer_span(&path), AS_URL);
}

static void write_link(size_t number, const char *label, Writer *out)
{
    writer_words(out, " ");
    open_link(index_append_page_path, number, out);
    writer_words(out, label);
    writer_close(out, "a");
}

static void write_element(const char *name, const char *text, Writer *out)
{
    writer_open(out, name, NULL);
    writer_text(out, span_of_string(text), AS_LABEL);
    writer_close(out, name);
}

static void write_navigation(size_t number, size_t count, Writer *out)
{
    g_autofree char *position = g_strdup_printf("Page %zu of %zu", number, count);

    if (count == 1)
        return;
    writer_open(out, "nav", NULL);
    write_element("span", position, out);
    if (number > 1) {
        write_link(1, "Newest", out);
        write_link(number - 1, "Newer", out);
    }
    if (number < count) {
        write_link(number + 1, "Older", out);
        write_link(count, "Oldest", out);
    }
    writer_close_line(out, "nav");
}

static void write_row(const Index *index, const IndexRow *row, Writer *out)
{
    const char *date = index->text.data + row->cells;
    const char *from = strchr(date, '\0') + 1;
    const char *name = strchr(from, '\0') + 1;

    writer_open(out, "tr", NULL);
    write_element("td", date, out);
    writer_open(out, "td", NULL);
    writer_attribute(out, SPAN("title"), span_of_string(from), AS_LABEL);
    write_element("bdi", name, out);
    writer_close(out, "td");
    writer_open(out, "td", NULL);
    open_link(index_append_message_path, row->number, out);
    write_element("bdi", strchr(name, '\0') + 1, out);
    writer_close(out, "a");
    writer_close(out, "td");
    writer_close_line(out, "tr");
}

void index_append_page(const Index *index, size_t number, const char *title, Buffer *page)
{
    const IndexRow *rows = BUFFER_ITEMS(&index->rows, IndexRow);
    size_t count = BUFFER_COUNT(&index->rows, IndexRow);
    size_t first = (number - 1) * INDEX_ROWS_ON_A_PAGE;
    g_autoptr(Writer) out = writer_new(page->memory, WRITER_UNLIMITED);
    Head head = {.title = span_of_string(title), .style = INDEX_CSS};

    shell_open(out, &head);
    writer_open(out, "header", NULL);
    write_element("h1", title, out);
    writer_open(out, "small", NULL);
    writer_number(out, count);
    writer_words(out, count == 1 ? " message" : " messages");
    writer_close(out, "small");
    writer_close_line(out, "header");
    write_navigation(number, count_pages(index), out);
    writer_open(out, "table", NULL);
    writer_open(out, "thead", NULL);
    write_element("th", "Date", out);
    write_element("th", "From", out);
    write_element("th", "Subject", out);
    writer_close_line(out, "thead");
    for (size_t i = first; i < MIN(count, first + INDEX_ROWS_ON_A_PAGE) && !page->memory->exhausted;
         i++)
        write_row(index, &rows[i], out);
    writer_close_line(out, "table");
    write_navigation(number, count_pages(index), out);
    shell_close(out, &head);

    g_autoptr(GBytes) bytes = writer_finish(out);
    buffer_append(page, span_of_bytes(bytes));
}
