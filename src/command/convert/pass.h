/* One pass over a file: every message of it through the run's task and out, in order. */
#pragma once

#include "convert/reports.h"
#include "io/lock.h"
#include "mailbox/mail-writer.h"

typedef struct {
    Run *run;
    MailFile *file;
    bool is_alone; /* no other file is being worked on, so it may use all the threads */
    Lock *lock;    /* to be kept fresh, or NULL */

    Totals totals;       /* of the last pass; the caller adds them to the run */
    bool needs_turn;     /* pass_collect() gave up, as a report was too large to wait */
    guint64 told;        /* an earlier pass has told of this many messages... */
    guint64 told_offset; /* ...and this much of the file */
} Pass;

/* Hands the task its reports at once, with @output. */
bool pass_deliver(Pass *pass, Output *output, GError **error);

/* Appends the reports to @reports, for later. */
bool pass_collect(Pass *pass, Reports *reports, GError **error);

/* Stops at the first message that changes, and then rewinds the file. */
bool pass_find_change(Pass *pass, GError **error);

/* Writes the converted file, and adds the originals of what changed to @backup unless it is NULL.
 */
bool pass_write(Pass *pass, MailWriter *writer, Backup *backup, GError **error);

/*
 * The same in one call, for a file that is not being replaced. If it is compressed and nothing
 * changes, it is copied as it is. *@new_name, if asked for, is the name that goes with it.
 */
bool pass_convert(Pass *pass, Output *output, Backup *backup, char **new_name, GError **error);
