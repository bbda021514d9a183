/* Maildir folders and file names. */
#pragma once

#include "archive/output.h"

#include <sys/types.h>

bool maildir_is_at(int directory);

/* Whether @name is one of the two folders of a Maildir that hold its messages. */
bool maildir_is_message_folder(const char *name);

/* Whether the message @name records its size with CRLF line ends, which takes counting. */
bool maildir_name_needs_lines(const char *name);

/* @name, of a message in @maildir, with its S= and W= set to the size of what went to @output. */
char *maildir_resized_name(int maildir, const char *name, const Output *output);

/* A number for a message that stays the same when a client changes its flags or moves it to cur. */
gsize maildir_identity(const char *name, ino_t inode);
