/* The progress bar on standard error. */
#pragma once

#include "archive/run.h"

typedef struct {
    guint64 total; /* bytes; 0 if unknown */
    gint64 started;
    gint64 drawn;
} Progress;

/* Makes @run show its progress, and clear the bar before each notice. */
void progress_start(Progress *progress, Run *run, guint64 total);

void progress_erase(void);
