#include "bytes/edits.h"

#include "bytes/search.h"

static bool comes_after(Span left, Span right)
{
    return left.data > right.data || (left.data == right.data && left.length > right.length);
}

size_t edits_find(const Edits *edits, const char *position)
{
    size_t low = 0;

    for (size_t high = edits_count(edits); low < high;) {
        size_t middle = low + (high - low) / 2;

        if (edits_get(edits, middle)->old.data < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Only a field such as Content-Length comes out of order, as it is edited after its body. */
NEVER_INLINE void move_last_into_place(Edits *edits)
{
    Edit *list = BUFFER_ITEMS(&edits->list, Edit);
    Edit *last = list + edits_count(edits) - 1;
    Edit edit = *last;

    edits->list.length -= sizeof edit;

    Edit *place = list + edits_find(edits, edit.old.data);
    while (!comes_after(place->old, edit.old))
        place++;
    memmove(place + 1, place, (size_t)(last - place) * sizeof edit);
    *place = edit;
    edits->list.length += sizeof edit;
}

G_GNUC_NO_INLINE void edits_commit(Edits *edits, Span old)
{
    size_t offset = edits->committed;
    size_t length = edits->text.length - offset;
    Edit *room = (Edit *)(void *)buffer_reserve(&edits->list, sizeof *room);
    const char *text = edits->text.data;

    if (room == NULL)
        return;

    /* Links near one another mostly get the same prefix. */
    const Edit *last = edits->list.length > 0 ? room - 1 : NULL;
    if (last != NULL && last->text_length == length && length > 0 &&
        last->text_offset + length <= offset &&
        memcmp(text + last->text_offset, text + offset, length) == 0) {
        edits->text.length = offset;
        offset = last->text_offset;
    }
    if (edits->text.length > G_MAXUINT32)
        edits->text.memory->exhausted = true;
    edits->committed = edits->text.length;
    edits->growth += (gint64)length - (gint64)old.length;
    edits->list.length += sizeof *room;
    *room = (Edit){old, (guint32)offset, (guint32)length};
    if (UNLIKELY(last != NULL && comes_after(last->old, old)))
        move_last_into_place(edits);
}

G_GNUC_NO_INLINE const char *edits_reopen(Edits *edits, const char *position)
{
    Edit last = *edits_get(edits, edits_count(edits) - 1);

    edits->list.length -= sizeof last;
    edits->growth -= (gint64)last.text_length - (gint64)last.old.length;
    if (last.text_offset + last.text_length == edits->committed)
        edits->committed = last.text_offset;
    else if (buffer_reserve(&edits->text, last.text_length) != NULL)
        buffer_append(&edits->text, edits_text(edits, &last));
    buffer_append(&edits->text, span_between(span_end(last.old), position));
    return last.old.data;
}

void edits_add_splice(Edits *edits, const Splice *splice)
{
    for (size_t i = splice->first; i < splice->last; i++) {
        const Edit *edit = edits_get(splice->edits, i);

        buffer_append(&edits->text, edits_text(splice->edits, edit));
        edits_commit(edits, edit->old);
    }
}

/* Merges from the back, so that the longer list is neither copied nor moved more than once. */
void edits_take(Edits *edits, Edits *source)
{
    if (edits_count(edits) < edits_count(source)) {
        Edits shorter = *edits;

        *edits = *source;
        *source = shorter;
    }

    size_t own = edits_count(edits);
    size_t taken = edits_count(source);
    size_t text_offset = edits->text.length;

    if (taken > 0 && buffer_reserve(&edits->list, source->list.length) != NULL) {
        Edit *list = BUFFER_ITEMS(&edits->list, Edit);

        buffer_append(&edits->text, buffer_span(&source->text));
        edits->committed = edits->text.length;
        edits->growth += source->growth;
        edits->list.length += source->list.length;
        for (; taken > 0; taken--) {
            Edit edit = *edits_get(source, taken - 1);

            for (; own > 0 && comes_after(list[own - 1].old, edit.old); own--)
                list[own + taken - 1] = list[own - 1];
            edit.text_offset += (guint32)text_offset;
            list[own + taken - 1] = edit;
        }
    }
    edits_clear(source);
}

size_t splice_length(const Splice *splice)
{
    size_t length = splice->source.length;

    for (size_t i = splice->first; i < splice->last; i++) {
        const Edit *edit = edits_get(splice->edits, i);

        length = length - edit->old.length + edit->text_length;
    }
    return length;
}

void splice_append(const Splice *splice, Buffer *out)
{
    const char *at = splice->source.data;

    for (size_t i = splice->first; i < splice->last; i++) {
        const Edit *edit = edits_get(splice->edits, i);

        buffer_append(out, span_between(at, edit->old.data));
        buffer_append(out, edits_text(splice->edits, edit));
        at = span_end(edit->old);
    }
    buffer_append(out, span_between(at, span_end(splice->source)));
}

bool splice_next_line(Splice *line, Span text)
{
    size_t count = edits_count(line->edits);

    if (line->last == count)
        return false;
    line->first = line->last;

    const char *start =
        search_line_start(span_end(line->source), edits_get(line->edits, line->first)->old.data);
    const char *line_feed = NULL;

    do {
        const char *edit_end = span_end(edits_get(line->edits, line->last++)->old);

        if (line_feed == NULL || line_feed < edit_end)
            line_feed = search_byte(edit_end, span_end(text), '\n');
    } while (line->last < count && edits_get(line->edits, line->last)->old.data <= line_feed);
    line->source = span_between(start, line_feed < span_end(text) ? line_feed + 1 : line_feed);
    return true;
}

bool splice_next_long_line(Splice *line, Span text, size_t limit)
{
    const Edits *edits = line->edits;

    if (line->last == edits_count(edits))
        return false;

    const Edit *first = edits_get(edits, line->last);
    const Edit *edit = first;

    /* Finds the edit after which a stretch from a line start could first be too long. */
    const char *start = search_line_start(span_end(line->source), first->old.data);
    for (size_t added = 0; edit < edits_last(edits); edit++) {
        added += edit->text_length;
        if ((size_t)(edit[1].old.data - start) + added > limit)
            break;
    }

    /* Its line is the next to look at, and may start with earlier edits. */
    start = edit > first ? search_line_start(start, edit->old.data) : start;
    while (edit > first && span_end(edit[-1].old) >= start) {
        if ((--edit)->old.data < start)
            start = search_line_start(span_end(line->source), edit->old.data);
    }
    line->last += (size_t)(edit - first);
    line->source = (Span){start, 0};
    return splice_next_line(line, text);
}
