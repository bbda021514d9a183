/*
 * A link may use a label that is defined further down, and a definition takes its text from a link
 * that may come later. So a document with definitions is read three times: for its labels, for
 * their uses, and to report. That keeps no list of links, whose size the sender would choose.
 */
#include "scan/markdown/markdown.h"

#include "bytes/search.h"
#include "scan/markdown/blocks.h"
#include "scan/markdown/escapes.h"
#include "scan/markdown/html.h"
#include "scan/markdown/labels.h"

/* Past this many open brackets, the outermost are forgotten. */
#define MAX_OPENERS 64

/* A longer run of backticks opens no code span. */
#define LONGEST_BACKTICKS 32

typedef struct {
    MarkdownDialect dialect;
    Labels labels;
    const Sink *sink; /* NULL until the last reading */
    TextScanner prose;
    const char *emitted; /* the end of the last reference */
} MarkdownScan;

typedef struct {
    const char *text; /* after the "[" */
    bool is_image;
} Opener;

/* The state within one paragraph or heading (CommonMark, appendix on parsing). */
typedef struct {
    MarkdownScan *scan;
    const TextBlock *block;
    const char *end;
    Opener openers[MAX_OPENERS]; /* a ring */
    size_t top;
    size_t opener_count;
    const char *last_bracket;
    const char *last_link; /* links do not nest, so no bracket before this opens one */
    unsigned unclosed_html;
    bool backticks_are_known;
    const char *last_backticks[LONGEST_BACKTICKS + 1]; /* by the length of the run */
} Inlines;

typedef struct {
    Span text; /* in the document */
    bool is_image;
    MarkdownDestination destination;
} InlineLink;

static void emit_bare_urls(MarkdownScan *scan, const char *until)
{
    text_scanner_scan_bare(&scan->prose, span_between(scan->emitted, until));
}

/* A <URL:...> counts only where it is an autolink. Elsewhere it is code or other markup. */
static void emit_wrapper(const Inlines *inlines, Span wrapper)
{
    MarkdownScan *scan = inlines->scan;

    if (scan->sink == NULL)
        return;
    wrapper = text_block_locate(inlines->block, wrapper);
    emit_bare_urls(scan, wrapper.data);
    text_scanner_scan(&scan->prose, wrapper);
    scan->emitted = span_end(wrapper);
}

/* Reports the bare URLs up to @markup, and then the link, whose destination follows that. */
static void emit_link(MarkdownScan *scan, const TextBlock *block, const char *markup,
                      InlineLink link)
{
    if (scan->sink == NULL)
        return;

    Span url = text_block_locate(block, link.destination.url);
    Emitter emitter = {
        .sink = scan->sink,
        .reference =
            {
                .name = SPAN("markdown"),
                .text = link.text,
                .place = {LANGUAGE_MARKDOWN,
                          .inner_quote = link.destination.bracketed ? '<' : '\0'},
                .role = link.is_image ? ROLE_RESOURCE : ROLE_HYPERLINK,
                /* A renderer makes an anchor of each heading. A feed's anchors are on the web. */
                .local_fragments = scan->dialect == MARKDOWN_COMMONMARK,
            },
    };

    emit_bare_urls(scan, text_block_locate(block, (Span){markup, 0}).data);
    if (!uuencoded_blocks_touch(&scan->prose.uuencoded, url))
        emit(&emitter, url);
    scan->emitted = span_end(url);
}

static const char *skip_backticks(const char *at, const char *end)
{
    while (at < end && *at == '`')
        at++;
    return at;
}

/* Notes the last run of each length, so that no later search goes to the end in vain. */
static void learn_backticks(Inlines *inlines, const char *at)
{
    for (size_t i = 0; i <= LONGEST_BACKTICKS; i++)
        inlines->last_backticks[i] = at;
    while ((at = search_any(at, inlines->end, "`")) < inlines->end) {
        Span run = span_between(at, skip_backticks(at, inlines->end));

        if (run.length <= LONGEST_BACKTICKS)
            inlines->last_backticks[run.length] = at;
        at = span_end(run);
    }
    inlines->backticks_are_known = true;
}

