/* One run of a command over mail: what it is to do, and what has come of it so far. */
#pragma once

#include "backup/backup.h"
#include "convert/task.h"
#include "mailbox/mail-file.h"

#include <pthread.h>
#include <stdatomic.h>

typedef enum {
    NOTICE_ERRORS,
    NOTICE_WARNINGS,
    NOTICE_ALL,
} NoticeLevel;

typedef struct Run Run;

struct Run {
    Task task;
    /* For a task that only reads: more work to do first on each message, for its counts; or NULL.
     */
    bool (*count)(Message *message, void *data, GError **error);
    const BasemailOptions *options;
    const BasemailOptions *document_options; /* the same with a content type, for MAIL_DOCUMENT */
    Format format;                           /* of files that the user names */
    unsigned jobs;                           /* 0 for one a core */
    bool may_map;                            /* see input_allow_mapping() */
    BackupSet *backups;                      /* or NULL */

    NoticeLevel level;
    /* These two are called by one thread at a time. Progress may be NULL. */
    void (*notice)(const Run *run, const char *text);
    void (*progress)(const Run *run);

    /* Once this is set, work stops as it would after an error, and leaves nothing behind. */
    atomic_int interrupted;
    /* Set when the task has had enough or its reports cannot be written. */
    atomic_bool is_over;

    pthread_mutex_t mutex; /* for what follows */
    Totals totals;
    guint64 bytes_read;
    GError *first_failure;
};

void totals_add(Totals *totals, const Totals *more);

/* Any thread may call these. */
void run_add(Run *run, const Totals *totals);
void run_advance(Run *run, guint64 bytes);
void run_notice(Run *run, NoticeLevel level, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Names a file that failed, while the run goes on. */
void run_fail_file(Run *run, const GError *error);
