/*
 * Writing the messages of a MailFile back, with the bookkeeping that must follow their new sizes:
 * the byte count of an .emlx, the UIDVALIDITY and the Content-Length fields of an mbox, and the
 * name of a Maildir file.
 */
#pragma once

#include "io/output.h"
#include "mailbox/mail-reader.h"

typedef struct {
    const MailFile *file;
    Output *output;
    bool has_started;

    /* Messages whose header may need mending, and all that has come since the first of them. */
    Buffer marks;
    Buffer held;
    guint64 held_offset;

    guint64 size_read; /* the caller keeps this */
    bool counts_lines;
    guint64 bare_line_feeds; /* those without a CR */
    char last_byte;
} MailWriter;

/*
 * A file that has a UIDVALIDITY may be written only if some message of it changes. A MailWriter
 * must be cleared even if this fails.
 */
bool mail_writer_start(MailWriter *writer, const MailFile *file, Output *output, GError **error);
void mail_writer_clear(MailWriter *writer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MailWriter, mail_writer_clear)

/* Whether the message of @slice must be announced before it is written. */
static inline bool mail_writer_wants_notice(const MailWriter *writer, Slice slice)
{
    return !writer->has_started || slice.length_overshoots;
}

/* Says that the next @length bytes are what has become of @slice. */
void mail_writer_announce(MailWriter *writer, Slice slice, size_t length);

void mail_writer_write(MailWriter *writer, Span bytes);

/* The same for @bytes that last until output_end_loans(). */
static inline void mail_writer_lend(MailWriter *writer, Span bytes)
{
    if (writer->counts_lines || writer->marks.length > 0)
        mail_writer_write(writer, bytes);
    else
        output_lend(writer->output, bytes);
}

/* Flushes the output. */
bool mail_writer_finish(MailWriter *writer, GError **error);

/* The name that goes with the changed file that was written. */
char *mail_writer_new_name(const MailWriter *writer);
