#include "mailbox/mork.h"

#include "bytes/search.h"

#define NO_TOKEN ((MorkToken){0, SPAN_INIT("")})

#define HEX "%" G_GINT64_MODIFIER "X"
/* Smaller numbers stand for themselves, as characters. */
#define FIRST_NUMBER 0x80
#define LONGEST_SET_VALUE 20

struct Mork {
    GHashTable *numbers; /* of the short values, by their text */
    guint64 next_number;
    GString *new_values;
    GString *new_cells;
    bool in_transaction;
};

typedef struct {
    Mork *mork;
    Span rest;
    GHashTable *columns; /* from numbers to the start of their text, which a ')' ends */
    GHashTable *values;
    unsigned table_depth; /* a table's own properties are in a second pair of braces */
    MorkToken table_scope;
    void (*visit)(const MorkCell *cell, void *data);
    void *data;
} Reader;

static bool take_byte(Reader *reader, char byte)
{
    reader->rest = span_between(skip_spaces(reader->rest.data, span_end(reader->rest)),
                                span_end(reader->rest));
    if (reader->rest.length == 0 || *reader->rest.data != byte)
        return false;
    reader->rest = span_skip(reader->rest, 1);
    return true;
}

static guint64 take_number(Reader *reader)
{
    guint64 number = 0;

    for (; reader->rest.length > 0 && g_ascii_isxdigit(*reader->rest.data);
         reader->rest = span_skip(reader->rest, 1))
        number = number << 4 | (guint64)g_ascii_xdigit_value(*reader->rest.data);
    return number;
}

/* The text from @start up to the first ')' without a backslash. */
static Span literal_at(const Reader *reader, const char *start)
{
    const char *end = span_end(reader->rest);
    const char *at = start;

    while (at < end && *at != ')')
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return span_between(start, at);
}

static Span take_literal(Reader *reader)
{
    Span literal = literal_at(reader, reader->rest.data);

    reader->rest = span_skip(reader->rest, literal.length + 1);
    return literal;
}

/* "^80". Anything else, such as the one letter that names some scopes, is of no interest. */
static MorkToken take_token(Reader *reader, GHashTable *dictionary)
{
    if (!take_byte(reader, '^'))
        return NO_TOKEN;

    guint64 number = take_number(reader);
    const char *start = g_hash_table_lookup(dictionary, GSIZE_TO_POINTER(number));

    return start != NULL ? (MorkToken){number, literal_at(reader, start)} : NO_TOKEN;
}

/* Passes over a comment, or else one byte. */
static void skip_other(Reader *reader)
{
    if (span_starts(reader->rest, SPAN("//")))
        span_take_line(&reader->rest);
    else
        reader->rest = span_skip(reader->rest, 1);
}

static void define(Reader *reader, GHashTable *dictionary, guint64 number, Span text)
{
    Mork *mork = reader->mork;

    g_hash_table_insert(dictionary, GSIZE_TO_POINTER(number), (void *)text.data);
    if (dictionary != reader->values)
        return;
    mork->next_number = MAX(mork->next_number, number + 1);
    if (text.length <= LONGEST_SET_VALUE)
        g_hash_table_insert(mork->numbers, g_strndup(text.data, text.length),
                            GSIZE_TO_POINTER(number));
}

/* "<(80=value)>", or "< <(a=c)> (80=column)>". */
static void read_dictionary(Reader *reader)
{
    GHashTable *dictionary = reader->values;

    while (!take_byte(reader, '>') && reader->rest.length > 0) {
        if (take_byte(reader, '<')) {
            dictionary = reader->columns;
            take_literal(reader);
            take_byte(reader, '>');
        } else if (take_byte(reader, '(')) {
            guint64 number = take_number(reader);

            take_byte(reader, '=');
            define(reader, dictionary, number, take_literal(reader));
        } else {
            skip_other(reader);
        }
    }
}

/* After the number of a row or table, ":^80" names its scope. */
static MorkToken take_scope(Reader *reader, MorkToken usual)
{
    return take_byte(reader, ':') ? take_token(reader, reader->columns) : usual;
}

