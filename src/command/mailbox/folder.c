#include "mailbox/folder.h"

#include "io/directory.h"
#include "io/linux.h"
#include "mailbox/thunderbird.h"

#include <fcntl.h>

static Folder closed_folder(FolderKind kind, char *path)
{
    return (Folder){.kind = kind, .path = path, .fd = -1, .staging = -1, .copy = -1};
}

bool folder_open_outside(Folder *folder, const char *path, bool to_change, GError **error)
{
    *folder = closed_folder(FOLDER_OUTSIDE, g_path_get_dirname(path));
    folder->given = g_canonicalize_filename(folder->path, NULL);
    folder->fd = to_change ? open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                           : linux_open_for_search(folder->path);
    return folder->fd >= 0 || fail_errno(error, IO_ERROR_NO_INPUT, path);
}

bool folder_open(Folder *folder, const Folder *parent, const char *name, FolderKind kind,
                 GError **error)
{
    *folder = closed_folder(kind, folder_path_of(parent, name));
    folder->parent = parent;
    folder->given = g_build_filename(parent->given, name, NULL);
    folder->fd = open_directory(parent->fd, name);
    if (folder->fd < 0)
        return fail_errno(error, IO_ERROR_READ, folder->path);

    /* Readers would take a temporary file in cur or new for a message. */
    if (kind == FOLDER_MESSAGES) {
        folder->staging = open_directory(parent->fd, "tmp");
        if (folder->staging < 0)
            folder->staging = open_directory(parent->fd, ".");
    }
    return true;
}

void folder_clear(Folder *folder)
{
    descriptor_close(&folder->fd);
    descriptor_close(&folder->staging);
    descriptor_close(&folder->copy);
    g_clear_pointer(&folder->keywords, keywords_free);
    g_clear_pointer(&folder->sizes, thunderbird_sizes_free);
    g_free(folder->path);
    g_free(folder->given);
}

/* The files beside a Maildir are copied before it is. If it is the top of the copy, none are. */
static ThunderbirdSizes *sizes_in_copy(const Folder *maildir)
{
    g_autofree char *name = g_path_get_basename(maildir->path);
    g_autofree char *index = g_strconcat(name, THUNDERBIRD_INDEX_SUFFIX, NULL);
    int above = maildir->parent->copy;
    struct stat status;

    return above >= 0 && fstatat(above, index, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                   S_ISREG(status.st_mode)
               ? thunderbird_sizes_new(above, index, false)
               : NULL;
}

void folder_expect_changes(Folder *folder)
{
    const Folder *maildir = folder->parent;
    g_auto(Spellings) store = spellings_of(maildir->path, maildir->given);
    g_autofree char *index = thunderbird_find_index(&store);

    folder->keeps_names = index != NULL;
    if (index != NULL)
        folder->sizes = maildir->copy >= 0 ? sizes_in_copy(maildir)
                                           : thunderbird_sizes_new(AT_FDCWD, index, true);
    folder->keywords = maildir->copy >= 0
                           ? keywords_open(maildir->copy, maildir->path, KEYWORDS_OF_COPY)
                           : keywords_open(maildir->fd, maildir->path, KEYWORDS_LIVE);
}

char *folder_path_of(const Folder *folder, const char *name)
{
    if (strcmp(folder->path, ".") == 0)
        return g_strdup(name);
    return g_build_filename(folder->path, name, NULL);
}

bool name_is_set_aside(const char *name)
{
    const char *suffix = g_strrstr(name, ".orig");
    const char *rest = suffix != NULL ? suffix + strlen(".orig") : "-";

    return *rest == '\0' ||
           (*rest == '.' && rest[1] != '\0' && rest[1 + strspn(rest + 1, G_CSET_DIGITS)] == '\0');
}
