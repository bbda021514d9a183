#include "call/call.h"

#include "mime/date.h"

#define SPARE_MEMORY ((size_t)40 << 20)
#define SPARE_REREADING ((size_t)256 << 10)

/* @spare plus @factor times @size, or the largest size there is. */
static size_t scale(size_t size, size_t factor, size_t spare)
{
    size_t sum = 0;

    return g_size_checked_mul(&sum, size, factor) && g_size_checked_add(&sum, sum, spare)
               ? sum
               : G_MAXSIZE;
}

static size_t rereading_allowance(const Call *call)
{
    return scale(call->input.length, 3, SPARE_REREADING);
}

void call_init(Call *call, const BasemailOptions *options, Span input, Memory *memory)
{
    options = options_or_defaults(options);

    const BasemailLimits *limits = &options->limits;
    *call = (Call){
        .options = options,
        .memory = memory,
        .input = input,
        .growth_allowance = scale(input.length, limits->growth_factor, limits->growth_size),
    };
    /* A host that allows more growth has to allow the memory for it too. */
    *memory = (Memory){.limit = scale(input.length, MAX(limits->growth_factor, 4) - 2,
                                      scale(limits->growth_size, 1, SPARE_MEMORY))};
    if (input.length > limits->message_size)
        call_exceed(call, LIMIT_MESSAGE);
}

void call_clear(Call *call)
{
    g_clear_error(&call->error);
    g_clear_error(&call->omission);
}

bool call_find_date(Call *call, gint64 *time)
{
    if (call->date_state == DATE_NOT_READ) {
        MailDate date = {0};
        bool is_found = call->options->content_type == NULL && date_of_message(call->input, &date);

        call->date_state = is_found ? DATE_FOUND : DATE_NONE;
        call->date = date.time;
    }
    *time = call->date;
    return call->date_state == DATE_FOUND;
}

G_GNUC_NO_INLINE void call_fail(Call *call, BasemailError code, const char *message)
{
    if (!call_has_failed(call))
        g_set_error_literal(&call->error, BASEMAIL_ERROR, (int)code, message);
}

static void set_limit_error(const Call *call, Limit limit, GError **error)
{
    const BasemailLimits *limits = &call->options->limits;
    const struct {
        const char *name;
        size_t value;
        const char *unit;
    } table[] = {
        [LIMIT_NESTING] = {"nesting", limits->nesting, "levels"},
        [LIMIT_PARTS] = {"parts", limits->parts, "parts"},
        [LIMIT_HEADER] = {"header", limits->header_size, "bytes"},
        [LIMIT_BASE] = {"base", limits->base_size, "bytes"},
        [LIMIT_MESSAGE] = {"message size", limits->message_size, "bytes"},
        [LIMIT_GROWTH] = {"growth", call->growth_allowance, "bytes"},
        [LIMIT_REREADING] = {"nested digests", rereading_allowance(call), "bytes"},
        [LIMIT_MEMORY] = {"memory", call->memory->limit, "bytes"},
    };

    g_set_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT, "past the %s limit of %zu %s",
                table[limit].name, table[limit].value, table[limit].unit);
}

G_GNUC_NO_INLINE void call_exceed(Call *call, Limit limit)
{
    bool can_be_left_out = limit == LIMIT_NESTING || limit == LIMIT_PARTS ||
                           limit == LIMIT_HEADER || limit == LIMIT_BASE;
    GError **error = call->takes_what_fits && can_be_left_out ? &call->omission : &call->error;

    if (*error == NULL && !call_has_failed(call))
        set_limit_error(call, limit, error);
}

void call_derive(Call *call, size_t bytes)
{
    if ((call->derived += bytes) > call->growth_allowance)
        call_exceed(call, LIMIT_GROWTH);
}

void call_reread(Call *call, size_t bytes)
{
    if ((call->reread += bytes) > rereading_allowance(call))
        call_exceed(call, LIMIT_REREADING);
}

void set_memory_error(GError **error)
{
    g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY, "out of memory");
}

bool call_finish(Call *call, GError **error)
{
    if (!call_has_failed(call))
        return true;
    if (call->error != NULL)
        g_propagate_error(error, g_steal_pointer(&call->error));
    else if (call->memory->past_limit)
        set_limit_error(call, LIMIT_MEMORY, error);
    else
        set_memory_error(error);
    return false;
}
