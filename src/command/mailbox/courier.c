#include "mailbox/courier.h"

#include "bytes/search.h"
#include "io/directory.h"
#include "io/lock.h"
#include "io/metadata.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#define LIST_NAME ":list"

/* What Courier has about one message. */
typedef struct {
    char *numbers;      /* from its line in the list, or NULL */
    GPtrArray *updates; /* what comes before its name in that of each waiting change */
} Entry;

struct Keywords {
    char *path;
    char *lock_path; /* without ".lock" */
    Descriptor fd;
    Descriptor lock_directory; /* or -1 */
    KeywordsUse use;

    pthread_mutex_t mutex; /* for what follows, and for the files */
    Lock lock;
    GHashTable *entries; /* by name; NULL until they are read */
    /* The folder and the list as the entries have them. */
    struct stat folder_status;
    struct stat list_status;
    bool list_ends_in_line_end;
};

Keywords *keywords_open(int maildir, const char *path, KeywordsUse use)
{
    int fd = open_directory(maildir, COURIER_KEYWORDS);

    if (fd < 0 && !file_exists(maildir, COURIER_KEYWORDS))
        return NULL;

    Keywords *keywords = g_new(Keywords, 1);
    *keywords =
        (Keywords){.path = g_build_filename(path, COURIER_KEYWORDS, NULL),
                   .lock_path = g_build_filename(path, "tmp", "courier", NULL),
                   .fd = fd,
                   .use = use,
                   .lock_directory = use == KEYWORDS_LIVE ? open_directory(maildir, "tmp") : -1,
                   .lock = LOCK_INIT};
    pthread_mutex_init(&keywords->mutex, NULL);
    return keywords;
}

void keywords_free(Keywords *keywords)
{
    g_clear_pointer(&keywords->entries, g_hash_table_unref);
    pthread_mutex_destroy(&keywords->mutex);
    descriptor_close(&keywords->fd);
    descriptor_close(&keywords->lock_directory);
    g_free(keywords->path);
    g_free(keywords->lock_path);
    g_free(keywords);
}

static void entry_free(void *data)
{
    Entry *entry = data;

    g_ptr_array_unref(entry->updates);
    g_free(entry->numbers);
    g_free(entry);
}

static Entry *get_entry(Keywords *keywords, Span name)
{
    g_autofree char *key = g_strndup(name.data, name.length);
    Entry *entry = g_hash_table_lookup(keywords->entries, key);

    if (entry == NULL) {
        entry = g_new(Entry, 1);
        *entry = (Entry){NULL, g_ptr_array_new_with_free_func(g_free)};
        g_hash_table_insert(keywords->entries, g_steal_pointer(&key), entry);
    }
    return entry;
}

/* Of two lines with one name, the later counts. */
static void parse_list(Keywords *keywords, Span list)
{
    keywords->list_ends_in_line_end = span_ends(list, SPAN("\n"));
    while (span_chomp(span_take_line(&list)).length > 0)
        continue;
    while (list.length > 0) {
        Span line = span_chomp(span_take_line(&list));
        Span name = span_between(line.data, search_byte(line.data, span_end(line), ':'));
        Span numbers = span_skip(line, name.length + 1);
        Entry *entry = get_entry(keywords, name);

        g_free(entry->numbers);
        entry->numbers = g_strndup(numbers.data, numbers.length);
    }
}

static bool read_list(Keywords *keywords, GError **error)
{
    g_auto(Descriptor) fd = linux_open_unnoticed(keywords->fd, LIST_NAME, O_NOFOLLOW | O_NONBLOCK);

    if (fd < 0)
        return errno == ENOENT || fail_errno(error, IO_ERROR_READ, keywords->path);

    g_autoptr(Input) input = input_new(fd, keywords->path, error);
    if (input == NULL || !input_fill(input, input_remaining(input) + 1, error))
        return false;
    parse_list(keywords, input_peek(input));
    return true;
}

static void add_update(Keywords *keywords, const char *file)
{
    size_t digits = *file == '.' ? strspn(file + 1, G_CSET_DIGITS) : 0;
    size_t lead = digits > 0 && file[digits + 1] == '.' ? digits + 2 : 0;

    if (lead > 0 || !byte_is_one_of(*file, ".:"))
        g_ptr_array_add(get_entry(keywords, span_of_string(file + lead))->updates,
                        g_strndup(file, lead));
}

static bool read_updates(Keywords *keywords, GError **error)
{
    g_auto(Directory) directory;

    if (!directory_open(&directory, keywords->fd, keywords->path, error))
        return false;
    while (directory_read(&directory, error)) {
        if (directory.count == 0)
            return true;
        for (size_t i = 0; i < directory.count; i++)
            add_update(keywords, directory.entries[i]->name);
    }
    return false;
}

static void note_status(Keywords *keywords)
{
    fstat(keywords->fd, &keywords->folder_status);
    if (fstatat(keywords->fd, LIST_NAME, &keywords->list_status, AT_SYMLINK_NOFOLLOW) != 0)
        keywords->list_status = (struct stat){0};
}

