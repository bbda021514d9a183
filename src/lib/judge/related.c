#include "judge/related.h"

#include "base/header-url.h"
#include "mime/encoded-words.h"
#include "mime/field.h"
#include "url/ascii.h"
#include "url/not-urls.h"
#include "url/whatwg.h"

enum {
    NAME_CONTENT_ID = 1U << 0,
    NAME_FIXED = 1U << 1, /* a location that cannot be resolved or changed */
    NAME_PINNED = 1U << 2,
};

Related related_new(Call *call)
{
    Memory *memory = call->memory;

    return (Related){call,  string_table_new(memory), string_table_new(memory),
                     false, buffer_new(memory),       buffer_new(memory)};
}

void related_clear(Related *related)
{
    string_table_clear(&related->names);
    string_table_clear(&related->locations);
    buffer_clear(&related->resolved);
    buffer_clear(&related->ascii);
}

static Span drop_fragment(Span url)
{
    return span_between(url.data, search_byte(url.data, span_end(url), '#'));
}

static Span resolve(Related *related, const Base *base, Span url)
{
    related->resolved.length = 0;
    base_append_resolved(base, url, false, &related->resolved);
    /* Each reference is resolved up to four times, to be compared. */
    call_derive(related->call, related->resolved.length / 4);
    return drop_fragment(buffer_span(&related->resolved));
}

static Span to_ascii(Related *related, Span url)
{
    if (url_is_ascii(url))
        return url;
    related->ascii.length = 0;
    url_append_ascii(&related->ascii, url);
    return buffer_span(&related->ascii);
}

void related_add_content_id(Related *related, const Entity *entity)
{
    if (!entity_has(entity, FIELD_CONTENT_ID))
        return;

    Span id = header_value_url(field_value(entity_field(entity, FIELD_CONTENT_ID)), HEADER_URL).raw;
    if (id.length > 0)
        string_table_add(&related->names, (StringEntry){id, SPAN(""), entity, NAME_CONTENT_ID});

    /* Some programs fold a long ID by encoding it, brackets and all or not. */
    g_auto(Buffer) decoded = buffer_new(related->call->memory);
    Span value = field_value(entity_field(entity, FIELD_CONTENT_ID));

    if (words_find(value).length > 0 && words_decode(value, &decoded)) {
        id = header_value_url(buffer_span(&decoded), HEADER_URL).raw;
        string_table_add(&related->names, (StringEntry){id, SPAN(""), entity, NAME_CONTENT_ID});
    }
}

static void add_location(Related *related, const Entity *entity, Span url, const Base *base,
                         bool protected)
{
    if (url_is_absolute(url, base != NULL ? base->url.rules : URL_RFC3986)) {
        string_table_add(&related->locations,
                         (StringEntry){to_ascii(related, url), url, entity, 0});
        return;
    }
    if (!base_is_usable(base) || looks_like_template(url)) {
        string_table_add(&related->names, (StringEntry){url, SPAN(""), entity, NAME_FIXED});
        return;
    }

    Span resolved = resolve(related, base, url);
    bool fixed = protected || (base->follows_browsers && whatwg_differs(url, base->is_special));

    string_table_add(&related->names, (StringEntry){url, resolved, entity, fixed ? NAME_FIXED : 0});
    string_table_add(&related->locations,
                     (StringEntry){to_ascii(related, resolved), resolved, entity, 0});
    related->has_movable |= !fixed;
}

/* Of several such fields, some clients take the first and some the last. */
void related_add_locations(Related *related, const Entity *entity, const Base *base, bool protected)
{
    for (size_t i = 0; i < entity->field_count && entity_has(entity, FIELD_CONTENT_LOCATION); i++) {
        if (header_kind(entity_field_at(entity, i)) != HEADER_LOCATION)
            continue;

        g_auto(HeaderUrl) location;
        header_url_init(&location, related->call, entity_field_at(entity, i), HEADER_LOCATION);

        Span url = drop_fragment(header_url_read(&location));
        if (url.length > 0 && !call_has_failed(related->call))
            add_location(related, entity, url, base, protected);
    }
}

void related_seal(Related *related)
{
    string_table_seal(&related->names);
    string_table_seal(&related->locations);
}

static const StringEntry *find_location(Related *related, Span url)
{
    if (string_table_is_empty(&related->locations))
        return NULL;
    return string_table_find(&related->locations, to_ascii(related, drop_fragment(url)));
}

/* RFC 2392 has the ID percent-encoded, but many senders write it as it is. */
static const StringEntry *find_content_id(const Related *related, Span id)
{
    const StringEntry *entry = string_table_find(&related->names, id);

    if (entry == NULL)
        entry = string_table_find(&related->names, id = drop_fragment(id));
    if (entry == NULL && id.length <= related->call->options->limits.header_size &&
        span_has(id, '%')) {
        g_autofree char *decoded = g_uri_unescape_segment(id.data, span_end(id), NULL);

        entry =
            decoded != NULL ? string_table_find(&related->names, span_of_string(decoded)) : NULL;
    }
    return entry != NULL && (entry->flags & NAME_CONTENT_ID) ? entry : NULL;
}

const Entity *related_find(Related *related, Span url)
{
    const StringEntry *entry =
        span_starts_nocase(url, SPAN("cid:")) ? find_content_id(related, span_skip(url, 4)) : NULL;

    if (entry == NULL)
        entry = find_location(related, url);
    return entry != NULL ? entry->owner : NULL;
}

/* How @url is tied to a part by what it resolves to. */
static Tie tie_by_url(Related *related, Span url, const Base *base)
{
    if (base == NULL || string_table_is_empty(&related->locations))
        return (Tie){NULL, BASEMAIL_REASON_NONE};

    Span resolved = resolve(related, base, url);
    const StringEntry *entry = find_location(related, resolved);
    if (entry == NULL)
        return (Tie){NULL, BASEMAIL_REASON_NONE};

    /* A base has "%20" where a location may have a space, and the two strings would differ. */
    bool stays_equal = span_starts(entry->value, span_head(resolved, base->url.directory.length));
    return (Tie){entry->owner, stays_equal ? BASEMAIL_REASON_NONE : BASEMAIL_REASON_RELATED};
}

Tie related_tie_reference(Related *related, const Span spellings[2], const Base *base, bool stays)
{
    Tie tie = tie_by_url(related, spellings[0], base);
    StringEntry *entry = string_table_find(&related->names, drop_fragment(spellings[0]));

    if (entry == NULL)
        entry = string_table_find(&related->names, drop_fragment(spellings[1]));
    if (entry == NULL)
        return tie;

    /* A backslash in content becomes a slash, and one in a header does not. */
    if (stays || base == NULL || tie.keep != BASEMAIL_REASON_NONE || entry->flags != 0 ||
        span_has(entry->key, '\\') || !span_equal(resolve(related, base, entry->key), entry->value))
        entry->flags |= NAME_PINNED;
    if (tie.target == NULL)
        tie.target = entry->owner;
    if (entry->flags & NAME_PINNED)
        tie.keep =
            entry->flags & NAME_CONTENT_ID ? BASEMAIL_REASON_CONTENT_ID : BASEMAIL_REASON_RELATED;
    return tie;
}

BasemailReason related_check_location(const Related *related, Span location)
{
    const StringEntry *entry = string_table_find(&related->names, drop_fragment(location));

    return entry != NULL && (entry->flags & NAME_PINNED) ? BASEMAIL_REASON_RELATED
                                                         : BASEMAIL_REASON_NONE;
}
