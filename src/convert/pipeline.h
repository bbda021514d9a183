/*
 * The ordered pipeline. Each thread takes a batch, works on it, and waits for its turn to finish
 * it. So there is one batch for each thread, and it stays in that thread's cache.
 */
#pragma once

#include "bytes/span.h"

typedef struct {
    void *(*new_batch)(void *data);
    void (*free_batch)(void *batch);
    /* One thread at a time. False when nothing is left. */
    bool (*take)(void *batch, void *data);
    /* Any number of threads at once. */
    void (*work)(void *batch, void *data);
    /* One thread at a time, in the order of taking. False stops the pipeline. */
    bool (*finish)(void *batch, void *data);
} Stages;

/*
 * The caller is one of the @threads, of which 0 means one a core. The others start only once there
 * is a second batch.
 */
void pipeline_run(const Stages *stages, void *data, unsigned threads);
