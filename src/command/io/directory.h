/* The entries of a directory, in sorted portions of bounded size. */
#pragma once

#include "io/error.h"

#include <dirent.h>

typedef struct {
    ino_t inode;
    unsigned char type; /* DT_REG, DT_DIR and so on; never DT_UNKNOWN */
    char name[];
} DirectoryEntry;

typedef struct {
    DIR *stream;
    const char *path;
    GPtrArray *owned;
    DirectoryEntry **entries;
    size_t count;
} Directory;

/* Opens a directory without following a symbolic link. */
int open_directory(int parent, const char *name);
bool directory_exists(int parent, const char *name);
bool file_exists(int parent, const char *name);

/* Whether both exist, and @inner is @outer or lies under it. */
bool path_is_within(const char *inner, const char *outer);

/* Puts the names in the directory @fd on disk. */
bool sync_directory(int fd, const char *path, GError **error);

/* As renameat(), but fails with EEXIST rather than replace a file. */
int rename_without_replacing(int from_directory, const char *from, int directory, const char *name);

/* Makes a private file in the folder @path that goes away when it is closed. */
int open_nameless_file(const char *path);

/* Lists @fd from its start. A Directory must be cleared even if this fails. */
bool directory_open(Directory *directory, int fd, const char *path, GError **error);
void directory_clear(Directory *directory);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Directory, directory_clear)

/* Reads the next portion, numbers in order and directories last. The count is 0 at the end. */
bool directory_read(Directory *directory, GError **error);
