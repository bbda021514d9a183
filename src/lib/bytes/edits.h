/* An ordered list of replacements in some text, and the splice that applies them. */
#pragma once

#include "bytes/buffer.h"

typedef struct {
    Span old;
    guint32 text_offset;
    guint32 text_length;
} Edit;

typedef struct {
    Buffer list;      /* of Edit, by position; they never overlap */
    Buffer text;      /* what they insert; neighbours that insert the same share it */
    size_t committed; /* how much of the text belongs to an edit */
    gint64 growth;    /* how much longer they make the text that they apply to */
} Edits;

static inline Edits edits_new(Memory *memory)
{
    return (Edits){buffer_new(memory), buffer_new(memory), 0, 0};
}

static inline void edits_clear(Edits *edits)
{
    buffer_clear(&edits->list);
    buffer_clear(&edits->text);
    edits->committed = 0;
    edits->growth = 0;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edits, edits_clear)

/* Adds an edit that replaces @old with what was appended to edits->text since the last one. */
void edits_commit(Edits *edits, Span old);

/*
 * Takes the last edit back, so that the next one can go on from it. Its text is pending again,
 * followed by the bytes between its end and @position. Returns where it started.
 */
const char *edits_reopen(Edits *edits, const char *position);

/* The index of the first edit that starts at @position or later. */
size_t edits_find(const Edits *edits, const char *position);

/* Moves all of @source into @edits, each to its place in the order. */
void edits_take(Edits *edits, Edits *source);

/* The last edit, or NULL. */
static inline const Edit *edits_last(const Edits *edits)
{
    const char *end = span_end(buffer_span(&edits->list));

    return edits->list.length > 0 ? (const Edit *)(const void *)end - 1 : NULL;
}

static inline size_t edits_count(const Edits *edits)
{
    return BUFFER_COUNT(&edits->list, Edit);
}

static inline const Edit *edits_get(const Edits *edits, size_t index)
{
    return BUFFER_ITEMS(&edits->list, Edit) + index;
}

static inline Span edits_text(const Edits *edits, const Edit *edit)
{
    return span_head(span_skip(buffer_span(&edits->text), edit->text_offset), edit->text_length);
}

/* Adds an edit after all the others, which inserts what the last one does. No text is pending. */
static inline void edits_repeat(Edits *edits, Span old)
{
    Edit *room = (Edit *)(void *)buffer_reserve(&edits->list, sizeof *room);

    if (room != NULL && edits->list.length > 0) {
        *room = (Edit){old, room[-1].text_offset, room[-1].text_length};
        edits->growth += (gint64)room->text_length - (gint64)old.length;
        edits->list.length += sizeof *room;
    }
}

/* Appends @text and commits. Links near one another mostly get the same, which is not copied. */
static inline void edits_add(Edits *edits, Span old, Span text)
{
    const Edit *last = edits_last(edits);

    if (last != NULL && last->old.data < old.data && edits->text.length == edits->committed &&
        span_equal(edits_text(edits, last), text)) {
        edits_repeat(edits, old);
    } else {
        buffer_append(&edits->text, text);
        edits_commit(edits, old);
    }
}

/* Some text as it reads with the edits from @first up to @last applied. */
typedef struct {
    Span source;
    const Edits *edits;
    size_t first;
    size_t last;
} Splice;

/* @source with every edit from @first on. */
static inline Splice splice_from(Span source, const Edits *edits, size_t first)
{
    return (Splice){source, edits, first, edits_count(edits)};
}

static inline size_t splice_piece_count(const Splice *splice)
{
    return 2 * (splice->last - splice->first) + 1;
}

/* Even pieces are source bytes and odd pieces inserted text. Either may be empty. */
static inline Span splice_piece(const Splice *splice, size_t index)
{
    const Edits *edits = splice->edits;
    size_t next = splice->first + index / 2;

    if (index % 2 == 1)
        return edits_text(edits, edits_get(edits, next));
    return span_between(
        next > splice->first ? span_end(edits_get(edits, next - 1)->old) : splice->source.data,
        next < splice->last ? edits_get(edits, next)->old.data : span_end(splice->source));
}

size_t splice_length(const Splice *splice);
void splice_append(const Splice *splice, Buffer *out);

/* Adds the edits of @splice to @edits. */
void edits_add_splice(Edits *edits, const Splice *splice);

/*
 * Steps through the lines of @text that edits touch; an edit that removes a line end joins two.
 * Start with a splice of no source and no edits at the start of @text. Each source includes its
 * line end.
 */
bool splice_next_line(Splice *line, Span text);

/*
 * As splice_next_line(), but it may pass over lines that are no longer than @limit once they are
 * edited. That takes no search for their ends.
 */
bool splice_next_long_line(Splice *line, Span text, size_t limit);

/* The length of such a @line once it is edited, without its line end. */
static inline size_t splice_line_length(const Splice *line)
{
    return splice_length(line) - (line->source.length - span_chomp(line->source).length);
}
