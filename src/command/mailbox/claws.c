#include "mailbox/claws.h"

#include "io/directory.h"
#include "io/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Neither locks anything, but each listens on a socket for as long as it runs. */
static const struct {
    const char *pattern;
    const char *program;
} sockets[] = {
    {"*/claws-mail/*", "Claws Mail"},
    {"*/claws-mail-*/*", "Claws Mail"},
    {"*/sylpheed-*", "Sylpheed"},
};

static const char *const caches[] = {".claws_cache", ".sylpheed_claws_cache", ".sylpheed_cache"};

/* A socket that cannot be found is in a sandbox, and may be anyone's. */
static bool may_be_of(const char *socket, uid_t owner)
{
    struct stat status;

    if (stat(socket, &status) != 0)
        return errno != EACCES;
    return status.st_uid == owner || status.st_uid == geteuid();
}

static const char *find_running(char **bound, uid_t owner)
{
    for (; *bound != NULL; bound++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sockets); i++) {
            if (g_pattern_match_simple(sockets[i].pattern, *bound) && may_be_of(*bound, owner))
                return sockets[i].program;
        }
    }
    return NULL;
}

bool claws_check(const char *path, GError **error)
{
    g_auto(Descriptor) fd = linux_open_for_search(path);
    g_auto(GStrv) bound = linux_list_sockets();
    struct stat status;

    if (strstr(path, "/imapcache/") != NULL || strstr(path, "/newscache/") != NULL) {
        g_set_error_literal(error, IO_ERROR, IO_ERROR_INDEXED,
                            "it is in Claws Mail's or Sylpheed's copy of a folder on a server; "
                            "copy the messages to a local folder there, and convert those");
        return false;
    }
    if (bound == NULL || fstat(fd, &status) != 0 || linux_is_on_network(fd)) {
        g_set_error_literal(error, IO_ERROR, IO_ERROR_INDEXED,
                            "there is no telling from here whether Claws Mail or Sylpheed has its "
                            "folder open; convert the folder into a new archive");
        return false;
    }

    const char *program = find_running(bound, status.st_uid);
    if (program != NULL)
        g_set_error(error, IO_ERROR, IO_ERROR_INDEX_BUSY,
                    "%s is running, and keeps the flags of its folder; quit it and run this again",
                    program);
    return program == NULL;
}

bool claws_remove_caches(int directory, const char *path, GError **error)
{
    bool has_removed = false;

    for (size_t i = 0; i < G_N_ELEMENTS(caches); i++) {
        if (!file_exists(directory, caches[i]))
            continue;
        if (unlinkat(directory, caches[i], 0) != 0 && errno != ENOENT)
            return fail_errno(error, IO_ERROR_WRITE, path);
        has_removed = true;
    }
    return !has_removed || sync_directory(directory, path, error);
}
