#include "mailbox/thunderbird-index.h"

#include "bytes/search.h"
#include "io/linux.h"
#include "io/metadata.h"
#include "io/output.h"
#include "mailbox/mbox.h"
#include "mailbox/mork.h"
#include "mime/field.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#define MESSAGE_SCOPE SPAN("ns:msg:db:row:scope:msgs:all")
#define FOLDER_SCOPE SPAN("ns:msg:db:row:scope:dbfolderinfo:all")
#define FLAG_READ 0x1U
/* Read, replied, starred and forwarded. */
#define USER_FLAGS (FLAG_READ | 0x2U | 0x4U | 0x1000U)
#define HEADER_WINDOW ((size_t)16 << 10)
#define SCAN_SIZE ((size_t)256 << 10)
#define LINE_FEED_FROM SPAN("\nFrom ")

typedef enum {
    COLUMN_OFFSET,     /* in a Maildir, the file's name */
    COLUMN_OLD_OFFSET, /* what versions before 128 go by */
    COLUMN_SIZE,
    COLUMN_FLAGS,
    COLUMN_TAGS,
    COLUMN_MBOX_SIZE,
    COLUMN_MBOX_TIME,
    COLUMN_DELETED_BYTES,
    N_COLUMNS,
} Column;

static const Span column_names[N_COLUMNS] = {
    SPAN_INIT("storeToken"), SPAN_INIT("msgOffset"),     SPAN_INIT("size"),
    SPAN_INIT("flags"),      SPAN_INIT("keywords"),      SPAN_INIT("folderSize"),
    SPAN_INIT("folderDate"), SPAN_INIT("expungedBytes"),
};

/* A message, or the folder as a whole. */
typedef struct {
    guint64 number;
    guint64 scope_number;
    Span values[N_COLUMNS];
} Row;

typedef struct {
    Descriptor fd;
    Input *input;
    Mork *mork;
    GHashTable *messages; /* rows by their numbers */
    Row folder;
    guint64 column_numbers[N_COLUMNS];
} Index;

static void index_clear(Index *index)
{
    g_clear_pointer(&index->messages, g_hash_table_unref);
    g_clear_pointer(&index->mork, mork_free);
    g_clear_pointer(&index->input, input_free);
    descriptor_close(&index->fd);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Index, index_clear)

static guint64 parse_number(Span digits, unsigned base)
{
    g_autofree char *text = g_strndup(digits.data, digits.length);

    return text != NULL ? g_ascii_strtoull(text, NULL, base) : 0;
}

static guint64 row_number(const Row *row, Column column)
{
    return parse_number(row->values[column], column == COLUMN_OFFSET ? 10 : 16);
}

static Row *row_of_cell(Index *index, const MorkCell *cell)
{
    if (!span_equal(cell->scope.name, MESSAGE_SCOPE))
        return span_equal(cell->scope.name, FOLDER_SCOPE) ? &index->folder : NULL;

    Row *row = g_hash_table_lookup(index->messages, GSIZE_TO_POINTER(cell->row));
    if (row == NULL) {
        row = g_new0(Row, 1);
        g_hash_table_insert(index->messages, GSIZE_TO_POINTER(cell->row), row);
    }
    return row;
}

static void read_cell(const MorkCell *cell, void *data)
{
    Index *index = data;
    Row *row = row_of_cell(index, cell);

    if (row == NULL)
        return;
    row->number = cell->row;
    row->scope_number = cell->scope.number;
    for (Column column = 0; column < N_COLUMNS; column++) {
        if (cell->column.name.length == 0) {
            row->values[column] = SPAN("");
        } else if (span_equal(cell->column.name, column_names[column])) {
            row->values[column] = cell->value;
            index->column_numbers[column] = cell->column.number;
        }
    }
}

/* The row of a deleted message is empty. */
static gboolean has_no_offset(G_GNUC_UNUSED void *number, void *row, G_GNUC_UNUSED void *data)
{
    return ((const Row *)row)->values[COLUMN_OFFSET].length == 0;
}

