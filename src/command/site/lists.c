#include "site/lists.h"

#include "site/filing.h"
#include "site/threads.h"

#include <stdlib.h>

/* A page has from one to five times as many rows, and the first of a list up to six. */
#define FEWEST_ROWS 200
#define FEWEST_SEARCH_ROWS 2000

typedef struct {
    guint64 date; /* its digits, as a number */
    Letter *letter;
} Dated;

static int compare_dated(const void *left_item, const void *right_item)
{
    const Dated *left = left_item;
    const Dated *right = right_item;

    if (left->date != right->date)
        return left->date < right->date ? -1 : 1;
    return identity_compare(&left->letter->row.name, &right->letter->row.name);
}

static GPtrArray *sort_by_date(const GPtrArray *letters)
{
    g_autofree Dated *dated = g_new0(Dated, letters->len + 1);
    GPtrArray *sorted = g_ptr_array_sized_new(letters->len);

    for (guint i = 0; i < letters->len; i++) {
        Letter *letter = dated[i].letter = letters->pdata[i];
        Span date = letter_fact(letter, FACT_DATE);

        for (size_t digit = 0; digit < date.length; digit++)
            dated[i].date = dated[i].date * 10 + (guint64)(date.data[digit] - '0');
    }
    qsort(dated, letters->len, sizeof *dated, compare_dated);
    for (guint i = 0; i < letters->len; i++) {
        dated[i].letter->date_index = i;
        g_ptr_array_add(sorted, dated[i].letter);
    }
    return sorted;
}

static List *add_list(Lists *lists, SiteSection section, Span name)
{
    List *list = g_new(List, 1);

    *list = (List){.section = section,
                   .key = SPAN(""),
                   .title = name,
                   .detail = SPAN(""),
                   .rows = g_ptr_array_new(),
                   .name = name};
    g_ptr_array_add(lists->lists, list);
    return list;
}

static void free_list(void *data)
{
    List *list = data;

    g_ptr_array_unref(list->rows);
    g_free(list->sort_key);
    g_free(list);
}

/* Adds @letter to the list in @section that @table has for @name, or to a new one. */
static List *add_to(Lists *lists, SiteSection section, GHashTable *table, Span name, Letter *letter)
{
    List *list = g_hash_table_lookup(table, &name);

    if (list == NULL) {
        list = add_list(lists, section, name);
        list->row.name = identity_of_text(name);
        list->key = identity_span(&list->row.name);
        g_hash_table_insert(table, &list->name, list);
        g_ptr_array_add(lists->sections[section]->rows, list);
    }
    /* A message could name one label twice. */
    if (list->rows->len == 0 || list_row(list, list->rows->len - 1) != letter)
        g_ptr_array_add(list->rows, letter);
    return list;
}

static void name_month(List *month)
{
    if (month->name.length > 0)
        g_snprintf(month->month, sizeof month->month, "%.4s-%.2s", month->name.data,
                   month->name.data + 4);
    month->key = month->name.length > 0 ? span_of_string(month->month) : SPAN(UNDATED);
}

/* The oldest mail names a sender, so that later mail cannot rename them. */
static void name_sender(List *sender)
{
    for (guint i = sender->rows->len; i-- > 0;) {
        Letter *letter = list_row(sender, i);

        letter->has_sender_list = sender->rows->len > 1;
        if (sender->detail.length == 0 &&
            !span_equal_nocase(letter_fact(letter, FACT_SENDER), sender->name)) {
            sender->title = letter_fact(letter, FACT_SENDER);
            sender->detail = letter_fact(letter, FACT_ADDRESS);
        }
    }
}

/* This orders names the same in every locale: without case, and "É" among the "E". */
static char *make_sort_key(Span title)
{
    if (span_is_ascii(title))
        return g_ascii_strdown(title.data, (gssize)title.length);

    g_autofree char *folded = g_utf8_casefold(title.data, (gssize)title.length);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
}

static int compare_titles(const void *left_item, const void *right_item)
{
    const List *left = *(List *const *)left_item;
    const List *right = *(List *const *)right_item;
    int order = strcmp(left->sort_key, right->sort_key);

    return order != 0 ? order : identity_compare(&left->row.name, &right->row.name);
}

static void finish_section(const List *section)
{
    for (guint i = 0; i < section->rows->len; i++) {
        List *list = list_row(section, i);

        if (list->section == SECTION_MONTHS)
            name_month(list);
        else if (list->section == SECTION_SENDERS)
            name_sender(list);
        list->sort_key = make_sort_key(list->title);
        list->row.signature =
            signature_add(signature_add(list->rows->len, list->title), list->detail);
        list->row.signature =
            signature_add(list->row.signature, span_of_string(list_path(list).text));
    }
    if (section->section != SECTION_MONTHS)
        g_ptr_array_sort(section->rows, compare_titles);
}

