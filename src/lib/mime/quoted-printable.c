#include "mime/quoted-printable.h"

#include "bytes/search.h"
#include "mime/quoted-printable-decoder.h"

#define COLUMNS 76
/* Room for so many edited lines is made at once. */
#define FORESEEN_LINES 256

static void append_escaped(Buffer *out, Span text)
{
    const char *end = span_end(text);
    const char *plain = text.data;

    for (const char *at = plain; (at = search_unprintable_or(at, end, "= ")) < end; at++) {
        if (!byte_is_blank(*at) || at + 1 == end) {
            buffer_append(out, span_between(plain, at));
            buffer_append_hex(out, "=", *at);
            plain = at + 1;
        }
    }
    buffer_append(out, span_between(plain, end));
}

/* The line ends in @text stay line ends. */
static void append_encoded(Buffer *out, Span text)
{
    while (text.length > 0) {
        Span line = span_take_line(&text);
        Span content = span_chomp(line);

        append_escaped(out, content);
        buffer_append(out, span_skip(line, content.length));
    }
}

/* An mbox reader takes a quote off ">From ", so a new line must not start with that either. */
static bool reads_as_from_line(Span line)
{
    line = span_head(line, COLUMNS);
    while (span_starts(line, SPAN(">")))
        line = span_skip(line, 1);
    return span_starts(line, SPAN("From "));
}

/* How much of @text goes before a soft break, given @room columns. Escapes stay whole. */
static size_t find_break(Span text, size_t room)
{
    size_t length = MIN(room, text.length);

    for (size_t back = 1; back <= 2; back++) {
        const char *equals = text.data + length - back;

        if (length > back && *equals == '=' &&
            quoted_printable_opens_with_hex(equals + 1, span_end(text)))
            return length - back;
    }
    return length;
}

/* Appends @text and a soft break. A stray "=" before the break would swallow it in some readers. */
static void append_broken(Buffer *out, Span text, Span line_end)
{
    bool stray = span_ends(text, SPAN("="));

    buffer_append(out, text);
    if (stray)
        buffer_append(out, SPAN("3D"));
    if (line_end.length > 1)
        buffer_append(out, SPAN("=\r\n"));
    else
        buffer_append(out, SPAN("=\n"));
}

/* Appends one encoded @line, which may end in a soft or hard break, in lines that fit. */
static void append_wrapped_line(Buffer *out, const Entity *entity, Span line)
{
    Span text = span_chomp(line);
    Span own_end = span_skip(line, text.length);
    Span line_end = own_end.length > 0 ? own_end : entity_line_end(entity);

    /* The padding of a soft break must not be wrapped onto a line of its own. */
    Span unpadded = span_trim_end(text);
    if (span_ends(unpadded, SPAN("=")) &&
        skip_blanks(span_end(unpadded), span_end(text)) == span_end(text))
        text = unpadded;
    for (bool first = true;; first = false) {
        size_t room = COLUMNS;

        if ((span_starts(text, SPAN("-")) && entity_line_reads_as_boundary(entity, text)) ||
            (first ? span_starts(text, SPAN("From ")) : reads_as_from_line(text))) {
            buffer_append_hex(out, "=", *text.data);
            text = span_skip(text, 1);
            room -= 3;
        }
        if (text.length <= room)
            break;

        size_t length = find_break(text, room - 1);
        if (text.data[length - 1] == '=')
            length = find_break(text, room - 3);
        append_broken(out, span_head(text, length), line_end);
        text = span_skip(text, length);
    }
    if (span_end(text) == own_end.data) {
        buffer_append(out, span_between(text.data, span_end(line)));
    } else {
        buffer_append(out, text);
        buffer_append(out, own_end);
    }
}

static void append_wrapped(Buffer *out, const Entity *entity, Span text)
{
    while (text.length > 0)
        append_wrapped_line(out, entity, span_take_line(&text));
}

void quoted_printable_translate_edits(Span source, const Buffer *trail, Span decoded, Edits *edits)
{
    QuotedPrintableCursor cursor = {.source = source, .trail = trail};
    Span last = {NULL, 0}; /* the text of the last edit, unless it needed more than encoding */
    Edits encoded = edits_new(edits->text.memory);

    buffer_reserve(&encoded.list, edits->list.length);
    for (size_t i = 0; i < edits_count(edits); i++) {
        const Edit *edit = edits_get(edits, i);
        Span text = edits_text(edits, edit);
        size_t offset = (size_t)(edit->old.data - decoded.data);
        Span old = {quoted_printable_locate(&cursor, offset), 0};

        if (edit->old.length > 0)
            old =
                span_between(old.data, quoted_printable_locate(&cursor, offset + edit->old.length));

        /* A stray "=" before "feed://" would become an escape. */
        bool follows_stray = old.data > source.data && old.data[-1] == '=' &&
                             quoted_printable_opens_with_hex(text.data, span_end(text));

        if (!follows_stray && text.data == last.data && text.length == last.length) {
            edits_repeat(&encoded, old);
            continue;
        }
        if (follows_stray)
            buffer_append(&encoded.text, SPAN("3D"));
        append_encoded(&encoded.text, text);
        edits_commit(&encoded, old);
        last = follows_stray ? (Span){NULL, 0} : text;
    }
    edits_clear(edits);
    *edits = encoded;
}

FLATTENED void quoted_printable_apply_edits(const Entity *entity, const Edits *edits, Edits *out)
{
    g_auto(Buffer) edited = buffer_new(out->text.memory);
    Splice line = {span_head(entity->body, 0), edits, 0, 0};

    buffer_reserve(&out->text, MIN(edits_count(edits), FORESEEN_LINES) * 2 * COLUMNS);
    while (splice_next_line(&line, entity->body)) {
        edited.length = 0;
        splice_append(&line, &edited);
        append_wrapped(&out->text, entity, buffer_span(&edited));
        edits_commit(out, line.source);
    }
}

void quoted_printable_encode(const Entity *entity, Span text, Buffer *out)
{
    g_auto(Buffer) encoded = buffer_new(out->memory);

    append_encoded(&encoded, text);
    append_wrapped(out, entity, buffer_span(&encoded));
}
