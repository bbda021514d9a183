#include "site/list-page.h"

#include "bytes/search.h"
#include "io/text.h"
#include "page/shell.h"
#include "site/frame.h"
#include "site/search-script.h"
#include "site/style-sheets.h"

#define YEAR_DIGITS 4

static const char *const month_names[] = {"January",   "February", "March",    "April",
                                          "May",       "June",     "July",     "August",
                                          "September", "October",  "November", "December"};

/* A page that is being written. */
typedef struct {
    Writer *out;
    const ListPage *page;
    const List *list;
    const char *up;
} ListDraft;

static void write_element(Writer *out, const char *name, const char *words)
{
    writer_open(out, name, NULL);
    writer_words(out, words);
    writer_close(out, name);
}

/* From 0, or -1 for mail with no date. */
static int month_number(const List *month)
{
    const char *digits = span_skip(month->name, YEAR_DIGITS).data;

    return month->name.length > 0 ? CLAMP((digits[0] - '0') * 10 + digits[1] - '0', 1, 12) - 1 : -1;
}

static void append_title(const List *list, Buffer *title)
{
    if (list->key.length == 0 && list->section != SECTION_LATEST) {
        text_append(title, section_title(list->section));
        text_append(title, " · ");
    }
    if (list->key.length == 0 || list->section != SECTION_MONTHS) {
        buffer_append(title, list->title.length > 0 ? list->title : SPAN("(no sender)"));
    } else if (month_number(list) < 0) {
        text_append(title, "No date");
    } else {
        text_append(title, month_names[month_number(list)]);
        text_append(title, " ");
        buffer_append(title, span_head(list->name, YEAR_DIGITS));
    }
}

/* What the rows of a list of lists are, or NULL if they are messages. */
static const char *row_noun(const List *list)
{
    static const char *const nouns[SECTION_COUNT] = {
        [SECTION_MONTHS] = "month", [SECTION_FOLDERS] = "folder", [SECTION_SENDERS] = "sender"};

    return list->key.length == 0 ? nouns[list->section] : NULL;
}

/* Only the first page gives the count, or one more message would change them all. */
static void write_header(const ListDraft *draft, Span title)
{
    const List *list = draft->list;
    const char *noun = row_noun(list);
    Writer *out = draft->out;

    writer_open(out, "header", NULL);
    writer_open(out, "h1", NULL);
    write_isolated(out, title);
    writer_close(out, "h1");
    writer_open(out, "small", NULL);
    if (list->detail.length > 0) {
        write_isolated(out, list->detail);
        writer_words(out, " · ");
    }
    if (draft->page == list->first_page) {
        writer_number(out, list->rows->len);
        writer_words(out, " ");
        writer_words(out, noun != NULL ? noun : "message");
        writer_words(out, list->rows->len == 1 ? "" : "s");
    } else {
        writer_words(out, "Continued");
    }
    writer_words(out, noun == NULL ? " · times in UTC" : "");
    writer_close(out, "small");
    writer_close_line(out, "header");
}

static void write_pager(const ListDraft *draft)
{
    static const char *const by_date[] = {"« Newest", "‹ Newer", "Older ›", "Oldest »"};
    static const char *const by_name[] = {"« First", "‹ Previous", "Next ›", "Last »"};
    const ListPage *page = draft->page;
    const ListPage *const targets[] = {draft->list->first_page, page->previous, page->next,
                                       draft->list->last_page};

    if (page->previous == NULL && page->next == NULL)
        return;
    writer_open(draft->out, "nav", "pager");
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (targets[i] == NULL || targets[i] == page)
            continue;
        write_link_to(draft->out, draft->up, targets[i]->path);
        if (i == 1 || i == 2)
            writer_set(draft->out, "rel", i == 1 ? "prev" : "next");
        writer_words(draft->out, (row_noun(draft->list) != NULL ? by_name : by_date)[i]);
        writer_close_line(draft->out, "a");
    }
    writer_close_line(draft->out, "nav");
}

