#include "page/plain-text.h"

#include "mime/parameter.h"
#include "page/sanitise/resource.h"

/* Deeper quotes keep their further marks as text. */
#define MAX_QUOTE_DEPTH 12

typedef struct {
    Source *source;
    Buffer *out;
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
        APPEND(text->out, "</a>");
    text->in_link = false;
}

/*
 * Text browsers do not wrap the lines of a pre, so flowed text goes in a div. A pre drops a line
 * end that directly follows its tag, so it is given one to drop.
 */
static void change_block(PlainText *text, size_t depth, bool open)
{
    Buffer *out = text->out;

    end_link(text);
    if (text->in_block)
        buffer_append(out, text->flowed ? SPAN("</div>") : SPAN("</pre>"));
    for (; text->depth > depth; text->depth--)
        APPEND(out, "</blockquote>");
    for (; text->depth < depth; text->depth++)
        APPEND(out, "<blockquote>");
    if (open)
        buffer_append(out, text->flowed ? SPAN("<div>") : SPAN("<pre>\n"));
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

    while (page_has_room(text->source->page, text->out)) {
        if (text->at == text->next_line && text->line_end == NULL) {
            if (text->at == end)
                return;
            start_line(text);
        }
        if (text->at < stop && text->at < text->line_end) {
            Span piece = span_between(text->at, MIN(stop, text->line_end));

            page_write_text(text->source->page, text->out, piece, escape_text);
            text->at = span_end(piece);
        }
        if (stop < text->next_line)
            return;
        if (!text->continues)
            buffer_append(text->out, text->flowed ? SPAN("<br>") : SPAN("\n"));
        text->at = text->next_line;
        text->line_end = NULL;
    }
}

static void write_link(const Reference *reference, void *data)
{
    PlainText *text = data;
    Buffer *out = text->out;

    if (reference->raw.length == 0)
        return;
    write_until(text, reference->raw.data);
    if (!page_has_room(text->source->page, out))
        return;

    size_t start = out->length;
    APPEND(out, "<a href=\"");
    text->in_link = resource_append_hyperlink(text->source, reference, out) &&
                    page_has_room(text->source->page, out);
    if (!text->in_link) {
        out->length = start;
        return;
    }
    APPEND(out, "\" rel=\"noreferrer\">");
    write_until(text, span_end(reference->raw));
    end_link(text);
}

void plain_text_write(Source *source, Buffer *out)
{
    Span parameters = source->part->entity->parameters;
    Span body = source->text;
    PlainText text = {
        .source = source,
        .out = out,
        .at = body.data,
        .next_line = body.data,
        .flowed = parameter_is_one_of(parameters, SPAN("format"), "flowed"),
        .deletes_spaces = parameter_is_one_of(parameters, SPAN("delsp"), "yes"),
    };

    APPEND(out, "<div class=\"text\">");
    source_scan_text(source, &(Sink){write_link, &text, out->memory});
    write_until(&text, span_end(body));
    change_block(&text, 0, false);
    APPEND(out, "</div>\n");
}
