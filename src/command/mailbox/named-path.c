#include "mailbox/named-path.h"

#include "mailbox/maildir.h"
#include "mailbox/spelling.h"

#include <stdlib.h>
#include <sys/stat.h>

void named_path_clear(NamedPath *named)
{
    while (named->open > 0)
        folder_clear(&named->folders[--named->open]);
    g_free(named->name);
    g_free(named->given);
}

Folder *named_path_folder(NamedPath *named)
{
    return &named->folders[named->open - 1];
}

/* Goes down into the named directory. Its successor, if any, is the last name in @next. */
static bool named_path_descend(NamedPath *named, FolderKind kind, const char *next, GError **error)
{
    Folder *parent = named_path_folder(named);
    g_autofree char *name = g_steal_pointer(&named->name);

    named->name = next != NULL ? g_path_get_basename(next) : NULL;

    Folder *folder = &named->folders[named->open++];
    if (!folder_open(folder, parent, name, kind, error))
        return false;

    char *given = path_find_start(named->given, folder->path);
    if (given != NULL) {
        g_free(folder->given);
        folder->given = given;
    }
    if (kind == FOLDER_MESSAGES)
        folder_expect_changes(folder);
    return true;
}

char *path_trim(const char *path)
{
    size_t length = strlen(path);

    while (length > 1 && path[length - 1] == '/')
        length--;
    return g_strndup(path, length);
}

/* @path as the user wrote it, unless its last name is a link or no name at all. */
static char *plain_path(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *trimmed = path_trim(path);

    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 ||
        g_file_test(trimmed, G_FILE_TEST_IS_SYMLINK))
        return realpath(trimmed, NULL);
    return g_steal_pointer(&trimmed);
}

bool named_path_open(NamedPath *named, const char *given, bool to_change, GError **error)
{
    g_autofree char *path = plain_path(given);
    struct stat status;

    if (path == NULL || stat(path, &status) != 0)
        return fail_errno(error, IO_ERROR_NO_INPUT, given);
    named->is_directory = S_ISDIR(status.st_mode);
    named->given = g_canonicalize_filename(given, NULL);

    g_autofree char *above = named->is_directory ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *real = realpath(above, NULL);
    g_autofree char *maildir =
        real != NULL && maildir_keeps_messages_in(real) ? g_path_get_dirname(real) : NULL;
    const char *top = maildir != NULL ? maildir : path;

    named->name = g_path_get_basename(top);
    if (!folder_open_outside(&named->folders[named->open++], top, to_change, error))
        return false;
    if (maildir != NULL)
        return named_path_descend(named, FOLDER_PLAIN, real, error) &&
               named_path_descend(named, FOLDER_MESSAGES, path, error);
    return !named->is_directory || named_path_descend(named, FOLDER_PLAIN, NULL, error);
}
