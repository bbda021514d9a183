#include "io/directory.h"

#include "io/linux.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PORTION_SIZE 65536

int open_directory(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

bool directory_exists(int parent, const char *name)
{
    struct stat status;

    return fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode);
}

bool file_exists(int parent, const char *name)
{
    struct stat status;

    return fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

bool path_is_within(const char *inner, const char *outer)
{
    g_autofree char *real_inner = realpath(inner, NULL);
    g_autofree char *real_outer = realpath(outer, NULL);

    return real_inner != NULL && real_outer != NULL && g_str_has_prefix(real_inner, real_outer) &&
           (real_inner[strlen(real_outer)] == '\0' || real_inner[strlen(real_outer)] == '/');
}

bool sync_directory(int fd, const char *path, GError **error)
{
    return fsync(fd) == 0 || errno == EINVAL || fail_errno(error, IO_ERROR_WRITE, path);
}

int rename_without_replacing(int from_directory, const char *from, int directory, const char *name)
{
    int status = linux_rename_without_replacing(from_directory, from, directory, name);

    if (status == 0 || errno != ENOTSUP)
        return status;
    /* Such a file system has no atomic way, so the name is checked just before the rename. */
    if (!file_exists(directory, name))
        return renameat(from_directory, from, directory, name);
    errno = EEXIST;
    return -1;
}

int open_nameless_file(const char *path)
{
    g_autofree char *name = g_build_filename(path, "basemail-XXXXXX", NULL);
    int fd = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);

    if (fd >= 0)
        unlink(name);
    return fd;
}

bool directory_open(Directory *directory, int fd, const char *path, GError **error)
{
    int own = open_directory(fd, ".");

    *directory = (Directory){.path = path, .owned = g_ptr_array_new_with_free_func(g_free)};
    directory->stream = own >= 0 ? fdopendir(own) : NULL;
    if (directory->stream != NULL)
        return true;
    descriptor_close(&own);
    return fail_errno(error, IO_ERROR_READ, path);
}

void directory_clear(Directory *directory)
{
    if (directory->stream != NULL)
        closedir(directory->stream);
    g_ptr_array_unref(directory->owned);
}

static void add_entry(Directory *directory, const struct dirent *found)
{
    size_t size = strlen(found->d_name) + 1;
    DirectoryEntry *entry = g_malloc(sizeof *entry + size);
    struct stat status;

    entry->inode = found->d_ino;
    entry->type = found->d_type;
    memcpy(entry->name, found->d_name, size);
    if (entry->type == DT_UNKNOWN)
        entry->type =
            fstatat(dirfd(directory->stream), entry->name, &status, AT_SYMLINK_NOFOLLOW) == 0
                ? (unsigned char)IFTODT(status.st_mode)
                : DT_REG;
    g_ptr_array_add(directory->owned, entry);
}

/* Directories go last, so that files can be handed to threads in one piece. */
static int compare_entries(const void *left, const void *right)
{
    const DirectoryEntry *first = *(DirectoryEntry *const *)left;
    const DirectoryEntry *second = *(DirectoryEntry *const *)right;

    if ((first->type == DT_DIR) != (second->type == DT_DIR))
        return first->type == DT_DIR ? 1 : -1;
    return strverscmp(first->name, second->name);
}

bool directory_read(Directory *directory, GError **error)
{
    g_ptr_array_set_size(directory->owned, 0);
    directory->count = 0;
    while (directory->owned->len < PORTION_SIZE) {
        errno = 0;

        const struct dirent *found = readdir(directory->stream);
        if (found == NULL && errno != 0)
            return fail_errno(error, IO_ERROR_READ, directory->path);
        if (found == NULL)
            break;
        if (strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0)
            add_entry(directory, found);
    }
    g_ptr_array_sort(directory->owned, compare_entries);
    directory->entries = (DirectoryEntry **)directory->owned->pdata;
    directory->count = directory->owned->len;
    return true;
}
