/*
 * An open directory of a mail store. All access goes through descriptors opened one level at a
 * time, so no symbolic link is followed.
 */
#pragma once

#include "mailbox/courier.h"
#include "mailbox/thunderbird-index.h"

typedef enum {
    FOLDER_PLAIN,
    FOLDER_MESSAGES, /* the cur or new of a Maildir */
    FOLDER_OPAQUE,   /* nothing in it is read as mail: backups, say, or the tmp of a Maildir */
    FOLDER_OUTSIDE,  /* only holds a path that the user named */
} FolderKind;

typedef struct Folder {
    FolderKind kind;
    const struct Folder *parent; /* or NULL */
    char *path;
    char *given; /* absolute, with the symbolic links that the user wrote */
    Descriptor fd;
    Descriptor staging; /* where a Maildir builds its files; otherwise -1 */
    Descriptor copy;    /* its counterpart, while it is being copied; otherwise -1 */
    bool has_changed;   /* a message in one of its own files */

    /* These are for the cur or new of a Maildir that is being changed or copied. */
    bool keeps_names;        /* as Thunderbird finds a message by nothing else */
    ThunderbirdSizes *sizes; /* in the copy if there is one; or NULL */
    Keywords *keywords;      /* Courier's, likewise */
} Folder;

/* The directory that holds @path. A Folder must be cleared even if opening it fails. */
bool folder_open_outside(Folder *folder, const char *path, bool to_change, GError **error);
bool folder_open(Folder *folder, const Folder *parent, const char *name, FolderKind kind,
                 GError **error);
void folder_clear(Folder *folder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folder, folder_clear)

/* Readies the cur or new of a Maildir for changes to its messages, or to those of its copy. */
void folder_expect_changes(Folder *folder);

char *folder_path_of(const Folder *folder, const char *name);

static inline int folder_staging(const Folder *folder)
{
    return folder->staging >= 0 ? folder->staging : folder->fd;
}

/* Whether @name is that of an original that someone has set aside: "x.orig" or "x.orig.2". */
bool name_is_set_aside(const char *name);