static void group_letters(Lists *lists)
{
    g_autoptr(GHashTable) months = span_table_new();
    g_autoptr(GHashTable) folders = span_table_new();
    g_autoptr(GHashTable) senders = span_table_new();

    for (guint i = lists->by_date->len; i-- > 0;) {
        Letter *letter = lists->by_date->pdata[i];

        letter->is_sent = folders_hold_sent_mail(letter->folders) &&
                          letter_fact(letter, FACT_RECIPIENT).length > 0;
        letter->row.signature =
            signature_add(signature_add(letter->is_sent, identity_span(&letter->row.name)),
                          facts_text(&letter->facts));
        g_ptr_array_add(lists->sections[SECTION_LATEST]->rows, letter);
        g_ptr_array_add(lists->sections[SECTION_SEARCH]->rows, letter);
        add_to(lists, SECTION_MONTHS, months,
               span_head(letter_fact(letter, FACT_DATE), strlen("YYYYMM")), letter);
        add_to(lists, SECTION_SENDERS, senders, facts_sender_key(&letter->facts), letter);
        for (Span rest = letter->folders; rest.length > 0;)
            add_to(lists, SECTION_FOLDERS, folders, take_column(&rest), letter);
    }
    for (SiteSection section = SECTION_MONTHS; section <= SECTION_SENDERS; section++)
        finish_section(lists->sections[section]);
}

static bool has_pages(const List *list)
{
    return list->section != SECTION_SENDERS || list->key.length == 0 || list->rows->len > 1;
}

SitePath list_path(const List *list)
{
    if (!has_pages(list))
        return path_of_message(&((const ListRow *)list_row(list, 0))->name);
    return path_of_list(list->section, list->key, SPAN(""));
}

/*
 * The first row of the page that ends before row @end. Pages open at rows that are picked by their
 * names and not by counting, so that one more row changes its own page and seldom any other.
 */
static guint find_page_start(const List *list, guint end)
{
    guint fewest = list->section == SECTION_SEARCH ? FEWEST_SEARCH_ROWS : FEWEST_ROWS;

    if (end < 2 * fewest || (list->section == SECTION_MONTHS && list->key.length == 0))
        return 0;
    for (guint start = end - fewest; start >= fewest; start--) {
        const ListRow *row = list_row(list, start);
        bool splits_thread = list->section == SECTION_THREADS &&
                             ((const Letter *)row)->thread != (const Letter *)row;

        if (end - start == 5 * fewest ||
            (!splits_thread && signature_add(0, identity_span(&row->name)) % (fewest / 2) == 0))
            return start;
    }
    return 0;
}

static ListPage *add_page(Lists *lists, List *list, guint start, guint end, Span part)
{
    ListPage *page = g_new(ListPage, 1);

    *page = (ListPage){list, start, end - start, .next = list->first_page,
                       .path = path_of_list(list->section, list->key, part)};
    if (list->first_page != NULL)
        list->first_page->previous = page;
    else
        list->last_page = page;
    g_ptr_array_add(lists->pages, page);
    return list->first_page = page;
}

/* From the bottom up, since a list grows at its top. A page is named after its last row. */
static void cut_into_pages(Lists *lists, List *list)
{
    bool is_data = list->section == SECTION_SEARCH;
    guint end = list->rows->len;

    for (guint start; end > 0 && ((start = find_page_start(list, end)) > 0 || is_data); end = start)
        add_page(lists, list, start, end,
                 end == list->rows->len
                     ? SPAN("last")
                     : identity_span(&((const ListRow *)list_row(list, end - 1))->name));
    add_page(lists, list, 0, end, SPAN(""));
}

static void link_months(const List *section)
{
    for (guint i = 1; i < section->rows->len; i++) {
        const List *later = list_row(section, i - 1);
        const List *earlier = list_row(section, i);

        later->last_page->next = earlier->first_page;
        earlier->first_page->previous = later->last_page;
    }
}

static void sign(ListPage *page)
{
    const List *list = page->list;
    const ListPage *const others[] = {page->previous, page->next, list->last_page};
    guint64 signature = signature_add(signature_add(0, list->title), list->detail);

    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        signature =
            signature_add(signature, span_of_string(others[i] != NULL ? others[i]->path.text : ""));
    if (page == list->first_page)
        signature = signature_add_number(signature, list->rows->len);
    for (guint i = page->first_row; i < page->first_row + page->row_count; i++) {
        const Letter *letter = list_row(list, i);

        signature =
            signature_add_number(signature, ((const ListRow *)list_row(list, i))->signature);
        if (list->section == SECTION_THREADS)
            signature = signature_add_number(signature,
                                             letter->thread == letter ? G_MAXUINT : letter->depth);
    }
    /* The search page names each file of its data with its signature, which was made before. */
    if (list->section == SECTION_SEARCH && page == list->first_page) {
        for (const ListPage *data = page->next; data != NULL; data = data->next)
            signature = signature_add_number(signature, data->signature);
    }
    page->signature = signature;
}

void lists_build(Lists *lists, const GPtrArray *letters, Span title)
{
    lists->by_date = sort_by_date(letters);
    lists->lists = g_ptr_array_new_with_free_func(free_list);
    lists->pages = g_ptr_array_new_with_free_func(g_free);
    for (SiteSection section = 0; section < SECTION_COUNT; section++)
        lists->sections[section] = add_list(lists, section, title);
    g_ptr_array_extend_and_steal(lists->sections[SECTION_THREADS]->rows,
                                 threads_build(letters, lists->by_date));
    group_letters(lists);
    for (guint i = 0; i < lists->lists->len; i++) {
        if (has_pages(lists->lists->pdata[i]))
            cut_into_pages(lists, lists->lists->pdata[i]);
    }
    link_months(lists->sections[SECTION_MONTHS]);
    for (guint i = 0; i < lists->pages->len; i++)
        sign(lists->pages->pdata[i]);
}

void lists_clear(Lists *lists)
{
    g_ptr_array_unref(lists->by_date);
    g_ptr_array_unref(lists->lists);
    g_ptr_array_unref(lists->pages);
}