static const char *skip_code_span(Inlines *inlines, const char *at)
{
    const char *end = inlines->end;
    Span opening = span_between(at, skip_backticks(at, end));

    if (opening.length > LONGEST_BACKTICKS ||
        (inlines->backticks_are_known && inlines->last_backticks[opening.length] <= at))
        return span_end(opening);
    for (at = span_end(opening); (at = search_any(at, end, "`")) < end;) {
        Span run = span_between(at, skip_backticks(at, end));

        at = span_end(run);
        if (run.length == opening.length)
            return at;
    }
    learn_backticks(inlines, opening.data);
    return span_end(opening);
}

/* The position after <scheme:...> or <name@host>, or NULL. */
static const char *skip_autolink(const char *at, const char *end)
{
    const char *closing = search_any(at + 1, end, "<> \t\r\n");
    Span inside = span_between(at + 1, closing);
    Span scheme = span_between(inside.data, search_word_end(inside.data, closing, "+.-"));

    if (closing == end || *closing != '>')
        return NULL;
    if (scheme.length >= 2 && scheme.length <= 32 && byte_is_letter(*scheme.data) &&
        *span_end(scheme) == ':')
        return closing + 1;

    const char *sign = search_word_end(inside.data, closing, ".!#$%&'*+/=?^_`{|}~-");
    bool is_address = sign > inside.data && *sign == '@' && sign + 1 < closing &&
                      search_word_end(sign + 1, closing, ".-") == closing;
    return is_address ? closing + 1 : NULL;
}

static const char *skip_angle_brackets(Inlines *inlines, const char *at)
{
    const char *after = skip_autolink(at, inlines->end);

    if (after != NULL && span_starts_nocase(span_between(at, after), TEXT_WRAPPER_OPENING))
        emit_wrapper(inlines, span_between(at, after));
    if (after == NULL && inlines->scan->dialect == MARKDOWN_COMMONMARK)
        after = raw_html_skip(span_between(at, inlines->end), &inlines->unclosed_html);
    return after != NULL ? after : at + 1;
}

static const char *open_bracket(Inlines *inlines, const char *at)
{
    bool is_image = *at == '!';

    if (is_image && !span_starts(span_between(at, inlines->end), SPAN("![")))
        return at + 1;
    inlines->last_bracket = at + (is_image ? 2 : 1);
    inlines->openers[++inlines->top % MAX_OPENERS] = (Opener){inlines->last_bracket, is_image};
    inlines->opener_count = MIN(inlines->opener_count + 1, MAX_OPENERS);
    return inlines->last_bracket;
}

/* Takes the bracket that a "]" closes. It has no text if it opens no link. */
static Opener take_opener(Inlines *inlines)
{
    if (inlines->opener_count == 0)
        return (Opener){NULL, false};
    inlines->opener_count--;

    Opener opener = inlines->openers[inlines->top-- % MAX_OPENERS];
    return opener.is_image || opener.text > inlines->last_link ? opener : (Opener){NULL, false};
}

/* Takes the "[label]" or "[]", if any, that makes a link of @text. NULL if it is no link. */
static StringEntry *take_label(Inlines *inlines, Span text, Span *rest)
{
    Span after = *rest;
    Span name = SPAN("");

    /* A label holds no bracket. That also keeps nested texts from being read again and again. */
    if ((!markdown_take_label(&after, &name) || name.length == 0) &&
        text.data == inlines->last_bracket) {
        Span own = span_between(text.data - 1, inlines->end);

        markdown_take_label(&own, &name);
    }

    StringEntry *label = name.length > 0 ? labels_find(&inlines->scan->labels, name) : NULL;
    if (label != NULL)
        *rest = after;
    return label;
}

