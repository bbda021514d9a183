#include "text/flow.h"

#include "bytes/search.h"
#include "text/characters.h"

#define TAB_STOP 8
/* More marks on one letter than any script needs would be drawn over other lines. */
#define MOST_JOINED 8
#define CONTROL_PICTURES 0x2400
#define DELETE_PICTURE 0x2421
#define ZERO_WIDTH_NON_JOINER 0x200C
#define ZERO_WIDTH_JOINER 0x200D

/* An open block, and how things stood before it. */
typedef struct {
    size_t start;
    size_t words;
    size_t indent;
    Code separation;
    bool is_written;
} OpenBlock;

Flow flow_new(Memory *memory, size_t width, size_t limit)
{
    return (Flow){.galley = buffer_new(memory),
                  .width = width,
                  .limit = limit,
                  .blocks = buffer_new(memory),
                  .separation = CODE_BREAK,
                  .openings = buffer_new(memory)};
}

void flow_clear(Flow *flow)
{
    buffer_clear(&flow->galley);
    buffer_clear(&flow->blocks);
    buffer_clear(&flow->openings);
}

static void write_style(Flow *flow, Style style)
{
    if (style != flow->written_style)
        galley_append_style(&flow->galley, style);
    flow->written_style = style;
}

static void forget_spaces(Flow *flow)
{
    flow->spaces = 0;
    flow->ends_in_space = flow->may_break = false;
}

void flow_separate(Flow *flow, Code separation)
{
    /* A line that holds only a no-break space is how mail spells a blank line. */
    if (flow->separation != 0 && flow->spaces > 0)
        separation = MAX(separation, CODE_GAP);
    write_style(flow, 0);
    forget_spaces(flow);
    flow->separation = MAX(flow->separation, separation);
    flow->column = 0;
}

void flow_end_line(Flow *flow)
{
    flow_separate(flow, flow->separation != 0 ? CODE_GAP : CODE_BREAK);
}

void flow_space(Flow *flow)
{
    if (!flow->ends_in_space && (flow->separation == 0 || flow->spaces > 0))
        flow->spaces++;
    flow->ends_in_space = flow->may_break = true;
}

static void write_spaces(Flow *flow, Spacing spacing)
{
    size_t count = MIN(flow->spaces, flow->width);
    bool is_glue = count == 1 && !flow->may_break && flow->separation == 0;

    /* Senders pad with no-break spaces. Only a run that starts a line is taken to mean anything. */
    if (!(spacing & SPACING_KEEPS_FIXED) && (flow->separation == 0 || count == 1))
        count = flow->separation == 0 ? 1 : 0;
    if (flow->style != flow->written_style)
        write_style(flow, 0);
    buffer_append_repeated(&flow->galley, is_glue ? CODE_GLUE : ' ', count);
    flow->column += count;
}

/* Writes all that waits for a visible character. */
static void start_word(Flow *flow, Spacing spacing)
{
    if (flow->separation != 0)
        buffer_append_byte(&flow->galley, (char)flow->separation);
    if (flow->spaces > 0)
        write_spaces(flow, spacing);
    forget_spaces(flow);
    flow->separation = 0;
    write_style(flow, flow->style);
    if (flow->openings.length > 0)
        buffer_append(&flow->galley, buffer_span(&flow->openings));
    flow->openings.length = 0;
    flow->joined = 0;
    flow->words++;
}

static void write_white_space(Flow *flow, const char *at, const char *end, Spacing spacing)
{
    if ((spacing & SPACING_KEEPS_LINES) && *at == '\r' && at + 1 < end && at[1] == '\n')
        return;
    if ((spacing & SPACING_KEEPS_LINES) && (*at == '\n' || *at == '\r')) {
        flow_end_line(flow);
    } else if (spacing & SPACING_KEEPS_SPACES) {
        flow->spaces += *at == '\t' ? TAB_STOP - (flow->column + flow->spaces) % TAB_STOP : 1;
        flow->may_break = true;
    } else {
        flow_space(flow);
    }
}

static void write_joining(Flow *flow, Span bytes, gunichar code)
{
    const Buffer *galley = &flow->galley;

    if (flow->separation != 0 || flow->spaces > 0 || galley->length == 0)
        return;

    /* After ASCII, these two serve only to keep a program from seeing a link or a date. */
    bool is_joiner = code == ZERO_WIDTH_NON_JOINER || code == ZERO_WIDTH_JOINER;
    if ((!is_joiner || (galley->data[galley->length - 1] & 0x80)) && flow->joined++ < MOST_JOINED)
        buffer_append(&flow->galley, bytes);
}

static void write_picture(Flow *flow, gunichar control)
{
    buffer_append_character(&flow->galley, control < ' '     ? CONTROL_PICTURES + control
                                           : control == 0x7F ? DELETE_PICTURE
                                                             : REPLACEMENT_CHARACTER);
}

