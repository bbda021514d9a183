#include "base/scope.h"

#include "base/feed.h"
#include "base/header-url.h"
#include "mime/field.h"
#include "url/not-urls.h"

/* No byte of a field becomes more than this many of a base, once it is decoded. */
#define MOST_EXPANSION 16

static Base *read_base(Call *call, Span field, BasemailSource source, const Base *outer)
{
    if (field.length == 0)
        return NULL;

    g_auto(HeaderUrl) value;
    header_url_init(&value, call, field,
                    source == BASEMAIL_SOURCE_CONTENT_LOCATION ? HEADER_LOCATION : HEADER_URL);

    Span url = header_url_read(&value);
    Base *base = looks_like_template(url) ? NULL : base_new(call, url, source, outer);

    if (base != NULL)
        base->header_name = value.reference.name;
    return base;
}

static Base *read_declared_base(Call *call, const Entity *entity)
{
    Base *base = read_base(call, entity_field(entity, FIELD_BASE), BASEMAIL_SOURCE_BASE, NULL);

    if (base != NULL)
        return base;
    return read_base(call, entity_field(entity, FIELD_CONTENT_BASE), BASEMAIL_SOURCE_CONTENT_BASE,
                     NULL);
}

static bool yields_to_retrieval_url(const Base *outer)
{
    return outer == NULL || outer->source == BASEMAIL_SOURCE_RETRIEVAL;
}

/* A part may have its own retrieval URL, but that is still the outermost layer. */
static Base *read_retrieval_base(Call *call, const Entity *entity, const Base *outer)
{
    const GPtrArray *names = call->options->base_headers;
    Base *base = NULL;

    if (!yields_to_retrieval_url(outer))
        return NULL;
    for (size_t i = 0; base == NULL && i < names_count(names); i++)
        base = read_base(call, entity_find_field(entity, names_get(names, i)),
                         BASEMAIL_SOURCE_RETRIEVAL, NULL);
    return base;
}

static bool yields_to_feed(const Base *outer)
{
    return outer == NULL || outer->is_from_feed;
}

static Base *read_feed_base(Call *call, const Entity *entity)
{
    Span fields[MOST_FEED_FIELDS];
    size_t count = feed_find_fields(entity, fields);
    Base *base = NULL;

    for (size_t i = 0; base == NULL && i < count; i++)
        base = read_base(call, fields[i], BASEMAIL_SOURCE_RETRIEVAL, NULL);
    if (base != NULL)
        base->is_from_feed = true;
    return base;
}

G_GNUC_NO_INLINE void scope_read(Scope *scope)
{
    Call *call = scope->call;
    const Entity *entity = g_steal_pointer(&scope->unread);
    const Base *outer = scope->outer_base;

    scope->declared = read_declared_base(call, entity);

    bool declares = scope->declared != NULL;
    if (!declares)
        scope->declared = read_retrieval_base(call, entity, outer);
    if (scope->declared == NULL && scope->is_feed_item && yields_to_feed(outer))
        scope->declared = read_feed_base(call, entity);
    scope->location_base = scope->declared != NULL ? scope->declared : outer;

    /* Base and Content-Base outrank Content-Location even when it is relative (RFC 2110). */
    if (!declares)
        scope->located = read_base(call, entity_field(entity, FIELD_CONTENT_LOCATION),
                                   BASEMAIL_SOURCE_CONTENT_LOCATION, scope->location_base);
    scope->base = scope->located != NULL ? scope->located : scope->location_base;
}

/*
 * Reading a base takes longer than searching most text for links, so it waits for the first link.
 * One that could be past the limit does not wait, or its refusal would depend on the links.
 */
static bool can_wait(const Call *call, const Entity *entity)
{
    size_t length =
        entity_field(entity, FIELD_BASE).length + entity_field(entity, FIELD_CONTENT_BASE).length;

    return length > 0 && length <= call->options->limits.base_size / MOST_EXPANSION;
}

void scope_init(Scope *scope, Call *call, const Entity *entity, const Scope *outer)
{
    Span feed_fields[MOST_FEED_FIELDS];
    bool names_feed = feed_find_fields(entity, feed_fields) > 0;

    *scope = (Scope){
        .is_feed_item = names_feed || (outer->is_feed_item && !entity->is_message),
        .has_markdown =
            names_feed ? feed_has_markdown(entity) : outer->has_markdown && !entity->is_message,
        .unread = entity,
        .outer_base = scope_base(outer),
        .call = call,
    };
    if (!can_wait(call, entity))
        scope_read(scope);
}

void scope_clear(Scope *scope)
{
    g_free(scope->declared);
    g_free(scope->located);
}

bool scope_would_obey(const Scope *scope, const BasemailOptions *options, Span field)
{
    const Base *base = scope_location_base(scope);

    if (scope->declared != NULL && scope->declared->header_name.data == field.data)
        return true;
    if (options->base_headers != NULL && names_contain(options->base_headers, field_name(field)))
        return scope->declared != NULL ? base->is_from_feed : yields_to_retrieval_url(base);
    return scope->is_feed_item && yields_to_feed(base) && feed_is_url_field(field);
}

const char *scope_suggest_header(const Entity *entity)
{
    static const char *const names[][2] = {
        {"snapshot-content-location", "Snapshot-Content-Location"},
        {"x-url", "X-URL"},
        {"archived-at", "Archived-At"},
        {"x-archived-at", "X-Archived-At"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        Span field = entity_find_field(entity, span_of_string(names[i][0]));

        if (field.length > 0 && base_is_well_formed(header_single_url(field, HEADER_URL).raw))
            return names[i][1];
    }
    return NULL;
}
