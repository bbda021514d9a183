/* Replacing one file with its converted form, so that a kill at any point leaves one of the two. */
#pragma once

#include "convert/pass.h"

/* What took the place of a file. */
typedef struct {
    char *name; /* NULL if nothing changed */
    ino_t inode;
} Replacement;

/* Finishes or removes what a killed run left when it was working on @name. */
bool in_place_recover(const Folder *folder, const char *name, GError **error);

/* The file of @pass must have been opened in its folder. */
bool in_place_convert(Pass *pass, Replacement *replacement, GError **error);
