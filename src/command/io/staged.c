#include "io/staged.h"

#include "io/directory.h"
#include "io/linux.h"
#include "io/metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX ".basemail-"
#define DIGEST_LENGTH 16

char *work_file_name(const char *path, const char *suffix)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);

    return g_strdup_printf(PREFIX "%.*s%s", DIGEST_LENGTH, digest, suffix);
}

const char *work_file_suffix(const char *name)
{
    if (!g_str_has_prefix(name, PREFIX))
        return NULL;

    const char *digest = name + strlen(PREFIX);
    return strspn(digest, "0123456789abcdef") == DIGEST_LENGTH && digest[DIGEST_LENGTH] == '.'
               ? digest + DIGEST_LENGTH
               : NULL;
}

bool work_file_claim(int fd, int directory, const char *name)
{
    struct stat opened;
    struct stat named;

    return (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(fd, &opened) == 0 &&
           fstatat(directory, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           is_same_file(&opened, &named);
}

static void remove_tree(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0)
        return;

    g_auto(Descriptor) inner = open_directory(parent, name);
    g_auto(Directory) directory;

    if (directory_open(&directory, inner, name, NULL)) {
        fchmod(inner, S_IRWXU);
        while (directory_read(&directory, NULL) && directory.count > 0) {
            for (size_t i = 0; i < directory.count; i++)
                remove_tree(inner, directory.entries[i]->name);
        }
    }
    unlinkat(parent, name, AT_REMOVEDIR);
}

void staged_remove_if_stale(int directory, const char *name)
{
    g_auto(Descriptor) fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

    if (fd >= 0 ? work_file_claim(fd, directory, name) : errno == ELOOP)
        remove_tree(directory, name);
}

static int create(int directory, const char *name, mode_t mode)
{
    if (!S_ISDIR(mode))
        return openat(directory, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode & ACCESSPERMS);
    return mkdirat(directory, name, mode & ACCESSPERMS) == 0 ? open_directory(directory, name) : -1;
}

bool staged_open(Staged *staged, int directory, const char *path, mode_t mode, GError **error)
{
    g_autofree char *name = work_file_name(path, STAGED_SUFFIX);

    *staged = (Staged){directory, NULL, path, create(directory, name, mode)};
    if (staged->fd < 0 && errno == EEXIST) {
        staged_remove_if_stale(directory, name);
        staged->fd = create(directory, name, mode);
    }
    if (staged->fd < 0 && errno != EEXIST)
        return fail_errno(error, IO_ERROR_CANNOT_CREATE, path);
    if (staged->fd < 0 || !work_file_claim(staged->fd, directory, name))
        return fail(error, IO_ERROR_BUSY, path, "another basemail is writing it");
    staged->name = g_steal_pointer(&name);
    return true;
}

void staged_clear(Staged *staged)
{
    if (staged->name != NULL)
        remove_tree(staged->directory, staged->name);
    g_clear_pointer(&staged->name, g_free);
    descriptor_close(&staged->fd);
}

bool staged_sync(const Staged *staged, GError **error)
{
    struct stat status;

    /* One flush of the file system is far cheaper than one for each file of a folder. */
    if (fstat(staged->fd, &status) != 0 ||
        (S_ISDIR(status.st_mode) ? linux_sync_file_system(staged->fd) : fsync(staged->fd)) != 0)
        return fail_errno(error, IO_ERROR_WRITE, staged->path);
    return true;
}

static bool put(Staged *staged, int directory, const char *name, Publishing how, GError **error)
{
    if ((how == PUBLISH_NEW ? rename_without_replacing : renameat)(staged->directory, staged->name,
                                                                   directory, name) != 0)
        return fail_errno(error, IO_ERROR_CANNOT_CREATE, staged->path);
    g_clear_pointer(&staged->name, g_free);
    return true;
}

bool staged_publish(Staged *staged, int directory, const char *name, Publishing how, GError **error)
{
    return put(staged, directory, name, how, error) &&
           sync_directory(directory, staged->path, error);
}

/* A plain rename would bring back a name that a client has just renamed, and make two copies. */
bool staged_replace(Staged *staged, int directory, const char *name, const struct stat *status,
                    GError **error)
{
    if (linux_exchange(staged->directory, staged->name, directory, name) != 0) {
        if (errno != ENOTSUP && errno != ENOENT)
            return fail_errno(error, IO_ERROR_CANNOT_CREATE, staged->path);
        if (errno == ENOTSUP && metadata_is_unchanged(directory, name, status))
            return put(staged, directory, name, PUBLISH_ANY, error);
    } else if (metadata_is_unchanged(staged->directory, staged->name, status)) {
        unlinkat(staged->directory, staged->name, 0);
        g_clear_pointer(&staged->name, g_free);
        return true;
    } else if (linux_exchange(staged->directory, staged->name, directory, name) != 0) {
        /* What was displaced may be another message, so it must not be removed. */
        g_autofree char *displaced = g_steal_pointer(&staged->name);

        rename_without_replacing(staged->directory, displaced, directory, name);
    }
    return fail_changed(error, staged->path);
}
