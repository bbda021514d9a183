/*
 * The ordered pipeline. Each thread takes a batch, works on it, and finishes it if all earlier ones
 * are finished. If they are not, it leaves that to the thread that is behind and takes a second
 * batch. So a batch mostly stays in one core's cache, and one slow batch holds no thread up.
 */
#pragma once

#include "bytes/span.h"

#define SIGNAL_STACK_SIZE ((size_t)64 << 10)

/* A batch's place in the order. */
typedef struct Turn Turn;

typedef struct {
    void *(*new_batch)(void *data);
    void (*free_batch)(void *batch);
    /* One thread at a time. False when nothing is left. */
    bool (*take)(void *batch, void *data);
    /* Any number of threads at once. False if the batch is too large to have a second beside it. */
    bool (*work)(void *batch, const Turn *turn, void *data);
    /* One thread at a time, in the order of taking. False stops the pipeline. */
    bool (*finish)(void *batch, void *data);
} Stages;

/*
 * The caller is one of the @threads, of which 0 means one a core. The others start only once there
 * is a second batch.
 */
void pipeline_run(const Stages *stages, void *data, unsigned threads);

/*
 * Waits until all earlier batches are finished, so that work may do what is otherwise left to the
 * finishing stage. False if the pipeline has stopped.
 */
bool pipeline_wait_for(const Turn *turn);
