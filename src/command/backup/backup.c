#include "backup/backup.h"

#include "io/directory.h"
#include "io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#define SET_NAME_PATTERN "????????T??????.??????Z-??????"

struct BackupSet {
    char *folder;
    char *working_directory;

    pthread_mutex_t mutex; /* for what follows */
    char *path;
    char *subject; /* for error messages */
    char time[sizeof "2027-01-01T00:00:00Z"];
    Descriptor fd;
    Descriptor index;
    unsigned new_folders; /* whose names are not yet on disk */
    guint64 files;
    bool has_originals;
};

char *backup_default_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "basemail", NULL);
}

bool backup_is_set_name(const char *name)
{
    return g_ascii_isdigit(*name) && g_pattern_match_simple(SET_NAME_PATTERN, name);
}

BackupSet *backup_set_new(const char *folder)
{
    BackupSet *set = g_new(BackupSet, 1);

    *set = (BackupSet){.fd = -1, .index = -1};
    set->folder = folder != NULL ? g_strdup(folder) : backup_default_folder();
    pthread_mutex_init(&set->mutex, NULL);
    return set;
}

static void close_set(BackupSet *set)
{
    if (set->path != NULL && !set->has_originals) {
        unlinkat(set->fd, INDEX_NAME, 0);
        rmdir(set->path);
    }
    descriptor_close(&set->index);
    descriptor_close(&set->fd);
    g_clear_pointer(&set->path, g_free);
    g_clear_pointer(&set->subject, g_free);
    g_clear_pointer(&set->working_directory, g_free);
}

void backup_set_free(BackupSet *set)
{
    close_set(set);
    pthread_mutex_destroy(&set->mutex);
    g_free(set->folder);
    g_free(set);
}

const char *backup_set_path(const BackupSet *set)
{
    return set->has_originals ? set->path : NULL;
}

/* As g_mkdir_with_parents(), but it counts the folders that were missing. */
static bool make_folders(const char *path, unsigned *made)
{
    g_autofree char *above = g_path_get_dirname(path);

    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    ++*made;
    return (strcmp(above, path) == 0 || make_folders(above, made)) &&
           (mkdir(path, S_IRWXU) == 0 || errno == EEXIST);
}

