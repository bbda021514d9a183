/* What a command wants done with each message, and what has come of it so far. */
#pragma once

#include "archive/error.h"
#include "bytes/buffer.h"

#include <basemail.h>
#include <pthread.h>
#include <stdatomic.h>

#define REASON_SLOTS BASEMAIL_N_REASONS

typedef struct {
    guint64 messages;
    guint64 changed;
    guint64 refused;
    guint64 failed_files;
    guint64 links[REASON_SLOTS]; /* as basemail_result_count() */
} Totals;

void totals_add(Totals *totals, const Totals *more);

typedef enum {
    FORMAT_AUTO,
    FORMAT_SINGLE, /* one message or bare document */
    FORMAT_MBOX,
} Format;

/* What the callbacks of a run that describes messages are given with each entity and reference. */
typedef struct {
    const char *path;
    guint64 number; /* of the message in its file, from 1 */
    Buffer *out;
    unsigned depth;   /* for the callbacks' own use */
    const void *data; /* the run's */
} Description;

typedef struct Run Run;

struct Run {
    const BasemailOptions *options;
    Format format; /* of files that are named directly */
    unsigned jobs;
    bool backups;
    bool quiet; /* only failures are noticed */

    /* With these, messages are described instead of rewritten. Any thread may call them. */
    BasemailEntityFunc on_entity;
    BasemailReferenceFunc on_reference;
    /* These two are called by one thread at a time. Progress may be NULL. */
    void (*notice)(const Run *run, const char *text);
    void (*progress)(const Run *run);
    void *data;
    /* Once this is set, work stops as it would after an error, and leaves nothing behind. */
    atomic_int interrupted;

    pthread_mutex_t mutex; /* for what follows */
    Totals totals;
    guint64 bytes_read;
    GError *first_failure;
};

/* Any thread may call these. */
void run_add(Run *run, const Totals *totals);
void run_advance(Run *run, guint64 bytes);
void run_notice(Run *run, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Names a file that failed, while the run goes on. */
void run_fail_file(Run *run, const GError *error);
