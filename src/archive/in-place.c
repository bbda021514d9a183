#include "archive/in-place.h"

#include "archive/backup.h"
#include "archive/lock.h"
#include "archive/metadata.h"
#include "archive/staged.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool is_same_time(struct timespec left, struct timespec right)
{
    return left.tv_sec == right.tv_sec && left.tv_nsec == right.tv_nsec;
}

/* The link count shows a client that is halfway through renaming with link() and unlink(). */
static bool check_untouched(const MailFile *file, const struct stat *before, GError **error)
{
    struct stat now;

    if (fstatat(file->folder->fd, file->name, &now, AT_SYMLINK_NOFOLLOW) == 0 &&
        now.st_ino == before->st_ino && now.st_size == before->st_size &&
        is_same_time(now.st_mtim, before->st_mtim) && now.st_nlink == file->source.status.st_nlink)
        return true;
    return fail(error, ARCHIVE_ERROR_VANISHED, file->path,
                "another program changed it meanwhile; left as it is");
}

/*
 * The name changes before the content. A run that is killed in between leaves a message that
 * still needs converting, so the next run comes back to it.
 */
static bool swap(const MailFile *file, Staged *staged, const char *new_name, GError **error)
{
    int folder = file->folder->fd;
    bool renaming = strcmp(new_name, file->name) != 0;

    if (renaming && rename_without_replacing(folder, file->name, folder, new_name) != 0)
        return fail_errno(error, errno == ENOENT ? ARCHIVE_ERROR_VANISHED : ARCHIVE_ERROR_WRITE,
                          file->path);
    if (staged_publish(staged, folder, new_name, PUBLISH_EXISTING, error))
        return true;
    if (renaming && staged->name != NULL)
        rename_without_replacing(folder, new_name, folder, file->name);
    return false;
}

static bool replace(MailFile *file, Replacement *replacement, GError **error)
{
    const struct stat original = file->source.status;
    g_auto(Staged) staged = STAGED_INIT;
    g_auto(Output) output;
    struct stat built;

    output_init(&output, -1, file->path);
    if (!staged_open(&staged, folder_staging(file->folder), file->path, S_IFREG | S_IRUSR | S_IWUSR,
                     error) ||
        !mail_file_write(file, staged.fd, &output, error))
        return false;
    metadata_copy_attributes(staged.fd, file->fd);
    if (!metadata_copy(staged.fd, &original, file->path, error) || !staged_sync(&staged, error))
        return false;
    /* A mailbox that became ours would be one that its owner can no longer receive mail in. */
    if (fstat(staged.fd, &built) != 0 || built.st_uid != original.st_uid)
        return fail(error, ARCHIVE_ERROR_CANNOT_CREATE, file->path, "cannot keep its owner");

    g_autofree char *new_name = mail_file_new_name(file, &output);
    if ((file->folder->run->backups &&
         !backup_keep(file->folder, file->name, &file->source, true, error)) ||
        !check_untouched(file, &original, error) || !swap(file, &staged, new_name, error))
        return false;
    *replacement = (Replacement){g_steal_pointer(&new_name), built.st_ino};
    return true;
}

/* Appends what the old file holds from @offset on to the new one. A failed append is undone. */
static bool append_late_mail(MailFile *file, guint64 offset, GError **error)
{
    g_auto(Descriptor) fd =
        openat(file->folder->fd, file->name, O_WRONLY | O_APPEND | O_NOFOLLOW | O_CLOEXEC);
    g_auto(Lock) lock = LOCK_INIT;
    g_auto(Output) output;

    output_init(&output, -1, file->path);
    if (fd < 0)
        return fail_errno(error, ARCHIVE_ERROR_WRITE, file->path);
    if (!lock_take(&lock, fd, file->path, error) || !mail_file_seek(file, offset, error))
        return false;

    off_t size = lseek(fd, 0, SEEK_END);
    if (mail_file_write(file, fd, &output, error))
        return fsync(fd) == 0 || fail_errno(error, ARCHIVE_ERROR_WRITE, file->path);
    output_clear(&output);
    if (ftruncate(fd, size) != 0)
        g_prefix_error(error, "its last message is cut short: ");
    return false;
}

/*
 * An agent that opens the mbox before it locks it has been waiting on the old file, and delivers
 * into that as soon as the locks go.
 */
static bool rescue_late_mail(MailFile *file, guint64 converted, GError **error)
{
    Totals totals = file->stream.totals;
    struct stat now;

    lock_wait_for_writers(file->fd);
    if (fstat(file->fd, &now) != 0 || (guint64)now.st_size <= converted)
        return true;
    if (!append_late_mail(file, converted, error)) {
        g_autoptr(GError) unsaved = NULL;

        g_prefix_error(error, "mail that arrived meanwhile is only in the backup: ");
        if (!file->folder->run->backups &&
            !backup_keep(file->folder, file->name, &file->source, false, &unsaved))
            run_fail_file(file->folder->run, unsaved);
        return false;
    }
    totals_add(&file->stream.totals, &totals);
    return true;
}

static bool replace_mbox(MailFile *file, Replacement *replacement, GError **error)
{
    g_auto(Lock) lock = LOCK_INIT;

    if (!lock_take(&lock, file->fd, file->path, error) || !mail_file_seek(file, 0, error))
        return false;
    file->stream.on_batch = lock_refresh;
    file->stream.data = &lock;

    bool replaced = replace(file, replacement, error);
    guint64 converted = file->source.offset;

    file->stream.on_batch = NULL;
    file->stream.data = NULL;
    file->stream.must_finish = true;
    lock_release(&lock);
    return replaced && rescue_late_mail(file, converted, error);
}

bool in_place_convert(MailFile *file, Replacement *replacement, GError **error)
{
    if (file->stream.is_mbox)
        lock_remove_if_stale(file->path);
    /* The first pass writes and locks nothing, so a file that does not change is not touched. */
    file->stream.stop_at_change = true;
    if (!stream_run(&file->stream, error))
        return false;
    if (file->stream.totals.changed == 0)
        return true;
    if (file->stream.is_mbox)
        return replace_mbox(file, replacement, error);
    return mail_file_seek(file, 0, error) && replace(file, replacement, error);
}