/* An Index must be cleared even if this fails. */
static bool index_read(Index *index, int directory, const char *path, GError **error)
{
    *index = (Index){.fd = linux_open_unnoticed(directory, path, O_NONBLOCK),
                     .messages = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (index->fd < 0)
        return fail_errno(error, IO_ERROR_READ, path);
    index->input = input_new(index->fd, path, error);
    if (index->input == NULL || !input_fill(index->input, input_remaining(index->input), error))
        return false;
    index->mork = mork_read(input_peek(index->input), read_cell, index);
    g_hash_table_foreach_remove(index->messages, has_no_offset, NULL);
    return true;
}

/* If not, Thunderbird makes a new index whatever happens. */
static bool index_describes(const Index *index, int mbox)
{
    struct stat status;

    return fstat(mbox, &status) == 0 &&
           (guint64)status.st_size == row_number(&index->folder, COLUMN_MBOX_SIZE);
}

static bool header_has_flags(const Index *index, const Row *row, Span message)
{
    Span status = mbox_find_field(message, SPAN("\nx-mozilla-status:"));
    Span berkeley = span_skip(mbox_find_field(message, SPAN("\nstatus:")), strlen("status:"));
    guint64 flags = row_number(row, COLUMN_FLAGS) & USER_FLAGS;

    if (status.length > 0)
        return flags == (parse_number(field_value(status), 16) & USER_FLAGS);
    /* Where one message has no such field, a deleted one may have none either, and come back. */
    return flags == (span_has(berkeley, 'R') || span_has(berkeley, 'O') ? FLAG_READ : 0) &&
           row_number(&index->folder, COLUMN_DELETED_BYTES) == 0;
}

static bool header_has_tags(const Row *row, Span message)
{
    if (row->values[COLUMN_TAGS].length == 0)
        return true;

    g_autofree char *tags = mork_unescape(row->values[COLUMN_TAGS]);
    g_auto(GStrv) words = g_strsplit(tags, " ", 0);
    Span keys = mbox_find_field(message, SPAN("\nx-mozilla-keys:"));

    for (char **word = words; *word != NULL; word++) {
        if (**word != '\0' && !span_has_text(keys, span_of_string(*word)))
            return false;
    }
    return true;
}

static bool check_flags(const Index *index, int mbox, GError **error)
{
    char window[HEADER_WINDOW];
    GHashTableIter each;
    void *row = NULL;

    for (g_hash_table_iter_init(&each, index->messages);
         g_hash_table_iter_next(&each, NULL, &row);) {
        guint64 offset = MIN(row_number(row, COLUMN_OFFSET), G_MAXINT64);
        ssize_t length = pread(mbox, window, sizeof window, (off_t)offset);
        Span message = {window, (size_t)MAX(length, 0)};

        if (!span_starts(message, SPAN("From ")) ||
            (header_has_flags(index, row, message) && header_has_tags(row, message)))
            continue;
        g_set_error_literal(error, IO_ERROR, IO_ERROR_INDEXED,
                            "Thunderbird would lose flags or tags that are only in its index; in "
                            "Thunderbird, delete any message of the folder, compact the folder, "
                            "and run this again");
        return false;
    }
    return true;
}

bool thunderbird_check_flags(const char *path, int mbox, GError **error)
{
    g_auto(Index) index;

    return index_read(&index, AT_FDCWD, path, error) &&
           (!index_describes(&index, mbox) || check_flags(&index, mbox, error));
}

/* The offset of each line that starts with "From ", and then the size of the file. NULL on failure.
 */
static GArray *find_from_lines(int mbox)
{
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(guint64));
    g_autofree char *window = g_malloc(SCAN_SIZE);
    size_t kept = 1;
    guint64 read_so_far = 0;
    ssize_t count;

    *window = '\n';
    while ((count = pread(mbox, window + kept, SCAN_SIZE - kept, (off_t)read_so_far)) > 0) {
        const char *end = window + kept + count;

        read_so_far += (guint64)count;
        for (const char *at = window; (at = search_text(at, end, LINE_FEED_FROM)) < end; at++) {
            guint64 offset = read_so_far - (guint64)(end - at - 1);

            g_array_append_val(offsets, offset);
        }
        kept = MIN((size_t)(end - window), LINE_FEED_FROM.length - 1);
        memmove(window, end - kept, kept);
    }
    g_array_append_val(offsets, read_so_far);
    return count == 0 ? g_steal_pointer(&offsets) : NULL;
}

