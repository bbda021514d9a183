#include "charset/unicode.h"

#include "bytes/search.h"

/* The same position in both texts, always between two pieces of the source. */
typedef struct {
    const Charset *charset;
    Span source;
    Span utf8;
    bool open_run; /* the last piece was a UTF-7 run with no closing "-" */
} Cursor;

static size_t utf8_length(const char *at)
{
    return (size_t)g_utf8_skip[(guchar)*at];
}

/* A piece of UTF-7 is one direct character or a whole base64 run (RFC 2152). */
static Cursor step_utf7(Cursor cursor)
{
    const char *start = cursor.source.data;
    const char *end = start + 1;
    size_t units = 1;

    cursor.open_run = false;
    if (*start == '+') {
        end = search_not_base64(end, span_end(cursor.source));
        cursor.open_run = end == span_end(cursor.source) || *end != '-';
        if (end > start + 1 || cursor.open_run)
            units = (size_t)(end - start - 1) * 6 / 16;
        end += cursor.open_run ? 0 : 1;
    }
    cursor.source = span_between(end, span_end(cursor.source));
    for (size_t seen = 0; seen < units && cursor.utf8.length > 0;) {
        size_t length = utf8_length(cursor.utf8.data);

        seen += length == 4 ? 2 : 1;
        cursor.utf8 = span_skip(cursor.utf8, length);
    }
    return cursor;
}

static Cursor step(Cursor cursor)
{
    if (cursor.charset->family == CHARSET_UTF_7)
        return step_utf7(cursor);

    size_t length = utf8_length(cursor.utf8.data);
    bool four_bytes = length == 4 || cursor.charset->family == CHARSET_UTF_32;

    cursor.source = span_skip(cursor.source, four_bytes ? 4 : 2);
    cursor.utf8 = span_skip(cursor.utf8, length);
    return cursor;
}

/* Moves to @position. If that is inside a piece, stops after it or before it as @beyond says. */
static void seek(Cursor *cursor, const char *position, bool beyond)
{
    while (cursor->utf8.data < position && cursor->source.length > 0) {
        Cursor next = step(*cursor);

        if (next.utf8.data > position && !beyond)
            return;
        *cursor = next;
    }
}

static void append_utf7(Buffer *out, Span utf8)
{
    for (const char *at = utf8.data; at < span_end(utf8); at += utf8_length(at)) {
        /* A "-" after an unclosed run would be taken for its end; the caller closes it first. */
        if (g_ascii_isprint(*at) && !byte_is_one_of(*at, "\\~")) {
            buffer_append(out, *at == '+' ? SPAN("+-") : (Span){at, 1});
        } else {
            gsize size = 0;
            g_autofree char *units =
                g_convert(at, (gssize)utf8_length(at), "UTF-16BE", "UTF-8", NULL, &size, NULL);
            g_autofree char *digits = g_base64_encode((const guchar *)units, size);

            buffer_append_byte(out, '+');
            buffer_append(out, (Span){digits, strcspn(digits, "=")});
            buffer_append_byte(out, '-');
        }
    }
}

/* Only UTF-7 has pieces of several characters, so the others never see more than ASCII here. */
static void append_encoded(Buffer *out, const Charset *charset, Span utf8)
{
    if (charset->family == CHARSET_UTF_7) {
        append_utf7(out, utf8);
        return;
    }

    size_t width = charset->family == CHARSET_UTF_32 ? 4 : 2;
    size_t low_byte = g_str_has_suffix(charset->name, "LE") ? 0 : width - 1;

    for (size_t i = 0; i < utf8.length; i++) {
        char unit[4] = {0};

        unit[low_byte] = utf8.data[i];
        buffer_append(out, (Span){unit, width});
    }
}

void unicode_translate_edits(const Charset *charset, Span source, Span utf8, const Edits *edits,
                             Edits *out)
{
    Cursor cursor = {charset, source, utf8, false};

    for (size_t next = 0; next < edits_count(edits);) {
        Splice group = {.edits = edits, .first = next};

        seek(&cursor, edits_get(edits, next)->old.data, false);

        Cursor start = cursor;
        do
            seek(&cursor, span_end(edits_get(edits, next++)->old), true);
        while (next < edits_count(edits) && edits_get(edits, next)->old.data <= cursor.utf8.data);
        group.last = next;
        group.source = span_between(start.utf8.data, cursor.utf8.data);

        if (start.open_run)
            buffer_append_byte(&out->text, '-');
        for (size_t i = 0; i < splice_piece_count(&group); i++)
            append_encoded(&out->text, charset, splice_piece(&group, i));
        edits_commit(out, span_between(start.source.data, cursor.source.data));
    }
}
