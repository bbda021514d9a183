#include "mailbox/mbox-swap.h"

#include "io/directory.h"
#include "io/metadata.h"
#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#define DISPLACED_SUFFIX ".old"
#define NOT_CARRIED G_MAXUINT64
/* The wait when the kernel cannot tell who is writing. mutt retries a lock after a second. */
#define BLIND_WAIT (1500 * G_TIME_SPAN_MILLISECOND)

/* The content of the note. Either file may end up as the displaced one. */
typedef struct {
    struct {
        guint64 inode;
        guint64 size;
    } files[2];
    guint64 carried_to; /* where in the mbox the late mail is being appended */
    char name[NAME_MAX + 1];
} Note;

typedef struct {
    int directory;
    char *path;
    char *note_name;
    char *displaced_name;
    Descriptor note_fd;
    Note note;
} Swap;

static void swap_clear(Swap *swap)
{
    descriptor_close(&swap->note_fd);
    g_free(swap->path);
    g_free(swap->note_name);
    g_free(swap->displaced_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Swap, swap_clear)

static void name_files(Swap *swap, const Folder *folder)
{
    swap->directory = folder->fd;
    swap->path = folder_path_of(folder, swap->note.name);
    swap->note_name = work_file_name(swap->note.name, MBOX_NOTE_SUFFIX);
    swap->displaced_name = work_file_name(swap->note.name, DISPLACED_SUFFIX);
}

static bool write_note(const Swap *swap, GError **error)
{
    errno = ENOSPC;
    return (pwrite(swap->note_fd, &swap->note, sizeof swap->note, 0) == sizeof swap->note &&
            fsync(swap->note_fd) == 0) ||
           fail_errno(error, IO_ERROR_WRITE, swap->path);
}

bool mbox_fail_in_use(GError **error, const char *path)
{
    return fail(error, IO_ERROR_BUSY, path,
                "another program has it open for writing; left as it is");
}

static bool has_inode(int directory, const char *name, guint64 inode)
{
    struct stat status;

    return fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && status.st_ino == inode;
}

/* Reads all of @fd from @offset on. */
static Input *read_from(int fd, guint64 offset, const char *path, GError **error)
{
    lseek(fd, (off_t)offset, SEEK_SET);

    g_autoptr(Input) input = input_new(fd, path, error);
    if (input == NULL || !input_fill(input, input_remaining(input) + 1, error))
        return NULL;
    return g_steal_pointer(&input);
}

/* Whether a file that had @size bytes has only gained whole messages, which are @gained. */
static bool was_appended_to(const Input *gained, guint64 size)
{
    Span mail = span_trim(input_peek(gained));

    return (guint64)input_status(gained)->st_size >= size &&
           (mail.length == 0 || span_starts(mail, SPAN("From ")) ||
            compression_recognise(input_peek(gained)) != NULL);
}

/* Takes off @mail what a killed run has appended already. */
static bool skip_carried(const Swap *swap, int fd, Span *mail, GError **error)
{
    if (swap->note.carried_to == NOT_CARRIED)
        return true;

    g_autoptr(Input) input = read_from(fd, swap->note.carried_to, swap->path, error);
    if (input == NULL)
        return false;

    Span there = span_head(input_peek(input), mail->length);
    if (span_starts(*mail, there))
        *mail = span_skip(*mail, there.length);
    return true;
}

/* A failed append is undone. */
static bool append(Swap *swap, int fd, Span mail, GError **error)
{
    Span missing = mail;
    g_auto(Output) output;
    char last = '\n';

    output_init(&output, fd, swap->path);
    if (!skip_carried(swap, fd, &missing, error))
        return false;

    off_t size = lseek(fd, 0, SEEK_END);
    if (missing.length == mail.length) {
        if (span_starts(mail, SPAN("From ")) && size > 0 && pread(fd, &last, 1, size - 1) == 1 &&
            last != '\n')
            output_write(&output, SPAN("\n"));
        swap->note.carried_to = (guint64)size + output.size;
        if (!write_note(swap, error))
            return false;
    }
    output_write(&output, missing);
    if (output_flush(&output, error))
        return fsync(fd) == 0 || fail_errno(error, IO_ERROR_WRITE, swap->path);
    if (ftruncate(fd, size) != 0)
        g_prefix_error(error, "its last message is cut short: ");
    return false;
}

static bool carry_over(Swap *swap, int displaced, Span mail, GError **error)
{
    const char *name = swap->note.name;
    bool exists = file_exists(swap->directory, name);
    /* mutt removes an mbox that it has emptied. */
    g_auto(Descriptor) fd = openat(
        swap->directory, name, O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC | (exists ? 0 : O_CREAT),
        S_IRUSR | S_IWUSR);
    g_auto(Lock) lock = LOCK_INIT;
    struct stat mbox;
    struct stat origin;

    if (fd < 0)
        return fail_errno(error, IO_ERROR_WRITE, swap->path);
    if ((!exists && !metadata_copy_access(fd, displaced, METADATA_FOR_COPY, swap->path, error)) ||
        !lock_take(&lock, swap->directory, swap->path, fd, error))
        return false;
    /* In a folder that several users share, the hidden files could be someone else's. */
    if (fstat(fd, &mbox) != 0 || fstat(displaced, &origin) != 0 || mbox.st_uid != origin.st_uid ||
        !has_inode(swap->directory, name, mbox.st_ino))
        return fail_changed(error, swap->path);
    return append(swap, fd, mail, error) && sync_directory(swap->directory, swap->path, error);
}

/* There is no telling which of its messages are new, so the whole file is kept for the user. */
static bool set_aside(const Swap *swap, GError **error)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *name = g_strdup_printf("%.200s.orig.%u", swap->note.name, number);

        if (rename_without_replacing(swap->directory, swap->displaced_name, swap->directory,
                                     name) == 0) {
            unlinkat(swap->directory, swap->note_name, 0);
            g_set_error(error, IO_ERROR, IO_ERROR_WRITE,
                        "%s: another program rewrote the file that this one replaced; it is kept "
                        "as %s, and may hold mail that this one lacks",
                        swap->path, name);
            return false;
        }
        if (errno != EEXIST)
            return fail_errno(error, IO_ERROR_WRITE, swap->path);
    }
}

