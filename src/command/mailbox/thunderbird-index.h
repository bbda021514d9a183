/*
 * Thunderbird's index of a folder, NAME.msf, which is brought up to date after a change.
 *
 * If its record of an mbox's size or time is wrong, Thunderbird makes a new one from the X-Mozilla
 * fields of the messages. But imported mail has no such fields, and they have room for few tags.
 * The index of a Maildir is never checked, and a message that is moved is cut to the size in it.
 */
#pragma once

#include "io/staged.h"

/*
 * Stages in @directory an index for the mbox @changed, from the one at @path for the mbox
 * @original. The two must hold the same messages. Stages nothing if that index is out of date
 * already, or cannot follow; it then fails as the next function does.
 */
bool thunderbird_stage_index(const char *path, int original, int changed, int directory,
                             Staged *staged, GError **error);

/*
 * Fails if the index at @path has a flag, tag or deletion that a new index of @mbox would lack. The
 * error gives the reason and the remedy, but not the path.
 */
bool thunderbird_check_flags(const char *path, int mbox, GError **error);

/* The sizes in the index of a Maildir. It is read when it is first needed, by any thread. */
typedef struct ThunderbirdSizes ThunderbirdSizes;

/* The index is @name in @directory, which must stay open. @syncs puts each change on disk at once.
 */
ThunderbirdSizes *thunderbird_sizes_new(int directory, const char *name, bool syncs);
void thunderbird_sizes_free(ThunderbirdSizes *sizes);

/* Records the @size of the message whose file is called @name. @sizes may be NULL. */
bool thunderbird_sizes_set(ThunderbirdSizes *sizes, const char *name, guint64 size, GError **error);
