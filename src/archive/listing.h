/* The entries of a directory, in sorted runs of bounded size. */
#pragma once

#include "archive/error.h"

#include <dirent.h>

typedef struct {
    ino_t inode;
    unsigned char type; /* DT_REG, DT_DIR and so on; never DT_UNKNOWN */
    char name[];
} DirectoryEntry;

typedef struct {
    DIR *directory;
    const char *path;
    GPtrArray *owned;
    DirectoryEntry **entries;
    size_t count;
} Listing;

/* Opens a directory without following a symbolic link. */
int open_directory(int parent, const char *name);
bool directory_exists(int directory, const char *name);

/* Lists @fd from its start. A Listing must be cleared even if this fails. */
bool listing_open(Listing *listing, int fd, const char *path, GError **error);
void listing_clear(Listing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)

/* Reads the next run: numbers in numeric order, directories last. The count is 0 at the end. */
bool listing_read(Listing *listing, GError **error);
