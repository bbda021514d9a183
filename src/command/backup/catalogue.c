#include "backup/catalogue.h"

#include "backup/restore.h"
#include "bytes/search.h"
#include "io/directory.h"
#include "io/input.h"
#include "io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define READ_SIZE ((size_t)64 << 10)
#define LINE_SIZE ((size_t)1 << 10)
/* Without a bound, thousands of copies of one message would take quadratic time. */
#define MOST_WEIGHED 64

typedef struct {
    guint64 key;    /* half of the fingerprint */
    guint32 place;  /* from the source and the message's number there */
    guint32 set;    /* the offset of its folder's name in the catalogue */
    guint64 offset; /* of its line in that folder's index */
} Entry;

struct Catalogue {
    char *folder;
    char *working_directory;
    Descriptor fd;
    Buffer entries; /* by key, then by place, and then the newest first */
    Buffer set_names;
    Memory memory;
};

/* The file of the backups that was read last. */
typedef struct {
    char *path;
    Descriptor fd;
    guint64 size;
} OpenFile;

struct CatalogueReader {
    const Catalogue *catalogue;
    OpenFile index;
    OpenFile originals;
    Buffer line;
    Buffer original;
    Memory memory;
};

/* A Maildir name changes from its first comma on, or from the delimiter before "2," and its flags.
 */
static guint32 place_of(Span source, guint64 number)
{
    const char *slash = memrchr(source.data, '/', source.length);
    const char *end = search_any(slash != NULL ? slash + 1 : source.data, span_end(source), ",:\"");

    if (end < span_end(source) && *end == ',' && end - source.data > 2 && end[-1] == '2' &&
        g_ascii_ispunct(end[-2]))
        end -= strlen(":2");
    return (guint32)(digest_of(span_between(source.data, end)).low + number);
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *first = left;
    const Entry *second = right;

    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    if (first->set != second->set)
        return first->set > second->set ? -1 : 1;
    return first->offset > second->offset ? -1 : first->offset < second->offset;
}

/* Only the first bad line is reported. */
static void load_line(Catalogue *catalogue, Span line, Entry entry, const char *path,
                      guint64 number, GError **damage)
{
    Record record;
    RecordState state = record_parse(span_chomp(line), &record);

    if (state == RECORD_SOUND) {
        entry.key = record.fingerprint.low;
        entry.place = place_of(record.source, record.message);
        BUFFER_PUSH(&catalogue->entries, entry);
    } else if (*damage == NULL && span_trim(line).length > 0) {
        g_set_error(damage, IO_ERROR, IO_ERROR_DATA, "%s: line %" G_GUINT64_FORMAT " %s", path,
                    number,
                    state == RECORD_TOO_NEW
                        ? "is from a later version of basemail; use that to undo its message"
                        : "is damaged or was edited; its message cannot be undone");
    }
}

static void load_index(Catalogue *catalogue, int fd, guint32 set, const char *path, GError **damage)
{
    g_autoptr(Input) input = input_new(fd, path, damage);
    Entry entry = {.set = set};
    guint64 number = 0;

    while (
        input != NULL && !input_is_complete(input) &&
        input_fill(input, input_peek(input).length + READ_SIZE, *damage == NULL ? damage : NULL)) {
        for (Span rest = input_peek(input); rest.length > 0;) {
            Span line = span_take_line(&rest);

            if (!span_ends(line, SPAN("\n")) && !input_is_complete(input))
                break;
            load_line(catalogue, line, entry, path, ++number, damage);
            entry.offset += line.length;
            input_skip(input, line.length);
        }
    }
}

static void load_set(Catalogue *catalogue, const char *name, GError **damage)
{
    g_autofree char *path = g_build_filename(catalogue->folder, name, INDEX_NAME, NULL);
    g_auto(Descriptor) directory = open_directory(catalogue->fd, name);
    g_auto(Descriptor) fd = directory >= 0 ? openat(directory, INDEX_NAME,
                                                    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)
                                           : -1;
    guint32 set = (guint32)catalogue->set_names.length;

    if (fd >= 0) {
        buffer_append(&catalogue->set_names, (Span){name, strlen(name) + 1});
        load_index(catalogue, fd, set, path, damage);
    } else if (errno != ENOENT) {
        fail_errno(damage, IO_ERROR_READ, path);
    } else if (file_exists(directory, "1.eml") || file_exists(directory, "1.mbox")) {
        fail(damage, IO_ERROR_DATA, path, "is missing; the messages beside it cannot be undone");
    }
}

