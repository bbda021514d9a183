#include "io/metadata.h"

#include "io/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool metadata_is_unchanged(int directory, const char *name, const struct stat *status)
{
    struct stat now;

    return fstatat(directory, name, &now, AT_SYMLINK_NOFOLLOW) == 0 && is_same_file(&now, status) &&
           now.st_size == status->st_size && now.st_mtim.tv_sec == status->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == status->st_mtim.tv_nsec;
}

/* Returns the mode that is safe with the owner and group that @fd then has. */
static mode_t copy_owner(int fd, const struct stat *original)
{
    mode_t mode = original->st_mode & ALLPERMS;

    if (fchown(fd, original->st_uid, original->st_gid) == 0)
        return mode;
    mode &= ~(mode_t)(S_ISUID | S_ISGID);
    /* The group's rights must not pass to another group. */
    if (fchown(fd, (uid_t)-1, original->st_gid) != 0)
        mode = (mode & ~(mode_t)S_IRWXG) | (mode & (mode & S_IRWXO) << 3);
    return mode;
}

/* A mailbox that became ours, or lost the group "mail", might receive no more mail. */
static bool check_access(int fd, const struct stat *original, const char *path, GError **error)
{
    struct stat now;

    if (fstat(fd, &now) != 0)
        return fail_errno(error, IO_ERROR_WRITE, path);
    if (now.st_uid != original->st_uid)
        return fail(error, IO_ERROR_CANNOT_CREATE, path, "cannot keep its owner; left as it is");
    if (now.st_gid != original->st_gid)
        return fail(error, IO_ERROR_CANNOT_CREATE, path, "cannot keep its group; left as it is");
    return now.st_mode == original->st_mode ||
           fail(error, IO_ERROR_CANNOT_CREATE, path, "cannot keep its mode; left as it is");
}

bool metadata_copy_access(int fd, int original, MetadataPurpose purpose, const char *path,
                          GError **error)
{
    struct stat status;

    if (fstat(original, &status) != 0)
        return fail_errno(error, IO_ERROR_READ, path);

    mode_t mode = copy_owner(fd, &status);
    if (!linux_copy_attributes(fd, original) && purpose == METADATA_FOR_REPLACEMENT)
        return fail_errno(error, IO_ERROR_CANNOT_CREATE, path);
    /* FAT and some network shares have no modes to set. */
    if (fchmod(fd, mode) != 0 && errno != EPERM && errno != ENOTSUP)
        return fail_errno(error, IO_ERROR_WRITE, path);
    return purpose == METADATA_FOR_COPY || check_access(fd, &status, path, error);
}

bool metadata_copy_times(int fd, const struct stat *original, const char *path, GError **error)
{
    const struct timespec times[] = {original->st_atim, original->st_mtim};

    return futimens(fd, times) == 0 || fail_errno(error, IO_ERROR_WRITE, path);
}
