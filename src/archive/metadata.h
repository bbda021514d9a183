/* Giving a new file the owner, mode and times of the one it stands for. */
#pragma once

#include "archive/error.h"

#include <sys/stat.h>

/* The owner and mode. Where the owner cannot be kept, nobody gains access. */
bool metadata_copy_access(int fd, const struct stat *original, const char *path, GError **error);

/* Those, and the times. */
bool metadata_copy(int fd, const struct stat *original, const char *path, GError **error);

/* Extended attributes, and with them ACLs and security labels, as far as is permitted. */
void metadata_copy_attributes(int fd, int original);
