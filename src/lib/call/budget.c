#include "call/budget.h"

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

static size_t rereading_allowance(const Budget *budget)
{
    return scale(budget->input_size, 3, SPARE_REREADING);
}

void budget_init(Budget *budget, const BasemailOptions *options, size_t input_size, Memory *memory)
{
    options = options_or_defaults(options);

    const BasemailLimits *limits = &options->limits;
    *budget = (Budget){
        .options = options,
        .memory = memory,
        .input_size = input_size,
        .growth_allowance = scale(input_size, limits->growth_factor, limits->growth_size),
    };
    /* A host that allows more growth has to allow the memory for it too. */
    *memory = (Memory){.limit = scale(input_size, MAX(limits->growth_factor, 4) - 2,
                                      scale(limits->growth_size, 1, SPARE_MEMORY))};
    if (input_size > limits->message_size)
        budget_exceed(budget, LIMIT_MESSAGE);
}

void budget_clear(Budget *budget)
{
    g_clear_error(&budget->error);
    g_clear_error(&budget->omission);
}

void budget_fail(Budget *budget, BasemailError code, const char *message)
{
    if (!budget_has_failed(budget))
        g_set_error_literal(&budget->error, BASEMAIL_ERROR, (int)code, message);
}

static void set_limit_error(const Budget *budget, Limit limit, GError **error)
{
    const BasemailLimits *limits = &budget->options->limits;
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
        [LIMIT_GROWTH] = {"growth", budget->growth_allowance, "bytes"},
        [LIMIT_REREADING] = {"nested digests", rereading_allowance(budget), "bytes"},
        [LIMIT_MEMORY] = {"memory", budget->memory->limit, "bytes"},
    };

    g_set_error(error, BASEMAIL_ERROR, BASEMAIL_ERROR_LIMIT, "past the %s limit of %zu %s",
                table[limit].name, table[limit].value, table[limit].unit);
}

void budget_exceed(Budget *budget, Limit limit)
{
    bool can_be_left_out = limit == LIMIT_NESTING || limit == LIMIT_PARTS ||
                           limit == LIMIT_HEADER || limit == LIMIT_BASE;
    GError **error =
        budget->takes_what_fits && can_be_left_out ? &budget->omission : &budget->error;

    if (*error == NULL && !budget_has_failed(budget))
        set_limit_error(budget, limit, error);
}

void budget_derive(Budget *budget, size_t bytes)
{
    if ((budget->derived += bytes) > budget->growth_allowance)
        budget_exceed(budget, LIMIT_GROWTH);
}

void budget_reread(Budget *budget, size_t bytes)
{
    if ((budget->reread += bytes) > rereading_allowance(budget))
        budget_exceed(budget, LIMIT_REREADING);
}

void set_memory_error(GError **error)
{
    g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY, "out of memory");
}

bool budget_finish(Budget *budget, GError **error)
{
    if (!budget_has_failed(budget))
        return true;
    if (budget->error != NULL)
        g_propagate_error(error, g_steal_pointer(&budget->error));
    else if (budget->memory->past_limit)
        set_limit_error(budget, LIMIT_MEMORY, error);
    else
        set_memory_error(error);
    return false;
}
