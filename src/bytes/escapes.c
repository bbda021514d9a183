#include "bytes/escapes.h"

static bool decode(const EscapeSyntax *syntax, Span source, const char *escape, Buffer *out)
{
    const char *at = source.data;
    const char *end = span_end(source);

    for (;; escape = syntax->search(at, end)) {
        size_t plain = (size_t)(escape - at);
        char *room = buffer_reserve(out, (size_t)(end - at) + ESCAPE_MAX_PRODUCED);

        if (room == NULL)
            return false;
        memcpy(room, at, plain);
        out->length += plain;
        if (escape == end)
            return true;

        Escape read = syntax->read(escape, end, room + plain);
        out->length += read.produced;
        at = escape + read.consumed;
    }
}

void unescape(Unescaped *unescaped, const EscapeSyntax *syntax, Span source, Buffer *storage)
{
    const char *end = span_end(source);
    const char *first = syntax != NULL ? syntax->search(source.data, end) : end;
    Span text = source;

    if (first < end) {
        storage->length = 0;
        text = decode(syntax, source, first, storage) ? buffer_span(storage) : span_head(source, 0);
    }
    *unescaped = (Unescaped){syntax, source, text, source.data, text.data};
}

const char *unescaped_locate(Unescaped *unescaped, const char *position)
{
    const char *end = span_end(unescaped->source);

    if (unescaped->text.data == unescaped->source.data)
        return position;
    while (unescaped->text_cursor < position) {
        const char *at = unescaped->source_cursor;
        const char *limit = at + MIN(position - unescaped->text_cursor, end - at);
        const char *escape = unescaped->syntax->search(at, limit);
        char ignored[ESCAPE_MAX_PRODUCED];
        Escape read = escape < limit ? unescaped->syntax->read(escape, end, ignored) : (Escape){0};

        unescaped->text_cursor += (size_t)(escape - at) + read.produced;
        unescaped->source_cursor = escape + read.consumed;
    }
    return unescaped->source_cursor;
}

Span unescaped_locate_span(Unescaped *unescaped, Span text)
{
    const char *start = unescaped_locate(unescaped, text.data);

    return span_between(start, unescaped_locate(unescaped, span_end(text)));
}
