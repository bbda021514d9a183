#include "rewrite/link-edits.h"

#include "url/ascii.h"

/* Beyond this many, the list of edits would outgrow a document that is nothing but links. */
#define MANY_EDITS 65536

static const char *last_edit_end(const Edits *edits)
{
    return edits_count(edits) > 0 ? span_end(edits_get(edits, edits_count(edits) - 1)->old) : NULL;
}

static bool is_worth_joining(const LinkEditor *editor, const char *at)
{
    if (!editor->may_join || edits_count(editor->edits) < MANY_EDITS)
        return false;

    Span gap = span_between(last_edit_end(editor->edits), at);
    return gap.length < sizeof(Edit) && span_is_printable(gap);
}

/*
 * Starts an edit at the raw position @at, or goes on with the last one. Returns where the edit
 * starts. Unless what is put there starts with a slash, it must not run into an escape before it.
 */
static const char *begin_edit(const LinkEditor *editor, const Link *link, const char *at,
                              bool starts_with_slash)
{
    if (last_edit_end(editor->edits) == at)
        return edits_reopen(editor->edits, at);

    const char *start = is_worth_joining(editor, at) ? edits_reopen(editor->edits, at) : at;
    if (!starts_with_slash)
        reading_close_escapes(link->own, at, &editor->edits->text);
    return start;
}

/* Only a browser would read the backslashes of @piece as slashes, so they are written as such. */
static void straighten(const LinkEditor *editor, const Link *link, Span piece)
{
    const Reading *reading = link->own;

    if (reading->url.data == reading->written.data)
        return;
    for (const char *at = piece.data; at < span_end(piece);) {
        const char *run = at;

        while (at < span_end(piece) && *at != reading->written.data[at - reading->url.data])
            at++;
        if (at == run) {
            at++;
            continue;
        }

        const char *start = begin_edit(editor, link, reading_locate(link->own, run), true);
        buffer_append(&editor->edits->text, span_between(run, at));
        edits_commit(editor->edits, span_between(start, reading_locate(link->own, at)));
    }
}

static inline void push_piece(Buffer *pieces, const char *start, const char *end)
{
    Span piece = span_between(start, end);

    BUFFER_PUSH(pieces, piece);
}

/* Lists the pieces of the URL that survive, from last to first, after an empty one at its end. */
static void find_pieces(UrlMerge *merge, Span url, Buffer *pieces)
{
    const char *start = span_end(url);
    const char *end = NULL;

    pieces->length = 0;
    push_piece(pieces, start, start);
    for (Span piece; url_merge_previous(merge, &piece); start = piece.data) {
        if (end != NULL && span_end(piece) < start)
            push_piece(pieces, start, end);
        if (end == NULL || span_end(piece) < start)
            end = span_end(piece);
    }
    if (end != NULL)
        push_piece(pieces, start, end);
}

static void resolve_against_base(const LinkEditor *editor, const Link *link)
{
    Buffer *text = &editor->edits->text;
    Span url = link->own->url;
    UrlMerge merge;

    url_merge_init(&merge, &link->base->url, url);
    find_pieces(&merge, url, editor->scratch);
    if (text->memory->exhausted)
        return;

    /* The prefix replaces what comes before the first piece, and the other gaps are removed. */
    const Span *last = BUFFER_ITEMS(editor->scratch, Span);
    const Span *piece = last + BUFFER_COUNT(editor->scratch, Span) - 1;
    UrlPrefix prefix = url_merge_prefix(&merge);
    const char *start = begin_edit(editor, link, reading_locate(link->own, url.data), false);

    place_append(text, link->reference->place, prefix.inherited, piece == last);
    for (size_t i = 0; i < prefix.climb_length; i++)
        buffer_append_byte(text, url_climb_byte(i));
    edits_commit(editor->edits, span_between(start, reading_locate(link->own, piece->data)));

    for (; piece > last; piece--) {
        straighten(editor, link, *piece);
        if (span_end(*piece) < piece[-1].data) {
            start = begin_edit(editor, link, reading_locate(link->own, span_end(*piece)), false);
            edits_commit(editor->edits,
                         span_between(start, reading_locate(link->own, piece[-1].data)));
        }
    }
}

static void add_scheme(const LinkEditor *editor, const Link *link)
{
    const char *at = reading_locate(link->own, link->own->url.data);
    const char *start = begin_edit(editor, link, at, false);

    buffer_append(&editor->edits->text, options_assumed_scheme(link->passage->options));
    buffer_append(&editor->edits->text, link->lacks);
    edits_commit(editor->edits, span_between(start, at));
}

void link_edits_resolve(const LinkEditor *editor, const Link *link)
{
    if (link->lacks.length > 0)
        add_scheme(editor, link);
    else
        resolve_against_base(editor, link);
}

void link_edits_replace(const LinkEditor *editor, const Link *link, Span url)
{
    const Reference *reference = link->reference;

    editor->scratch->length = 0;
    url_append_ascii(editor->scratch, url);
    reading_close_escapes(link->own, reference->raw.data, &editor->edits->text);
    place_append(&editor->edits->text, reference->place, buffer_span(editor->scratch), true);
    edits_commit(editor->edits, reference->raw);
}

void link_edits_remove_attribute(Edits *edits, const Reference *reference)
{
    /* The tag is complete, so a ">" follows. What comes next must not join what came before. */
    const char *after = span_end(reference->whole);
    const char *next = after;

    while (byte_is_space(*next))
        next++;
    if (*next == '=')
        buffer_append(&edits->text, SPAN(" /"));
    else if (next == after && *next != '>')
        buffer_append_byte(&edits->text, ' ');
    edits_commit(edits, reference->whole);
}
