/* Every message of one file or pipe, through the library and out, in order. */
#pragma once

#include "archive/output.h"
#include "archive/run.h"
#include "archive/source.h"

typedef struct {
    Run *run;
    Source *source;
    Output *output; /* NULL discards */
    bool is_mbox;
    unsigned jobs;

    bool stop_at_change; /* only find out whether anything changes */
    bool must_finish;    /* even if the run is interrupted */
    guint64 told;        /* an earlier pass has reported on this many messages... */
    guint64 told_offset; /* ...and this much of the file */
    void (*on_batch)(void *data);
    void *data;

    Totals totals; /* of this pass; the caller adds them to the run */
} Stream;

/* Does not flush the output, which may be shared. */
bool stream_run(Stream *stream, GError **error);

/* Copies the rest of @source as it is. */
bool stream_copy(Source *source, Output *output, GError **error);
