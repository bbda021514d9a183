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
    guint64 skipped_files;               /* not read as mail */
    guint64 foreign_files;               /* those of them that hold mail in a form we cannot read */
    guint64 links[BASEMAIL_N_REASONS];   /* as basemail_result_count() */
    guint64 changes[BASEMAIL_N_CHANGES]; /* as basemail_result_count_change() */
} Totals;

typedef struct {
    const char *path;
    guint64 number; /* in its file, from 1 */
    Span text;      /* with its separator line, if it is in an mbox */
    GBytes *bytes;  /* the same, for the library */
    bool in_mbox;
    bool is_only_one; /* in its file */
    const BasemailOptions *options;
    Totals *totals; /* the pipeline itself counts messages and refusals */
    void **memo;    /* for the task to keep something from one message to the thread's next */

    /* Its report: text, which may follow that of other messages, or a value, or both. */
    Buffer *out;
    void *value;   /* of the task's own type, for its finish(); the pipeline takes it */
    bool ends_run; /* the task has had enough, and gets no later message's report */

    /* A task that changes the message sets one of these. */
    BasemailResult *result;
    bool out_replaces_text;

    struct Batch *batch; /* the pipeline's own */
} Message;

/*
 * Passes on the report so far, with its value, once its text is a megabyte or more. A task whose
 * text can be far larger than its message calls this now and then, and finish() then gets several
 * reports for that message.
 */
void message_flush(Message *message);

/* What a task that only reads has to say about one message, if that is anything. */
typedef struct {
    const char *path;
    guint64 number;
    Span text;
    void *value; /* or NULL; it is freed after finish() */
} Report;

typedef struct {
    /*
     * Called on any thread. An error refuses the message: it is named and stays as it is, and the
     * rest goes on. What has been reported of it stands. Only a lack of memory fails the whole
     * file.
     */
    bool (*work)(Message *message, void *data, GError **error);
    /*
     * Called for one report at a time, in the order of the messages, when mail is only read. If it
     * is NULL, their text goes to @output. An error ends the run.
     */
    bool (*finish)(const Report *report, Output *output, void *data, GError **error);
    GDestroyNotify free_value;
    GDestroyNotify free_memo;
    void *data;
    bool only_lists; /* a refused message is "not listed in full", and not "left as it is" */
} Task;