static void write_letter(const ListDraft *draft, const Letter *letter)
{
    Writer *out = draft->out;
    bool in_threads = draft->list->section == SECTION_THREADS;
    bool is_reply = in_threads && letter->thread != letter;

    writer_open(out, "tr", is_reply ? "reply" : NULL);
    write_depth(out, is_reply ? MAX(letter->depth, 1) : 0);
    writer_open(out, "td", NULL);
    write_date(out, letter);
    writer_close(out, "td");
    writer_open(out, "td", NULL);
    writer_attribute(out, SPAN("title"), letter_fact(letter, FACT_ADDRESS), AS_LABEL);
    if (letter->is_sent && !in_threads)
        writer_words(out, "To: ");
    write_sender(
        out, letter_fact(letter, letter->is_sent && !in_threads ? FACT_RECIPIENT : FACT_SENDER));
    writer_close(out, "td");
    writer_open(out, "td", NULL);
    write_link_to(out, draft->up, path_of_message(&letter->row.name));
    write_subject(out, letter);
    writer_close(out, "a");
    writer_close(out, "td");
    writer_close_line(out, "tr");
}

static void write_letters(const ListDraft *draft)
{
    Writer *out = draft->out;

    writer_open(out, "table", NULL);
    writer_open(out, "thead", NULL);
    writer_open(out, "tr", NULL);
    write_element(out, "th", "Date");
    write_element(out, "th", "From");
    write_element(out, "th", "Subject");
    writer_close(out, "tr");
    writer_close(out, "thead");
    writer_open(out, "tbody", NULL);
    for (guint i = 0; i < draft->page->row_count; i++)
        write_letter(draft, list_row(draft->list, draft->page->first_row + i));
    writer_close(out, "tbody");
    writer_close_line(out, "table");
}

static void write_count(Writer *out, const List *list)
{
    writer_words(out, " ");
    writer_open(out, "small", NULL);
    writer_number(out, list->rows->len);
    writer_close(out, "small");
}

static void write_names(const ListDraft *draft)
{
    Writer *out = draft->out;

    writer_open(out, "ul", "names");
    for (guint i = 0; i < draft->page->row_count; i++) {
        const List *list = list_row(draft->list, draft->page->first_row + i);

        writer_open(out, "li", NULL);
        write_link_to(out, draft->up, list_path(list));
        write_sender(out, list->title);
        writer_words(out, " ");
        write_isolated(out, list->detail);
        write_count(out, list);
        writer_close(out, "a");
        writer_close_line(out, "li");
    }
    writer_close_line(out, "ul");
}

/* Writes the months from @first to before @end, which are those of one year, latest first. */
static void write_year(const ListDraft *draft, guint first, guint end)
{
    const List *latest = list_row(draft->list, first);
    Writer *out = draft->out;

    writer_open(out, "section", "year");
    writer_open(out, "h2", NULL);
    writer_text(out,
                latest->name.length > 0 ? span_head(latest->name, YEAR_DIGITS) : SPAN("No date"),
                AS_TEXT);
    writer_close_line(out, "h2");
    for (int number = latest->name.length > 0 ? 0 : -1; number < (latest->name.length > 0 ? 12 : 0);
         number++) {
        const List *month = end > first && month_number(list_row(draft->list, end - 1)) == number
                                ? list_row(draft->list, --end)
                                : NULL;

        if (month != NULL)
            write_link_to(out, draft->up, list_path(month));
        else
            writer_open(out, "span", NULL);
        writer_text(out, number >= 0 ? (Span){month_names[number], 3} : SPAN("All"), AS_TEXT);
        if (month != NULL)
            write_count(out, month);
        writer_close_line(out, month != NULL ? "a" : "span");
    }
    writer_close_line(out, "section");
}

static Span year_at(const List *months, guint index)
{
    return span_head(((const List *)list_row(months, index))->name, YEAR_DIGITS);
}

static void write_calendar(const ListDraft *draft)
{
    const List *months = draft->list;

    for (guint first = 0, end = 1; first < months->rows->len; end++) {
        if (end == months->rows->len || !span_equal(year_at(months, first), year_at(months, end))) {
            write_year(draft, first, end);
            first = end;
        }
    }
}

