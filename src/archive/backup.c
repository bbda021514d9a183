#include "archive/backup.h"

#include "archive/listing.h"
#include "archive/metadata.h"
#include "archive/staged.h"
#include "archive/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define SUFFIX ".orig"

bool backup_is_name(const char *name)
{
    const char *suffix = g_strrstr(name, SUFFIX);
    const char *rest = suffix != NULL ? suffix + strlen(SUFFIX) : "-";

    return *rest == '\0' ||
           (*rest == '.' && rest[1] != '\0' && rest[1 + strspn(rest + 1, G_CSET_DIGITS)] == '\0');
}

static char *first_backup_name(const Folder *folder, const char *name)
{
    return g_strconcat(name, folder->kind == FOLDER_OUTSIDE ? SUFFIX : "", NULL);
}

/* The directory for the backups of what @folder holds, made if need be; or -1. */
static int backup_directory(Folder *folder, GError **error)
{
    if (folder->kind == FOLDER_OUTSIDE)
        return folder->fd;
    if (folder->backup >= 0)
        return folder->backup;

    int parent = backup_directory(folder->parent, error);
    if (parent < 0)
        return -1;

    g_autofree char *name = first_backup_name(folder->parent, folder->name);
    g_autofree char *subject = g_strconcat("backup of ", folder->path, NULL);
    bool made = mkdirat(parent, name, S_IRWXU) == 0;
    g_auto(Descriptor) fd = made || errno == EEXIST ? open_directory(parent, name) : -1;
    struct stat original;

    if (fd < 0 || fstat(folder->fd, &original) != 0 || (made && fsync(parent) != 0)) {
        fail_errno(error, ARCHIVE_ERROR_CANNOT_CREATE, subject);
        return -1;
    }
    if (made && !metadata_copy_access(fd, &original, subject, error))
        return -1;
    folder->backup = descriptor_steal(&fd);
    return folder->backup;
}

/* For file systems without hard links, and for a backup on another one. */
static bool keep_copy(int directory, const char *name, Source *source, GError **error)
{
    g_auto(Staged) staged = STAGED_INIT;
    g_auto(Output) output;
    struct stat original = source->status;

    output_init(&output, -1, name);
    if (!staged_open(&staged, directory, name, S_IFREG | S_IRUSR | S_IWUSR, error))
        return false;
    output.fd = staged.fd;
    return source_seek(source, 0, error) && stream_copy(source, &output, error) &&
           output_flush(&output, error) && metadata_copy(staged.fd, &original, name, error) &&
           staged_sync(&staged, error) &&
           staged_publish(&staged, directory, name, PUBLISH_NEW, error);
}

bool backup_keep(Folder *folder, const char *name, Source *source, bool has_name, GError **error)
{
    pthread_mutex_lock(&folder->run->mutex);
    int directory = backup_directory(folder, error);
    pthread_mutex_unlock(&folder->run->mutex);
    if (directory < 0)
        return false;

    g_autofree char *first = first_backup_name(folder, name);
    g_autofree char *target = g_strdup(first);
    struct stat earlier;

    for (unsigned number = 1; fstatat(directory, target, &earlier, AT_SYMLINK_NOFOLLOW) == 0;
         number++) {
        /* A run that was killed got this far. */
        if (earlier.st_ino == source->status.st_ino && earlier.st_dev == source->status.st_dev)
            return true;
        g_free(target);
        target = g_strdup_printf("%s.%u", first, number);
    }
    if (has_name && linkat(folder->fd, name, directory, target, 0) == 0) {
        source->status.st_nlink++;
        return fsync(directory) == 0 || fail_errno(error, ARCHIVE_ERROR_WRITE, target);
    }
    if (has_name && errno == ENOENT)
        return fail_errno(error, ARCHIVE_ERROR_VANISHED, source->path);
    return keep_copy(directory, target, source, error);
}