/* The first of the @lines that is not before @offset, or else the last. */
static guint find_line(const GArray *lines, guint64 offset)
{
    guint low = 0;

    for (guint high = lines->len - 1; low < high;) {
        guint middle = low + (high - low) / 2;

        if (g_array_index(lines, guint64, middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void set_cell(const Index *index, const Row *row, Column column, guint64 number)
{
    if (row->values[column].length == 0 || number == row_number(row, column))
        return;

    g_autofree char *value = column == COLUMN_OFFSET
                                 ? g_strdup_printf("%" G_GUINT64_FORMAT, number)
                                 : g_strdup_printf("%" G_GINT64_MODIFIER "x", number);
    mork_set(index->mork, row->scope_number, row->number, index->column_numbers[column], value);
}

/*
 * The lines that start with "From " are the same @before and @after, so a message moves as its line
 * does. Its size leaves out that line, and so it ends just before a later one.
 */
static bool move_message(const Index *index, const Row *row, const GArray *before,
                         const GArray *after)
{
    guint64 offset = row_number(row, COLUMN_OFFSET);
    guint64 size = row_number(row, COLUMN_SIZE);
    guint first = find_line(before, offset);
    guint next = find_line(before, offset + MAX(size, 1));
    guint64 new_offset = g_array_index(after, guint64, first);
    guint64 growth = (g_array_index(after, guint64, next) - new_offset) -
                     (g_array_index(before, guint64, next) - offset);

    if (first == next || g_array_index(before, guint64, first) != offset)
        return false;
    set_cell(index, row, COLUMN_OFFSET, new_offset);
    set_cell(index, row, COLUMN_OLD_OFFSET, new_offset);
    set_cell(index, row, COLUMN_SIZE, size + growth);
    return true;
}

/* One more transaction for the end of the index, or NULL if that cannot follow the change. */
static char *make_update(const Index *index, int original, int changed)
{
    g_autoptr(GArray) before = find_from_lines(original);
    g_autoptr(GArray) after = find_from_lines(changed);
    const Row *folder = &index->folder;
    struct stat old;
    struct stat new;
    GHashTableIter each;
    void *row = NULL;

    if (!mork_is_whole(index->mork) || before == NULL || after == NULL ||
        before->len != after->len || fstat(original, &old) != 0 || fstat(changed, &new) != 0)
        return NULL;
    for (g_hash_table_iter_init(&each, index->messages);
         g_hash_table_iter_next(&each, NULL, &row);) {
        if (!move_message(index, row, before, after))
            return NULL;
    }
    /* These come last, so that an index that is read only in part counts as out of date. */
    set_cell(index, folder, COLUMN_MBOX_SIZE, (guint64) new.st_size);
    /* If the time was wrong, it stays as wrong. */
    set_cell(index, folder, COLUMN_MBOX_TIME,
             row_number(folder, COLUMN_MBOX_TIME) + (guint64)(new.st_mtime - old.st_mtime));
    return mork_commit(index->mork);
}

bool thunderbird_stage_index(const char *path, int original, int changed, int directory,
                             Staged *staged, GError **error)
{
    g_auto(Index) index;

    if (!index_read(&index, AT_FDCWD, path, error))
        return false;
    /* Without rows that we understand, it may be in a format of the future. */
    if (!index_describes(&index, original) || g_hash_table_size(index.messages) == 0)
        return true;

    g_autofree char *update = make_update(&index, original, changed);
    if (update == NULL)
        return check_flags(&index, original, error);
    if (!staged_open(staged, directory, path, PRIVATE_FILE, error))
        return false;

    g_auto(Output) output;
    output_init(&output, staged->fd, path);
    output_write(&output, input_peek(index.input));
    output_write(&output, span_of_string(update));
    return output_flush(&output, error) &&
           metadata_copy_access(staged->fd, index.fd, METADATA_FOR_REPLACEMENT, path, error) &&
           staged_sync(staged, error);
}

struct ThunderbirdSizes {
    int directory;
    char *name;
    bool syncs;

    pthread_mutex_t mutex;
    Index index;
    GHashTable *rows; /* by file name; NULL until the index has been read */
};

ThunderbirdSizes *thunderbird_sizes_new(int directory, const char *name, bool syncs)
{
    ThunderbirdSizes *sizes = g_new(ThunderbirdSizes, 1);

    *sizes = (ThunderbirdSizes){directory, g_strdup(name), syncs, .index.fd = -1};
    pthread_mutex_init(&sizes->mutex, NULL);
    return sizes;
}

static void forget_index(ThunderbirdSizes *sizes)
{
    g_clear_pointer(&sizes->rows, g_hash_table_unref);
    index_clear(&sizes->index);
}

void thunderbird_sizes_free(ThunderbirdSizes *sizes)
{
    forget_index(sizes);
    pthread_mutex_destroy(&sizes->mutex);
    g_free(sizes->name);
    g_free(sizes);
}

static void add_by_file_name(G_GNUC_UNUSED void *number, void *row, void *rows)
{
    g_autofree char *token = mork_unescape(((const Row *)row)->values[COLUMN_OFFSET]);

    g_hash_table_insert(rows, g_path_get_basename(token), row);
}

static bool read_sizes(ThunderbirdSizes *sizes, GError **error)
{
    if (!index_read(&sizes->index, sizes->directory, sizes->name, error))
        return false;
    if (!mork_is_whole(sizes->index.mork))
        return fail(error, IO_ERROR_INDEXED, sizes->name,
                    "this index is cut short; choose Repair Folder in Thunderbird first");
    sizes->rows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_foreach(sizes->index.messages, add_by_file_name, sizes->rows);
    return true;
}

/* Half a transaction is taken off again. */
static bool append_transaction(const ThunderbirdSizes *sizes, GError **error)
{
    g_autofree char *text = mork_commit(sizes->index.mork);
    g_auto(Descriptor) fd = openat(sizes->directory, sizes->name, O_WRONLY | O_APPEND | O_CLOEXEC);
    off_t end = fd >= 0 ? lseek(fd, 0, SEEK_END) : -1;
    g_auto(Output) output;

    output_init(&output, fd, sizes->name);
    if (end < 0)
        return fail_errno(error, IO_ERROR_WRITE, sizes->name);
    output_write(&output, span_of_string(text));
    if (output_flush(&output, error))
        return !sizes->syncs || fsync(fd) == 0 || fail_errno(error, IO_ERROR_WRITE, sizes->name);
    if (ftruncate(fd, end) != 0)
        g_prefix_error(error, "the index is cut short: ");
    return false;
}

static bool set_size(ThunderbirdSizes *sizes, const char *name, guint64 size, GError **error)
{
    if (sizes->rows == NULL && !read_sizes(sizes, error))
        return false;

    const Row *row = g_hash_table_lookup(sizes->rows, name);
    if (row == NULL)
        return true;
    set_cell(&sizes->index, row, COLUMN_SIZE, size);
    return append_transaction(sizes, error);
}

bool thunderbird_sizes_set(ThunderbirdSizes *sizes, const char *name, guint64 size, GError **error)
{
    if (sizes == NULL)
        return true;
    pthread_mutex_lock(&sizes->mutex);

    bool is_set = set_size(sizes, name, size, error);
    if (!is_set)
        forget_index(sizes);
    pthread_mutex_unlock(&sizes->mutex);
    return is_set;
}
