#include "archive/staged.h"

#include "archive/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#define PREFIX ".basemail-"
#define SUFFIX ".tmp"
#define DIGEST_LENGTH 16

bool staged_is_temporary_name(const char *name)
{
    return g_str_has_prefix(name, PREFIX) && g_str_has_suffix(name, SUFFIX) &&
           strlen(name) == strlen(PREFIX SUFFIX) + DIGEST_LENGTH;
}

static void remove_tree(int directory, const char *name)
{
    if (unlinkat(directory, name, 0) == 0)
        return;

    g_auto(Descriptor) inner = open_directory(directory, name);
    g_auto(Listing) listing;

    if (listing_open(&listing, inner, name, NULL)) {
        fchmod(inner, S_IRWXU);
        while (listing_read(&listing, NULL) && listing.count > 0) {
            for (size_t i = 0; i < listing.count; i++)
                remove_tree(inner, listing.entries[i]->name);
        }
    }
    unlinkat(directory, name, AT_REMOVEDIR);
}

/* Whether @fd is now locked by this process and still has @name. */
static bool claim(int fd, int directory, const char *name)
{
    struct stat opened;
    struct stat named;

    return (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(fd, &opened) == 0 &&
           fstatat(directory, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
           opened.st_ino == named.st_ino;
}

void staged_remove_if_stale(int directory, const char *name)
{
    g_auto(Descriptor) fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

    if (fd >= 0 ? claim(fd, directory, name) : errno == ELOOP)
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
    g_autofree char *real_name = g_path_get_basename(path);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, real_name, -1);
    g_autofree char *name = g_strdup_printf(PREFIX "%.*s" SUFFIX, DIGEST_LENGTH, digest);

    *staged = (Staged){directory, NULL, path, create(directory, name, mode)};
    if (staged->fd < 0 && errno == EEXIST) {
        staged_remove_if_stale(directory, name);
        staged->fd = create(directory, name, mode);
    }
    if (staged->fd < 0 && errno != EEXIST)
        return fail_errno(error,
                          errno == ENOSPC || errno == EDQUOT ? ARCHIVE_ERROR_WRITE
                                                             : ARCHIVE_ERROR_CANNOT_CREATE,
                          path);
    if (staged->fd < 0 || !claim(staged->fd, directory, name))
        return fail(error, ARCHIVE_ERROR_BUSY, path, "another basemail is writing it");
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
        (S_ISDIR(status.st_mode) ? syncfs(staged->fd) : fsync(staged->fd)) != 0)
        return fail_errno(error, ARCHIVE_ERROR_WRITE, staged->path);
    return true;
}

/* NFS and some others have neither flag. There a check just before the rename has to do. */
static int rename_checked(int from_directory, const char *from, int directory, const char *name,
                          unsigned flag)
{
    int status = renameat2(from_directory, from, directory, name, flag);
    struct stat target;

    if (status == 0 || (errno != EINVAL && errno != ENOSYS))
        return status;

    bool exists = fstatat(directory, name, &target, AT_SYMLINK_NOFOLLOW) == 0;
    if (exists == (flag == RENAME_EXCHANGE))
        return renameat(from_directory, from, directory, name);
    errno = exists ? EEXIST : ENOENT;
    return -1;
}

int rename_without_replacing(int from_directory, const char *from, int directory, const char *name)
{
    return rename_checked(from_directory, from, directory, name, RENAME_NOREPLACE);
}

bool staged_publish(Staged *staged, int directory, const char *name, Publishing how, GError **error)
{
    /* A plain rename would bring back a name that a client has just renamed: two copies. */
    int status = how == PUBLISH_ANY
                     ? renameat(staged->directory, staged->name, directory, name)
                     : rename_checked(staged->directory, staged->name, directory, name,
                                      how == PUBLISH_NEW ? RENAME_NOREPLACE : RENAME_EXCHANGE);

    if (status != 0)
        return fail_errno(error,
                          how == PUBLISH_EXISTING && errno == ENOENT ? ARCHIVE_ERROR_VANISHED
                                                                     : ARCHIVE_ERROR_CANNOT_CREATE,
                          staged->path);
    if (how == PUBLISH_EXISTING)
        unlinkat(staged->directory, staged->name, 0);
    g_clear_pointer(&staged->name, g_free);
    return fsync(directory) == 0 || errno == EINVAL ||
           fail_errno(error, ARCHIVE_ERROR_WRITE, staged->path);
}
