#include "convert/copy.h"

#include "io/metadata.h"
#include "mailbox/indexes.h"
#include "mailbox/mbox-swap.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool copy_write(Pass *pass, int fd, const char *path, char **new_name, GError **error)
{
    MailFile *file = pass->file;
    bool is_regular = mail_file_can_rewind(file);
    g_auto(Lock) lock = LOCK_INIT;
    g_auto(Output) output;

    output_init(&output, fd, path);
    /* A delivery under way would leave the copy with half a message. */
    if (is_regular && file->kind == MAIL_MBOX &&
        !(lock_take_shared(&lock, file->path, file->fd, error) &&
          mbox_check_settled(file->path, error) && mail_file_rewind(file, error)))
        return false;
    if (file->kind == MAIL_NONE ? !mail_file_copy(file, &output, error)
                                : !pass_convert(pass, &output, NULL, new_name, error))
        return false;
    if (!is_regular)
        return true;
    return (pass->totals.changed > 0
                ? mail_file_stamp(file, fd, error)
                : metadata_copy_times(fd, input_status(file->input), path, error)) &&
           metadata_copy_access(fd, file->fd, METADATA_FOR_COPY, path, error);
}

bool copy_file(Pass *pass, GError **error)
{
    const MailFile *file = pass->file;
    int folder = file->folder->copy;
    int fd = openat(folder, file->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    g_autofree char *subject = g_strconcat("copy of ", file->path, NULL);
    g_autofree char *name = NULL;

    if (fd < 0)
        return fail_errno(error, IO_ERROR_WRITE, subject);

    bool written = copy_write(pass, fd, subject, &name, error);
    if (written && pass->totals.changed > 0)
        written = thunderbird_sizes_set(file->folder->sizes, file->name,
                                        (guint64)lseek(fd, 0, SEEK_CUR), error);
    if (close(fd) != 0 && written)
        written = fail_errno(error, IO_ERROR_WRITE, subject);
    if (!written) {
        unlinkat(folder, file->name, 0);
        return false;
    }
    if (name == NULL || strcmp(name, file->name) == 0)
        return true;

    g_autoptr(KeywordsHold) keywords = keywords_hold(file->folder->keywords);
    return keywords_share(keywords, file->name, name, error) &&
           (rename_without_replacing(folder, file->name, folder, name) == 0 ||
            fail_errno(error, IO_ERROR_WRITE, subject));
}

static bool copy_link(const Folder *folder, const char *name, const char *path, GError **error)
{
    char target[PATH_MAX];
    ssize_t length = readlinkat(folder->fd, name, target, sizeof target - 1);
    struct stat status;

    if (length < 0 || fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return fail_errno(error, errno == ENOENT ? IO_ERROR_VANISHED : IO_ERROR_READ, path);
    target[length] = '\0';

    const struct timespec times[] = {status.st_atim, status.st_mtim};
    if (symlinkat(target, folder->copy, name) != 0 ||
        utimensat(folder->copy, name, times, AT_SYMLINK_NOFOLLOW) != 0 ||
        (geteuid() == 0 &&
         fchownat(folder->copy, name, status.st_uid, status.st_gid, AT_SYMLINK_NOFOLLOW) != 0))
        return fail_errno(error, IO_ERROR_WRITE, path);
    return true;
}

bool copy_special(Run *run, const Folder *folder, const DirectoryEntry *entry, GError **error)
{
    g_autofree char *path = folder_path_of(folder, entry->name);

    if (entry->type == DT_LNK)
        return copy_link(folder, entry->name, path, error);
    run_notice(run, NOTICE_WARNINGS, "%s: not copied: it is a pipe, socket or device", path);
    return true;
}

bool copy_finish_folder(const Folder *folder, GError **error)
{
    struct stat status;

    if (folder->copy < 0)
        return true;
    if (fstat(folder->fd, &status) != 0)
        return fail_errno(error, IO_ERROR_READ, folder->path);
    /* notmuch and others look into a folder only if its time is new. */
    return (folder->has_changed
                ? indexes_finish_copy(folder, error)
                : metadata_copy_times(folder->copy, &status, folder->path, error)) &&
           metadata_copy_access(folder->copy, folder->fd, METADATA_FOR_COPY, folder->path, error);
}
