/* Keeping originals: PATH.orig for a file, and the same place under PATH.orig/ for a tree. */
#pragma once

#include "archive/folder.h"
#include "archive/source.h"

/* Whether @name is that of a backup: "x.orig" or "x.orig.2". */
bool backup_is_name(const char *name);

/*
 * Keeps @source as the original of @name. If it @has_name still, a hard link will do. No earlier
 * backup is overwritten.
 */
bool backup_keep(Folder *folder, const char *name, Source *source, bool has_name, GError **error);