static bool load_sets(Catalogue *catalogue, void (*on_damage)(const GError *error, void *data),
                      void *data, GError **error)
{
    /* The user may name the folder of one run. */
    bool is_one_set = file_exists(catalogue->fd, INDEX_NAME);
    g_auto(Directory) directory;
    bool is_read = directory_open(&directory, catalogue->fd, catalogue->folder, error);

    while (is_read && (is_read = directory_read(&directory, error)) && directory.count > 0) {
        for (size_t i = 0; i < directory.count; i++) {
            const DirectoryEntry *entry = directory.entries[i];
            g_autoptr(GError) damage = NULL;

            if (is_one_set ? strcmp(entry->name, INDEX_NAME) == 0 : entry->type == DT_DIR)
                load_set(catalogue, is_one_set ? "." : entry->name, &damage);
            if (damage != NULL)
                on_damage(damage, data);
        }
    }
    return is_read && (!catalogue->memory.exhausted || fail_memory(error, catalogue->folder));
}

Catalogue *catalogue_load(const char *folder, void (*on_damage)(const GError *error, void *data),
                          void *data)
{
    Catalogue *catalogue = g_new0(Catalogue, 1);
    g_autoptr(GError) failure = NULL;

    catalogue->folder = g_strdup(folder);
    catalogue->working_directory = g_get_current_dir();
    catalogue->entries = catalogue->set_names = buffer_new(&catalogue->memory);
    catalogue->fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (catalogue->fd >= 0)
        load_sets(catalogue, on_damage, data, &failure);
    else if (errno != ENOENT)
        fail_errno(&failure, IO_ERROR_READ, folder);
    if (failure != NULL)
        on_damage(failure, data);
    if (catalogue->memory.exhausted)
        catalogue->entries.length = 0;
    if (!catalogue_is_empty(catalogue))
        qsort(catalogue->entries.data, BUFFER_COUNT(&catalogue->entries, Entry), sizeof(Entry),
              compare_entries);
    return catalogue;
}

void catalogue_free(Catalogue *catalogue)
{
    descriptor_close(&catalogue->fd);
    buffer_clear(&catalogue->entries);
    buffer_clear(&catalogue->set_names);
    g_free(catalogue->folder);
    g_free(catalogue->working_directory);
    g_free(catalogue);
}

bool catalogue_is_empty(const Catalogue *catalogue)
{
    return catalogue->entries.length == 0;
}

CatalogueReader *catalogue_reader_new(const Catalogue *catalogue)
{
    CatalogueReader *reader = g_new(CatalogueReader, 1);

    *reader = (CatalogueReader){.catalogue = catalogue, .index.fd = -1, .originals.fd = -1};
    reader->line = reader->original = buffer_new(&reader->memory);
    return reader;
}

static void close_file(OpenFile *file)
{
    g_clear_pointer(&file->path, g_free);
    descriptor_close(&file->fd);
}

void catalogue_reader_free(void *data)
{
    CatalogueReader *reader = data;

    close_file(&reader->index);
    close_file(&reader->originals);
    buffer_clear(&reader->line);
    buffer_clear(&reader->original);
    g_free(reader);
}

static bool fail_backup(GError **error, const OpenFile *file, const char *why)
{
    g_set_error(error, IO_ERROR, errno == ENOMEM ? IO_ERROR_MEMORY : IO_ERROR_DATA,
                "its backup in %s %s", file->path, why);
    return false;
}

static bool open_file(const Catalogue *catalogue, const Entry *entry, Span name, OpenFile *file,
                      GError **error)
{
    const char *set = catalogue->set_names.data + entry->set;
    g_autofree char *terminated = g_strndup(name.data, name.length);
    g_autofree char *path = g_strconcat(catalogue->folder, "/", set, "/", terminated, NULL);
    struct stat status;

    if (file->fd >= 0 && strcmp(file->path, path) == 0)
        return true;
    close_file(file);
    file->path = g_steal_pointer(&path);

    g_auto(Descriptor) directory = open_directory(catalogue->fd, set);
    if (directory >= 0)
        file->fd = openat(directory, terminated, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file->fd < 0 || fstat(file->fd, &status) != 0) {
        descriptor_close(&file->fd);
        return fail_backup(error, file, errno == ENOENT ? "is missing" : "cannot be opened");
    }
    file->size = (guint64)status.st_size;
    return true;
}

/* Appends up to @length bytes from @offset on. False if there are none. */
static bool read_at(const OpenFile *file, guint64 offset, guint64 length, Buffer *buffer)
{
    size_t size = (size_t)MIN(length, file->size - MIN(offset, file->size));
    char *room = buffer_reserve(buffer, size);

    errno = room == NULL ? ENOMEM : 0;

    ssize_t count = room != NULL ? pread(file->fd, room, size, (off_t)offset) : 0;
    buffer->length += (size_t)MAX(count, 0);
    return count > 0;
}

