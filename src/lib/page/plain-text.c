#include "page/plain-text.h"

#include "mime/parameter.h"
#include "page/sanitise/resource.h"

/* Deeper quotes keep their further marks as text. */
#define MAX_QUOTE_DEPTH 12

typedef struct {
    Source *source;
    Writer *out;
    Buffer href;
    const char *at;
    const char *line_end;  /* where the text of the current line stops */
    const char *next_line; /* equal to @at if no line has been started */
    bool flowed;           /* RFC 3676 */
    bool deletes_spaces;
    bool continues; /* the current line flows into the next */
    bool in_block;
    bool in_link;
    size_t depth; /* of open blockquote elements */
} PlainText;

static void end_link(PlainText *text)
{
    if (text->in_link)
        writer_close(text->out, "a");
    text->in_link = false;
}

/*
 * Text browsers do not wrap the lines of a pre, so flowed text goes in a div. A pre drops a line
 * end that directly follows its tag, so it is given one to drop.
 */
static void change_block(PlainText *text, size_t depth, bool open)
{
    Writer *out = text->out;

    end_link(text);
    if (text->in_block)
        writer_close(out, text->flowed ? "div" : "pre");
    for (; text->depth > depth; text->depth--)
        writer_close(out, "blockquote");
    for (; text->depth < depth; text->depth++)
        writer_open(out, "blockquote", NULL);
    if (open)
        writer_open(out, text->flowed ? "div" : "pre", NULL);
    if (open && !text->flowed)
        writer_words(out, "\n");
    text->in_block = open;
}

/* Takes the quote marks off @line, and counts them. Only fixed text may have spaces among them. */
static size_t take_quote_marks(Span *line, bool flowed)
{
    size_t depth = 0;

    /* This mark was put there by an mbox. */
    if (span_starts(*line, SPAN(">From ")))
        return 0;
    while (depth < MAX_QUOTE_DEPTH && span_starts(*line, SPAN(">"))) {
        *line = span_skip(*line, !flowed && span_starts(*line, SPAN("> >")) ? 2 : 1);
        depth++;
    }
    if ((depth > 0 || flowed) && span_starts(*line, SPAN(" ")))
        *line = span_skip(*line, 1);
    return depth;
}

static void start_line(PlainText *text)
{
    text->next_line = search_next_line(text->at, span_end(text->source->text));

    Span line = span_chomp(span_between(text->at, text->next_line));
    size_t depth = take_quote_marks(&line, text->flowed);

    if (!text->in_block || depth != text->depth)
        change_block(text, depth, true);
    text->continues = text->flowed && span_ends(line, SPAN(" ")) && !span_equal(line, SPAN("-- "));
    text->at = line.data;
    text->line_end = span_end(line) - (text->continues && text->deletes_spaces ? 1 : 0);
}

/* Writes on up to @stop, and leaves the line that holds it started. */
static void write_until(PlainText *text, const char *stop)
{
    const char *end = span_end(text->source->text);

    while (page_has_room(text->source->page)) {
        if (text->at == text->next_line && text->line_end == NULL) {
            if (text->at == end)
                return;
            start_line(text);
        }
        if (text->at < stop && text->at < text->line_end) {
            Span piece = span_between(text->at, MIN(stop, text->line_end));

            page_write_text(text->source->page, text->out, piece, AS_TEXT);
            text->at = span_end(piece);
        }
        if (stop < text->next_line)
            return;
        if (!text->flowed)
            writer_words(text->out, "\n");
        else if (!text->continues)
            writer_open(text->out, "br", NULL);
        text->at = text->next_line;
        text->line_end = NULL;
    }
}

static void write_link(const Reference *reference, void *data)
{
    PlainText *text = data;
    Writer *out = text->out;

    if (reference->raw.length == 0)
        return;
    write_until(text, reference->raw.data);
    text->href.length = 0;
    if (!page_has_room(text->source->page) ||
        !resource_append_hyperlink(text->source, reference, &text->href))
        return;

    WriterMark start = writer_mark(out);
    writer_open(out, "a", NULL);
    writer_attribute(out, SPAN("href"), buffer_span(&text->href), AS_URL);
    writer_set(out, "rel", "noreferrer");
    text->in_link = writer_commit(out, start);
    write_until(text, span_end(reference->raw));
    end_link(text);
}

void plain_text_write(Source *source, Writer *out)
{
    Span parameters = source->part->entity->parameters;
    Memory *memory = source->page->call->memory;
    Span body = source->text;
    PlainText text = {
        .source = source,
        .out = out,
        .href = buffer_new(memory),
        .at = body.data,
        .next_line = body.data,
        .flowed = parameter_is_one_of(parameters, SPAN("format"), "flowed"),
        .deletes_spaces = parameter_is_one_of(parameters, SPAN("delsp"), "yes"),
    };

    writer_open(out, "div", "text");
    source_scan_text(source, &(Sink){write_link, &text, memory});
    write_until(&text, span_end(body));
    change_block(&text, 0, false);
    writer_close_line(out, "div");
    buffer_clear(&text.href);
}
