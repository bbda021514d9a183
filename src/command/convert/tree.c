#include "convert/tree.h"

#include "convert/copy.h"
#include "mailbox/foreign.h"
#include "mailbox/maildir.h"

#include <fcntl.h>

/* Mail that arrives faster than it is converted must not keep a run going for ever. */
#define MOST_ROUNDS 200
/* A listing can miss a file that is being renamed. It is unlikely to do so this often in a row. */
#define QUIET_ROUNDS 4

/* The messages of a Maildir that have been dealt with, by maildir_identity(). */
typedef struct {
    GHashTable *done;
    bool found;    /* in this round */
    bool vanished; /* likewise */
} Census;

static bool visit_entries(const Traversal *traversal, Folder *folder, Census *census,
                          GError **error);

/* Names a failure that only concerns one folder, and passes on one that ends the run. */
static bool settle(const Traversal *traversal, GError *failure, GError **error)
{
    if (failure != NULL && traversal_must_stop(traversal, failure))
        return fail_with(error, &failure);
    if (failure != NULL)
        run_fail_file(traversal->run, failure);
    g_clear_error(&failure);
    return true;
}

static bool enter(Folder *folder, const Folder *parent, const char *name, FolderKind kind,
                  GError **error)
{
    if (!folder_open(folder, parent, name, kind, error))
        return false;
    if (parent->copy < 0)
        return true;
    if (mkdirat(parent->copy, name, S_IRWXU) == 0)
        folder->copy = open_directory(parent->copy, name);
    return folder->copy >= 0 || fail_errno(error, IO_ERROR_WRITE, folder->path);
}

static void note_moved(void *data, const DirectoryEntry *entry, const Replacement *replacement)
{
    Census *census = data;

    g_hash_table_remove(census->done,
                        GSIZE_TO_POINTER(maildir_identity(entry->name, entry->inode)));
    if (replacement != NULL)
        g_hash_table_add(census->done,
                         GSIZE_TO_POINTER(maildir_identity(replacement->name, replacement->inode)));
    else
        census->vanished = true;
}

static gint64 sum_of_change_times(const Folder folders[2])
{
    gint64 sum = 0;
    struct stat status;

    for (size_t i = 0; i < 2; i++) {
        if (fstat(folders[i].fd, &status) == 0)
            sum += status.st_ctim.tv_sec * G_GINT64_CONSTANT(1000000000) + status.st_ctim.tv_nsec;
    }
    return sum;
}

/* Clients rename messages without a lock, so the folders are listed until nothing new turns up. */
static bool visit_until_quiet(const Traversal *traversal, const Folder *maildir, Folder folders[2],
                              GError **error)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    Census census = {done, false, false};

    for (int round = 0, quiet = 0; round < MOST_ROUNDS && quiet < QUIET_ROUNDS; round++) {
        gint64 before = sum_of_change_times(folders);

        census.found = census.vanished = false;
        for (size_t i = 0; i < 2; i++) {
            if (folders[i].fd >= 0 && !visit_entries(traversal, &folders[i], &census, error))
                return false;
        }
        if (!census.found && sum_of_change_times(folders) == before)
            break;
        quiet = census.found ? 0 : quiet + 1;
    }
    return !census.vanished || fail(error, IO_ERROR_BUSY, maildir->path,
                                    "some messages keep being renamed; run this again");
}

static bool visit_maildir(const Traversal *traversal, const Folder *maildir, GError **error)
{
    static const char *const names[] = {"new", "cur"};
    Folder folders[2];
    bool going = true;

    for (size_t i = 0; i < 2; i++) {
        GError *failure = NULL;

        if (!enter(&folders[i], maildir, names[i], FOLDER_MESSAGES, &failure) &&
            !directory_exists(maildir->fd, names[i]))
            g_clear_error(&failure);
        if (traversal->mode == MODE_COPY || traversal->mode == MODE_IN_PLACE)
            folder_expect_changes(&folders[i]);
        going = settle(traversal, failure, going ? error : NULL) && going;
    }

    GError *failure = NULL;
    if (going && visit_until_quiet(traversal, maildir, folders, &failure) &&
        copy_finish_folder(&folders[0], &failure))
        copy_finish_folder(&folders[1], &failure);
    folder_clear(&folders[0]);
    folder_clear(&folders[1]);
    return settle(traversal, failure, error) && going;
}

