#include "rewrite/job.h"

void job_init(Job *job, const BasemailOptions *options, size_t input_size)
{
    Memory *memory = &job->memory;

    *job = (Job){
        .options = options_or_defaults(options),
        .part = buffer_new(memory),
        .resolved = buffer_new(memory),
        .scratch = buffer_new(memory),
    };
    reading_init(&job->reading, memory);
    meaning_init(&job->meaning, memory);

    const BasemailLimits *limits = &job->options->limits;
    if (!g_size_checked_mul(&job->allowance, input_size, limits->growth_factor) ||
        !g_size_checked_add(&job->allowance, job->allowance, limits->growth_size))
        job->allowance = G_MAXSIZE;
    if (input_size > limits->message_size)
        job_exceed(job, LIMIT_MESSAGE);
}

void job_clear(Job *job)
{
    g_clear_error(&job->error);
    reading_clear(&job->reading);
    meaning_clear(&job->meaning);
    buffer_clear(&job->part);
    buffer_clear(&job->resolved);
    buffer_clear(&job->scratch);
}

void job_fail(Job *job, BasemailError code, const char *message)
{
    if (!job_has_failed(job))
        g_set_error_literal(&job->error, BASEMAIL_ERROR, (int)code, message);
}

void job_exceed(Job *job, Limit limit)
{
    const BasemailLimits *limits = &job->options->limits;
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
        [LIMIT_GROWTH] = {"growth", job->allowance, "bytes"},
    };
    g_autofree char *message = g_strdup_printf("past the %s limit of %zu %s", table[limit].name,
                                               table[limit].value, table[limit].unit);

    job_fail(job, BASEMAIL_ERROR_LIMIT, message);
}

void job_grow(Job *job, size_t removed, size_t inserted)
{
    job->grown += (gint64)inserted - (gint64)removed;
    if (job->grown > 0 && (guint64)job->grown > job->allowance)
        job_exceed(job, LIMIT_GROWTH);
}

void job_unpack(Job *job, size_t size)
{
    job->unpacked += size;
    if (job->unpacked > job->allowance)
        job_exceed(job, LIMIT_GROWTH);
}

void set_memory_error(GError **error)
{
    g_set_error_literal(error, BASEMAIL_ERROR, BASEMAIL_ERROR_MEMORY, "out of memory");
}

bool job_finish(Job *job, GError **error)
{
    if (!job_has_failed(job))
        return true;
    if (job->error != NULL)
        g_propagate_error(error, g_steal_pointer(&job->error));
    else
        set_memory_error(error);
    return false;
}
