/* The limits of one call into the library, what it has used of them, and whether it has failed. */
#pragma once

#include "bytes/buffer.h"
#include "call/options.h"

typedef enum {
    LIMIT_NESTING,
    LIMIT_PARTS,
    LIMIT_HEADER,
    LIMIT_BASE,
    LIMIT_MESSAGE,
    LIMIT_GROWTH,
    LIMIT_REREADING,
    LIMIT_MEMORY,
} Limit;

typedef struct {
    const BasemailOptions *options;
    Memory *memory;
    GError *error; /* the first failure; everything after it winds down without effect */

    /*
     * With this set, a part, header or base that is past its limit is passed over. That is noted
     * in the omission, and the call goes on.
     */
    bool takes_what_fits;
    GError *omission;

    size_t input_size;
    size_t growth_allowance;
    gint64 grown;
    size_t derived;
    size_t reread;
    size_t entities;
} Budget;

/* Sets the limit of @memory, which the buffers of the call share. */
void budget_init(Budget *budget, const BasemailOptions *options, size_t input_size, Memory *memory);
void budget_clear(Budget *budget);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Budget, budget_clear)

static inline bool budget_has_failed(const Budget *budget)
{
    return budget->error != NULL || budget->memory->exhausted;
}

/* Whether work may go on. The call fails here if its host has cancelled it. */
static inline bool budget_allows_more(Budget *budget)
{
    const Cancellation *cancellation = &budget->options->cancellation;

    return !budget_has_failed(budget) &&
           (cancellation->cancellable == NULL ||
            !cancellation->check(cancellation->cancellable, &budget->error));
}

void budget_fail(Budget *budget, BasemailError code, const char *message);
void budget_exceed(Budget *budget, Limit limit);

/* Counts bytes that the output gains or loses, so that a runaway message is refused early. */
static inline void budget_grow(Budget *budget, gint64 bytes)
{
    budget->grown += bytes;
    if (budget->grown > 0 && (guint64)budget->grown > budget->growth_allowance)
        budget_exceed(budget, LIMIT_GROWTH);
}

/* Counts bytes that are made from the message along the way, such as a decoded attached one. */
void budget_derive(Budget *budget, size_t bytes);

/* Counts bytes that are read again because they lie in one more enclosing part. */
void budget_reread(Budget *budget, size_t bytes);

/* Hands any failure over to @error. */
bool budget_finish(Budget *budget, GError **error);

void set_memory_error(GError **error);
