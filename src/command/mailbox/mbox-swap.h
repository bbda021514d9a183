/*
 * Putting a new mbox in place of the old one while mail may be arriving.
 *
 * A program that opened the old file delivers into it, whatever has its name by then. So the two
 * files exchange names, and the displaced one stays under a hidden name until nobody has it open
 * for writing. What it has gained is then appended to the mbox. A note beside it holds the size of
 * each file, so that the next run can finish this after a kill at any point.
 */
#pragma once

#include "io/lock.h"
#include "mailbox/mail-file.h"

#define MBOX_NOTE_SUFFIX ".note"

/*
 * Replaces @file with @staged, and releases @lock. If a writer keeps the old file open or rewrites
 * it, the old file gets its name back and the error is IO_ERROR_BUSY.
 */
bool mbox_swap(const MailFile *file, Staged *staged, Lock *lock, GError **error);

/* Finishes the swap that a killed run left, if there is a note called @note_name in @folder. */
bool mbox_recover(const Folder *folder, const char *note_name, GError **error);

/* Fails if mail for the mbox at @path may be waiting for mbox_recover(). */
bool mbox_check_settled(const char *path, GError **error);

bool mbox_fail_in_use(GError **error, const char *path);
