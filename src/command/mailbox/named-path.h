/* From a path that the user named to the open folder that it is or that holds it. */
#pragma once

#include "mailbox/folder.h"

/* A path with the folders above it: just one, or those from its Maildir down. */
typedef struct {
    Folder folders[3];
    size_t open;
    char *name;  /* in the last of the folders */
    char *given; /* absolute, with its symbolic links as they were written */
    bool is_directory;
} NamedPath;

/*
 * Within a Maildir the way down starts at its top, so that names are resized and no temporary file
 * lands among the messages. @named starts as zeros.
 */
bool named_path_open(NamedPath *named, const char *given, bool to_change, GError **error);
void named_path_clear(NamedPath *named);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NamedPath, named_path_clear)

Folder *named_path_folder(NamedPath *named);

/* @path without the slashes at its end. */
char *path_trim(const char *path);