static bool visit_folder(const Traversal *traversal, const Folder *parent, const char *name,
                         bool opaque, GError **error)
{
    GError *failure = NULL;
    g_auto(Folder) child;

    if (!enter(&child, parent, name, opaque ? FOLDER_OPAQUE : FOLDER_PLAIN, &failure))
        return settle(traversal, failure, error);

    const char *foreign = opaque ? NULL : foreign_describe_folder(child.fd);
    if (foreign != NULL) {
        child.kind = FOLDER_OPAQUE;
        run_add(traversal->run, &(Totals){.foreign_files = 1});
        run_notice(traversal->run, NOTICE_WARNINGS, "%s: left as it is: %s", child.path, foreign);
    }
    tree_visit(traversal, &child, &failure);
    return settle(traversal, failure, error);
}

/* Of a Maildir, tree_visit() has dealt with the messages and the keywords. */
static bool visit_child(const Traversal *traversal, const Folder *parent, const char *name,
                        GError **error)
{
    bool in_maildir = parent->kind == FOLDER_PLAIN && maildir_is_at(parent->fd);
    bool opaque = parent->kind == FOLDER_OPAQUE || name_is_set_aside(name) ||
                  backup_is_set_name(name) || (in_maildir && strcmp(name, "tmp") == 0);

    return (in_maildir &&
            (maildir_is_message_folder(name) || strcmp(name, COURIER_KEYWORDS) == 0)) ||
           work_file_suffix(name) != NULL || visit_folder(traversal, parent, name, opaque, error);
}

/* Drops the entries that an earlier round has dealt with. Returns how many are left. */
static size_t keep_new(DirectoryEntry **entries, size_t count, Census *census)
{
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        DirectoryEntry *entry = entries[i];

        if (g_hash_table_add(census->done,
                             GSIZE_TO_POINTER(maildir_identity(entry->name, entry->inode)))) {
            entries[i] = entries[kept];
            entries[kept++] = entry;
        }
    }
    census->found |= kept > 0;
    return kept;
}

static bool visit_entries(const Traversal *traversal, Folder *folder, Census *census,
                          GError **error)
{
    const FolderFiles files = {traversal, folder, census != NULL ? note_moved : NULL, census};
    g_auto(Directory) names;

    if (!directory_open(&names, folder->fd, folder->path, error))
        return false;
    while (directory_read(&names, error)) {
        if (names.count == 0 || traversal->run->is_over)
            return true;

        size_t count = census != NULL ? keep_new(names.entries, names.count, census) : names.count;
        size_t file_count = 0;
        guint64 changed = traversal->run->totals.changed;

        while (file_count < count && names.entries[file_count]->type != DT_DIR)
            file_count++;
        if (!folder_files_visit(&files, names.entries, file_count, error))
            return false;
        folder->has_changed |= traversal->run->totals.changed > changed;
        for (size_t i = file_count; i < count && !traversal->run->is_over; i++) {
            if (!visit_child(traversal, folder, names.entries[i]->name, error))
                return false;
        }
    }
    return false;
}

bool tree_visit(const Traversal *traversal, Folder *folder, GError **error)
{
    GError *failure = NULL;

    if (folder->kind == FOLDER_PLAIN && maildir_is_at(folder->fd)) {
        /* A copy needs its keywords first, so that they can follow the messages' new names. */
        if ((directory_exists(folder->fd, COURIER_KEYWORDS) &&
             !visit_folder(traversal, folder, COURIER_KEYWORDS, true, error)) ||
            !visit_maildir(traversal, folder, error))
            return false;
    }
    if (visit_entries(traversal, folder, NULL, &failure))
        copy_finish_folder(folder, &failure);
    return settle(traversal, failure, error);
}

static guint64 size_under(int parent, const char *name, int flags)
{
    struct stat status;

    if (fstatat(parent, name, &status, flags) != 0)
        return 0;
    if (!S_ISDIR(status.st_mode))
        return S_ISREG(status.st_mode) ? (guint64)status.st_size : 0;

    g_auto(Descriptor) fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    g_auto(Directory) directory;
    bool readable = directory_open(&directory, fd, name, NULL);
    guint64 size = 0;

    while (readable && directory_read(&directory, NULL) && directory.count > 0) {
        for (size_t i = 0; i < directory.count; i++)
            size += size_under(fd, directory.entries[i]->name, AT_SYMLINK_NOFOLLOW);
    }
    return size;
}

guint64 tree_size(const char *path)
{
    return size_under(AT_FDCWD, path, 0);
}