static const char *close_bracket(Inlines *inlines, const char *at)
{
    MarkdownScan *scan = inlines->scan;
    Opener opener = take_opener(inlines);
    Span text = span_between(opener.text != NULL ? opener.text : at, at);
    Span rest = span_between(at + 1, inlines->end);
    InlineLink link = {.text = text_block_locate(inlines->block, text),
                       .is_image = opener.is_image};

    /* In html2text's links, the text may hold a stray "]" or start in an earlier paragraph. */
    if ((opener.text != NULL || scan->dialect == MARKDOWN_HTML2TEXT) &&
        markdown_take_target(&rest, scan->dialect, &link.destination)) {
        emit_link(scan, inlines->block, at, link);
    } else {
        StringEntry *label = opener.text != NULL ? take_label(inlines, text, &rest) : NULL;
        if (label == NULL)
            return at + 1;
        if (!(label->flags & LABEL_USED))
            *label = (StringEntry){label->key, link.text, NULL,
                                   LABEL_USED | (link.is_image ? LABEL_OF_IMAGE : 0)};
    }
    if (!opener.is_image)
        inlines->last_link = at;
    return rest.data;
}

static void read_inlines(MarkdownScan *scan, const TextBlock *block, Span text)
{
    Inlines inlines;

    /* Its arrays are left as they are, since a document may have millions of paragraphs. */
    inlines.scan = scan;
    inlines.block = block;
    inlines.end = span_end(text);
    inlines.top = inlines.opener_count = 0;
    inlines.last_bracket = inlines.last_link = text.data;
    inlines.unclosed_html = 0;
    inlines.backticks_are_known = false;

    for (const char *at = text.data; (at = search_any(at, inlines.end, "\\`<![]")) < inlines.end;) {
        if (*at == '\\')
            at = markdown_skip_escape(at, inlines.end);
        else if (*at == '`')
            at = skip_code_span(&inlines, at);
        else if (*at == '<')
            at = skip_angle_brackets(&inlines, at);
        else
            at = *at == ']' ? close_bracket(&inlines, at) : open_bracket(&inlines, at);
    }
}

static void read_labels(const TextBlock *block, void *data)
{
    MarkdownScan *scan = data;
    Span rest = block->text;
    Span name;
    MarkdownDestination destination;

    while (markdown_take_definition(&rest, scan->dialect, &name, &destination))
        labels_add(&scan->labels, name);
}

static void read_links(const TextBlock *block, void *data)
{
    MarkdownScan *scan = data;
    Span rest = block->text;
    Span name;

    for (MarkdownDestination destination;
         markdown_take_definition(&rest, scan->dialect, &name, &destination);) {
        const StringEntry *label = labels_find(&scan->labels, name);
        InlineLink link = {.destination = destination};

        if (label != NULL)
            link = (InlineLink){label->value, (label->flags & LABEL_OF_IMAGE) != 0, destination};
        emit_link(scan, block, span_end(name), link);
    }
    read_inlines(scan, block, rest);
}

void markdown_scan(Span text, MarkdownDialect dialect, TextRules rules, const Sink *sink)
{
    MarkdownScan scan = {
        .dialect = dialect,
        .labels = {string_table_new(sink->memory), buffer_new(sink->memory)},
        .prose = text_scanner_new(text, rules, sink),
        .emitted = text.data,
    };

    if (span_has_text(text, SPAN("]:")))
        markdown_read_blocks(text, dialect, sink->memory, read_labels, &scan);
    string_table_seal(&scan.labels.table);
    if (!string_table_is_empty(&scan.labels.table))
        markdown_read_blocks(text, dialect, sink->memory, read_links, &scan);
    scan.sink = sink;
    markdown_read_blocks(text, dialect, sink->memory, read_links, &scan);
    emit_bare_urls(&scan, span_end(text));
    string_table_clear(&scan.labels.table);
    buffer_clear(&scan.labels.key);
}
