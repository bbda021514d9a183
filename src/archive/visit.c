#include "archive/visit.h"

#include "archive/lock.h"
#include "archive/metadata.h"
#include "archive/staged.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool visit_write(MailFile *file, int fd, Output *output, GError **error)
{
    g_auto(Lock) lock = LOCK_INIT;
    const struct stat *original = &file->source.status;

    if (!S_ISREG(original->st_mode))
        return mail_file_write(file, fd, output, error);
    /* A delivery under way would leave the copy with half a message. */
    if (file->stream.is_mbox &&
        !(lock_take_shared(&lock, file->fd, file->path, error) && mail_file_seek(file, 0, error)))
        return false;
    return mail_file_write(file, fd, output, error) &&
           metadata_copy(fd, original, output->path, error);
}

static bool copy_file(MailFile *file, GError **error)
{
    int destination = file->folder->destination;
    int fd =
        openat(destination, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    g_autofree char *subject = g_strconcat("copy of ", file->path, NULL);
    g_auto(Output) output;

    output_init(&output, fd, subject);
    if (fd < 0)
        return fail_errno(error, ARCHIVE_ERROR_WRITE, subject);

    bool written = visit_write(file, fd, &output, error);
    if (close(fd) != 0 && written)
        written = fail_errno(error, ARCHIVE_ERROR_WRITE, subject);
    if (!written) {
        unlinkat(destination, file->name, 0);
        return false;
    }

    g_autofree char *name = mail_file_new_name(file, &output);
    return strcmp(name, file->name) == 0 ||
           rename_without_replacing(destination, file->name, destination, name) == 0 ||
           fail_errno(error, ARCHIVE_ERROR_WRITE, subject);
}

static bool process(MailFile *file, Output *listing, Replacement *replacement, GError **error)
{
    Mode mode = file->folder != NULL ? file->folder->mode : MODE_READ;

    if (mode == MODE_COPY)
        return copy_file(file, error);
    if (!file->is_mail)
        return true;
    if (mode == MODE_IN_PLACE)
        return in_place_convert(file, replacement, error);
    file->stream.output = listing;
    return stream_run(&file->stream, error);
}

bool visit_file(MailFile *file, Output *listing, Replacement *replacement, GError **error)
{
    if (!process(file, listing, replacement, error))
        return false;
    run_add(file->stream.run, &file->stream.totals);
    if (!file->is_mail)
        run_advance(file->stream.run, (guint64)file->source.status.st_size);
    return true;
}

static bool copy_link(const Folder *folder, const char *name, const char *path, GError **error)
{
    char target[PATH_MAX];
    ssize_t length = readlinkat(folder->fd, name, target, sizeof target - 1);
    struct stat status;

    if (length < 0 || fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return fail_errno(error, errno == ENOENT ? ARCHIVE_ERROR_VANISHED : ARCHIVE_ERROR_READ,
                          path);
    target[length] = '\0';

    const struct timespec times[] = {status.st_atim, status.st_mtim};
    if (symlinkat(target, folder->destination, name) != 0 ||
        utimensat(folder->destination, name, times, AT_SYMLINK_NOFOLLOW) != 0 ||
        (geteuid() == 0 && fchownat(folder->destination, name, status.st_uid, status.st_gid,
                                    AT_SYMLINK_NOFOLLOW) != 0))
        return fail_errno(error, ARCHIVE_ERROR_WRITE, path);
    return true;
}

bool visit_special(Folder *folder, const DirectoryEntry *entry, GError **error)
{
    g_autofree char *path = folder_path_of(folder, entry->name);

    if (folder->mode != MODE_COPY)
        return true;
    if (entry->type == DT_LNK)
        return copy_link(folder, entry->name, path, error);
    run_notice(folder->run, "%s: not copied: it is a pipe, socket or device", path);
    return true;
}
