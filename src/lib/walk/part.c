#include "walk/part.h"

#include "formats/media-types.h"
#include "mime/parameter.h"

static const struct {
    Span type;
    Span subtype;
    Syntax syntax;
} media_types[] = {
    {SPAN_INIT("text"), SPAN_INIT("plain"), SYNTAX_TEXT},
    {SPAN_INIT("text"), SPAN_INIT("html"), SYNTAX_HTML},
    {SPAN_INIT("text"), SPAN_INIT("css"), SYNTAX_CSS},
    {SPAN_INIT("text"), SPAN_INIT("x-amp-html"), SYNTAX_HTML},
    {SPAN_INIT("text"), SPAN_INIT("markdown"), SYNTAX_MARKDOWN},
    {SPAN_INIT("text"), SPAN_INIT("x-markdown"), SYNTAX_MARKDOWN},
    {SPAN_INIT("text"), SPAN_INIT("uri-list"), SYNTAX_URI_LIST},
    {SPAN_INIT("application"), SPAN_INIT("xhtml+xml"), SYNTAX_XML},
    {SPAN_INIT("image"), SPAN_INIT("svg+xml"), SYNTAX_XML},
};

Syntax syntax_of_entity(const Entity *entity)
{
    if (entity->kind != ENTITY_LEAF)
        return SYNTAX_NONE;
#pragma GCC unroll 16
    for (size_t i = 0; i < G_N_ELEMENTS(media_types); i++) {
        if (span_equal_nocase(entity->subtype, media_types[i].subtype) &&
            span_equal_nocase(entity->type, media_types[i].type))
            return media_types[i].syntax;
    }
    return SYNTAX_NONE;
}

bool entity_is_html(const Entity *entity)
{
    return entity_is(entity, "text", "html x-amp-html") ||
           entity_is(entity, "application", "xhtml+xml");
}

bool entity_is_named_as_page(const Entity *entity, Memory *memory)
{
    g_auto(Buffer) name = buffer_new(memory);

    parameters_append_file_name(entity, &name);
    return strcmp(media_type_of_name(buffer_span(&name)), "text/html") == 0;
}

bool entity_is_readable(const Entity *entity)
{
    if (entity_is(entity, "text", "*"))
        return !span_in_list_nocase(entity->subtype, "calendar x-vcalendar vcard x-vcard directory "
                                                     "rtf css xml javascript");
    /* A multipart that names no boundary is a leaf. */
    return entity_is(entity, "multipart", "*") || entity_is(entity, "application", "pgp") ||
           entity_is(entity, "message",
                     "delivery-status disposition-notification feedback-report global-* "
                     "external-body partial");
}

const Part *part_last_child(const Part *multipart)
{
    const Part *child = multipart + 1;

    while (part_end(child) < part_end(multipart))
        child = part_end(child);
    return child;
}

static void append_component(Buffer *out, size_t start, unsigned number)
{
    if (out->length > start)
        buffer_append_byte(out, '.');
    if (number > 0)
        buffer_append_number(out, number);
    else
        buffer_append(out, SPAN("TEXT"));
}

/* A message's own multipart adds nothing to the numbers of the parts in it. */
static void append_prefix(const Part *part, Buffer *out, size_t start)
{
    if (part->parent != NULL)
        append_prefix(part->parent, out, start);
    if (!part->entity->is_message)
        append_component(out, start, part->position);
    else if (part->entity->kind != ENTITY_MULTIPART)
        append_component(out, start, 1);
}

void part_append_number(const Part *part, Buffer *out)
{
    size_t start = out->length;

    append_prefix(part, out, start);
    if (part->entity->is_message && part->entity->kind == ENTITY_MULTIPART)
        append_component(out, start, 0);
}

/* Senders also put the images of a message beside its text, in a multipart/mixed. */
static Related *content_ids_of_message(const Part *part, Call *call)
{
    while (!part->entity->is_message)
        part = part->parent;
    if (part->content_ids != NULL)
        return part->content_ids;

    Related *ids = memory_allocate(call->memory, sizeof *ids);
    if (ids == NULL)
        return NULL;
    *ids = related_new(call);
    for (const Entity *entity = part->entity + 1; entity < entity_after(part->entity);) {
        if (!entity->is_message)
            related_add_content_id(ids, entity);
        entity = entity->is_message ? entity_after(entity) : entity + 1;
    }
    related_seal(ids);
    return ((Part *)part)->content_ids = ids;
}

static const Entity *find_under(const Base *base, Span url, Related *related)
{
    g_auto(Buffer) resolved = buffer_new(related->call->memory);

    if (base == NULL || !base_is_well_formed(base->url.text))
        return NULL;
    base_append_resolved(base, url, false, &resolved);
    return related_find(related, buffer_span(&resolved));
}

/*
 * Word and Excel save under file: URLs. No link is resolved there, but it can name a part. Excel
 * also adds a base element with backslashes, so the base around that is tried too.
 */
static const Entity *find_under_refused_base(const Link *link, Related *related)
{
    if (link->resolves || link->url.length == 0 || link->reason == BASEMAIL_REASON_FRAGMENT)
        return NULL;

    const Entity *target = find_under(link->base, link->url, related);
    return target != NULL ? target
                          : find_under(passage_outer_base(link->passage), link->url, related);
}

/* Browsers save a part under the usual form of its URL, which a page need not have written. */
static const Entity *find_absolute(Span url, Related *related)
{
    const Entity *target = related_find(related, url);
    Span scheme = url_scheme(url, URL_RFC3986);
    Span origin = span_between(url.data, span_end(url_net_loc(span_skip(url, scheme.length))));
    Span port = span_equal_nocase(scheme, SPAN("https:")) ? SPAN(":443") : SPAN(":80");
    g_auto(Buffer) usual = buffer_new(related->call->memory);

    if (target != NULL || !span_in_list_nocase(scheme, "http: https:") ||
        string_table_is_empty(&related->locations))
        return target;
    buffer_append(&usual,
                  span_head(origin, origin.length - (span_ends(origin, port) ? port.length : 0)));
    for (size_t i = 0; i < usual.length; i++)
        usual.data[i] = byte_lower(usual.data[i]);
    if (span_equal(buffer_span(&usual), origin))
        return NULL;
    buffer_append(&usual, span_skip(url, origin.length));
    return related_find(related, buffer_span(&usual));
}

const Part *link_find_target(const Link *link, const Part *part, Call *call)
{
    const Entity *target = link->target;
    Span url = link->url;

    if (link->reference->role == ROLE_LOCATION || link->reference->role == ROLE_BASE ||
        part->is_stand_in)
        return NULL;
    if (link->action == BASEMAIL_ACTION_ABSOLUTE && part->related != NULL)
        target = find_absolute(url, part->related);
    else if (target == NULL && part->related != NULL)
        target = find_under_refused_base(link, part->related);
    if (target == NULL && span_starts_nocase(url, SPAN("cid:"))) {
        Related *ids = content_ids_of_message(part, call);

        target = ids != NULL ? related_find(ids, url) : NULL;
    }
    return target != NULL ? part_of(part, target) : NULL;
}

void part_clear(Part *part)
{
    scope_clear(&part->scope);
    if (part->content_ids != NULL)
        related_clear(part->content_ids);
    g_free(part->content_ids);
}
