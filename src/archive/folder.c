#include "archive/folder.h"

#include "archive/listing.h"

#include <fcntl.h>

static Folder closed_folder(Run *run, Mode mode, FolderKind kind)
{
    return (Folder){.run = run,
                    .mode = mode,
                    .kind = kind,
                    .fd = -1,
                    .destination = -1,
                    .staging = -1,
                    .backup = -1};
}

bool folder_open_outside(Folder *folder, Run *run, Mode mode, const char *path, GError **error)
{
    *folder = closed_folder(run, mode, FOLDER_OUTSIDE);
    folder->path = g_path_get_dirname(path);
    folder->fd =
        open(folder->path, (mode == MODE_IN_PLACE ? O_RDONLY : O_PATH) | O_DIRECTORY | O_CLOEXEC);
    return folder->fd >= 0 || fail_errno(error, ARCHIVE_ERROR_NO_INPUT, path);
}

bool folder_open(Folder *folder, Folder *parent, const char *name, FolderKind kind, GError **error)
{
    *folder = closed_folder(parent->run, parent->mode, kind);
    folder->parent = parent;
    folder->name = g_strdup(name);
    folder->path = folder_path_of(parent, name);
    folder->fd = open_directory(parent->fd, name);
    if (folder->fd < 0)
        return fail_errno(error, ARCHIVE_ERROR_READ, folder->path);

    /* Readers would take a temporary file in cur or new for a message. */
    if (kind == FOLDER_MESSAGES && folder->mode == MODE_IN_PLACE) {
        folder->staging = open_directory(parent->fd, "tmp");
        if (folder->staging < 0)
            folder->staging = open_directory(parent->fd, ".");
    }
    return true;
}

void folder_clear(Folder *folder)
{
    descriptor_close(&folder->fd);
    descriptor_close(&folder->destination);
    descriptor_close(&folder->staging);
    descriptor_close(&folder->backup);
    g_free(folder->name);
    g_free(folder->path);
}

char *folder_path_of(const Folder *folder, const char *name)
{
    if (strcmp(folder->path, ".") == 0)
        return g_strdup(name);
    return g_build_filename(folder->path, name, NULL);
}
