#include "bytes/escapes.h"

Span escapes_decode(const EscapeSyntax *syntax, Span source, const char *escape, Buffer *storage)
{
    const char *at = source.data;
    const char *end = span_end(source);

    storage->length = 0;
    for (;; escape = syntax->search(at, end)) {
        size_t plain = (size_t)(escape - at);
        char *room = buffer_reserve(storage, (size_t)(end - at) + ESCAPE_MAX_PRODUCED);

        if (room == NULL)
            return span_head(source, 0);
        memcpy(room, at, plain);
        storage->length += plain;
        if (escape == end)
            return buffer_span(storage);

        Escape read = syntax->read(escape, end, room + plain);
        storage->length += read.produced;
        at = escape + read.consumed;
    }
}

G_GNUC_NO_INLINE const char *unescaped_advance(Unescaped *unescaped, const char *position)
{
    const EscapeSyntax *syntax = unescaped->syntax;
    const char *end = span_end(unescaped->source);
    const char *at = unescaped->source_cursor;
    const char *reached = unescaped->text_cursor;

    while (reached < position) {
        const char *limit = at + MIN(position - reached, end - at);
        const char *escape = syntax->search(at, limit);
        char ignored[ESCAPE_MAX_PRODUCED];
        Escape read = escape < limit ? syntax->read(escape, end, ignored) : (Escape){0};

        reached += (size_t)(escape - at) + read.produced;
        at = escape + read.consumed;
    }
    unescaped->text_cursor = reached;
    return unescaped->source_cursor = at;
}
