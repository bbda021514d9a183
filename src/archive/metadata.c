#include "archive/metadata.h"

#include <errno.h>
#include <linux/limits.h>
#include <sys/xattr.h>
#include <unistd.h>

bool metadata_copy_access(int fd, const struct stat *original, const char *path, GError **error)
{
    mode_t mode = original->st_mode & ALLPERMS;

    if (fchown(fd, original->st_uid, original->st_gid) != 0) {
        mode &= ~(mode_t)(S_ISUID | S_ISGID);
        /* The group's rights must not pass to another group. */
        if (fchown(fd, (uid_t)-1, original->st_gid) != 0)
            mode = (mode & ~(mode_t)S_IRWXG) | (mode & (mode & S_IRWXO) << 3);
    }
    /* FAT and some network shares have no modes to set. */
    return fchmod(fd, mode) == 0 || errno == EPERM || errno == ENOTSUP ||
           fail_errno(error, ARCHIVE_ERROR_WRITE, path);
}

bool metadata_copy(int fd, const struct stat *original, const char *path, GError **error)
{
    const struct timespec times[] = {original->st_atim, original->st_mtim};

    if (futimens(fd, times) != 0)
        return fail_errno(error, ARCHIVE_ERROR_WRITE, path);
    return metadata_copy_access(fd, original, path, error);
}

void metadata_copy_attributes(int fd, int original)
{
    ssize_t size = flistxattr(original, NULL, 0);

    if (size <= 0)
        return;

    g_autofree char *names = g_malloc((size_t)size);
    g_autofree char *value = g_malloc(XATTR_SIZE_MAX);

    size = flistxattr(original, names, (size_t)size);
    for (const char *name = names; name - names < size; name += strlen(name) + 1) {
        ssize_t length = fgetxattr(original, name, value, XATTR_SIZE_MAX);

        if (length >= 0)
            fsetxattr(fd, name, value, (size_t)length, 0);
    }
}
