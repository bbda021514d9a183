#include "mailbox/spelling.h"

#include "io/metadata.h"

#include <errno.h>
#include <stdlib.h>

char *path_resolve(const char *path)
{
    char *real = realpath(path, NULL);

    if (real != NULL || errno == ENOENT)
        return real;
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(".", path, NULL);
}

bool path_go_up(char *path)
{
    char *slash = strrchr(path, '/');

    if (slash == NULL || path[1] == '\0')
        return false;
    slash[slash == path ? 1 : 0] = '\0';
    return true;
}

char *path_find_start(const char *path, const char *other)
{
    g_autofree char *start = g_strdup(path);
    struct stat wanted;
    struct stat status;

    if (stat(other, &wanted) != 0)
        return NULL;
    while (stat(start, &status) != 0 || !is_same_file(&status, &wanted)) {
        if (!path_go_up(start))
            return NULL;
    }
    return g_steal_pointer(&start);
}

Spellings spellings_of(const char *path, const char *given)
{
    char *real = path_resolve(path);
    char *own = real != NULL ? path_find_start(given, real) : NULL;

    if (g_strcmp0(own, real) == 0)
        g_clear_pointer(&own, g_free);
    return (Spellings){{real, own, NULL}};
}

void spellings_clear(Spellings *spellings)
{
    for (char **path = spellings->paths; *path != NULL; path++)
        g_free(*path);
}
