/* Maildir folders and file names. */
#pragma once

#include "bytes/span.h"

#include <sys/types.h>

bool maildir_is_at(int directory);

/* Whether @name is one of the two folders of a Maildir that hold its messages. */
bool maildir_is_message_folder(const char *name);

/* Whether @path, which has no symbolic links, is such a folder of a Maildir. */
bool maildir_keeps_messages_in(const char *path);

/* The flags at the end of the message @name, such as "RS", whatever their delimiter. */
const char *maildir_flags(const char *name);

/* Whether the message @name records its size with CRLF line ends, which takes counting. */
bool maildir_name_needs_lines(const char *name);

/* A new name for the message @name, with S= set and any W= too. Its flags and the rest stay. */
char *maildir_resized_name(const char *name, guint64 old_size, guint64 size,
                           guint64 size_with_crlf);

/* The name that a message has while it gets the content that goes with @name: S= with a zero first.
 */
char *maildir_interim_name(const char *name);

/* The name that the interim @name stands for, or NULL if it is no such name. */
char *maildir_final_name(const char *name);

/* A number for a message that stays the same when a client changes its flags or moves it to cur. */
gsize maildir_identity(const char *name, ino_t inode);
