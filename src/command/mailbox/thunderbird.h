/*
 * Thunderbird keeps each message's offset or file name in NAME.msf, and in memory while it runs. It
 * locks only its profile, and it never checks its copy of a server's folder.
 */
#pragma once

#include "mailbox/spelling.h"

#include <sys/stat.h>

#define THUNDERBIRD_INDEX_SUFFIX ".msf"
#define THUNDERBIRD_LOCK ".parentlock"

/* The path of the index beside the mbox or Maildir, or NULL. */
char *thunderbird_find_index(const Spellings *store);
bool thunderbird_has_index(const Spellings *store);

/* Fails if @store is the copy of a folder on a server. */
bool thunderbird_check_local(const Spellings *store, GError **error);

/*
 * Locks each profile that uses @store until this process ends; or, unless @locks, only sees that it
 * could. The error gives the reason and the remedy, but not the path.
 */
bool thunderbird_hold(const Spellings *store, bool locks, GError **error);

/* Moves the @times of an mbox that has changed but kept its size, so that Thunderbird notices. */
void thunderbird_outdate(struct stat *times);
