/* Doing to one file what its folder's mode asks for. */
#pragma once

#include "archive/in-place.h"
#include "archive/listing.h"

/* @listing takes the descriptions, if the run makes any. Adds the file's totals to the run. */
bool visit_file(MailFile *file, Output *listing, Replacement *replacement, GError **error);

/* Writes the converted @file to @fd, with the original's owner, mode and times. */
bool visit_write(MailFile *file, int fd, Output *output, GError **error);

/* For symbolic links, which are copied but never followed, and for devices, pipes and sockets. */
bool visit_special(Folder *folder, const DirectoryEntry *entry, GError **error);