/* Reads the files, unless they are as they were. */
static bool refresh(Keywords *keywords, GError **error)
{
    if (keywords->fd < 0)
        return fail(error, IO_ERROR_INDEXED, keywords->path,
                    "Courier's keywords cannot be read here; make this a folder that you can open");
    if (keywords->entries != NULL &&
        metadata_is_unchanged(keywords->fd, ".", &keywords->folder_status) &&
        (keywords->list_status.st_ino == 0 ||
         metadata_is_unchanged(keywords->fd, LIST_NAME, &keywords->list_status)))
        return true;
    note_status(keywords);
    g_clear_pointer(&keywords->entries, g_hash_table_unref);
    keywords->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
    if (read_list(keywords, error) && read_updates(keywords, error))
        return true;
    g_clear_pointer(&keywords->entries, g_hash_table_unref);
    return false;
}

static bool append_line(Keywords *keywords, const char *name, const char *numbers, GError **error)
{
    g_autofree char *line =
        g_strconcat(keywords->list_ends_in_line_end ? "" : "\n", name, ":", numbers, "\n", NULL);
    g_auto(Descriptor) fd =
        openat(keywords->fd, LIST_NAME, O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
    g_auto(Output) output;

    output_init(&output, fd, keywords->path);
    if (fd < 0)
        return fail_errno(error, IO_ERROR_WRITE, keywords->path);
    output_write(&output, span_of_string(line));
    keywords->list_ends_in_line_end = true;
    return output_flush(&output, error) && (keywords->use != KEYWORDS_LIVE || fsync(fd) == 0 ||
                                            fail_errno(error, IO_ERROR_WRITE, keywords->path));
}

/* A message may get back a name that it has had, and what is left under that name is stale. */
static bool link_updates(Keywords *keywords, const char *from, const char *to, GError **error)
{
    const GPtrArray *sources = get_entry(keywords, span_of_string(from))->updates;
    GPtrArray *targets = get_entry(keywords, span_of_string(to))->updates;

    while (targets->len > 0) {
        g_autofree char *lead = g_ptr_array_steal_index(targets, targets->len - 1);
        g_autofree char *stale = g_strconcat(lead, to, NULL);

        if (unlinkat(keywords->fd, stale, 0) != 0)
            return fail_errno(error, IO_ERROR_WRITE, keywords->path);
    }
    for (guint i = 0; i < sources->len; i++) {
        g_autofree char *source = g_strconcat(sources->pdata[i], from, NULL);
        g_autofree char *target = g_strconcat(sources->pdata[i], to, NULL);

        if (linkat(keywords->fd, source, keywords->fd, target, 0) != 0)
            return fail_errno(error, IO_ERROR_WRITE, keywords->path);
        g_ptr_array_add(targets, g_strdup(sources->pdata[i]));
    }
    return true;
}

static bool copy_entry(Keywords *keywords, const char *from, const char *to, GError **error)
{
    const Entry *source = get_entry(keywords, span_of_string(from));
    Entry *target = get_entry(keywords, span_of_string(to));
    bool has_updates = source->updates->len + target->updates->len > 0;

    if (g_strcmp0(source->numbers, target->numbers) != 0) {
        g_free(target->numbers);
        target->numbers = g_strdup(source->numbers != NULL ? source->numbers : "");
        if (!append_line(keywords, to, target->numbers, error))
            return false;
    }
    return link_updates(keywords, from, to, error) &&
           (keywords->use != KEYWORDS_LIVE || !has_updates ||
            sync_directory(keywords->fd, keywords->path, error));
}

KeywordsHold *keywords_hold(Keywords *keywords)
{
    if (keywords != NULL)
        pthread_mutex_lock(&keywords->mutex);
    return keywords;
}

void keywords_release(KeywordsHold *keywords)
{
    lock_release(&keywords->lock);
    pthread_mutex_unlock(&keywords->mutex);
}

/* Courier rewrites the list only while it holds tmp/courier.lock. */
static bool keep_courier_out(Keywords *keywords, GError **error)
{
    return keywords->lock_directory < 0 || keywords->lock.dot_name != NULL ||
           (lock_take_dot_lock(&keywords->lock, keywords->lock_directory, keywords->lock_path,
                               error) &&
            refresh(keywords, error));
}

bool keywords_share(KeywordsHold *keywords, const char *from, const char *to, GError **error)
{
    if (keywords == NULL)
        return true;

    g_autofree char *source = g_strndup(from, strcspn(from, ":"));
    g_autofree char *target = g_strndup(to, strcspn(to, ":"));

    if (!refresh(keywords, error))
        return false;
    if (strcmp(source, target) == 0 || !(g_hash_table_contains(keywords->entries, source) ||
                                         g_hash_table_contains(keywords->entries, target)))
        return true;
    if (!keep_courier_out(keywords, error) || !copy_entry(keywords, source, target, error)) {
        g_clear_pointer(&keywords->entries, g_hash_table_unref);
        return false;
    }
    note_status(keywords);
    return true;
}