static bool rescue_late_mail(Swap *swap, int displaced, GError **error)
{
    struct stat status;

    if (fstat(displaced, &status) != 0)
        return fail_errno(error, IO_ERROR_READ, swap->path);
    /* It is a second link to the mbox itself. */
    if (has_inode(swap->directory, swap->note.name, status.st_ino))
        return true;

    Writers writers = lock_wait_for_writers(displaced, g_get_monotonic_time() + LOCK_PATIENCE);
    if (writers == WRITERS_SOME)
        return fail(error, IO_ERROR_BUSY, swap->path,
                    "a program still writes to the file that this one replaced; once it has "
                    "finished, run this again to bring its mail over");
    if (writers == WRITERS_UNKNOWN)
        g_usleep(BLIND_WAIT);

    size_t which = status.st_ino == swap->note.files[0].inode ? 0 : 1;
    guint64 size = swap->note.files[which].size;
    g_autoptr(Input) gained = read_from(displaced, size, swap->path, error);

    if (gained == NULL)
        return false;
    if (status.st_ino != swap->note.files[which].inode || !was_appended_to(gained, size))
        return set_aside(swap, error);
    if (span_trim(input_peek(gained)).length == 0 ||
        carry_over(swap, displaced, input_peek(gained), error))
        return true;
    g_prefix_error(error, "run this again to bring over mail that arrived meanwhile: ");
    return false;
}

/* Disposes of the displaced file, and then of the note. */
static bool settle(Swap *swap, GError **error)
{
    g_auto(Descriptor) displaced =
        linux_open_unnoticed(swap->directory, swap->displaced_name, O_NOFOLLOW | O_NONBLOCK);

    if (displaced < 0 && errno != ENOENT)
        return fail_errno(error, IO_ERROR_READ, swap->path);
    if (displaced >= 0 && !rescue_late_mail(swap, displaced, error))
        return false;
    return ((displaced < 0 || unlinkat(swap->directory, swap->displaced_name, 0) == 0) &&
            unlinkat(swap->directory, swap->note_name, 0) == 0) ||
           fail_errno(error, IO_ERROR_WRITE, swap->path);
}

bool mbox_recover(const Folder *folder, const char *note_name, GError **error)
{
    g_auto(Swap) swap = {.note_fd = openat(folder->fd, note_name, O_RDWR | O_NOFOLLOW | O_CLOEXEC)};
    g_autofree char *path = folder_path_of(folder, note_name);

    if (swap.note_fd < 0)
        return errno == ENOENT || fail_errno(error, IO_ERROR_READ, path);
    if (!work_file_claim(swap.note_fd, folder->fd, note_name))
        return fail(error, IO_ERROR_BUSY, path, "another basemail is at work here");

    ssize_t length = pread(swap.note_fd, &swap.note, sizeof swap.note, 0);
    swap.note.name[NAME_MAX] = '\0';
    name_files(&swap, folder);
    if (length == sizeof swap.note && strcmp(swap.note_name, note_name) == 0 &&
        strchr(swap.note.name, '/') == NULL)
        return settle(&swap, error);
    /* Nothing is displaced until the note is whole. */
    return (length >= 0 && unlinkat(folder->fd, note_name, 0) == 0) ||
           fail_errno(error, IO_ERROR_READ, path);
}

