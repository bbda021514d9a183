/* Making the files of a new archive. */
#pragma once

#include "convert/pass.h"
#include "io/directory.h"

/* Writes the converted file to @fd, with the original's owner and mode. @new_name is optional. */
bool copy_write(Pass *pass, int fd, const char *path, char **new_name, GError **error);

/* The same into the copy of the file's folder. What is not mail is copied as it is. */
bool copy_file(Pass *pass, GError **error);

/* For symbolic links, which are copied but never followed, and for devices, pipes and sockets. */
bool copy_special(Run *run, const Folder *folder, const DirectoryEntry *entry, GError **error);

/* Gives the copy of @folder its owner, mode and times, once nothing more is to be added. */
bool copy_finish_folder(const Folder *folder, GError **error);
