#include "rewrite/scope.h"

#include "mime/field.h"
#include "rewrite/location.h"

static Base *read_base(Job *job, Span field, BasemailSource source, const Base *outer)
{
    bool is_location = source == BASEMAIL_SOURCE_CONTENT_LOCATION;

    if (field.length == 0)
        return NULL;

    g_auto(Location) location;
    location_init(&location, job, field, is_location ? HEADER_LOCATION : HEADER_URL);
    return base_new(job, location_url(&location, job), source, outer);
}

static Span find_field(const Entity *entity, Span name)
{
    for (size_t i = 0; i < entity->field_count; i++) {
        if (field_is(entity_field_at(entity, i), name))
            return entity_field_at(entity, i);
    }
    return SPAN("");
}

static Base *read_declared_base(Job *job, const Entity *entity)
{
    Base *base = read_base(job, entity_field(entity, FIELD_BASE), BASEMAIL_SOURCE_BASE, NULL);

    if (base != NULL)
        return base;
    return read_base(job, entity_field(entity, FIELD_CONTENT_BASE), BASEMAIL_SOURCE_CONTENT_BASE,
                     NULL);
}

/* An attached message has its own retrieval URL, but that is still the outermost layer. */
static Base *read_retrieval_base(Job *job, const Entity *entity, const Base *outer)
{
    const GPtrArray *names = job->options->base_headers;
    Base *base = NULL;

    if (!entity->is_message || (outer != NULL && outer->source != BASEMAIL_SOURCE_RETRIEVAL))
        return NULL;
    for (size_t i = 0; base == NULL && i < names_count(names); i++)
        base = read_base(job, find_field(entity, names_get(names, i)), BASEMAIL_SOURCE_RETRIEVAL,
                         NULL);
    return base;
}

static BasemailReason find_protection(const Job *job, const Entity *entity, const Scope *outer)
{
    const Entity *parent = entity->parent;

    if (outer->keep != BASEMAIL_REASON_NONE)
        return outer->keep;
    if (parent != NULL && parent->kind == ENTITY_MULTIPART &&
        span_in_list_nocase(parent->subtype, "signed encrypted"))
        return BASEMAIL_REASON_SIGNED;
    if (job->options->keep_dkim && entity->is_message &&
        (entity_has(entity, FIELD_DKIM_SIGNATURE) ||
         entity_has(entity, FIELD_ARC_MESSAGE_SIGNATURE)))
        return BASEMAIL_REASON_DKIM;
    return BASEMAIL_REASON_NONE;
}

static bool is_attached(const Entity *entity, const Scope *outer)
{
    if (outer->attached && !entity->is_message)
        return true;
    if (!entity_has(entity, FIELD_CONTENT_DISPOSITION))
        return false;

    Span value = field_value(entity_field(entity, FIELD_CONTENT_DISPOSITION));
    field_take_delimiter(&value, '"');
    return span_equal_nocase(field_take_token(&value), SPAN("attachment"));
}

void scope_init(Scope *scope, Job *job, const Entity *entity, const Scope *outer)
{
    *scope = (Scope){.keep = find_protection(job, entity, outer)};

    scope->declared = read_declared_base(job, entity);
    bool declares = scope->declared != NULL;
    if (!declares)
        scope->declared = read_retrieval_base(job, entity, outer->base);
    scope->location_base = scope->declared != NULL ? scope->declared : outer->base;

    /* Base and Content-Base outrank Content-Location even when it is relative (RFC 2110). */
    if (!declares)
        scope->located = read_base(job, entity_field(entity, FIELD_CONTENT_LOCATION),
                                   BASEMAIL_SOURCE_CONTENT_LOCATION, scope->location_base);
    scope->base = scope->located != NULL ? scope->located : scope->location_base;
    scope->attached =
        !job->options->attachments && scope->base == outer->base && is_attached(entity, outer);
}

void scope_clear(Scope *scope)
{
    g_free(scope->declared);
    g_free(scope->located);
}
