#include "convert/pipeline.h"

#include <pthread.h>
#include <stdatomic.h>

#define MOST_THREADS 256
#define STACK_SIZE ((size_t)4 << 20)

/* The locks are POSIX ones because ThreadSanitizer cannot see through GLib's futexes. */
typedef struct {
    const Stages *stages;
    void *data;
    atomic_bool stopped;

    pthread_mutex_t taking;
    guint64 taken;
    bool drained;
    unsigned wanted;
    unsigned started;
    pthread_t threads[MOST_THREADS];

    pthread_mutex_t turning;
    pthread_cond_t turned;
    guint64 finished;
} Pipeline;

struct Turn {
    Pipeline *pipeline;
    guint64 ticket;
};

static void *run_thread(void *data);

/* A thread that cannot be started only makes the run slower. */
static void start_thread(Pipeline *pipeline)
{
    pthread_attr_t attributes;

    if (pipeline->wanted == 0)
        pipeline->wanted = g_get_num_processors();
    if (pipeline->started + 1 >= MIN(pipeline->wanted, MOST_THREADS))
        return;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&pipeline->threads[pipeline->started], &attributes, run_thread, pipeline) ==
        0)
        pipeline->started++;
    else
        pipeline->wanted = 1;
    pthread_attr_destroy(&attributes);
}

static bool take(Pipeline *pipeline, void *batch, guint64 *ticket)
{
    pthread_mutex_lock(&pipeline->taking);

    bool taken =
        !pipeline->drained && !pipeline->stopped && pipeline->stages->take(batch, pipeline->data);

    pipeline->drained = !taken;
    *ticket = pipeline->taken++;
    if (taken && *ticket > 0)
        start_thread(pipeline);
    pthread_mutex_unlock(&pipeline->taking);
    return taken;
}

bool pipeline_wait_for(const Turn *turn)
{
    Pipeline *pipeline = turn->pipeline;

    pthread_mutex_lock(&pipeline->turning);
    while (pipeline->finished != turn->ticket)
        pthread_cond_wait(&pipeline->turned, &pipeline->turning);
    pthread_mutex_unlock(&pipeline->turning);
    return !pipeline->stopped;
}

static void finish(void *batch, const Turn *turn)
{
    Pipeline *pipeline = turn->pipeline;

    if (pipeline_wait_for(turn) && !pipeline->stages->finish(batch, pipeline->data))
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

    for (Turn turn = {pipeline, 0}; take(pipeline, batch, &turn.ticket);) {
        pipeline->stages->work(batch, &turn, pipeline->data);
        finish(batch, &turn);
    }
    pipeline->stages->free_batch(batch);
    return NULL;
}

void pipeline_run(const Stages *stages, void *data, unsigned threads)
{
    Pipeline pipeline = {.stages = stages, .data = data, .wanted = threads};

    pthread_mutex_init(&pipeline.taking, NULL);
    pthread_mutex_init(&pipeline.turning, NULL);
    pthread_cond_init(&pipeline.turned, NULL);
    /* Once this returns the pipeline is drained, so no more threads can start. */
    run_thread(&pipeline);
    for (unsigned i = 0; i < pipeline.started; i++)
        pthread_join(pipeline.threads[i], NULL);
    pthread_cond_destroy(&pipeline.turned);
    pthread_mutex_destroy(&pipeline.turning);
    pthread_mutex_destroy(&pipeline.taking);
}
