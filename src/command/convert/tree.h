/* Going through a tree of folders: Maildirs, MH folders, mboxes and single messages, in any mix. */
#pragma once

#include "convert/folder-files.h"

/* Visits all that is under the open @folder. False only for an error that ends the run. */
bool tree_visit(const Traversal *traversal, Folder *folder, GError **error);

/* The bytes in all files at or under @path. */
guint64 tree_size(const char *path);
