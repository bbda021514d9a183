/*
 * Claws Mail and Sylpheed keep the flags of an MH folder by message number, and a cache with each
 * file's size and time. Claws Mail takes a file that differs from its cache for a new message,
 * without flags. If there is no cache, both read the folder anew and keep all flags and tags.
 */
#pragma once

#include "bytes/span.h"

/*
 * Fails unless the folder at the real @path is a local one and neither program is running. The
 * error gives the reason and the remedy, but not the path.
 */
bool claws_check(const char *path, GError **error);

/* Removes the caches from the open @directory, for good. @path is for messages. */
bool claws_remove_caches(int directory, const char *path, GError **error);
