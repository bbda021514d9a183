#include "mailbox/folder.h"

#include "io/directory.h"
#include "io/linux.h"

#include <fcntl.h>

bool folder_open_outside(Folder *folder, const char *path, bool to_change, GError **error)
{
    *folder = (Folder){FOLDER_OUTSIDE, g_path_get_dirname(path), -1, -1, -1, false};
    folder->fd = to_change ? open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                           : linux_open_for_search(folder->path);
    return folder->fd >= 0 || fail_errno(error, IO_ERROR_NO_INPUT, path);
}

bool folder_open(Folder *folder, const Folder *parent, const char *name, FolderKind kind,
                 GError **error)
{
    *folder = (Folder){kind, folder_path_of(parent, name), -1, -1, -1, false};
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
    g_free(folder->path);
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
