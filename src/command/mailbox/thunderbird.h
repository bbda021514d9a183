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

/* Each includes the ones before it. */
typedef enum {
    THUNDERBIRD_LOCAL,  /* the store is no copy of a folder on a server */
    THUNDERBIRD_CLOSED, /* there is a profile that uses it, and none such is running */
    THUNDERBIRD_LOCKED, /* this process holds their locks until it ends */
} ThunderbirdNeed;

/* The error gives the reason and the remedy, but not the path. */
bool thunderbird_prepare(const Spellings *store, ThunderbirdNeed need, GError **error);

/* Moves the @times of an mbox that has changed but kept its size, so that Thunderbird notices. */
void thunderbird_outdate(struct stat *times);