/* "[1:^80 (^81=value)(^82^90)]". A minus sign before the number empties the row first. */
static void read_row(Reader *reader)
{
    bool is_emptied = take_byte(reader, '-');
    MorkCell cell = {.row = take_number(reader), .column = NO_TOKEN, .value = SPAN("")};

    cell.scope = take_scope(reader, reader->table_scope);
    if (is_emptied)
        reader->visit(&cell, reader->data);
    while (!take_byte(reader, ']') && reader->rest.length > 0) {
        if (!take_byte(reader, '(')) {
            skip_other(reader);
            continue;
        }
        cell.column = take_token(reader, reader->columns);

        bool is_literal = take_byte(reader, '=');
        Span named = is_literal ? SPAN("") : take_token(reader, reader->values).name;
        Span literal = take_literal(reader);

        cell.value = is_literal ? literal : named;
        if (cell.column.name.length > 0)
            reader->visit(&cell, reader->data);
    }
}

static void enter_table(Reader *reader)
{
    if (reader->table_depth++ > 0)
        return;
    take_byte(reader, '-');
    take_number(reader);
    reader->table_scope = take_scope(reader, NO_TOKEN);
}

/* "@$${1{@" opens a transaction, and "@$$}1}@" ends it. */
static void read_transaction_mark(Reader *reader)
{
    Span mark = span_between(reader->rest.data,
                             search_byte(reader->rest.data, span_end(reader->rest), '@'));

    reader->mork->in_transaction =
        !span_starts(mark, SPAN("$$}")) || mark.length == reader->rest.length;
    reader->rest = span_skip(reader->rest, mark.length + 1);
}

Mork *mork_read(Span text, void (*visit)(const MorkCell *cell, void *data), void *data)
{
    g_autoptr(GHashTable) columns = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    Mork *mork = g_new(Mork, 1);
    Reader reader = {mork, text, columns, values, 0, NO_TOKEN, visit, data};

    *mork = (Mork){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), FIRST_NUMBER,
                   g_string_new(NULL), g_string_new(NULL), false};
    while (reader.rest.length > 0) {
        if (take_byte(&reader, '<'))
            read_dictionary(&reader);
        else if (take_byte(&reader, '['))
            read_row(&reader);
        else if (take_byte(&reader, '{'))
            enter_table(&reader);
        else if (take_byte(&reader, '}'))
            reader.table_depth -= reader.table_depth > 0 ? 1 : 0;
        else if (take_byte(&reader, '('))
            take_literal(&reader);
        else if (take_byte(&reader, '@'))
            read_transaction_mark(&reader);
        else
            skip_other(&reader);
    }
    return mork;
}

void mork_free(Mork *mork)
{
    g_hash_table_unref(mork->numbers);
    g_string_free(mork->new_values, TRUE);
    g_string_free(mork->new_cells, TRUE);
    g_free(mork);
}

/* Thunderbird stops reading at a value that no dictionary has. */
void mork_set(Mork *mork, guint64 scope, guint64 row, guint64 column, const char *value)
{
    guint64 number = GPOINTER_TO_SIZE(g_hash_table_lookup(mork->numbers, value));

    if (number == 0) {
        number = mork->next_number++;
        g_hash_table_insert(mork->numbers, g_strdup(value), GSIZE_TO_POINTER(number));
        g_string_append_printf(mork->new_values, "(" HEX "=%s)\n", number, value);
    }
    g_string_append_printf(mork->new_cells, "[" HEX ":^" HEX "(^" HEX "^" HEX ")]\n", row, scope,
                           column, number);
}

char *mork_commit(Mork *mork)
{
    char *text = g_strconcat("\n@$${1{@\n<", mork->new_values->str, ">\n", mork->new_cells->str,
                             "@$$}1}@\n", NULL);

    g_string_truncate(mork->new_values, 0);
    g_string_truncate(mork->new_cells, 0);
    return text;
}

bool mork_is_whole(const Mork *mork)
{
    return !mork->in_transaction;
}

/* A backslash keeps the next byte or joins two lines, and "$C3" is a byte. */
char *mork_unescape(Span value)
{
    GString *text = g_string_new(NULL);

    for (const char *at = value.data, *end = span_end(value); at < end; at++) {
        if (*at == '$' && end - at > 2) {
            g_string_append_c(
                text, (char)(g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2])));
            at += 2;
            continue;
        }
        at += *at == '\\' && at + 1 < end ? 1 : 0;
        if (!byte_is_one_of(*at, "\r\n"))
            g_string_append_c(text, *at);
    }
    return g_string_free(text, FALSE);
}
