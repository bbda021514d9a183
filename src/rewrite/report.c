#include "rewrite/report.h"

static const char *base_text(const Base *base)
{
    return base != NULL ? base->url.text.data : NULL;
}

static BasemailSource base_source(const Base *base)
{
    return base != NULL ? base->source : BASEMAIL_SOURCE_NONE;
}

static void lower_from(Buffer *text, size_t start)
{
    for (size_t i = start; i < text->length; i++)
        text->data[i] = byte_lower(text->data[i]);
}

void report_entity(Job *job, const Entity *entity, unsigned depth, const Base *base, bool inherited)
{
    Buffer *type = &job->scratch;

    if (job->visitor.on_entity == NULL)
        return;
    type->length = 0;
    buffer_append(type, entity->type);
    buffer_append_byte(type, '/');
    buffer_append(type, entity->subtype);
    lower_from(type, 0);

    BasemailEntity report = {
        .part = buffer_string(&job->part),
        .content_type = buffer_string(type),
        .depth = depth,
        .base = base_text(base),
        .base_source = base_source(base),
        .inherited = inherited && base != NULL,
    };
    if (!job_has_failed(job))
        job->visitor.on_entity(&report, job->visitor.entity_data);
}

/* Fills the job's scratch buffer with "where" and "raw", and returns the offset of "raw". */
static size_t write_strings(const Site *site, const Reference *reference)
{
    Buffer *strings = &site->job->scratch;

    strings->length = 0;
    if (reference->element.length > 0) {
        ascii_view_append_utf8(site->view, reference->element, strings);
        buffer_append_byte(strings, '@');
    }
    buffer_append(strings, reference->name);
    if (reference->element.length > 0)
        lower_from(strings, 0);
    buffer_append_byte(strings, '\0');

    size_t raw = strings->length;
    ascii_view_append_utf8(site->view, reference->raw, strings);
    return raw;
}

static const char *write_url(Job *job, const Finding *finding)
{
    Span url = finding->meaning->url;

    job->resolved.length = 0;
    if (finding->action == BASEMAIL_ACTION_ABSOLUTE)
        buffer_append(&job->resolved, url);
    else if (finding->resolvable && finding->reason != BASEMAIL_REASON_CONTENT_ID)
        url_resolve_append(&finding->base->url, url, &job->resolved);
    else
        return NULL;
    /* A listing must not outgrow its message any more than a rewrite may. */
    if (!job->editing)
        job_grow(job, url.length, job->resolved.length);
    return buffer_string(&job->resolved);
}

bool report_reference(const Site *site, const Finding *finding, char **replacement)
{
    Job *job = site->job;
    const Visitor *visitor = &job->visitor;
    size_t raw = write_strings(site, finding->reference);
    BasemailReference report = {
        .part = buffer_string(&job->part),
        .where = buffer_string(&job->scratch),
        .url = write_url(job, finding),
        .base = base_text(finding->base),
        .base_source = base_source(finding->base),
        .action = finding->action,
        .reason = finding->reason,
    };

    if (job_has_failed(job))
        return false;
    report.raw = report.where + raw;
    if (visitor->replace == NULL) {
        visitor->on_reference(&report, visitor->reference_data);
        return true;
    }

    g_autofree char *answer = visitor->replace(&report, visitor->reference_data);
    if (answer == NULL || finding->fixed)
        return true;
    if (strcmp(answer, report.raw) == 0)
        return false;
    if (finding->action == BASEMAIL_ACTION_KEPT || strcmp(answer, report.url) != 0)
        *replacement = g_steal_pointer(&answer);
    return true;
}
