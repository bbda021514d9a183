#include "present/plain-text.h"

#include "mime/parameter.h"
#include "scan/text/bare-url.h"
#include "scan/text/quote-marks.h"
#include "scan/text/text.h"

/* Deeper quotes keep their further marks as text. */
#define MAX_QUOTE_DEPTH 12

typedef struct {
    Source *source;
    PlainTextWriter *writer;
    bool deletes_spaces;
    const char *searched; /* for links */
    const char *at;
    const char *line_end;  /* where the text of the current line stops; NULL between lines */
    const char *next_line; /* where the line after it starts */
    bool flows;
} PlainText;

/* Takes the quote marks off @line, and counts them. Only fixed text may have spaces among them. */
static size_t take_quote_marks(Span *line, bool flowed)
{
    /* An indented mark is part of the text, and the one before "From " was put there by an mbox. */
    if (span_starts(*line, SPAN(">From ")) || (!flowed && !span_starts(*line, SPAN(">"))))
        return 0;

    const char *end = flowed ? search_any(line->data, span_end(*line), " \t") : span_end(*line);
    QuoteMarks marks = quote_marks_read(line->data, end, MAX_QUOTE_DEPTH);

    *line = span_between(marks.end, span_end(*line));
    *line = span_skip(*line, span_starts(*line, SPAN(" ")) ? 1 : 0);
    return marks.depth;
}

static void begin_line(PlainText *text)
{
    bool flowed = text->source->flowed;

    text->next_line = search_next_line(text->at, span_end(text->source->text));

    Span line = span_chomp(span_between(text->at, text->next_line));
    text->writer->begin_line(text->writer, take_quote_marks(&line, flowed));
    text->flows = flowed && span_ends(line, SPAN(" ")) && !span_equal(line, SPAN("-- "));
    text->at = line.data;
    text->line_end = span_end(line) - (text->flows && text->deletes_spaces ? 1 : 0);
}

static void end_line(PlainText *text)
{
    text->writer->end_line(text->writer, text->flows);
    text->at = text->next_line;
    text->line_end = NULL;
}

/* Writes on up to @stop, and leaves the line that holds it open. */
static void write_until(PlainText *text, const char *stop)
{
    while (presentation_may_go_on(text->source->presentation)) {
        if (text->line_end == NULL && text->at == span_end(text->source->text))
            return;
        if (text->line_end == NULL)
            begin_line(text);
        if (text->at < MIN(stop, text->line_end)) {
            Span piece = span_between(text->at, MIN(stop, text->line_end));

            text->writer->text(text->writer, piece);
            text->at = span_end(piece);
        }
        if (stop < text->next_line || stop == text->line_end)
            return;
        end_line(text);
    }
}

/* Makes a link of @words, which stand for @reference. */
static void write_link(PlainText *text, Span words, const Reference *reference)
{
    write_until(text, words.data);
    if (!presentation_may_go_on(text->source->presentation))
        return;

    Referent referent = source_resolve(text->source, reference);
    text->writer->begin_link(text->writer, &referent);
    write_until(text, span_end(words));
    text->writer->end_link(text->writer, &referent, words);
}

/* Makes links of the mail addresses and "www." hosts that come before @stop. */
static void write_bare_names(PlainText *text, const char *stop)
{
    Presentation *presentation = text->source->presentation;
    g_auto(Buffer) url = buffer_new(presentation->call->memory);

    while (text->searched < stop && presentation_may_go_on(presentation)) {
        BareName name = bare_name_find(span_between(text->searched, stop));

        if (name.text.length == 0)
            return;
        url.length = 0;
        buffer_append(&url, name.prefix);
        buffer_append(&url, name.text);
        write_link(text, name.text,
                   &(Reference){.raw = buffer_span(&url),
                                .name = SPAN("text"),
                                .place.language = LANGUAGE_TEXT,
                                .role = ROLE_PROSE});
        text->searched = span_end(name.text);
    }
}

static void take_reference(const Reference *reference, void *data)
{
    PlainText *text = data;

    if (reference->raw.length == 0)
        return;
    write_bare_names(text, reference->raw.data);
    write_link(text, reference->raw, reference);
    text->searched = span_end(reference->raw);
}

void plain_text_present(Source *source, PlainTextWriter *writer)
{
    Syntax syntax = source->document.syntax;
    PlainText text = {
        .source = source,
        .writer = writer,
        .deletes_spaces =
            parameter_is_one_of(source->part->entity->parameters, SPAN("delsp"), "yes"),
        .searched = source->text.data,
        .at = source->text.data,
    };
    Sink sink = {take_reference, &text, .memory = source->presentation->call->memory};

    if (syntax != SYNTAX_NONE && syntax != SYNTAX_CSS && !syntax_is_markup(syntax))
        document_scan(&source->document, true, &sink);
    else
        text_scan(source->text, (TextRules){.bare = true}, &sink);
    write_bare_names(&text, span_end(source->text));
    write_until(&text, span_end(source->text));
    if (text.line_end != NULL)
        end_line(&text);
}