/* Puts the name of @path on disk, and those of the @count - 1 folders above it. */
static bool sync_names(const char *path, unsigned count, const char *subject, GError **error)
{
    g_autofree char *above = g_path_get_dirname(path);
    g_auto(Descriptor) fd = count > 0 ? open(above, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;

    return fd < 0 ||
           (sync_directory(fd, subject, error) && sync_names(above, count - 1, subject, error));
}

static bool open_set(BackupSet *set, GError **error)
{
    gint64 now = g_get_real_time();
    time_t seconds = now / G_USEC_PER_SEC;
    char stamp[sizeof "20270101T000000"];
    struct tm utc;

    gmtime_r(&seconds, &utc);
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%S", &utc);
    strftime(set->time, sizeof set->time, "%Y-%m-%dT%H:%M:%SZ", &utc);
    set->working_directory = g_get_current_dir();
    set->subject = g_strconcat("cannot keep a backup in ", set->folder, NULL);

    g_autofree char *path =
        g_strdup_printf("%s/%s.%06dZ-XXXXXX", set->folder, stamp, (int)(now % G_USEC_PER_SEC));
    set->new_folders = 1;
    if (make_folders(set->folder, &set->new_folders) && mkdtemp(path) != NULL) {
        set->path = g_steal_pointer(&path);
        set->fd = open_directory(AT_FDCWD, set->path);
        set->index = openat(set->fd, INDEX_NAME, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC,
                            S_IRUSR | S_IWUSR);
        if (set->index >= 0)
            return true;
    }
    fail_errno(error, IO_ERROR_WRITE, set->subject);
    close_set(set);
    return false;
}

void backup_init(Backup *backup, BackupSet *set, const char *path, bool is_mbox)
{
    *backup = (Backup){.set = set, .path = path, .is_mbox = is_mbox};
    output_init(&backup->originals, -1, path);
    output_init(&backup->lines, -1, path);
    backup->source = buffer_new(&backup->lines.memory);
}

void backup_clear(Backup *backup)
{
    if (backup->name != NULL)
        unlinkat(backup->set->fd, backup->name, 0);
    g_free(backup->name);
    buffer_clear(&backup->source);
    descriptor_close(&backup->originals.fd);
    descriptor_close(&backup->lines.fd);
    output_clear(&backup->originals);
    output_clear(&backup->lines);
}

/* The lines are added to the index only at the commit, since the conversion may still fail. */
static bool open_files(Backup *backup, GError **error)
{
    BackupSet *set = backup->set;

    pthread_mutex_lock(&set->mutex);
    bool is_open = set->path != NULL || open_set(set, error);
    guint64 number = ++set->files;
    pthread_mutex_unlock(&set->mutex);
    if (!is_open)
        return false;

    g_autofree char *source = strcmp(backup->path, "-") == 0
                                  ? g_strdup("-")
                                  : g_canonicalize_filename(backup->path, set->working_directory);
    text_append_json(&backup->source, source);
    backup->name =
        g_strdup_printf("%" G_GUINT64_FORMAT ".%s", number, backup->is_mbox ? "mbox" : "eml");
    backup->originals.path = backup->lines.path = set->subject;
    backup->originals.fd =
        openat(set->fd, backup->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (backup->originals.fd >= 0 && backup->is_mbox)
        backup->lines.fd = open_nameless_file(set->path);
    return (backup->is_mbox ? backup->lines.fd : backup->originals.fd) >= 0 ||
           fail_errno(error, IO_ERROR_WRITE, set->subject);
}

bool backup_add(Backup *backup, Record record, Span original, GError **error)
{
    if (backup->name == NULL && !open_files(backup, error))
        return false;

    record.time = span_of_string(backup->set->time);
    record.source = buffer_span(&backup->source);
    record.file = span_of_string(backup->name);
    record.offset = backup->originals.size;
    output_write(&backup->originals, original);
    record_append(&record, &backup->lines.buffer);
    output_write(&backup->lines, SPAN(""));
    return output_check(&backup->originals, error) && output_check(&backup->lines, error);
}

static bool copy_lines(const Output *lines, Output *index, GError **error)
{
    if (lines->fd < 0) {
        output_write(index, buffer_span(&lines->buffer));
        return true;
    }
    lseek(lines->fd, 0, SEEK_SET);

    g_autoptr(Input) input = input_new(lines->fd, lines->path, error);
    return input != NULL && output_copy(index, input, error);
}

/* A failed append is undone, so that the next one starts a line. */
static bool append_to_index(BackupSet *set, const Output *lines, GError **error)
{
    off_t size = lseek(set->index, 0, SEEK_END);
    g_auto(Output) index;

    output_init(&index, set->index, set->subject);
    if (!sync_names(set->path, set->new_folders, set->subject, error))
        return false;
    set->new_folders = 0;
    if (copy_lines(lines, &index, error) && output_flush(&index, error))
        return set->has_originals = true;
    if (ftruncate(set->index, size) != 0)
        descriptor_close(&set->index);
    return false;
}

bool backup_commit(Backup *backup, GError **error)
{
    BackupSet *set = backup->set;

    if (backup->name == NULL)
        return true;
    if (!output_flush(&backup->originals, error) || !output_flush(&backup->lines, error))
        return false;
    if (fsync(backup->originals.fd) != 0)
        return fail_errno(error, IO_ERROR_WRITE, set->subject);
    if (!sync_directory(set->fd, set->subject, error))
        return false;

    pthread_mutex_lock(&set->mutex);
    bool is_listed = append_to_index(set, &backup->lines, error);
    int index = set->index;
    pthread_mutex_unlock(&set->mutex);
    if (!is_listed)
        return false;
    g_clear_pointer(&backup->name, g_free);
    return fsync(index) == 0 || fail_errno(error, IO_ERROR_WRITE, set->subject);
}
