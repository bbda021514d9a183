/* One call into the library: its options and limits, what it has used of them, and whether it has
 * failed. */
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

    Span input;
    enum {
        DATE_NOT_READ,
        DATE_NONE,
        DATE_FOUND
    } date_state;
    gint64 date;

    size_t growth_allowance;
    gint64 grown;
    size_t derived;
    size_t reread;
    size_t entities;
} Call;

/* Sets the limit of @memory, which the buffers of the call share. */
void call_init(Call *call, const BasemailOptions *options, Span input, Memory *memory);
void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

static inline bool call_has_failed(const Call *call)
{
    return call->error != NULL || call->memory->exhausted;
}

/* Whether work may go on. The call fails here if its host has cancelled it. */
static inline bool call_may_go_on(Call *call)
{
    const Cancellation *cancellation = &call->options->cancellation;

    return !call_has_failed(call) &&
           (cancellation->cancellable == NULL ||
            !cancellation->check(cancellation->cancellable, &call->error));
}

/* When the outermost message was sent. A bare part has no date. */
bool call_find_date(Call *call, gint64 *time);

void call_fail(Call *call, BasemailError code, const char *message);
void call_exceed(Call *call, Limit limit);

/* Counts bytes that the output gains or loses, so that a runaway message is refused early. */
static inline void call_grow(Call *call, gint64 bytes)
{
    call->grown += bytes;
    if (call->grown > 0 && (guint64)call->grown > call->growth_allowance)
        call_exceed(call, LIMIT_GROWTH);
}

/* Counts bytes that are made from the message along the way, such as a decoded attached one. */
void call_derive(Call *call, size_t bytes);

/* Counts bytes that are read again because they lie in one more enclosing part. */
void call_reread(Call *call, size_t bytes);

/* Hands any failure over to @error. */
bool call_finish(Call *call, GError **error);

void set_memory_error(GError **error);