bool mbox_check_settled(const char *path, GError **error)
{
    g_autofree char *above = g_path_get_dirname(path);
    g_autofree char *name = work_file_name(path, DISPLACED_SUFFIX);
    g_autofree char *displaced = g_build_filename(above, name, NULL);

    return !file_exists(AT_FDCWD, displaced) ||
           fail(error, IO_ERROR_BUSY, path,
                "a change in place has not finished, so mail may be missing from it; run that "
                "command again first");
}

/* Where two names cannot be exchanged, a hard link keeps the old file. That cannot be reversed. */
static bool replace_for_good(const Swap *swap, Staged *staged, GError **error)
{
    const int directory = swap->directory;

    staged->name = work_file_name(swap->note.name, STAGED_SUFFIX);
    if (renameat(directory, swap->displaced_name, directory, staged->name) != 0 ||
        (linkat(directory, swap->note.name, directory, swap->displaced_name, 0) != 0 &&
         errno != EPERM && errno != ENOTSUP))
        return fail_errno(error, IO_ERROR_WRITE, swap->path);
    return staged_publish(staged, directory, swap->note.name, PUBLISH_ANY, error);
}

/* Whether all who had the old @file open have finished, and have at most added messages. */
static bool writers_have_left(const MailFile *file, const struct stat *before)
{
    if (lock_wait_for_writers(file->fd, g_get_monotonic_time() + LOCK_PATIENCE) == WRITERS_SOME)
        return false;

    g_autoptr(Input) gained = read_from(file->fd, (guint64)before->st_size, file->path, NULL);
    if (gained == NULL || !was_appended_to(gained, (guint64)before->st_size))
        return false;

    const struct timespec changed = input_status(gained)->st_mtim;
    return input_peek(gained).length > 0 ||
           (changed.tv_sec == before->st_mtim.tv_sec && changed.tv_nsec == before->st_mtim.tv_nsec);
}

static bool exchange(const Swap *swap, const MailFile *file, Staged *staged, Lock *lock,
                     GError **error)
{
    const struct stat *old = input_status(file->input);
    const int directory = swap->directory;
    const char *displaced = swap->displaced_name;

    /* The new file stays locked for as long as it might have to give the name back. */
    linux_set_record_lock(staged->fd, F_WRLCK);
    if (rename_without_replacing(directory, staged->name, directory, displaced) != 0)
        return fail_errno(error, IO_ERROR_WRITE, file->path);
    g_clear_pointer(&staged->name, g_free);
    if (!sync_directory(directory, file->path, error))
        return false;
    if (!metadata_is_unchanged(directory, file->name, old))
        return fail_changed(error, file->path);
    if (linux_exchange(directory, displaced, directory, file->name) != 0)
        return errno == ENOTSUP ? replace_for_good(swap, staged, error)
                                : fail_errno(error, IO_ERROR_WRITE, file->path);

    bool is_synced = sync_directory(directory, file->path, error);
    lock_release(lock);
    if (has_inode(directory, displaced, old->st_ino) && writers_have_left(file, old))
        return is_synced;
    if (has_inode(directory, file->name, swap->note.files[1].inode) &&
        linux_exchange(directory, displaced, directory, file->name) == 0)
        fsync(directory);
    return is_synced && mbox_fail_in_use(error, file->path);
}

bool mbox_swap(const MailFile *file, Staged *staged, Lock *lock, GError **error)
{
    const struct stat *old = input_status(file->input);
    g_auto(Swap) swap = {.note_fd = -1};
    struct stat built;

    if (fstat(staged->fd, &built) != 0)
        return fail_errno(error, IO_ERROR_WRITE, file->path);
    swap.note =
        (Note){{{old->st_ino, (guint64)old->st_size}, {built.st_ino, (guint64)built.st_size}},
               NOT_CARRIED,
               ""};
    g_strlcpy(swap.note.name, file->name, sizeof swap.note.name);
    name_files(&swap, file->folder);
    swap.note_fd = openat(swap.directory, swap.note_name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                          S_IRUSR | S_IWUSR);
    if (swap.note_fd < 0 && errno != EEXIST)
        return fail_errno(error, IO_ERROR_WRITE, file->path);
    if (swap.note_fd < 0 || !work_file_claim(swap.note_fd, swap.directory, swap.note_name))
        return fail(error, IO_ERROR_BUSY, file->path, "another basemail is writing it");

    g_autoptr(GError) failure = NULL;
    if (write_note(&swap, &failure))
        exchange(&swap, file, staged, lock, &failure);
    /* The new file must be closed before its writers are looked for. */
    staged_clear(staged);
    lock_release(lock);
    return settle(&swap, error) && (failure == NULL || fail_with(error, &failure));
}
