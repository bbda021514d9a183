/*
 * Stores that another program indexes. One that shows a sign of an index is changed only by a
 * procedure that tests/hosts runs in that very program. indexes.c has the table of both.
 */
#pragma once

#include "io/staged.h"
#include "mailbox/mail-file.h"

typedef enum {
    INTENT_PREVIEW,   /* nothing is locked or changed */
    INTENT_COPY,      /* likewise; only an index that cannot follow in a copy is an obstacle */
    INTENT_IN_PLACE,  /* a Maildir file may get a new name */
    INTENT_OVERWRITE, /* the name must stay */
} Intent;

/*
 * Prepares the store of @file for a change of that file, or says why it must stay as it is. Call
 * it only for a file that would change. *@is_indexed, if asked for, is whether there was any sign.
 */
bool indexes_prepare(const MailFile *file, Intent intent, bool *is_indexed, GError **error);

/* An index that is on disk, and is to take the old one's place right after its mbox does. */
typedef struct {
    char *path;
    Descriptor directory;
    Staged staged;
} NextIndex;

#define NEXT_INDEX_INIT ((NextIndex){.directory = -1, .staged = STAGED_INIT})

/* Makes the index, if one is needed, for @changed: the mbox @file with the same messages. */
bool next_index_stage(NextIndex *next, const MailFile *file, const Staged *changed, GError **error);
bool next_index_publish(NextIndex *next, GError **error);
void next_index_clear(NextIndex *next);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NextIndex, next_index_clear)

/* Updates or removes the indexes in the copy of @folder, in which mail has changed. */
bool indexes_finish_copy(const Folder *folder, GError **error);
