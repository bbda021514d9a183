/* Replacing one file with its converted form, so that a kill at any point leaves one of the two. */
#pragma once

#include "archive/mail-file.h"

/* What took the place of a file. */
typedef struct {
    char *name; /* NULL if nothing changed */
    ino_t inode;
} Replacement;

bool in_place_convert(MailFile *file, Replacement *replacement, GError **error);