void flow_write(Flow *flow, Span text, Spacing spacing)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end && !flow_is_full(flow);) {
        Character character = character_read(at, end);
        Span bytes = {at, character.length};

        if (character.kind == CHARACTER_VISIBLE) {
            const char *stop = search_unprintable_or(span_end(bytes), end, " ");

            start_word(flow, spacing);
            flow->column += character.columns + (size_t)(stop - span_end(bytes));
            bytes = span_between(at, stop);
            buffer_append(&flow->galley, bytes);
        } else if (character.kind == CHARACTER_SPACE) {
            write_white_space(flow, at, end, spacing);
            if (spacing == SPACING_COLLAPSED)
                bytes = span_between(at, skip_spaces(span_end(bytes), end));
        } else if (character.kind == CHARACTER_FIXED_SPACE) {
            flow->spaces += character.columns;
            flow->ends_in_space = false;
        } else if (character.kind == CHARACTER_JOINING) {
            write_joining(flow, bytes, character.code);
        } else if (character.kind == CHARACTER_CONTROL) {
            start_word(flow, spacing);
            write_picture(flow, character.code);
            flow->column++;
        }
        at = span_end(bytes);
    }
}

bool text_is_visible(Span text)
{
    const char *end = span_end(text);

    for (const char *at = skip_spaces(text.data, end); at < end;) {
        Character character = character_read(at, end);

        if (character.kind == CHARACTER_VISIBLE || character.kind == CHARACTER_CONTROL)
            return true;
        at += character.length;
    }
    return false;
}

void text_append_visible(Buffer *out, Span text, size_t limit)
{
    bool is_space_due = false;

    for (const char *at = text.data; at < span_end(text) && out->length < limit;) {
        Character character = character_read(at, span_end(text));

        if (character.kind == CHARACTER_VISIBLE || character.kind == CHARACTER_JOINING) {
            if (is_space_due && out->length > 0 && out->data[out->length - 1] != ' ')
                buffer_append_byte(out, ' ');
            buffer_append(out, (Span){at, character.length});
        }
        if (character.kind != CHARACTER_IGNORED)
            is_space_due =
                character.kind != CHARACTER_VISIBLE && character.kind != CHARACTER_JOINING;
        at += character.length;
    }
}

void flow_append(Flow *flow, Span text, Style style)
{
    Flow before = *flow;

    flow->separation = 0;
    flow->style = style;
    forget_spaces(flow);
    flow_write(flow, text, SPACING_COLLAPSED);
    write_style(flow, 0);
    flow->separation = before.separation;
    flow->spaces = before.spaces;
    flow->ends_in_space = before.ends_in_space;
    flow->may_break = before.may_break;
}

void flow_attach(Flow *flow, Span text, Style style)
{
    write_style(flow, style);
    buffer_append(&flow->galley, text);
    write_style(flow, 0);
}

size_t flow_enclose(Flow *flow, Span opening)
{
    size_t waiting = flow->openings.length;

    buffer_append(&flow->openings, opening);
    return waiting;
}

void flow_end_enclosure(Flow *flow, size_t enclosure, Span closing)
{
    if (flow->openings.length > enclosure)
        flow->openings.length = enclosure;
    else
        flow_attach(flow, closing, flow->written_style);
}

/* False if there is no room to indent further. What is in the block is then written without it. */
static bool open_block(Flow *flow, Code code, size_t indent)
{
    flow_separate(flow, CODE_BREAK);

    OpenBlock block = {flow->galley.length, flow->words, flow->indent, flow->separation,
                       flow->indent + indent <= flow->width / 2};
    BUFFER_PUSH(&flow->blocks, block);
    if (!block.is_written)
        return false;
    buffer_append_byte(&flow->galley, (char)flow->separation);
    buffer_append_byte(&flow->galley, (char)code);
    flow->separation = CODE_BREAK;
    flow->indent += indent;
    return true;
}

void flow_open_quote(Flow *flow)
{
    open_block(flow, CODE_QUOTE, strlen("> "));
}

void flow_open_item(Flow *flow, Span marker, Style style)
{
    if (open_block(flow, CODE_ITEM, marker.length)) {
        flow_attach(flow, marker, style);
        buffer_append_byte(&flow->galley, CODE_BREAK);
    } else if ((marker = span_trim(marker)).length > 0) {
        flow_write(flow, marker, SPACING_COLLAPSED);
        flow_space(flow);
    }
}

void flow_open_heading(Flow *flow, char underline)
{
    if (open_block(flow, CODE_HEADING, 0))
        buffer_append_byte(&flow->galley, underline);
}

void flow_close(Flow *flow)
{
    if (flow->galley.memory->exhausted)
        return;
    flow->blocks.length -= sizeof(OpenBlock);

    OpenBlock block =
        BUFFER_ITEMS(&flow->blocks, OpenBlock)[BUFFER_COUNT(&flow->blocks, OpenBlock)];
    flow_separate(flow, CODE_BREAK);
    flow->indent = block.indent;
    if (flow->words == block.words) {
        flow->galley.length = block.start;
        flow->separation = MAX(flow->separation, block.separation);
    } else if (block.is_written) {
        buffer_append_byte(&flow->galley, CODE_CLOSE);
    }
}
