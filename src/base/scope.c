#include "base/scope.h"

#include "base/header-url.h"
#include "mime/field.h"
#include "url/not-urls.h"

static Base *read_base(Budget *budget, Span field, BasemailSource source, const Base *outer)
{
    if (field.length == 0)
        return NULL;

    g_auto(HeaderUrl) value;
    header_url_init(&value, budget, field,
                    source == BASEMAIL_SOURCE_CONTENT_LOCATION ? HEADER_LOCATION : HEADER_URL);

    Span url = header_url_read(&value);
    return looks_like_template(url) ? NULL : base_new(budget, url, source, outer);
}

static Base *read_declared_base(Budget *budget, const Entity *entity)
{
    Base *base = read_base(budget, entity_field(entity, FIELD_BASE), BASEMAIL_SOURCE_BASE, NULL);

    if (base != NULL)
        return base;
    return read_base(budget, entity_field(entity, FIELD_CONTENT_BASE), BASEMAIL_SOURCE_CONTENT_BASE,
                     NULL);
}

static bool yields_to_retrieval_url(const Base *outer)
{
    return outer == NULL || outer->source == BASEMAIL_SOURCE_RETRIEVAL;
}

/* An attached message has its own retrieval URL, but that is still the outermost layer. */
static Base *read_retrieval_base(Budget *budget, const Entity *entity, const Base *outer)
{
    const GPtrArray *names = budget->options->base_headers;
    Base *base = NULL;

    if (!entity->is_message || !yields_to_retrieval_url(outer))
        return NULL;
    for (size_t i = 0; base == NULL && i < names_count(names); i++)
        base = read_base(budget, entity_find_field(entity, names_get(names, i)),
                         BASEMAIL_SOURCE_RETRIEVAL, NULL);
    return base;
}

void scope_init(Scope *scope, Budget *budget, const Entity *entity, const Scope *outer)
{
    *scope = (Scope){.declared = read_declared_base(budget, entity)};

    bool declares = scope->declared != NULL;
    if (!declares)
        scope->declared = read_retrieval_base(budget, entity, outer->base);
    scope->location_base = scope->declared != NULL ? scope->declared : outer->base;

    /* Base and Content-Base outrank Content-Location even when it is relative (RFC 2110). */
    if (!declares)
        scope->located = read_base(budget, entity_field(entity, FIELD_CONTENT_LOCATION),
                                   BASEMAIL_SOURCE_CONTENT_LOCATION, scope->location_base);
    scope->base = scope->located != NULL ? scope->located : scope->location_base;
}

void scope_clear(Scope *scope)
{
    g_free(scope->declared);
    g_free(scope->located);
}

bool scope_would_obey(const Scope *scope, const BasemailOptions *options, Span field)
{
    return scope->declared == NULL && yields_to_retrieval_url(scope->location_base) &&
           names_contain(options->base_headers, field_name(field));
}
