/*
 * What a command does with each message. The pipeline finds the messages, hands them to the task
 * on any number of threads, and puts what comes back in order.
 */
#pragma once

#include "io/output.h"

#include <basemail.h>

typedef struct {
    guint64 messages;
    guint64 changed;
    guint64 refused;
    guint64 incomplete; /* pages that lack some of their message */
    guint64 failed_files;
    guint64 skipped_files;             /* not read as mail */
    guint64 foreign_files;             /* those of them that hold mail in a form we cannot read */
    guint64 links[BASEMAIL_N_REASONS]; /* as basemail_result_count() */
} Totals;

typedef struct {
    const char *path;
    guint64 number; /* in its file, from 1 */
    Span text;      /* with its separator line, if it is in an mbox */
    GBytes *bytes;  /* the same, for the library */
    bool in_mbox;
    const BasemailOptions *options;
    Totals *totals; /* the pipeline itself counts messages and refusals */
    void **memo;    /* for the task to keep something from one message to the thread's next */

    /* The task appends its report here. Other messages' reports may come before it. */
    Buffer *out;
    /* A task that changes the message sets one of these. */
    BasemailResult *result;
    bool out_replaces_text;

    struct Batch *batch; /* the pipeline's own */
} Message;

/*
 * Passes on what the task has appended so far, once that is a megabyte or more. A task whose report
 * can be far larger than its message calls this now and then, and finish() then gets that report in
 * several pieces.
 */
void message_flush(Message *message);

/* What a task appended to Message.out, if that is anything. */
typedef struct {
    const char *path;
    guint64 number;
    Span text;
} Report;

typedef struct {
    /*
     * Called on any thread. An error refuses the message: it is named and stays as it is, and the
     * rest goes on. Its report is dropped, unless the task only lists or some has been passed on.
     * Only a lack of memory fails the whole file.
     */
    bool (*work)(Message *message, void *data, GError **error);
    /*
     * Called for one report at a time, in the order of the messages, when mail is only read. If it
     * is NULL, the reports go to @output as they are. False ends the run, with or without an error.
     */
    bool (*finish)(const Report *report, Output *output, void *data, GError **error);
    GDestroyNotify free_memo;
    void *data;
    bool only_lists; /* its report is kept even if the message is refused halfway */
} Task;
