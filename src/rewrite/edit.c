#include "rewrite/edit.h"

#include "bytes/search.h"
#include "url/ascii.h"

static void commit(Job *job, Edits *edits, Span old)
{
    size_t inserted = edits->text.length - edits->committed;

    if (inserted > 0 || old.length > 0) {
        edits_commit(edits, old);
        job_grow(job, old.length, inserted);
    }
}

/* Replaces the bytes of the URL from @start to @end with the pending text. */
static void commit_range(Job *job, Edits *edits, const char *start, const char *end)
{
    Reading *reading = &job->reading;

    commit(job, edits,
           reading_locate(reading, (size_t)(start - reading->url.data), (size_t)(end - start)));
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
            commit_range(job, edits, at, at + 1);
        }
    }
}

void edit_resolve(Job *job, const Reference *reference, const Base *base, Edits *edits)
{
    Span url = job->reading.url;
    Buffer *pieces = &job->scratch;
    UrlMerge merge;

    pieces->length = 0;
    url_merge_init(&merge, &base->url, url);
    for (Span piece; url_merge_previous(&merge, &piece);)
        BUFFER_PUSH(pieces, piece);

    UrlPrefix prefix = url_merge_prefix(&merge);
    place_append(&edits->text, reference->place, prefix.inherited, pieces->length == 0);
    for (size_t i = 0; i < prefix.climb_length; i++)
        buffer_append_byte(&edits->text, url_climb_byte(i));

    /* The prefix replaces what precedes the first piece; later gaps are simply removed. */
    const char *at = url.data;
    for (size_t i = BUFFER_COUNT(pieces, Span); i > 0; i--) {
        Span piece = BUFFER_ITEMS(pieces, Span)[i - 1];

        commit_range(job, edits, at, piece.data);
        straighten(job, edits, piece);
        at = span_end(piece);
    }
    if (at < span_end(url) || pieces->length == 0)
        commit_range(job, edits, at, span_end(url));
}

void edit_replace(Job *job, const Reference *reference, const char *url, Edits *edits)
{
    if (!url_is_absolute(span_of_string(url), URL_RFC3986)) {
        job_fail(job, BASEMAIL_ERROR_INVALID, "a replacement is not an absolute URL");
        return;
    }
    job->scratch.length = 0;
    url_append_ascii(&job->scratch, span_of_string(url));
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
