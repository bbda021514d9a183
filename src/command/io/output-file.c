#include "io/output-file.h"

#include "io/linux.h"
#include "io/metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define MOST_LINKS 40

/* Follows links one at a time, as the last may dangle or stand for a descriptor. */
static bool find_end_of_links(OutputFile *file, GError **error)
{
    for (int count = 0; count < MOST_LINKS; count++) {
        g_autofree char *target = g_file_read_link(file->path, NULL);

        if (target == NULL)
            return true;
        if (linux_open_descriptor_link(file->path, &file->through))
            return file->through >= 0 ||
                   fail_errno(error, IO_ERROR_CANNOT_CREATE, file->output.path);

        g_autofree char *above = g_path_get_dirname(file->path);
        g_free(file->path);
        file->path = g_build_filename(g_path_is_absolute(target) ? "" : above, target, NULL);
    }
    errno = ELOOP;
    return fail_errno(error, IO_ERROR_CANNOT_CREATE, file->output.path);
}

bool output_file_open(OutputFile *file, const char *path, mode_t mode, GError **error)
{
    struct stat old;
    bool exists = stat(path, &old) == 0;

    *file = (OutputFile){.directory = -1, .through = -1, .staged = STAGED_INIT};
    output_init(&file->output, -1, path);
    /* That includes a link that the system forbids following, as in a shared /tmp. */
    if (!exists && errno != ENOENT)
        return fail_errno(error, IO_ERROR_CANNOT_CREATE, path);
    file->path = g_strdup(path);
    if (!find_end_of_links(file, error))
        return false;
    if (file->through >= 0 || (exists && !S_ISREG(old.st_mode))) {
        if (file->through < 0)
            file->through = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
        file->output.fd = file->through;
        return file->through >= 0 || fail_errno(error, IO_ERROR_CANNOT_CREATE, path);
    }

    g_autofree char *above = g_path_get_dirname(file->path);
    file->directory = open(above, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (file->directory < 0)
        return fail_errno(error, IO_ERROR_CANNOT_CREATE, path);
    if (!staged_open(&file->staged, file->directory, file->path,
                     exists ? PRIVATE_FILE : S_IFREG | mode, error))
        return false;
    file->output.fd = file->staged.fd;
    return true;
}

bool output_file_commit(OutputFile *file, GError **error)
{
    if (!output_flush(&file->output, error))
        return false;
    if (file->through >= 0)
        return close(descriptor_steal(&file->through)) == 0 ||
               fail_errno(error, IO_ERROR_WRITE, file->output.path);

    g_autofree char *name = g_path_get_basename(file->path);
    g_auto(Descriptor) old = linux_open_unnoticed(file->directory, name, O_NOFOLLOW | O_NONBLOCK);

    if (old < 0 && errno != ENOENT)
        return fail_errno(error, IO_ERROR_CANNOT_CREATE, file->output.path);
    return (old < 0 || metadata_copy_access(file->staged.fd, old, METADATA_FOR_REPLACEMENT,
                                            file->output.path, error)) &&
           staged_sync(&file->staged, error) &&
           staged_publish(&file->staged, file->directory, name, PUBLISH_ANY, error);
}

void output_file_clear(OutputFile *file)
{
    output_clear(&file->output);
    staged_clear(&file->staged);
    descriptor_close(&file->through);
    descriptor_close(&file->directory);
    g_clear_pointer(&file->path, g_free);
}

bool output_file_replaces(const OutputFile *file, const struct stat *status)
{
    struct stat old;

    return file->through < 0 && stat(file->path, &old) == 0 && is_same_file(&old, status);
}
