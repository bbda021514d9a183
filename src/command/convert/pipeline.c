#include "convert/pipeline.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#define MOST_THREADS 256
#define STACK_SIZE ((size_t)4 << 20)
#define BATCHES_A_THREAD 2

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
    Turn *parked; /* batches that are worked on, and wait for an earlier one */
} Pipeline;

struct Turn {
    Pipeline *pipeline;
    guint64 ticket;
    void *batch;
    bool is_parked;
    Turn *next_parked;
};

static void *run_thread(void *data);

/* With a stack for signals, a handler can still run when the thread's own stack has overflowed. */
static void *enter_thread(void *data)
{
    char spare[SIGNAL_STACK_SIZE];
    stack_t before;

    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, &before);
    run_thread(data);
    sigaltstack(&before, NULL);
    return NULL;
}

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
    if (pthread_create(&pipeline->threads[pipeline->started], &attributes, enter_thread,
                       pipeline) == 0)
        pipeline->started++;
    else
        pipeline->wanted = 1;
    pthread_attr_destroy(&attributes);
}

static bool take(Turn *turn)
{
    Pipeline *pipeline = turn->pipeline;

    if (turn->batch == NULL)
        turn->batch = pipeline->stages->new_batch(pipeline->data);
    pthread_mutex_lock(&pipeline->taking);

    bool taken = !pipeline->drained && !pipeline->stopped &&
                 pipeline->stages->take(turn->batch, pipeline->data);

    pipeline->drained = !taken;
    turn->ticket = pipeline->taken++;
    if (taken && turn->ticket > 0)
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

static Turn *unpark_next(Pipeline *pipeline)
{
    for (Turn **link = &pipeline->parked; *link != NULL; link = &(*link)->next_parked) {
        Turn *turn = *link;

        if (turn->ticket == pipeline->finished) {
            *link = turn->next_parked;
            return turn;
        }
    }
    return NULL;
}

/* Parks the batch, and finishes all the parked ones whose turn has come. */
static void hand_in(Turn *turn)
{
    Pipeline *pipeline = turn->pipeline;

    pthread_mutex_lock(&pipeline->turning);
    turn->is_parked = true;
    turn->next_parked = pipeline->parked;
    pipeline->parked = turn;
    while ((turn = unpark_next(pipeline)) != NULL) {
        pthread_mutex_unlock(&pipeline->turning);
        if (!pipeline->stopped && !pipeline->stages->finish(turn->batch, pipeline->data))
            pipeline->stopped = true;
        pthread_mutex_lock(&pipeline->turning);
        turn->is_parked = false;
        pipeline->finished++;
        pthread_cond_broadcast(&pipeline->turned);
    }
    pthread_mutex_unlock(&pipeline->turning);
}

/* Whether the batch is still parked, after waiting for it if the caller @waits. */
static bool check_parked(const Turn *turn, bool waits)
{
    Pipeline *pipeline = turn->pipeline;

    pthread_mutex_lock(&pipeline->turning);
    while (turn->is_parked && waits)
        pthread_cond_wait(&pipeline->turned, &pipeline->turning);

    bool is_parked = turn->is_parked;
    pthread_mutex_unlock(&pipeline->turning);
    return is_parked;
}

static void *run_thread(void *data)
{
    Pipeline *pipeline = data;
    Turn turns[BATCHES_A_THREAD] = {{.pipeline = pipeline}, {.pipeline = pipeline}};

    for (Turn *turn = turns; take(turn);) {
        bool is_small = pipeline->stages->work(turn->batch, turn, pipeline->data);

        hand_in(turn);
        if (check_parked(turn, !is_small)) {
            turn = turns + (turn - turns + 1) % BATCHES_A_THREAD;
            check_parked(turn, true);
        }
    }
    for (size_t i = 0; i < BATCHES_A_THREAD && turns[i].batch != NULL; i++) {
        check_parked(&turns[i], true);
        pipeline->stages->free_batch(turns[i].batch);
    }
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
