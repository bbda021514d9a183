/* Giving a new file the owner, mode, attributes and times of the one it stands for. */
#pragma once

#include "io/error.h"

#include <sys/stat.h>

static inline bool is_same_file(const struct stat *left, const struct stat *right)
{
    return left->st_ino == right->st_ino && left->st_dev == right->st_dev;
}

/* Whether @name is still the file that had @status, with the same size and time. */
bool metadata_is_unchanged(int directory, const char *name, const struct stat *status);

typedef enum {
    METADATA_FOR_COPY,        /* where the owner or group cannot be kept, nobody gains access */
    METADATA_FOR_REPLACEMENT, /* that is an error */
} MetadataPurpose;

/* Copies the owner, group, mode and extended attributes of the open file @original. */
bool metadata_copy_access(int fd, int original, MetadataPurpose purpose, const char *path,
                          GError **error);

bool metadata_copy_times(int fd, const struct stat *original, const char *path, GError **error);
