#include "archive/pipeline.h"

#include <pthread.h>
#include <stdatomic.h>

/* The locks are POSIX ones because ThreadSanitizer cannot see through GLib's futexes. */
typedef struct {
    const Stages *stages;
    void *data;
    atomic_bool stopped;

    pthread_mutex_t taking;
    guint64 taken;
    bool drained;
    unsigned unstarted;
    GSList *threads;

    pthread_mutex_t turning;
    pthread_cond_t turned;
    guint64 finished;
} Pipeline;

static void *run_thread(void *data);

/* A thread that cannot be started only makes the run slower. */
static void start_thread(Pipeline *pipeline)
{
    GThread *thread = g_thread_try_new("basemail", run_thread, pipeline, NULL);

    pipeline->unstarted--;
    if (thread != NULL)
        pipeline->threads = g_slist_prepend(pipeline->threads, thread);
}

static bool take(Pipeline *pipeline, void *batch, guint64 *ticket)
{
    pthread_mutex_lock(&pipeline->taking);

    bool taken =
        !pipeline->drained && !pipeline->stopped && pipeline->stages->take(batch, pipeline->data);

    pipeline->drained = !taken;
    *ticket = pipeline->taken++;
    if (taken && *ticket > 0 && pipeline->unstarted > 0)
        start_thread(pipeline);
    pthread_mutex_unlock(&pipeline->taking);
    return taken;
}

static void finish(Pipeline *pipeline, void *batch, guint64 ticket)
{
    pthread_mutex_lock(&pipeline->turning);
    while (pipeline->finished != ticket)
        pthread_cond_wait(&pipeline->turned, &pipeline->turning);
    pthread_mutex_unlock(&pipeline->turning);

    if (!pipeline->stopped && !pipeline->stages->finish(batch, pipeline->data))
        pipeline->stopped = true;

    pthread_mutex_lock(&pipeline->turning);
    pipeline->finished++;
    pthread_cond_broadcast(&pipeline->turned);
    pthread_mutex_unlock(&pipeline->turning);
}

static void *run_thread(void *data)
{
    Pipeline *pipeline = data;
    void *batch = pipeline->stages->new_batch(pipeline->data);

    for (guint64 ticket = 0; take(pipeline, batch, &ticket);) {
        pipeline->stages->work(batch, pipeline->data);
        finish(pipeline, batch, ticket);
    }
    pipeline->stages->free_batch(batch);
    return NULL;
}

static void join_thread(void *thread)
{
    g_thread_join(thread);
}

void pipeline_run(const Stages *stages, void *data, unsigned threads)
{
    Pipeline pipeline = {.stages = stages, .data = data, .unstarted = threads - 1};

    pthread_mutex_init(&pipeline.taking, NULL);
    pthread_mutex_init(&pipeline.turning, NULL);
    pthread_cond_init(&pipeline.turned, NULL);
    /* Once this returns the pipeline is drained, so no more threads can start. */
    run_thread(&pipeline);
    g_slist_free_full(pipeline.threads, join_thread);
    pthread_cond_destroy(&pipeline.turned);
    pthread_mutex_destroy(&pipeline.turning);
    pthread_mutex_destroy(&pipeline.taking);
}
