/*
 * A directory being worked on, with its counterparts in the destination and the backup. All
 * access goes through descriptors opened one level at a time, so no symbolic link is followed.
 */
#pragma once

#include "archive/run.h"

typedef enum {
    MODE_READ, /* a dry run or a listing */
    MODE_COPY,
    MODE_IN_PLACE,
} Mode;

typedef enum {
    FOLDER_PLAIN,
    FOLDER_MESSAGES, /* the cur or new of a Maildir */
    FOLDER_OPAQUE,   /* a backup, or the tmp of a Maildir: nothing in it is converted */
    FOLDER_OUTSIDE,  /* only holds a path that the user named */
} FolderKind;

typedef struct Folder Folder;

struct Folder {
    Run *run;
    Mode mode;
    Folder *parent;
    FolderKind kind;
    char *name;
    char *path;
    Descriptor fd;
    Descriptor destination; /* for MODE_COPY */
    Descriptor staging;     /* where a Maildir builds its files; otherwise -1 */
    Descriptor backup;      /* opened on first use, under the run's mutex */
};

/* The directory that holds @path. A Folder must be cleared even if opening it fails. */
bool folder_open_outside(Folder *folder, Run *run, Mode mode, const char *path, GError **error);
bool folder_open(Folder *folder, Folder *parent, const char *name, FolderKind kind, GError **error);
void folder_clear(Folder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folder, folder_clear)

char *folder_path_of(const Folder *folder, const char *name);

static inline int folder_staging(const Folder *folder)
{
    return folder->staging >= 0 ? folder->staging : folder->fd;
}