/* A file's signature in its URL keeps a browser from using an older one from its cache. */
static void write_search(const ListDraft *draft)
{
    Writer *out = draft->out;

    writer_open(out, "div", "search");
    writer_open(out, "input", NULL);
    writer_set(out, "type", "search");
    writer_set(out, "aria-label", "Search");
    writer_set(out, "placeholder", "Subject, sender, recipient or link host");
    writer_set(out, "autofocus", "");
    writer_set(out, "data-files", "");
    for (const ListPage *data = draft->page->next; data != NULL; data = data->next) {
        writer_value(out, span_of_string(data->path.text), AS_URL);
        writer_value(out, SPAN("?"), AS_TEXT);
        writer_value_number(out, data->signature);
        writer_value(out, SPAN(" "), AS_TEXT);
    }
    writer_open(out, "small", NULL);
    writer_set(out, "role", "status");
    writer_words(out, "The search needs JavaScript.");
    writer_close(out, "small");
    writer_close_line(out, "div");
    write_letters(draft);
    writer_open(out, "button", NULL);
    writer_set(out, "hidden", "");
    writer_words(out, "Show more");
    writer_close_line(out, "button");
}

/* Facts have no controls. With no "<", the file is harmless even if a server sends it as HTML. */
static void append_column(Buffer *out, Span text)
{
    const char *end = span_end(text);

    for (const char *stop; (stop = search_any(text.data, end, "\"\\<")) < end;) {
        buffer_append(out, span_between(text.data, stop));
        buffer_append_hex(out, "\\x", *stop);
        text = span_between(stop + 1, end);
    }
    buffer_append(out, text);
    text_append(out, "\\t");
}

/* One string, as search.js reads it. A local page cannot fetch a file, but it can load a script. */
static void append_search_data(const ListPage *page, Buffer *out)
{
    static const Fact columns[] = {FACT_DATE,    FACT_SUBJECT,    FACT_SENDER,
                                   FACT_ADDRESS, FACT_RECIPIENTS, FACT_HOSTS};

    text_append(out, "addRows(\"");
    for (guint i = 0; i < page->row_count; i++) {
        const Letter *letter = list_row(page->list, page->first_row + i);

        append_column(out, identity_span(&letter->row.name));
        for (size_t column = 0; column < G_N_ELEMENTS(columns); column++)
            append_column(out, letter_fact(letter, columns[column]));
        if (letter->is_sent)
            append_column(out, letter_fact(letter, FACT_RECIPIENT));
        text_append(out, "\\n");
    }
    text_append(out, "\");\n");
}

static void append_html(const ListPage *page, Buffer *out)
{
    const List *list = page->list;
    g_autoptr(Writer) writer = writer_new(out->memory, WRITER_UNLIMITED);
    g_auto(Buffer) title = buffer_new(out->memory);
    ListDraft draft = {writer, page, list, strchr(page->path.text, '/') != NULL ? "../" : ""};

    append_title(list, &title);

    Head head = {.title = buffer_span(&title),
                 .style = BAR_CSS LISTS_CSS,
                 .script = list->section == SECTION_SEARCH ? SEARCH_SCRIPT : NULL};
    shell_open(writer, &head);
    write_header(&draft, head.title);
    if (list->section == SECTION_SEARCH) {
        write_search(&draft);
    } else {
        write_pager(&draft);
        (row_noun(list) == NULL            ? write_letters
         : list->section == SECTION_MONTHS ? write_calendar
                                           : write_names)(&draft);
        write_pager(&draft);
    }
    shell_close(writer, &head);

    g_autoptr(GBytes) bytes = writer_finish(writer);
    frame_list(list->section, draft.up, span_of_bytes(bytes), out);
}

void list_page_append(const ListPage *page, Buffer *out)
{
    if (page->list->section == SECTION_SEARCH && page != page->list->first_page)
        append_search_data(page, out);
    else
        append_html(page, out);
}
