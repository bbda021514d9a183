#include "judge/link-edits.h"

#include "url/ascii.h"

/* Beyond this many, the list of edits would outgrow a document that is nothing but links. */
#define MANY_EDITS 65536

static const char *last_edit_end(const Edits *edits)
{
    return edits_last(edits) != NULL ? span_end(edits_last(edits)->old) : NULL;
}

static bool is_worth_joining(const LinkEditor *editor, const char *at)
{
    if (editor->joins_from == NULL || edits_count(editor->edits) < MANY_EDITS)
        return false;

    Span gap = span_between(last_edit_end(editor->edits), at);
    return gap.data >= editor->joins_from && gap.length < sizeof(Edit) && span_is_printable(gap);
}

/*
 * Starts an edit at the raw position @at, or goes on with the last one. Returns where the edit
 * starts. Unless the new text is known to be @safe, it is kept from running into an escape.
 */
static inline const char *begin_edit(const LinkEditor *editor, const Link *link, const char *at,
                                     bool safe)
{
    if (last_edit_end(editor->edits) == at)
        return edits_reopen(editor->edits, at);

    const char *start = is_worth_joining(editor, at) ? edits_reopen(editor->edits, at) : at;
    if (!safe)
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

/* The @prefix replaces what comes before @first, the first byte of the URL that survives. */
ALWAYS_INLINE void write_prefix(const LinkEditor *editor, const Link *link, UrlPrefix prefix,
                                const char *first)
{
    Buffer *text = &editor->edits->text;
    Span url = link->own->url;
    const char *start = begin_edit(editor, link, reading_locate(link->own, url.data), false);
    Span old = span_between(start, reading_locate(link->own, first));
    Place place = link->reference->place;
    bool is_whole = first == span_end(url);

    if (LIKELY(link->base->is_plain && !is_whole && prefix.climb_length == 0 &&
               place_takes_plain_start(place))) {
        edits_add(editor->edits, old, prefix.inherited);
        return;
    }
    place_append(text, place, prefix.inherited, is_whole);
    for (size_t i = 0; i < prefix.climb_length; i++)
        buffer_append_byte(text, url_climb_byte(i));
    edits_commit(editor->edits, old);
}

/* Removes the gaps between the pieces that survive dot segments. */
NEVER_INLINE void write_pieces(const LinkEditor *editor, const Link *link, UrlMerge *merge)
{
    find_pieces(merge, link->own->url, editor->scratch);
    if (editor->scratch->memory->exhausted)
        return;

    const Span *last = BUFFER_ITEMS(editor->scratch, Span);
    const Span *piece = last + BUFFER_COUNT(editor->scratch, Span) - 1;

    write_prefix(editor, link, url_merge_prefix(merge), piece->data);
    for (; piece > last; piece--) {
        straighten(editor, link, *piece);
        if (span_end(*piece) < piece[-1].data) {
            const char *start =
                begin_edit(editor, link, reading_locate(link->own, span_end(*piece)), false);

            edits_commit(editor->edits,
                         span_between(start, reading_locate(link->own, piece[-1].data)));
        }
    }
}

static void resolve_against_base(const LinkEditor *editor, const Link *link)
{
    UrlMerge merge;

    url_merge_init(&merge, &link->base->url, link->own->url);
    if (url_merge_is_whole(&merge)) {
        write_prefix(editor, link, url_merge_prefix(&merge), merge.tail.data);
        straighten(editor, link, merge.tail);
    } else {
        write_pieces(editor, link, &merge);
    }
}

NEVER_INLINE void add_scheme(const LinkEditor *editor, const Link *link)
{
    const char *at = reading_locate(link->own, link->own->url.data);
    const char *start = begin_edit(editor, link, at, false);

    buffer_append(&editor->edits->text, options_assumed_scheme(link->passage->call->options));
    buffer_append(&editor->edits->text, link->lacks);
    edits_commit(editor->edits, span_between(start, at));
}

/* A link's URL being turned into another, from left to right. Both are in UTF-8. */
typedef struct {
    const LinkEditor *editor;
    const Link *link;
    const char *old; /* how far each has been dealt with */
    const char *new;
    const char *passed; /* a position in the old URL, and the same one in the link's own bytes */
    const char *own;
} Change;

static bool byte_is_ascii(char byte)
{
    return (byte & 0x80) == 0;
}

/* The two readings have the same ASCII, and differ only in the runs of other bytes between. */
static const char *locate_old(Change *change, const char *position)
{
    const char *own_end = span_end(change->link->own->url);

    if (change->link->own == change->link->utf8)
        return reading_locate(change->link->own, position);
    for (; change->passed < position; change->passed++) {
        while (change->own < own_end && !byte_is_ascii(*change->own))
            change->own++;
        change->own += change->own < own_end && byte_is_ascii(*change->passed) ? 1 : 0;
    }
    return reading_locate(change->link->own,
                          position == span_end(change->link->url) ? own_end : change->own);
}

/* Leaves @piece of the old URL as the text at @new, and edits what lies before it. */
static void keep_piece(Change *change, Span piece, const char *new)
{
    const LinkEditor *editor = change->editor;
    const Link *link = change->link;
    Span added = span_between(change->new, new);

    if (piece.data > change->old || added.length > 0) {
        const char *start =
            begin_edit(editor, link, locate_old(change, change->old), change->old > link->url.data);

        editor->scratch->length = 0;
        url_append_ascii(editor->scratch, added);
        place_append(&editor->edits->text, link->reference->place, buffer_span(editor->scratch),
                     new == span_end(link->retargeted.url));
        edits_commit(editor->edits, span_between(start, locate_old(change, piece.data)));
    }
    change->old = span_end(piece);
    change->new = new + piece.length;
}

/* Keeps what @old and @new start and end with. No run of bytes outside ASCII is cut. */
static void keep_common_ends(Change *change, Span old, Span new)
{
    size_t most = MIN(old.length, new.length);
    size_t tail = 0;
    size_t head = 0;

    while (tail < most && *(span_end(old) - tail - 1) == *(span_end(new) - tail - 1))
        tail++;
    while (tail > 0 && tail < old.length && !byte_is_ascii(*(span_end(old) - tail - 1)) &&
           !byte_is_ascii(*(span_end(old) - tail)))
        tail--;
    while (head < most - tail && old.data[head] == new.data[head])
        head++;
    while (head > 0 && head < old.length && !byte_is_ascii(old.data[head - 1]) &&
           !byte_is_ascii(old.data[head]))
        head--;
    keep_piece(change, span_head(old, head), new.data);
    if (tail > 0)
        keep_piece(change, span_skip(old, old.length - tail), span_end(new) - tail);
}

static Span take_until(Span *rest, const char *end)
{
    Span taken = span_between(rest->data, end);

    *rest = span_skip(*rest, taken.length);
    return taken;
}

static Span take_up_to_query(Span *rest)
{
    return take_until(rest, search_any(rest->data, span_end(*rest), "?#"));
}

/* Takes a parameter or the fragment, with the delimiter before it. */
static Span take_field(Span *rest)
{
    return take_until(rest, search_any(span_skip(*rest, 1).data, span_end(*rest), "?&#"));
}

/* A new target has other text before the old one, or lacks some of its start or its parameters. */
NEVER_INLINE void write_target(const LinkEditor *editor, const Link *link)
{
    Span old = link->url;
    Span new = link->retargeted.url;
    Change change = {editor, link, old.data, new.data, old.data, link->own->url.data};

    if (span_ends(old, new) || span_ends(new, old)) {
        keep_common_ends(&change, old, new);
    } else {
        keep_common_ends(&change, take_up_to_query(&old), take_up_to_query(&new));
        for (Span wanted = take_field(&new); old.length > 0 && wanted.length > 0;) {
            Span field = take_field(&old);

            if (span_equal(span_skip(field, 1), span_skip(wanted, 1))) {
                size_t differs = *field.data != *wanted.data ? 1 : 0;

                keep_piece(&change, span_skip(field, differs), wanted.data + differs);
                wanted = take_field(&new);
            }
        }
    }
    keep_piece(&change, (Span){span_end(link->url), 0}, span_end(link->retargeted.url));
}

void link_edits_make_usual(const LinkEditor *editor, const Link *link)
{
    if (link->retargeted.changes != BASEMAIL_CHANGE_NONE)
        write_target(editor, link);
    else if (link->lacks.length > 0)
        add_scheme(editor, link);
    else
        resolve_against_base(editor, link);
}

void link_edits_replace(const LinkEditor *editor, const Link *link, Span url)
{
    const Reference *reference = link->reference;

    reading_close_escapes(link->own, reference->raw.data, &editor->edits->text);
    place_append(&editor->edits->text, reference->place, url, true);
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
