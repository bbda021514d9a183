/*
 * Stores that another program indexes. One that shows a sign of an index is changed only by a
 * procedure that tests/hosts runs in that very program. indexes.c has the table of both.
 */
#pragma once

#include "mailbox/mail-file.h"

typedef enum {
    INTENT_PREVIEW,   /* nothing is locked or changed */
    INTENT_IN_PLACE,  /* a Maildir file may get a new name */
    INTENT_OVERWRITE, /* the name must stay */
} Intent;

/*
 * Prepares the store of @file for a change of that file, or says why it must stay as it is. Call
 * it only for a file that would change. *@is_indexed, if asked for, is whether there was any sign.
 */
bool indexes_prepare(const MailFile *file, Intent intent, bool *is_indexed, GError **error);

/* Takes out of the copy of @folder, in which mail has changed, the caches that would do harm. */
bool indexes_finish_copy(const Folder *folder, GError **error);
