#include "page/plain-text.h"

#include "bytes/search.h"
#include "page/direction.h"
#include "page/sanitise/resource.h"
#include "present/plain-text.h"

typedef struct {
    PlainTextWriter writer;
    Source *source;
    Writer *out;
    Buffer scratch;
    bool in_block;
    bool in_link;
    size_t depth; /* of open blockquote elements */

    bool has_both_directions;
    Span lines_ahead;
    bool continues; /* the last line flows into the next */
    bool right_to_left;
} PlainText;

static void close_link(PlainText *text)
{
    if (text->in_link)
        writer_close(text->out, "a");
    text->in_link = false;
}

static void open_element(PlainText *text, const char *name)
{
    writer_open(text->out, name, NULL);
    if (text->has_both_directions)
        writer_set(text->out, "dir", text->right_to_left ? "rtl" : "ltr");
}

/*
 * Text browsers do not wrap the lines of a pre, so flowed text goes in a div. A pre drops a line
 * end that directly follows its tag, so it is given one to drop.
 */
static void change_block(PlainText *text, size_t depth, bool open)
{
    Writer *out = text->out;

    close_link(text);
    if (text->in_block)
        writer_close(out, text->source->flowed ? "div" : "pre");
    for (; text->depth > depth; text->depth--)
        writer_close(out, "blockquote");
    for (; text->depth < depth; text->depth++)
        open_element(text, "blockquote");
    if (open)
        open_element(text, text->source->flowed ? "div" : "pre");
    if (open && !text->source->flowed)
        writer_words(out, "\n");
    text->in_block = open;
}

/* Each paragraph runs its own way. One without words runs as the one before it. */
static bool direction_turns(PlainText *text)
{
    DirectionCount count = {0, 0};

    direction_count(&count, span_take_line(&text->lines_ahead));
    if (text->continues || text->in_link || count.words == 0 ||
        direction_is_right_to_left(count) == text->right_to_left)
        return false;
    text->right_to_left = !text->right_to_left;
    return true;
}

static void begin_line(PlainTextWriter *writer, size_t quote_depth)
{
    PlainText *text = (PlainText *)writer;
    bool turns = text->has_both_directions && direction_turns(text);

    if (page_has_room(page_of(text->source)) &&
        (turns || !text->in_block || quote_depth != text->depth))
        change_block(text, quote_depth, true);
}

static void write_text(PlainTextWriter *writer, Span words)
{
    writer_text(((PlainText *)writer)->out, words, AS_TEXT);
}

static void end_line(PlainTextWriter *writer, bool flows)
{
    PlainText *text = (PlainText *)writer;

    text->continues = flows;
    if (!text->source->flowed)
        writer_words(text->out, "\n");
    else if (!flows)
        writer_open(text->out, "br", NULL);
}

static void begin_link(PlainTextWriter *writer, const Referent *referent)
{
    PlainText *text = (PlainText *)writer;
    Writer *out = text->out;
    WriterMark start = writer_mark(out);

    text->scratch.length = 0;
    if (!page_has_room(page_of(text->source)) ||
        !resource_append_href(text->source, referent, &text->scratch))
        return;
    writer_open(out, "a", NULL);
    writer_attribute(out, SPAN("href"), buffer_span(&text->scratch), AS_URL);
    writer_set(out, "rel", "noreferrer");
    text->in_link = writer_commit(out, start);
}

static void end_link(PlainTextWriter *writer, const Referent *referent, Span words)
{
    PlainText *text = (PlainText *)writer;

    close_link(text);
    text->scratch.length = 0;
    source_append_remark(text->source, referent->url, words, &text->scratch);
    writer_text(text->out, buffer_span(&text->scratch), AS_LABEL);
}

void plain_text_write(Source *source, Writer *out)
{
    PlainText text = {
        .writer = {begin_line, write_text, end_line, begin_link, end_link},
        .source = source,
        .out = out,
        .has_both_directions = direction_may_vary(source->text),
        .lines_ahead = source->text,
        .scratch = buffer_new(source->presentation->call->memory),
    };

    writer_open(out, "div", "text");
    plain_text_present(source, &text.writer);
    change_block(&text, 0, false);
    writer_close_line(out, "div");
    buffer_clear(&text.scratch);
}
