#include "text/typeset.h"

#include "bytes/search.h"
#include "text/wrap.h"

#define RULE_LENGTH 40
/* Senders put whole paragraphs in headings for the sake of the font. Those are not underlined. */
#define MOST_HEADING_LINES 3

/* An open block, and how things stood before it. */
typedef struct {
    size_t margin_length;
    size_t indent;
    size_t lines;
    char underline;
} Level;

typedef struct {
    size_t width;
    LineFunction take;
    void *data;
    bool is_stopped;

    Buffer levels;
    Buffer margin;       /* what the open blocks put before each line */
    Buffer first_margin; /* the same for the next line, with the markers of new items */
    size_t indent;       /* the columns of either */

    Code separation;      /* before the next line */
    size_t common_margin; /* the bytes of the margin that the last line had too */
    size_t lines;
    size_t widest; /* line of the open heading */
    Style style;
    Buffer line;
} Typesetter;

static void hand_over(Typesetter *setter, Span line)
{
    setter->is_stopped =
        setter->is_stopped || setter->line.memory->exhausted || !setter->take(line, setter->data);
}

static void set_dashes(Typesetter *setter, Span margin, char dash, size_t count)
{
    setter->line.length = 0;
    buffer_append(&setter->line, margin);
    buffer_append_repeated(&setter->line, dash, MIN(count, setter->width - margin.length));
    hand_over(setter, buffer_span(&setter->line));
}

static void set_separation(Typesetter *setter)
{
    Span margin = span_head(buffer_span(&setter->margin), setter->common_margin);

    if (setter->lines > 0 && setter->separation >= CODE_GAP)
        hand_over(setter, span_trim_end(margin));
    if (setter->lines > 0 && setter->separation == CODE_RULE) {
        set_dashes(setter, margin, '-', RULE_LENGTH);
        hand_over(setter, span_trim_end(margin));
    }
    setter->separation = CODE_BREAK;
}

static void forget_markers(Typesetter *setter)
{
    setter->first_margin.length = 0;
    buffer_append(&setter->first_margin, buffer_span(&setter->margin));
}

static void set_line(Typesetter *setter, size_t spaces, Span text)
{
    Buffer *line = &setter->line;
    const char *last_style = memrchr(text.data, CODE_STYLE, text.length);

    set_separation(setter);
    line->length = 0;
    buffer_append(line, buffer_span(&setter->first_margin));
    buffer_append_repeated(line, ' ', spaces);
    if (setter->style != 0)
        galley_append_style(line, setter->style);
    buffer_append(line, text);
    if (last_style != NULL)
        galley_read_style(last_style, span_end(text), &setter->style);
    if (setter->style != 0)
        galley_append_style(line, 0);
    hand_over(setter, buffer_span(line));
    forget_markers(setter);
    setter->common_margin = setter->margin.length;
    setter->lines++;
}

/* The columns of a bullet or a number that the sender typed, with its spaces; or 0. */
static size_t typed_marker_columns(Span paragraph)
{
    Span head = span_head(paragraph, 16);
    Span marker = span_between(head.data, search_byte(head.data, span_end(head), ' '));
    size_t digits = 0;

    while (digits < marker.length && g_ascii_isdigit(marker.data[digits]))
        digits++;
    if (digits == 0 && marker.length > 0 && g_ascii_islower(*marker.data))
        digits = 1;

    Span sign = span_skip(marker, digits);
    bool is_marker = digits > 0
                         ? digits <= 2 && sign.length == 1 && byte_is_one_of(*sign.data, ".)")
                         : (sign.length == 1 && byte_is_one_of(*sign.data, "*-+")) ||
                               span_equal(sign, SPAN("•")) || span_equal(sign, SPAN("·"));
    return is_marker ? wrap_columns(
                           span_between(head.data, skip_blanks(span_end(marker), span_end(head))))
                     : 0;
}

