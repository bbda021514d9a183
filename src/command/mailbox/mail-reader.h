/* Cutting a MailFile into batches of whole messages. */
#pragma once

#include "mailbox/mail-file.h"
#include "mailbox/mbox.h"

typedef struct {
    MailFile *file;
    size_t message_limit;
    MboxSearch search;
    bool has_started;
} MailReader;

typedef struct {
    size_t length;
    bool is_message;        /* not the rest of one that was past the limit, or a property list */
    bool length_overshoots; /* as in MboxSearch */
} Slice;

typedef struct {
    Chunk chunk;
    Buffer slices; /* of Slice; they tile the chunk */
} Slices;

/*
 * Replaces @slices with the next ones; there are none at the end of the file. A message past the
 * limit comes in pieces, of which the first is past it too. An .emlx comes without its count.
 */
bool mail_reader_next(MailReader *reader, Slices *slices, GError **error);
