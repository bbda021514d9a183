#include "page/sanitise/resource.h"

#include "page/sanitise/allowed.h"

#define MAX_TYPE_WORD 127

static void append_type_word(Span word, Buffer *out)
{
    const char *end = search_word_end(word.data, span_end(span_head(word, MAX_TYPE_WORD)), "-.+");

    for (const char *at = word.data; at < end; at++)
        buffer_append_byte(out, byte_lower(*at));
}

void resource_append_type(const Entity *entity, Buffer *out)
{
    append_type_word(entity->type, out);
    APPEND(out, "/");
    append_type_word(entity->subtype, out);
}

/* Under none of these types does a browser show a document, should the URL be opened by itself. */
static bool has_inert_type(const Entity *entity)
{
    return (span_in_list_nocase(entity->type, "image audio video font") &&
            !span_has(entity->subtype, '+')) ||
           entity_is(entity, "application", "pdf zip") || entity_is(entity, "text", "plain");
}

static void append_base64(Page *page, Span content, Buffer *out)
{
    APPEND(out, ";base64,");
    if (page_has_room_for(page, out, content.length / 3 * 4))
        base64_append(out, content);
}

static size_t append_data(Page *page, const Part *part, bool with_type, Buffer *out)
{
    Body body;

    body_decode(&body, part->entity, out->memory);
    APPEND(out, "data:");
    if (with_type)
        resource_append_type(part->entity, out);
    else
        APPEND(out, "application/octet-stream");
    append_base64(page, body.content, out);
    page_check_body(page, &body);

    size_t size = body.content.length;
    body_clear(&body);
    return size;
}

/* SVG needs its type to be an image, and as an image it runs no script and loads nothing. */
size_t resource_append_part(Page *page, const Part *part, Buffer *out)
{
    return append_data(page, part,
                       has_inert_type(part->entity) || entity_is(part->entity, "image", "svg+xml"),
                       out);
}

size_t resource_append_download(Page *page, const Part *part, Buffer *out)
{
    return append_data(page, part, has_inert_type(part->entity), out);
}

void resource_append_text(Page *page, Span type, Span text, Buffer *out)
{
    APPEND(out, "data:");
    buffer_append(out, type);
    APPEND(out, ";charset=utf-8");
    append_base64(page, text, out);
}

static ResourceOutcome embed(Page *page, const Part *part, Buffer *out)
{
    size_t start = out->length;
    Embedding embedding;

    if (!embedding_begin(&embedding, page, part))
        return RESOURCE_MISSING;
    if (resource_append_part(page, part, out) == 0)
        out->length = start;
    embedding_end(&embedding, out->length - start);
    return out->length > start ? RESOURCE_WRITTEN : RESOURCE_MISSING;
}

ResourceOutcome resource_append(Source *source, const Reference *reference, ResourceKind kind,
                                UrlContext context, Buffer *out)
{
    Page *page = source->page;

    /* An empty URL would mean the document itself. */
    if (reference->raw.length == 0 || !page_has_room(page, out))
        return RESOURCE_MISSING;

    Destination destination = source_resolve(source, reference);
    if (destination.part != NULL && destination.part != source->part)
        return embed(page, destination.part, out);

    bool remote = allowed_as_remote(destination.url);
    if (remote && (kind == RESOURCE_MEDIA || !(page->flags & BASEMAIL_PAGE_REMOTE)))
        return RESOURCE_REMOTE;
    if (!remote && !span_starts_nocase(destination.url, SPAN("data:"))) {
        if (span_starts_nocase(destination.url, SPAN("cid:")))
            page_note_problem(page, PROBLEM_ABSENT_PART);
        return RESOURCE_MISSING;
    }
    escape_url(out, destination.url, context);
    return RESOURCE_WRITTEN;
}

void resource_append_part_id(const Page *page, const Part *part, Buffer *out)
{
    APPEND(out, "basemail-part-");
    buffer_append_number(out, page_part_number(page, part));
}

static Span fragment_of(Span url)
{
    return span_between(search_byte(url.data, span_end(url), '#'), span_end(url));
}

bool resource_append_hyperlink(Source *source, const Reference *reference, Buffer *out)
{
    Destination destination = source_resolve(source, reference);
    Span url = destination.url;

    /* Chromium saves a link within a page as an absolute URL. */
    if (destination.part == source->part && fragment_of(url).length > 0)
        url = fragment_of(url);
    if (allowed_as_link(url) || span_starts(url, SPAN("#"))) {
        escape_url(out, url, URL_IN_ATTRIBUTE);
        return true;
    }
    if (destination.part == NULL)
        return false;
    page_mark(source->page, destination.part, PART_LINKED);
    APPEND(out, "#");
    resource_append_part_id(source->page, destination.part, out);
    return true;
}
