/*
 * A program keeps its index beside the name by which it knows a store, and that name may be a
 * symbolic link or lie under one. So an index is looked for by two absolute paths.
 */
#pragma once

#include "bytes/span.h"

typedef struct {
    /* The path without links, and then the user's own if that differs. A NULL ends them. */
    char *paths[3];
} Spellings;

/*
 * The spellings of the existing @path. @given is the user's absolute path of it or of something
 * under it, with its links as they were written.
 */
Spellings spellings_of(const char *path, const char *given);

void spellings_clear(Spellings *spellings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spellings, spellings_clear)

/*
 * As realpath(). Where that fails for a file that exists, as under a folder that may not be
 * searched, this is @path as it is, with a slash in it.
 */
char *path_resolve(const char *path);

/* Cuts the last name off @path. False if there is no more to cut. */
bool path_go_up(char *path);

/* The longest start of the absolute @path that names the same file as @other, or NULL. */
char *path_find_start(const char *path, const char *other);
