#include "rewrite/edit.h"

#include "bytes/search.h"
#include "url/ascii.h"

static void commit(Job *job, Edits *edits, Span old)
{
    job_grow(job, old.length, edits->text.length - edits->committed);
    edits_commit(edits, old);
}

/* The raw bytes behind those of the URL from @start to @end. */
static Span locate(Job *job, const char *start, const char *end)
{
    Reading *reading = &job->reading;

    return reading_locate(reading, (size_t)(start - reading->url.data), (size_t)(end - start));
}

/* The same, for an edit that could run into an escape before it. */
static Span begin_edit(Job *job, Edits *edits, const char *start, const char *end)
{
    const char *at = locate(job, start, start).data;
    size_t count = edits_count(edits);

    if (count == 0 || span_end(edits_get(edits, count - 1)->old) != at)
        reading_close_escapes(&job->reading, at, &edits->text);
    return span_between(at, locate(job, end, end).data);
}

/* Only a browser would read the backslashes of @piece as slashes, so they are written as such. */
static void straighten(Job *job, Edits *edits, Span piece)
{
    const Reading *reading = &job->reading;

    if (reading->url.data == reading->written.data)
        return;
    for (const char *at = piece.data; at < span_end(piece); at++) {
        if (*at != reading->written.data[at - reading->url.data]) {
            buffer_append_byte(&edits->text, *at);
            commit(job, edits, locate(job, at, at + 1));
        }
    }
}

void edit_resolve(Job *job, const Reference *reference, const Base *base, Edits *edits)
{
    Span url = job->reading.url;
    Span end = {span_end(url), 0};
    Buffer *pieces = &job->scratch;
    UrlMerge merge;

    pieces->length = 0;
    BUFFER_PUSH(pieces, end);
    url_merge_init(&merge, &base->url, url);
    for (Span piece; url_merge_previous(&merge, &piece);)
        BUFFER_PUSH(pieces, piece);
    if (job->memory.exhausted)
        return;

    /* The pieces run backwards. The prefix replaces what precedes the first; other gaps go. */
    const Span *last = BUFFER_ITEMS(pieces, Span);
    const Span *piece = last + BUFFER_COUNT(pieces, Span) - 1;
    UrlPrefix prefix = url_merge_prefix(&merge);
    Span old = begin_edit(job, edits, url.data, piece->data);

    place_append(&edits->text, reference->place, prefix.inherited, piece == last);
    for (size_t i = 0; i < prefix.climb_length; i++)
        buffer_append_byte(&edits->text, url_climb_byte(i));
    commit(job, edits, old);
    for (; piece > last; piece--) {
        straighten(job, edits, *piece);
        if (span_end(*piece) < piece[-1].data)
            commit(job, edits, begin_edit(job, edits, span_end(*piece), piece[-1].data));
    }
}

void edit_replace(Job *job, const Reference *reference, const char *url, Edits *edits)
{
    if (!url_is_absolute(span_of_string(url), URL_RFC3986)) {
        job_fail(job, BASEMAIL_ERROR_INVALID, "a replacement is not an absolute URL");
        return;
    }
    job->scratch.length = 0;
    url_append_ascii(&job->scratch, span_of_string(url));
    reading_close_escapes(&job->reading, reference->raw.data, &edits->text);
    place_append(&edits->text, reference->place, buffer_span(&job->scratch), true);
    commit(job, edits, reference->raw);
}

void edit_remove_attribute(const Reference *reference, Edits *edits)
{
    /* The tag is complete, so there is a next byte. It must not join what came before. */
    char next = *span_end(reference->whole);

    if (next != '>' && !byte_is_space(next))
        buffer_append_byte(&edits->text, ' ');
    edits_commit(edits, reference->whole);
}
