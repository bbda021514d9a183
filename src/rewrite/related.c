#include "rewrite/related.h"

#include "bytes/search.h"
#include "mime/field.h"
#include "rewrite/guess.h"
#include "rewrite/location.h"
#include "url/ascii.h"

enum {
    NAME_CONTENT_ID = 1U << 0,
    NAME_FIXED = 1U << 1, /* a location that cannot be resolved or changed */
    NAME_PINNED = 1U << 2,
};

static Span drop_fragment(Span url)
{
    return span_between(url.data, search_byte(url.data, span_end(url), '#'));
}

static Span resolve(Job *job, const Base *base, Span url)
{
    job->resolved.length = 0;
    url_resolve_append(&base->url, url, &job->resolved);
    return drop_fragment(buffer_span(&job->resolved));
}

static Span to_ascii(Job *job, Span url)
{
    job->scratch.length = 0;
    url_append_ascii(&job->scratch, url);
    return buffer_span(&job->scratch);
}

static void add_location(Related *related, Job *job, Span field, const Scope *scope)
{
    g_auto(Location) location;

    location_init(&location, job, field, HEADER_LOCATION);

    Span url = drop_fragment(location_url(&location, job));
    const Base *base = scope->location_base;

    if (url.length == 0)
        return;
    if (url_is_absolute(url, base != NULL ? base->url.rules : URL_RFC3986)) {
        table_add(&related->locations, to_ascii(job, url), url, 0);
    } else if (!base_is_usable(base) || scope->keep != BASEMAIL_REASON_NONE ||
               guess_is_template(url)) {
        table_add(&related->names, url, SPAN(""), NAME_FIXED);
    } else {
        Span resolved = resolve(job, base, url);

        table_add(&related->names, url, resolved, 0);
        table_add(&related->locations, to_ascii(job, resolved), resolved, 0);
        job_unpack(job, resolved.length);
        related->has_movable = true;
    }
}

void related_init(Related *related, Job *job, const Entity *root, const Scope *scopes)
{
    *related = (Related){table_new(&job->memory), table_new(&job->memory), false};

    for (const Entity *entity = root + 1; entity < entity_after(root) && !job_has_failed(job);
         entity++) {
        Span id =
            header_value_url(field_value(entity_field(entity, FIELD_CONTENT_ID)), HEADER_URL).raw;

        if (id.length > 0)
            table_add(&related->names, id, SPAN(""), NAME_CONTENT_ID);
        /* Of duplicates, some clients take the first and some the last. */
        for (size_t i = 0; i < entity->field_count; i++) {
            if (header_kind(entity_field_at(entity, i)) == HEADER_LOCATION)
                add_location(related, job, entity_field_at(entity, i), &scopes[entity - root]);
        }
    }
    table_seal(&related->names);
    table_seal(&related->locations);
}

void related_clear(Related *related)
{
    table_clear(&related->names);
    table_clear(&related->locations);
}

static const Entry *find_location(const Related *related, Job *job, Span url)
{
    return table_find(&related->locations, to_ascii(job, drop_fragment(url)));
}

bool related_has_location(const Related *related, Job *job, Span url)
{
    return find_location(related, job, url) != NULL;
}

/* How @url is tied to a part by what it resolves to. */
static Tie check_resolved(const Related *related, Job *job, Span url, const Base *base)
{
    if (base == NULL || table_is_empty(&related->locations))
        return (Tie){BASEMAIL_REASON_NONE, false};

    Span resolved = resolve(job, base, url);
    const Entry *entry = find_location(related, job, resolved);
    /* A base has "%20" where a location may have a space, and the two strings would differ. */
    bool misses = entry != NULL &&
                  !span_starts(entry->value, span_head(resolved, base->url.directory.length));

    return (Tie){misses ? BASEMAIL_REASON_RELATED : BASEMAIL_REASON_NONE, entry != NULL};
}

Tie related_check_reference(Related *related, Job *job, const Span spellings[2], const Base *base)
{
    Tie by_url = check_resolved(related, job, spellings[0], base);
    Entry *entry = table_find(&related->names, drop_fragment(spellings[0]));

    if (entry == NULL)
        entry = table_find(&related->names, drop_fragment(spellings[1]));
    if (entry == NULL)
        return by_url;

    /* A backslash in content becomes a slash, and one in a header does not. */
    if (base == NULL || by_url.keep != BASEMAIL_REASON_NONE || entry->flags != 0 ||
        span_has(entry->key, '\\') || !span_equal(resolve(job, base, entry->key), entry->value))
        entry->flags |= NAME_PINNED;
    if (entry->flags & NAME_CONTENT_ID)
        return (Tie){BASEMAIL_REASON_CONTENT_ID, true};
    return (Tie){entry->flags & NAME_PINNED ? BASEMAIL_REASON_RELATED : BASEMAIL_REASON_NONE, true};
}

BasemailReason related_check_location(const Related *related, Span location)
{
    const Entry *entry = table_find(&related->names, drop_fragment(location));

    return entry != NULL && (entry->flags & NAME_PINNED) ? BASEMAIL_REASON_RELATED
                                                         : BASEMAIL_REASON_NONE;
}
