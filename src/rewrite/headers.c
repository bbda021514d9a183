#include "rewrite/headers.h"

#include "bytes/search.h"
#include "mime/encoded-words.h"
#include "mime/field.h"
#include "rewrite/location.h"
#include "rewrite/site.h"
#include "scan/text.h"

/* @text is what holds the location's raw bytes. */
static void scan_location(Site site, const Location *location, Span text)
{
    AsciiView view = ascii_view_of_utf8(text);
    Sink sink = site_sink(&site);

    site.view = &view;
    if (location->unreadable)
        site.keep = BASEMAIL_REASON_CHARSET;
    sink.found(&location->reference, sink.data);
}

/* An encoded location is edited in its decoded form and then written anew. */
static void scan_encoded_location(Site site, const Location *location, Span line_end)
{
    Edits *field_edits = site.edits;
    g_auto(Edits) edits = edits_new(&site.job->memory);
    g_auto(Buffer) edited = buffer_new(&site.job->memory);

    site.edits = &edits;
    scan_location(site, location, location->reference.raw);
    if (edits_count(&edits) > 0) {
        Splice url = splice_from(location->reference.raw, &edits, 0);

        splice_append(&url, &edited);
        words_encode(buffer_span(&edited), line_end, &field_edits->text);
        edits_commit(field_edits, location->encoded);
    }
}

static void scan_single_url(Site site, const Entity *entity, Span field, HeaderKind kind)
{
    g_auto(Location) location;

    location_init(&location, site.job, field, kind);
    if (location.encoded.length > 0)
        scan_encoded_location(site, &location, entity_line_end(entity));
    else
        scan_location(site, &location, field);
}

static void rewrite_field(Site site, const Entity *entity, Span field, HeaderKind kind, Edits *out)
{
    Job *job = site.job;
    g_auto(Edits) edits = edits_new(&job->memory);
    AsciiView view = ascii_view_of_utf8(field);

    site.edits = &edits;
    site.view = &view;
    if (kind == HEADER_URL || kind == HEADER_LOCATION) {
        scan_single_url(site, entity, field, kind);
    } else {
        Sink sink = site_sink(&site);

        header_scan(field, kind, &sink);
    }
    if (edits_count(&edits) == 0)
        return;
    if (span_chomp(field).length > job->options->limits.header_size)
        job_exceed(job, LIMIT_HEADER);
    else
        field_apply_edits(field, entity_line_end(entity), &edits, out);
}

static HeaderKind classify(const Job *job, Span field)
{
    HeaderKind kind = header_kind(field);
    const GPtrArray *names = job->options->url_headers;

    return kind == HEADER_OTHER && names != NULL && names_contain(names, field_name(field))
               ? HEADER_URL
               : kind;
}

/* A --base-header that gave no base must not be made into one, or a second run would obey it. */
static bool would_become_base(const Job *job, const Scope *scope, Span field)
{
    const Base *outer = scope->location_base;

    return scope->declared == NULL &&
           (outer == NULL || outer->source == BASEMAIL_SOURCE_RETRIEVAL) &&
           names_contain(job->options->base_headers, field_name(field));
}

void headers_rewrite(Job *job, const Entity *entity, const Scope *scope, Related *related,
                     Edits *out)
{
    if (scope->base == NULL && !job_is_listening(job))
        return;

    /* One search of the whole header is much faster than one for each field. */
    const char *end = span_end(entity->header);
    const char *wrapper = search_text_nocase(entity->header.data, end, TEXT_WRAPPER_OPENING);

    for (size_t i = 0; i < entity->field_count; i++) {
        Span field = entity_field_at(entity, i);
        HeaderKind kind = classify(job, field);
        bool wrapped = wrapper < span_end(field);

        if (wrapped)
            wrapper = search_text_nocase(span_end(field), end, TEXT_WRAPPER_OPENING);
        else if (kind == HEADER_OTHER)
            continue;

        Site site = {.job = job, .base = scope->base, .keep = scope->keep};
        if (kind == HEADER_LOCATION) {
            site.base = scope->location_base;
            site.related = related;
        } else if (would_become_base(job, scope, field)) {
            site.base = NULL;
        }
        rewrite_field(site, entity, field, kind, out);
    }
}
