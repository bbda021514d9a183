/* A stored message as it was sent. This is only for showing it, and never goes into a store. */
#pragma once

#include "io/error.h"

/*
 * Undoes what the file @path has done to the message @stored: an mbox's quoting of "From " lines,
 * or Apple Mail's keeping of attachments outside a .partial.emlx. If it has done nothing, this is
 * one more reference to @stored. NULL if memory runs out.
 */
GBytes *message_as_sent(GBytes *stored, const char *path, bool in_mbox, GError **error);
