#include "page/writer.h"

#include "bytes/search.h"
#include "mime/base64.h"

/* Text is escaped in steps, so that the page can stop close to its limit. */
#define STEP 4096
#define MAX_DOCTYPE 256
/* Chromium loads no URL of over 2 MiB, and base64 takes four bytes for three. */
#define MAX_FRAME_IN_URL 1500000

/* In UTF-8, this byte starts the C1 controls, and some printable characters too. */
#define C1_LEAD 0xC2
#define CONTROL_PICTURES 0x2400
#define DELETE_PICTURE 0x2421
#define REPLACEMENT 0xFFFD

#define PUT(out, literal) buffer_append((out), SPAN(literal))

/* What the output ends with. A tag is always whole, and is opened again to add to it. */
enum {
    AFTER_CONTENT,
    AFTER_TAG,   /* > */
    AFTER_VALUE, /* "> */
};

struct Writer {
    Buffer out;
    int place;
    size_t counted; /* how much of @out is in the size of the page */
    Writer *page;   /* itself, unless it is a piece */

    /* These are kept in the page, for it and all its pieces. */
    size_t size;
    size_t limit;
    bool full;
};

/* Escaping */

ALWAYS_INLINE Block mark_control_or(Block block, const char *set)
{
    Block spaces = (Block)(block - '\t' < 2) | (Block)(block - '\f' < 2);

    return ((Block)(block < ' ') & ~spaces) | (Block)(block == 0x7F) | (Block)(block == C1_LEAD) |
           mark_any(block, set);
}

static void put_character(Buffer *out, gunichar character)
{
    char bytes[6];

    buffer_append(out, (Span){bytes, (size_t)g_unichar_to_utf8(character, bytes)});
}

/* Appends what stands for the character at @at, and returns the end of that character. */
static const char *put_special(Buffer *out, const char *at, const char *end)
{
    unsigned char byte = (unsigned char)*at;

    if (byte == C1_LEAD && end - at >= 2) {
        if ((unsigned char)at[1] < 0xA0)
            put_character(out, REPLACEMENT);
        else
            buffer_append(out, (Span){at, 2});
        return at + 2;
    }
    if (byte == '<')
        PUT(out, "&lt;");
    else if (byte == '>')
        PUT(out, "&gt;");
    else if (byte == '&')
        PUT(out, "&amp;");
    else if (byte == '"')
        PUT(out, "&quot;");
    else
        put_character(out, byte < ' ' ? CONTROL_PICTURES + (gunichar)byte : DELETE_PICTURE);
    return at + 1;
}

ALWAYS_INLINE void put_escaped(Buffer *out, Span text, const char *special)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end;) {
        const char *stop = block_search(at, end, mark_control_or, special);

        buffer_append(out, span_between(at, stop));
        at = stop < end ? put_special(out, stop, end) : end;
    }
}

static void put_text(Buffer *out, Span text)
{
    put_escaped(out, text, "<>\"&");
}