static void set_paragraph(Typesetter *setter, Span paragraph)
{
    size_t room = setter->width - setter->indent;
    Span text = span_between(skip_blanks(paragraph.data, span_end(paragraph)), span_end(paragraph));
    size_t spaces = paragraph.length - text.length;
    size_t hanging = spaces + typed_marker_columns(text);
    const Level *level =
        setter->levels.length > 0
            ? (const Level *)(void *)(setter->levels.data + setter->levels.length) - 1
            : NULL;

    /* An indent gives way where it would leave a sliver, or break a line that could stay whole. */
    if (spaces > room / 2)
        spaces = MIN(spaces, room - MIN(room, wrap_columns(text)));
    while (text.length > 0 && !setter->is_stopped) {
        Span line = wrap_take_line(&text, room - spaces);

        if (level != NULL && level->underline != '\0')
            setter->widest = MAX(setter->widest, spaces + wrap_columns(line));
        set_line(setter, spaces, line);
        spaces = hanging <= room / 2 ? hanging : 0;
    }
}

/* Reads the code at @at that opens a block, and returns its end. */
static const char *open_block(Typesetter *setter, const char *at, const char *end)
{
    Level level = {setter->margin.length, setter->indent, setter->lines, '\0'};
    Span marker = SPAN("");
    const char *after = at + 1;

    if (*at == CODE_HEADING && after < end) {
        level.underline = *after++;
        setter->widest = 0;
    } else if (*at == CODE_QUOTE) {
        marker = SPAN("> ");
    } else {
        marker = span_between(after, search_byte(after, end, CODE_BREAK));
        after = span_end(marker);
    }
    BUFFER_PUSH(&setter->levels, level);

    /* The flow has made sure of the room, but a table's cell is narrower than it knew. */
    size_t columns = wrap_columns(marker);
    if (setter->indent + columns >= setter->width)
        return after;
    setter->indent += columns;
    buffer_append(&setter->first_margin, marker);
    if (*at == CODE_QUOTE)
        buffer_append(&setter->margin, marker);
    else
        buffer_append_repeated(&setter->margin, ' ', columns);
    return after;
}

static void close_block(Typesetter *setter)
{
    if (setter->levels.length == 0)
        return;
    setter->levels.length -= sizeof(Level);

    Level level = BUFFER_ITEMS(&setter->levels, Level)[BUFFER_COUNT(&setter->levels, Level)];
    if (level.underline != '\0' && setter->widest > 0 &&
        setter->lines - level.lines <= MOST_HEADING_LINES)
        set_dashes(setter, buffer_span(&setter->margin), level.underline, setter->widest);
    setter->widest = 0;
    setter->margin.length = MIN(setter->margin.length, level.margin_length);
    setter->common_margin = MIN(setter->common_margin, level.margin_length);
    setter->indent = level.indent;
    forget_markers(setter);
}

bool typeset(Span galley, size_t width, Memory *memory, LineFunction take, void *data)
{
    const char *end = span_end(galley);
    Typesetter setter = {.width = width, .take = take, .data = data};

    setter.levels = setter.margin = setter.first_margin = setter.line = buffer_new(memory);
    for (const char *at = galley.data; at < end && !setter.is_stopped;) {
        if (!byte_is_block_code(*at)) {
            const char *start = at;

            while (at < end && !byte_is_block_code(*at))
                at++;
            set_paragraph(&setter, span_between(start, at));
        } else if (*at <= CODE_RULE) {
            setter.separation = MAX(setter.separation, (Code)*at);
            at++;
        } else if (*at == CODE_CLOSE) {
            close_block(&setter);
            at++;
        } else {
            at = open_block(&setter, at, end);
        }
    }
    buffer_clear(&setter.levels);
    buffer_clear(&setter.margin);
    buffer_clear(&setter.first_margin);
    buffer_clear(&setter.line);
    return !setter.is_stopped;
}
