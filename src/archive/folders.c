#include "archive/folders.h"

#include "archive/backup.h"
#include "archive/files.h"
#include "archive/maildir.h"
#include "archive/metadata.h"
#include "archive/staged.h"

/* Mail that arrives faster than it is converted must not keep a run going for ever. */
#define MOST_PASSES 200
/* A listing can miss a file that is renamed meanwhile, but hardly this many times in a row. */
#define QUIET_PASSES 4

/* The messages of a Maildir that have been dealt with, by maildir_identity(). */
typedef struct {
    GHashTable *done;
    bool found;    /* in this pass */
    bool vanished; /* likewise */
} Census;

static bool visit_entries(Folder *folder, Output *listing, Census *census, GError **error);

/* Names a failure that only concerns one folder, and passes on one that ends the run. */
static bool settle(const Folder *folder, GError *failure, GError **error)
{
    if (failure != NULL && files_error_is_fatal(folder, failure)) {
        g_propagate_error(error, failure);
        return false;
    }
    if (failure != NULL)
        run_fail_file(folder->run, failure);
    g_clear_error(&failure);
    return true;
}

static bool enter(Folder *folder, Folder *parent, const char *name, FolderKind kind, GError **error)
{
    if (!folder_open(folder, parent, name, kind, error))
        return false;
    if (folder->mode != MODE_COPY)
        return true;
    if (mkdirat(parent->destination, name, S_IRWXU) == 0)
        folder->destination = open_directory(parent->destination, name);
    return folder->destination >= 0 || fail_errno(error, ARCHIVE_ERROR_WRITE, folder->path);
}

/* The times can be set only once nothing more is added. */
static bool leave(const Folder *folder, GError **error)
{
    struct stat status;

    if (folder->destination < 0)
        return true;
    if (fstat(folder->fd, &status) != 0)
        return fail_errno(error, ARCHIVE_ERROR_READ, folder->path);
    return metadata_copy(folder->destination, &status, folder->path, error);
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
static bool visit_until_quiet(Folder folders[2], Output *listing, GError **error)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    Census census = {done, false, false};

    for (int pass = 0, quiet = 0; pass < MOST_PASSES && quiet < QUIET_PASSES; pass++) {
        gint64 before = sum_of_change_times(folders);

        census.found = census.vanished = false;
        for (size_t i = 0; i < 2; i++) {
            if (folders[i].fd >= 0 && !visit_entries(&folders[i], listing, &census, error))
                return false;
        }
        if (!census.found && sum_of_change_times(folders) == before)
            break;
        quiet = census.found ? 0 : quiet + 1;
    }
    return !census.vanished || fail(error, ARCHIVE_ERROR_BUSY, folders[0].parent->path,
                                    "some messages keep being renamed; run this again");
}

static bool visit_maildir(Folder *maildir, Output *listing, GError **error)
{
    static const char *const names[] = {"new", "cur"};
    Folder folders[2];
    bool going = true;

    for (size_t i = 0; i < 2; i++) {
        GError *failure = NULL;

        if (!enter(&folders[i], maildir, names[i], FOLDER_MESSAGES, &failure) &&
            !directory_exists(maildir->fd, names[i]))
            g_clear_error(&failure);
        going = settle(maildir, failure, going ? error : NULL) && going;
    }

    GError *failure = NULL;
    if (going && visit_until_quiet(folders, listing, &failure) && leave(&folders[0], &failure))
        leave(&folders[1], &failure);
    folder_clear(&folders[0]);
    folder_clear(&folders[1]);
    return settle(maildir, failure, error) && going;
}

static bool visit_child(Folder *parent, const char *name, Output *listing, GError **error)
{
    bool in_maildir = parent->kind == FOLDER_PLAIN && maildir_is_at(parent->fd);
    bool opaque = parent->kind == FOLDER_OPAQUE || backup_is_name(name) ||
                  (in_maildir && strcmp(name, "tmp") == 0);
    GError *failure = NULL;

    if ((in_maildir && maildir_is_message_folder(name)) || staged_is_temporary_name(name))
        return true;

    g_auto(Folder) child;
    if (enter(&child, parent, name, opaque ? FOLDER_OPAQUE : FOLDER_PLAIN, &failure))
        folders_visit(&child, listing, &failure);
    return settle(parent, failure, error);
}

/* Drops the entries that an earlier pass has dealt with. Returns how many are left. */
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

static bool visit_entries(Folder *folder, Output *listing, Census *census, GError **error)
{
    const Files files = {folder, listing, census != NULL ? note_moved : NULL, census};
    g_auto(Listing) names;

    if (!listing_open(&names, folder->fd, folder->path, error))
        return false;
    while (listing_read(&names, error)) {
        if (names.count == 0)
            return true;

        size_t count = census != NULL ? keep_new(names.entries, names.count, census) : names.count;
        size_t file_count = 0;

        while (file_count < count && names.entries[file_count]->type != DT_DIR)
            file_count++;
        if (!files_visit(&files, names.entries, file_count, error))
            return false;
        for (size_t i = file_count; i < count; i++) {
            if (!visit_child(folder, names.entries[i]->name, listing, error))
                return false;
        }
    }
    return false;
}

bool folders_visit(Folder *folder, Output *listing, GError **error)
{
    GError *failure = NULL;

    if (folder->kind == FOLDER_PLAIN && maildir_is_at(folder->fd) &&
        !visit_maildir(folder, listing, error))
        return false;
    if (visit_entries(folder, listing, NULL, &failure))
        leave(folder, &failure);
    return settle(folder, failure, error);
}
