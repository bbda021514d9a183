/* The state of one call into the library: its budgets, its scratch space, and whether it failed. */
#pragma once

#include "rewrite/meaning.h"
#include "rewrite/options.h"

#define REASON_COUNT (BASEMAIL_REASON_CHARSET + 1)

typedef struct {
    BasemailEntityFunc on_entity;
    void *entity_data;
    BasemailReferenceFunc on_reference;
    BasemailReplaceFunc replace;
    void *reference_data;
} Visitor;

typedef enum {
    LIMIT_NESTING,
    LIMIT_PARTS,
    LIMIT_HEADER,
    LIMIT_BASE,
    LIMIT_MESSAGE,
    LIMIT_GROWTH,
} Limit;

typedef struct {
    const BasemailOptions *options;
    Visitor visitor;
    bool editing;
    size_t counts[REASON_COUNT];

    GError *error;
    Memory memory;
    size_t allowance; /* how much the message may grow */
    gint64 grown;
    size_t unpacked; /* bytes of decoded messages and derived bases */
    size_t entities;

    Buffer part;     /* the current part number */
    Reading reading; /* the current reference, in the bytes of its document */
    Meaning meaning; /* the same in UTF-8, where that differs */
    Buffer resolved;
    Buffer scratch;
} Job;

void job_init(Job *job, const BasemailOptions *options, size_t input_size);
void job_clear(Job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

/* Whether someone wants to hear of every reference, not only those that change. */
static inline bool job_is_listening(const Job *job)
{
    return job->visitor.on_reference != NULL || job->visitor.replace != NULL ||
           job->options->count_all;
}

static inline bool job_has_failed(const Job *job)
{
    return job->error != NULL || job->memory.exhausted;
}

/* The first failure is the one reported. Everything after it winds down without effect. */
void job_fail(Job *job, BasemailError code, const char *message);
void job_exceed(Job *job, Limit limit);

/* Counts an edit against the growth limit, so that a runaway message is refused early. */
void job_grow(Job *job, size_t removed, size_t inserted);

/* Counts memory that a small message could otherwise multiply. */
void job_unpack(Job *job, size_t size);

/* Hands any failure over to @error. */
bool job_finish(Job *job, GError **error);

void set_memory_error(GError **error);
