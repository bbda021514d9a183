/*
 * A file or folder built under a temporary name, so that its real name never shows half of it.
 *
 * The temporary name follows from the real one, and its maker holds a lock on it. So what a
 * killed run leaves behind can be told from work in progress, and the next run removes it.
 */
#pragma once

#include "io/error.h"

#include <sys/stat.h>

#define STAGED_SUFFIX ".tmp"

typedef struct {
    int directory; /* not owned */
    char *name;    /* NULL once there is nothing to remove */
    const char *path;
    Descriptor fd;
} Staged;

#define STAGED_INIT ((Staged){.fd = -1})
#define PRIVATE_FILE (S_IFREG | S_IRUSR | S_IWUSR)

/* @mode says whether it is a file or a folder. @path is the real name, for messages too. */
bool staged_open(Staged *staged, int directory, const char *path, mode_t mode, GError **error);

/* Removes whatever is still under the temporary name. */
void staged_clear(Staged *staged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Staged, staged_clear)

/* Puts its content on disk. Do this before publishing it. */
bool staged_sync(const Staged *staged, GError **error);

typedef enum {
    PUBLISH_NEW, /* the name must be free */
    PUBLISH_ANY,
} Publishing;

/* Gives it @name in @directory, atomically and durably. */
bool staged_publish(Staged *staged, int directory, const char *name, Publishing how,
                    GError **error);

/*
 * Gives it @name if that is still the file that had @status; otherwise, IO_ERROR_VANISHED. The
 * caller syncs the directory.
 */
bool staged_replace(Staged *staged, int directory, const char *name, const struct stat *status,
                    GError **error);

/* The hidden name, ending in @suffix, of a file that basemail keeps while it works on @path. */
char *work_file_name(const char *path, const char *suffix);

/* If @name is such a name, its suffix; otherwise NULL. */
const char *work_file_suffix(const char *name);

/* Locks the work file @fd. False if another run has it, or if it no longer has @name. */
bool work_file_claim(int fd, int directory, const char *name);

/* Removes the temporary @name unless its maker is still running. */
void staged_remove_if_stale(int directory, const char *name);
