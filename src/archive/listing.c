#include "archive/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#define RUN_SIZE 65536

int open_directory(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

bool directory_exists(int directory, const char *name)
{
    struct stat status;

    return fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISDIR(status.st_mode);
}

bool listing_open(Listing *listing, int fd, const char *path, GError **error)
{
    int own = open_directory(fd, ".");

    *listing = (Listing){.path = path, .owned = g_ptr_array_new_with_free_func(g_free)};
    listing->directory = own >= 0 ? fdopendir(own) : NULL;
    if (listing->directory != NULL)
        return true;
    descriptor_close(&own);
    return fail_errno(error, ARCHIVE_ERROR_READ, path);
}

void listing_clear(Listing *listing)
{
    if (listing->directory != NULL)
        closedir(listing->directory);
    g_ptr_array_unref(listing->owned);
}

static void add_entry(Listing *listing, const struct dirent *found)
{
    size_t size = strlen(found->d_name) + 1;
    DirectoryEntry *entry = g_malloc(sizeof *entry + size);
    struct stat status;

    entry->inode = found->d_ino;
    entry->type = found->d_type;
    memcpy(entry->name, found->d_name, size);
    if (entry->type == DT_UNKNOWN)
        entry->type =
            fstatat(dirfd(listing->directory), entry->name, &status, AT_SYMLINK_NOFOLLOW) == 0
                ? (unsigned char)IFTODT(status.st_mode)
                : DT_REG;
    g_ptr_array_add(listing->owned, entry);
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

bool listing_read(Listing *listing, GError **error)
{
    g_ptr_array_set_size(listing->owned, 0);
    listing->count = 0;
    while (listing->owned->len < RUN_SIZE) {
        errno = 0;

        const struct dirent *found = readdir(listing->directory);
        if (found == NULL && errno != 0)
            return fail_errno(error, ARCHIVE_ERROR_READ, listing->path);
        if (found == NULL)
            break;
        if (strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0)
            add_entry(listing, found);
    }
    g_ptr_array_sort(listing->owned, compare_entries);
    listing->entries = (DirectoryEntry **)listing->owned->pdata;
    listing->count = listing->owned->len;
    return true;
}
