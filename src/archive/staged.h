/*
 * A file or folder built under a temporary name, so that its real name never shows half of it.
 *
 * The temporary name follows from the real one, and its maker holds a lock on it. So what a
 * killed run leaves behind can be told from work in progress, and the next run removes it.
 */
#pragma once

#include "archive/error.h"

#include <sys/stat.h>

typedef struct {
    int directory; /* not owned */
    char *name;    /* NULL once there is nothing to remove */
    const char *path;
    Descriptor fd;
} Staged;

#define STAGED_INIT ((Staged){.fd = -1})

/* @mode says whether it is a file or a folder. @path is the real name, for messages too. */
bool staged_open(Staged *staged, int directory, const char *path, mode_t mode, GError **error);

/* Removes whatever is still under the temporary name. */
void staged_clear(Staged *staged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Staged, staged_clear)

typedef enum {
    PUBLISH_NEW,      /* the name must be free */
    PUBLISH_EXISTING, /* the name must be in use, or the error is ARCHIVE_ERROR_VANISHED */
    PUBLISH_ANY,
} Publishing;

/* Puts its content on disk. Do this before publishing it. */
bool staged_sync(const Staged *staged, GError **error);

/* Gives it @name in @directory, atomically and durably. */
bool staged_publish(Staged *staged, int directory, const char *name, Publishing how,
                    GError **error);

bool staged_is_temporary_name(const char *name);

/* Removes the temporary @name unless its maker is still running. */
void staged_remove_if_stale(int directory, const char *name);

/* As renameat(), but fails with EEXIST rather than replace a file. */
int rename_without_replacing(int from_directory, const char *from, int directory, const char *name);
