#include "bytes/edits.h"

#include "bytes/search.h"

void edits_clear(Edits *edits)
{
    buffer_clear(&edits->list);
    buffer_clear(&edits->text);
    edits->committed = 0;
}

static bool comes_after(Span left, Span right)
{
    return left.data > right.data || (left.data == right.data && left.length > right.length);
}

void edits_commit(Edits *edits, Span old)
{
    Edit edit = {old, edits->committed, edits->text.length - edits->committed};
    size_t index = edits_count(edits);

    edits->committed = edits->text.length;
    if (buffer_reserve(&edits->list, sizeof edit) == NULL)
        return;
    edits->list.length += sizeof edit;

    /* Only a header that describes its body is edited out of order. */
    Edit *list = BUFFER_ITEMS(&edits->list, Edit);
    for (; index > 0 && comes_after(list[index - 1].old, old); index--)
        list[index] = list[index - 1];
    list[index] = edit;
}

void edits_add_splice(Edits *edits, const Splice *splice)
{
    for (size_t i = splice->first; i < splice->last; i++) {
        const Edit *edit = edits_get(splice->edits, i);

        buffer_append(&edits->text, edits_text(splice->edits, edit));
        edits_commit(edits, edit->old);
    }
}

void edits_take(Edits *edits, Edits *source)
{
    if (edits_count(edits) == 0) {
        Edits empty = *edits;

        *edits = *source;
        *source = empty;
    }
    edits_add_splice(edits, &(Splice){.edits = source, .last = edits_count(source)});
    edits_clear(source);
}

Span splice_piece(const Splice *splice, size_t index)
{
    const Edits *edits = splice->edits;
    size_t next = splice->first + index / 2;

    if (index % 2 == 1)
        return edits_text(edits, edits_get(edits, next));
    return span_between(
        next > splice->first ? span_end(edits_get(edits, next - 1)->old) : splice->source.data,
        next < splice->last ? edits_get(edits, next)->old.data : span_end(splice->source));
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
    for (size_t i = 0; i < splice_piece_count(splice); i++)
        buffer_append(out, splice_piece(splice, i));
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
