#include "site/files.h"

#include "io/directory.h"
#include "io/staged.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define SPOOL_PATH "basemail.spool"

static int create(int directory, const char *name)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
    int fd = openat(directory, name, flags, DEFFILEMODE);

    if (fd >= 0 || errno != ENOENT)
        return fd;
    for (const char *slash = name; (slash = strchr(slash + 1, '/')) != NULL;) {
        g_autofree char *folder = g_strndup(name, (size_t)(slash - name));

        if (mkdirat(directory, folder, ACCESSPERMS) != 0 && errno != EEXIST)
            return -1;
    }
    return openat(directory, name, flags, DEFFILEMODE);
}

bool site_file_open(SiteFile *file, const SiteFolder *folder, const char *name, GError **error)
{
    *file = (SiteFile){
        .folder = folder, .name = name, .path = g_build_filename(folder->path, name, NULL)};
    file->temporary = folder->is_staged ? NULL : g_strconcat(name, STAGED_SUFFIX, NULL);
    file->fd = create(folder->fd, folder->is_staged ? name : file->temporary);
    output_init(&file->output, file->fd, file->path);
    return file->fd >= 0 || fail_errno(error, IO_ERROR_WRITE, file->path);
}

bool site_file_commit(SiteFile *file, bool is_urgent, GError **error)
{
    int top = file->folder->fd;

    is_urgent = is_urgent && !file->folder->is_staged;
    if (!output_flush(&file->output, error))
        return false;
    if ((is_urgent && fsync(file->fd) != 0) || close(descriptor_steal(&file->fd)) != 0 ||
        (file->temporary != NULL && renameat(top, file->temporary, top, file->name) != 0))
        return fail_errno(error, IO_ERROR_WRITE, file->path);
    g_clear_pointer(&file->temporary, g_free);
    if (!is_urgent)
        return true;

    g_autofree char *name = g_path_get_dirname(file->name);
    g_auto(Descriptor) directory = open_directory(top, name);
    return sync_directory(directory, file->path, error);
}

void site_file_clear(SiteFile *file)
{
    if (file->temporary != NULL)
        unlinkat(file->folder->fd, file->temporary, 0);
    output_clear(&file->output);
    descriptor_close(&file->fd);
    g_free(file->temporary);
    g_free(file->path);
}

bool site_folder_write(const SiteFolder *folder, const char *name, Span content, bool is_urgent,
                       GError **error)
{
    g_auto(SiteFile) file;

    if (!site_file_open(&file, folder, name, error))
        return false;
    output_write(&file.output, content);
    return site_file_commit(&file, is_urgent, error);
}

bool site_folder_read_at(const SiteFolder *folder, int fd, guint64 offset, size_t length,
                         Buffer *out, GError **error)
{
    out->length = 0;
    if (buffer_reserve(out, length) == NULL)
        return fail_memory(error, folder->path);
    while (out->length < length) {
        ssize_t count =
            pread(fd, out->data + out->length, length - out->length, (off_t)(offset + out->length));

        if (count == 0)
            return fail_changed(error, folder->path);
        if (count < 0 && errno != EINTR)
            return fail_errno(error, IO_ERROR_READ, folder->path);
        out->length += (size_t)MAX(count, 0);
    }
    return true;
}

static bool fail_to_read(const SiteFolder *folder, const char *name, GError **error)
{
    int cause = errno;
    g_autofree char *path = g_build_filename(folder->path, name, NULL);

    errno = cause;
    return fail_errno(error, IO_ERROR_READ, path);
}

bool site_folder_read(const SiteFolder *folder, const char *name, Buffer *out, GError **error)
{
    g_auto(Descriptor) fd = openat(folder->fd, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;

    if (fd < 0 || fstat(fd, &status) != 0)
        return fail_to_read(folder, name, error);
    return site_folder_read_at(folder, fd, 0, (size_t)status.st_size, out, error);
}

int site_folder_open_spool(const SiteFolder *folder, GError **error)
{
    int fd = openat(folder->fd, SPOOL_PATH, O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC,
                    S_IRUSR | S_IWUSR);

    if (fd < 0)
        fail_errno(error, IO_ERROR_CANNOT_CREATE, folder->path);
    unlinkat(folder->fd, SPOOL_PATH, 0);
    return fd;
}

typedef struct {
    const SiteFolder *folder;
    void (*visit)(const char *path, void *data);
    void *data;
} Survey;

static bool has_our_suffix(const char *name)
{
    return g_str_has_suffix(name, ".html") || g_str_has_suffix(name, ".js") ||
           g_str_has_suffix(name, STAGED_SUFFIX);
}

/* The files are @depth folders below @path. Unlike a Directory, this spends no time on sorting. */
static bool survey_below(const Survey *survey, const char *path, int depth, GError **error)
{
    int fd = openat(survey->folder->fd, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = fd >= 0 ? fdopendir(fd) : NULL;
    g_autoptr(GString) inner = g_string_new(path);
    bool is_read = true;

    if (stream == NULL) {
        descriptor_close(&fd);
        return errno == ENOENT || errno == ENOTDIR || fail_to_read(survey->folder, path, error);
    }
    for (const struct dirent *entry; is_read && (errno = 0, entry = readdir(stream)) != NULL;) {
        if (entry->d_name[0] == '.')
            continue;
        g_string_append_c(g_string_truncate(inner, strlen(path)), '/');
        g_string_append(inner, entry->d_name);
        if (depth > 0)
            is_read = survey_below(survey, inner->str, depth - 1, error);
        else if (has_our_suffix(entry->d_name))
            survey->visit(inner->str, survey->data);
    }
    is_read = is_read && (errno == 0 || fail_to_read(survey->folder, path, error));
    closedir(stream);
    return is_read;
}

bool site_folder_survey(const SiteFolder *folder, void (*visit)(const char *path, void *data),
                        void *data, GError **error)
{
    const Survey survey = {folder, visit, data};

    for (SiteSection section = 0; section < SECTION_COUNT; section++) {
        SitePath path = path_of_list(section, SPAN(""), SPAN(""));
        g_autofree char *temporary = g_strconcat(path.text, STAGED_SUFFIX, NULL);

        if (file_exists(folder->fd, path.text))
            visit(path.text, data);
        if (file_exists(folder->fd, temporary))
            visit(temporary, data);
    }
    return survey_below(&survey, LISTS_FOLDER, 0, error) &&
           survey_below(&survey, MESSAGES_FOLDER, 1, error);
}
