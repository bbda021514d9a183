#include "convert/in-place.h"

#include "io/directory.h"
#include "io/metadata.h"
#include "mailbox/indexes.h"
#include "mailbox/maildir.h"
#include "mailbox/mbox-swap.h"

#include <errno.h>
#include <fcntl.h>

/* A new file that is on disk and ready to take the old one's place. */
typedef struct {
    Staged staged;
    Backup backup;
    char *name;
    struct stat status;
} Successor;

static void successor_init(Successor *successor, const Pass *pass)
{
    *successor = (Successor){.staged = STAGED_INIT};
    backup_init(&successor->backup, pass->run->backups, pass->file->path,
                pass->file->kind == MAIL_MBOX);
}

static void successor_clear(Successor *successor)
{
    staged_clear(&successor->staged);
    backup_clear(&successor->backup);
    g_free(successor->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Successor, successor_clear)

static bool build(Pass *pass, Successor *successor, GError **error)
{
    const MailFile *file = pass->file;
    Staged *staged = &successor->staged;
    g_auto(Output) output;

    output_init(&output, -1, file->path);
    if (!staged_open(staged, folder_staging(file->folder), file->path, PRIVATE_FILE, error))
        return false;
    output.fd = staged->fd;

    g_auto(MailWriter) writer;
    if (!mail_writer_start(&writer, file, &output, error) ||
        !pass_write(pass, &writer, pass->run->backups != NULL ? &successor->backup : NULL, error) ||
        !mail_writer_finish(&writer, error))
        return false;
    successor->name = mail_writer_new_name(&writer);
    return mail_file_stamp(file, staged->fd, error) &&
           metadata_copy_access(staged->fd, file->fd, METADATA_FOR_REPLACEMENT, file->path,
                                error) &&
           staged_sync(staged, error) &&
           (fstat(staged->fd, &successor->status) == 0 ||
            fail_errno(error, IO_ERROR_WRITE, file->path));
}

/* A new link shows a client that is halfway through renaming with link() and unlink(). */
static bool check_untouched(const MailFile *file, GError **error)
{
    const struct stat *before = input_status(file->input);
    struct stat now;

    return (metadata_is_unchanged(file->folder->fd, file->name, before) &&
            fstat(file->fd, &now) == 0 && now.st_nlink <= before->st_nlink) ||
           fail_changed(error, file->path);
}

static bool rename_message(const MailFile *file, const char *from, const char *to, GError **error)
{
    int folder = file->folder->fd;

    return strcmp(from, to) == 0 || rename_without_replacing(folder, from, folder, to) == 0 ||
           fail_errno(error, errno == ENOENT ? IO_ERROR_VANISHED : IO_ERROR_WRITE, file->path);
}

/*
 * The name and the content of a Maildir file cannot change at once, so the content changes under an
 * interim name. So no cache ever sees the old name with the new content, or the new name with the
 * old. If a run is killed midway, the next one finishes the renaming.
 */
static bool swap_message(const MailFile *file, Successor *successor, GError **error)
{
    int folder = file->folder->fd;
    g_autoptr(KeywordsHold) keywords = keywords_hold(file->folder->keywords);
    g_autofree char *interim = mail_file_is_named_by_size(file)
                                   ? maildir_interim_name(successor->name)
                                   : g_strdup(file->name);

    if (!keywords_share(keywords, file->name, interim, error) ||
        !keywords_share(keywords, file->name, successor->name, error) ||
        !rename_message(file, file->name, interim, error))
        return false;
    if (!staged_replace(&successor->staged, folder, interim, input_status(file->input), error)) {
        rename_message(file, interim, file->name, NULL);
        return false;
    }
    return rename_message(file, interim, successor->name, error) &&
           sync_directory(folder, file->path, error);
}

/* If a run is killed in between, Thunderbird's index has the larger size, and so cuts nothing off.
 */
static bool swap_and_record(const MailFile *file, Successor *successor, GError **error)
{
    ThunderbirdSizes *sizes = file->folder->sizes;
    guint64 size = (guint64)successor->status.st_size;
    bool grows = successor->status.st_size > input_status(file->input)->st_size;

    return (!grows || thunderbird_sizes_set(sizes, file->name, size, error)) &&
           swap_message(file, successor, error) &&
           (grows || thunderbird_sizes_set(sizes, file->name, size, error));
}

static bool leave_interim_name(const MailFile *file, Replacement *replacement, GError **error)
{
    g_autofree char *name =
        mail_file_is_named_by_size(file) ? maildir_final_name(file->name) : NULL;
    g_autoptr(KeywordsHold) keywords = keywords_hold(name != NULL ? file->folder->keywords : NULL);

    if (name != NULL && !(keywords_share(keywords, file->name, name, error) &&
                          rename_message(file, file->name, name, error)))
        return false;
    *replacement = (Replacement){g_steal_pointer(&name), input_status(file->input)->st_ino};
    return true;
}

static bool replace_message(Pass *pass, bool is_indexed, Replacement *replacement, GError **error)
{
    const MailFile *file = pass->file;
    g_auto(Successor) successor;

    successor_init(&successor, pass);
    if (!build(pass, &successor, error))
        return false;
    /* Only a Maildir promises that a file is whole once it has its name. */
    if (!mail_file_is_in_maildir(file) &&
        lock_wait_for_writers(file->fd, g_get_monotonic_time() + LOCK_PATIENCE) == WRITERS_SOME)
        return mbox_fail_in_use(error, file->path);
    if (!check_untouched(file, error) || !backup_commit(&successor.backup, error))
        return false;
    /* A program that cannot be locked out may have started meanwhile. */
    if ((is_indexed && !indexes_prepare(file, INTENT_IN_PLACE, NULL, error)) ||
        !check_untouched(file, error) || !swap_and_record(file, &successor, error))
        return false;
    *replacement = (Replacement){g_steal_pointer(&successor.name), successor.status.st_ino};
    return true;
}

/*
 * A program may open the mbox during the conversion, either to deliver once the lock is free or to
 * keep the file open. The first attempt then gives up, and the second waits for that program to
 * close the file. If yet another comes during the second attempt, mbox_swap() carries its mail
 * over.
 */
static bool try_mbox(Pass *pass, bool gives_way, bool *gave_way, GError **error)
{
    MailFile *file = pass->file;
    g_auto(Lock) lock = LOCK_INIT;
    g_auto(Successor) successor;

    successor_init(&successor, pass);
    if (lock_wait_for_writers(file->fd, g_get_monotonic_time() + LOCK_PATIENCE) == WRITERS_SOME)
        return mbox_fail_in_use(error, file->path);
    if (!lock_take(&lock, file->folder->fd, file->path, file->fd, error) ||
        !mail_file_rewind(file, error))
        return false;

    pass->lock = &lock;
    bool is_built = build(pass, &successor, error);
    pass->lock = NULL;
    if (!is_built)
        return false;
    *gave_way = gives_way && linux_find_writers(file->fd) == WRITERS_SOME;
    if (*gave_way || pass->totals.changed == 0)
        return true;

    g_auto(NextIndex) index = NEXT_INDEX_INIT;
    return next_index_stage(&index, file, &successor.staged, error) &&
           check_untouched(file, error) && backup_commit(&successor.backup, error) &&
           mbox_swap(file, &successor.staged, &lock, error) && next_index_publish(&index, error);
}

bool in_place_recover(const Folder *folder, const char *name, GError **error)
{
    g_autofree char *unfinished = work_file_name(name, STAGED_SUFFIX);
    g_autofree char *note = work_file_name(name, MBOX_NOTE_SUFFIX);

    staged_remove_if_stale(folder_staging(folder), unfinished);
    lock_remove_if_stale(folder->fd, name);
    return mbox_recover(folder, note, error);
}

bool in_place_convert(Pass *pass, Replacement *replacement, GError **error)
{
    bool gave_way = false;
    bool is_indexed = false;

    /* The first pass writes and locks nothing, so a file that does not change is not touched. */
    if (!pass_find_change(pass, error))
        return false;
    if (pass->totals.changed == 0)
        return leave_interim_name(pass->file, replacement, error);
    if (!indexes_prepare(pass->file, INTENT_IN_PLACE, &is_indexed, error))
        return false;
    if (pass->file->kind != MAIL_MBOX)
        return replace_message(pass, is_indexed, replacement, error);
    return try_mbox(pass, true, &gave_way, error) &&
           (!gave_way || try_mbox(pass, false, &gave_way, error));
}