/* The embeddings and overrides U+202A to U+202E, and the isolates U+2066 to U+2069. */
static bool is_direction_control(const char *at, const char *end)
{
    gunichar character = g_utf8_get_char_validated(at, end - at);

    return (character >= 0x202A && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static void put_label(Buffer *out, Span text)
{
    const char *end = span_end(text);
    const char *start = text.data;

    for (const char *at = start; (at = search_byte(at, end, '\xE2')) < end; at++) {
        if (is_direction_control(at, end)) {
            put_text(out, span_between(start, at));
            start = at + 3;
        }
    }
    put_text(out, span_between(start, end));
}

static void put_url(Buffer *out, Span url)
{
    const char *end = span_end(url);

    for (const char *at = url.data; at < end;) {
        const char *stop = search_unprintable_or(at, end, " \"<>&");

        buffer_append(out, span_between(at, stop));
        if (stop == end)
            break;
        if (*stop == '&')
            PUT(out, "&amp;");
        else
            buffer_append_hex(out, "%", *stop);
        at = stop + 1;
    }
}

static void put(Buffer *out, Span text, TextKind kind)
{
    if (kind == AS_HTML)
        put_escaped(out, text, "<>\"");
    else if (kind == AS_LABEL)
        put_label(out, text);
    else if (kind == AS_URL)
        put_url(out, text);
    else
        put_text(out, text);
}

/*
 * In SVG, and wherever a parser does not take a style element for raw text, it would read tags and
 * character references in it. A "<" that compares numbers and a "&" that nests rules can stay.
 */
static void put_css(Buffer *out, Span css)
{
    const char *end = span_end(css);

    for (const char *at = css.data; at < end;) {
        const char *stop = block_search_far(at, end, mark_control_or, "<&");

        buffer_append(out, span_between(at, stop));
        if (stop == end)
            break;
        at = stop + 1;
        if (!byte_is_one_of(*stop, "<&"))
            at = put_special(out, stop, end);
        else if (at < end && (byte_is_letter(*at) || byte_is_one_of(*at, "/!?#")))
            buffer_append_hex(out, "\\0000", *stop);
        else
            buffer_append_byte(out, *stop);
    }
}

/* The writer and its limit */

Writer *writer_new(Memory *memory, size_t limit)
{
    Writer *writer = g_new(Writer, 1);

    *writer = (Writer){.out = buffer_new(memory), .page = writer, .limit = limit};
    return writer;
}

Writer *writer_new_piece(Writer *page)
{
    Writer *piece = writer_new(page->out.memory, 0);

    piece->page = page->page;
    return piece;
}

/* Every change of the output ends here. */
static void settle(Writer *writer, int place)
{
    writer->place = place;
    writer->page->size += writer->out.length - writer->counted;
    writer->counted = writer->out.length;
}

void writer_free(Writer *writer)
{
    if (writer == NULL)
        return;
    writer->page->size -= writer->counted;
    buffer_clear(&writer->out);
    g_free(writer);
}

GBytes *writer_finish(Writer *writer)
{
    GBytes *bytes = g_bytes_new_take(writer->out.data, writer->out.length);

    writer->out = buffer_new(writer->out.memory);
    settle(writer, AFTER_CONTENT);
    return bytes;
}

/* An eighth of the memory is kept back for the work that ends the page. */
bool writer_has_room_for(Writer *writer, size_t extra)
{
    const Memory *memory = writer->out.memory;
    Writer *page = writer->page;

    if (UNLIKELY(page->size + extra > page->limit ||
                 (memory->limit > 0 && memory->used + extra > memory->limit - memory->limit / 8)))
        page->full = true;
    return (!page->full || page->limit == WRITER_UNLIMITED) && !memory->exhausted;
}

bool writer_is_full(const Writer *writer)
{
    return writer->page->full;
}

void writer_lift_limit(Writer *writer)
{
    writer->page->limit = WRITER_UNLIMITED;
}

static bool admits(Writer *writer, Span value)
{
    return value.length <= STEP || writer_has_room_for(writer, value.length);
}

/* Tags and attributes */

static bool is_simple_name(Span name)
{
    return name.length > 0 && search_word_end(name.data, span_end(name), "-:_") == span_end(name);
}

static bool put_tag(Buffer *out, Span opening, Span name)
{
    if (!is_simple_name(name) || !byte_is_letter(*name.data) ||
        span_equal_nocase(name, SPAN("style")) || span_equal_nocase(name, SPAN("script")))
        return false;
    buffer_append(out, opening);
    buffer_append(out, name);
    PUT(out, ">");
    return true;
}

void writer_start_tag(Writer *writer, Span name)
{
    settle(writer, put_tag(&writer->out, SPAN("<"), name) ? AFTER_TAG : AFTER_CONTENT);
}

void writer_end_tag(Writer *writer, Span name)
{
    put_tag(&writer->out, SPAN("</"), name);
    settle(writer, AFTER_CONTENT);
}

/* Takes off what ends the last tag or value, as @place says. False if the output has none. */
static bool reopen(Writer *writer, int place)
{
    if (writer->place < place || writer->out.memory->exhausted)
        return false;
    writer->out.length -= place == AFTER_VALUE ? strlen("\">") : strlen(">");
    return true;
}

static void close_value(Writer *writer)
{
    PUT(&writer->out, "\">");
    settle(writer, AFTER_VALUE);
}

void writer_self_close(Writer *writer)
{
    if (reopen(writer, AFTER_TAG))
        PUT(&writer->out, "/>");
    settle(writer, AFTER_CONTENT);
}

void writer_doctype(Writer *writer, Span doctype)
{
    Span inside = span_skip(doctype, strlen("<!doctype"));
    Buffer *out = &writer->out;

    inside.length -= span_ends(inside, SPAN(">")) ? 1 : 0;
    if (inside.length == 0 || inside.length > MAX_DOCTYPE)
        inside = SPAN(" html PUBLIC \"-//W3C//DTD HTML 4.01 Transitional//EN\"");
    PUT(out, "<!DOCTYPE");
    for (const char *at = inside.data; at < span_end(inside); at++) {
        bool is_plain = g_ascii_isalnum(*at) || byte_is_one_of(*at, "\"'-/:.");

        buffer_append(out, is_plain ? (Span){at, 1} : SPAN(" "));
    }
    PUT(out, ">\n");
    settle(writer, AFTER_CONTENT);
}

void writer_attribute(Writer *writer, Span name, Span value, TextKind kind)
{
    Buffer *out = &writer->out;

    if (!is_simple_name(name) || !admits(writer, value) || !reopen(writer, AFTER_TAG)) {
        /* What is meant for this value must not be added to the one before it. */
        writer->place = MIN(writer->place, AFTER_TAG);
        return;
    }
    PUT(out, " ");
    buffer_append(out, name);
    PUT(out, "=\"");
    put(out, value, kind);
    close_value(writer);
}

void writer_value(Writer *writer, Span more, TextKind kind)
{
    if (admits(writer, more) && reopen(writer, AFTER_VALUE)) {
        put(&writer->out, more, kind);
        close_value(writer);
    }
}

void writer_value_number(Writer *writer, guint64 number)
{
    if (reopen(writer, AFTER_VALUE)) {
        buffer_append_number(&writer->out, number);
        close_value(writer);
    }
}

void writer_value_base64(Writer *writer, Span bytes)
{
    if (writer_has_room_for(writer, bytes.length / 3 * 4) && reopen(writer, AFTER_VALUE)) {
        base64_append(&writer->out, bytes);
        close_value(writer);
    }
}

void writer_frame_content(Writer *writer, const Writer *document)
{
    Span content = buffer_span(&document->out);

    if (content.length > MAX_FRAME_IN_URL) {
        writer_attribute(writer, SPAN("srcdoc"), content, AS_TEXT);
    } else if (content.length > 0) {
        writer_set(writer, "src", "data:text/html;charset=utf-8;base64,");
        writer_value_base64(writer, content);
    }
}

/* Content */

void writer_text(Writer *writer, Span text, TextKind kind)
{
    while (text.length > 0 && writer_has_room(writer)) {
        Span step = span_head_utf8(text, STEP);

        put(&writer->out, step, kind);
        settle(writer, AFTER_CONTENT);
        text = span_skip(text, step.length);
    }
}

void writer_words(Writer *writer, const char *words)
{
    put_text(&writer->out, span_of_string(words));
    settle(writer, AFTER_CONTENT);
}

void writer_number(Writer *writer, guint64 number)
{
    buffer_append_number(&writer->out, number);
    settle(writer, AFTER_CONTENT);
}

void writer_style(Writer *writer, Span media, Span css)
{
    Buffer *out = &writer->out;

    if (!admits(writer, media) || !admits(writer, css))
        return;
    PUT(out, "<style");
    if (media.length > 0) {
        PUT(out, " media=\"");
        put(out, media, AS_HTML);
        PUT(out, "\"");
    }
    PUT(out, ">");
    put_css(out, css);
    PUT(out, "</style>");
    settle(writer, AFTER_CONTENT);
}

void writer_script(Writer *writer, const char *code)
{
    if (strstr(code, "</") != NULL || strstr(code, "<!") != NULL)
        return;
    PUT(&writer->out, "<script>");
    buffer_append(&writer->out, span_of_string(code));
    PUT(&writer->out, "</script>");
    settle(writer, AFTER_CONTENT);
}

/* Going back */

WriterMark writer_mark(const Writer *writer)
{
    return (WriterMark){writer->out.length, writer->place};
}

size_t writer_since(const Writer *writer, WriterMark mark)
{
    return writer->out.length - MIN(writer->out.length, mark.position);
}

void writer_roll_back(Writer *writer, WriterMark mark)
{
    Span ending = mark.place == AFTER_VALUE ? SPAN("\">") : SPAN(">");

    /* A tag that was opened again, and could not grow, is shorter than it was at the mark. */
    if (mark.position > writer->out.capacity || mark.position > writer->out.length + ending.length)
        return;
    writer->out.length = mark.position;
    if (mark.place != AFTER_CONTENT && mark.position >= ending.length)
        memcpy(writer->out.data + mark.position - ending.length, ending.data, ending.length);
    settle(writer, mark.place);
}

bool writer_commit(Writer *writer, WriterMark mark)
{
    if (writer_has_room(writer))
        return true;
    writer_roll_back(writer, mark);
    return false;
}

void writer_insert_each(Writer *writer, const WriterInsertion *insertions, size_t count,
                        const Writer *piece)
{
    Buffer *out = &writer->out;
    size_t added = count > 0 ? insertions[count - 1].end.position : 0;
    size_t rest_end = out->length;

    if (added == 0 || out->memory->exhausted || piece->out.memory->exhausted ||
        buffer_reserve(out, added) == NULL)
        return;
    out->length += added;
    for (size_t i = count; i-- > 0;) {
        size_t at = insertions[i].at.position;
        size_t start = i > 0 ? insertions[i - 1].end.position : 0;
        size_t end = insertions[i].end.position;

        memmove(out->data + at + end, out->data + at, rest_end - at);
        memcpy(out->data + at + start, piece->out.data + start, end - start);
        rest_end = at;
    }
    settle(writer, AFTER_CONTENT);
}

void writer_insert(Writer *writer, WriterMark mark, const Writer *piece)
{
    writer_insert_each(writer, &(WriterInsertion){mark, writer_mark(piece)}, 1, piece);
}

void writer_append(Writer *writer, const Writer *piece)
{
    writer_insert(writer, writer_mark(writer), piece);
}