static bool read_backup(CatalogueReader *reader, const Entry *entry, Record *record, GError **error)
{
    Buffer *line = &reader->line;
    Buffer *original = &reader->original;

    line->length = original->length = 0;
    if (!open_file(reader->catalogue, entry, SPAN(INDEX_NAME), &reader->index, error))
        return false;
    while (!span_has(buffer_span(line), '\n') &&
           read_at(&reader->index, entry->offset + line->length, LINE_SIZE + line->length, line))
        continue;

    Span lines = buffer_span(line);
    if (record_parse(span_chomp(span_take_line(&lines)), record) != RECORD_SOUND)
        return fail_backup(error, &reader->index, "cannot be read");
    if (!open_file(reader->catalogue, entry, record->file, &reader->originals, error))
        return false;
    while (original->length < record->length &&
           read_at(&reader->originals, record->offset + original->length,
                   record->length - original->length, original))
        continue;
    return digest_equal(digest_of(buffer_span(original)), record->original) ||
           fail_backup(error, &reader->originals,
                       errno != 0 ? "cannot be read" : "is damaged or was edited");
}

/* The index of the first entry that does not come before @key and @place. */
static size_t find_first(const Catalogue *catalogue, guint64 key, guint32 place)
{
    const Entry wanted = {key, place, G_MAXUINT32, G_MAXUINT64};
    size_t low = 0;

    for (size_t high = BUFFER_COUNT(&catalogue->entries, Entry); low < high;) {
        size_t middle = low + (high - low) / 2;

        if (compare_entries(BUFFER_ITEMS(&catalogue->entries, Entry) + middle, &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static guint32 place_of_message(CatalogueReader *reader, const StoredMessage *message)
{
    g_autofree char *source =
        g_canonicalize_filename(message->path, reader->catalogue->working_directory);

    reader->line.length = 0;
    text_append_json(&reader->line, source);
    return place_of(buffer_span(&reader->line), message->number);
}

/* The original that fits a message best so far. Its restored form ends the output. */
typedef struct {
    size_t start; /* in the output */
    unsigned found;
    unsigned differences;
    bool is_from_here;
    bool has_rival; /* another original fits as well */
} Choice;

/*
 * Weighs the original in the reader. Fewer differences decide, and then coming from the same place.
 * Of two from the same place, the newer comes first and has replaced the older.
 */
static void weigh(CatalogueReader *reader, const StoredMessage *message, const Layout *layout,
                  const Record *record, bool is_from_here, Choice *choice, Buffer *out)
{
    size_t end = out->length;
    unsigned differences = 0;

    if (!restore_message(layout, message->in_mbox, record, buffer_span(&reader->original), out,
                         &differences))
        return;

    Span chosen = span_skip(span_head(buffer_span(out), end), choice->start);
    Span restored = span_skip(buffer_span(out), end);

    if (choice->found++ == 0 || differences < choice->differences) {
        if (chosen.length > 0)
            memmove(out->data + choice->start, restored.data, restored.length);
        end = choice->start + restored.length;
        *choice = (Choice){choice->start, choice->found, differences, is_from_here, false};
    } else if (differences == choice->differences && !choice->is_from_here) {
        choice->has_rival |= !span_equal(chosen, restored);
    }
    out->length = end;
}

static bool is_settled(const Choice *choice)
{
    return choice->found >= MOST_WEIGHED || (choice->is_from_here && choice->differences == 0);
}

bool catalogue_restore(CatalogueReader *reader, const StoredMessage *message, Buffer *out,
                       GError **error)
{
    const Catalogue *catalogue = reader->catalogue;
    const Entry *entries = BUFFER_ITEMS(&catalogue->entries, Entry);
    Layout layout = layout_of(message->text);
    Digest fingerprint = fingerprint_of(&layout);
    size_t first = find_first(catalogue, fingerprint.low, 0);
    size_t count = find_first(catalogue, fingerprint.low, G_MAXUINT32) - first;
    Choice choice = {.start = out->length};
    g_autoptr(GError) failure = NULL;

    while (first + count < BUFFER_COUNT(&catalogue->entries, Entry) &&
           entries[first + count].key == fingerprint.low)
        count++;

    /* All that comes through a pipe has the same path, so that tells nothing. */
    bool has_place = count > 1 && strcmp(message->path, "-") != 0;
    guint32 place = has_place ? place_of_message(reader, message) : 0;
    size_t likeliest = find_first(catalogue, fingerprint.low, place);

    for (size_t i = 0; i < count && !is_settled(&choice); i++) {
        const Entry *entry = &entries[first + (likeliest - first + i) % count];
        Record record;

        if (read_backup(reader, entry, &record, failure == NULL ? &failure : NULL) &&
            digest_equal(record.fingerprint, fingerprint))
            weigh(reader, message, &layout, &record, has_place && entry->place == place, &choice,
                  out);
    }
    if (!choice.has_rival)
        return choice.found > 0 || failure == NULL || fail_with(error, &failure);
    out->length = choice.start;
    g_set_error(error, IO_ERROR, IO_ERROR_DATA, "two different originals in %s fit it equally well",
                catalogue->folder);
    return false;
}
