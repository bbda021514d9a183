#include "page/sanitise/document.h"

#include "page/sanitise/box-style.h"
#include "page/sanitise/markup.h"
#include "page/sanitise/resource.h"
#include "page/shell.h"
#include "page/style-sheets.h"
#include "scan/html/entities.h"

#define MAX_FRAMESET_COLUMNS 16

static void write_tokens(MarkupWriter *writer, Span *doctype);

static void write_framed(Source *source, Writer *out)
{
    g_auto(MarkupWriter) writer = markup_writer_new(source, false, true, out);
    Span doctype;

    write_tokens(&writer, &doctype);

    g_autoptr(Writer) head = writer_new_piece(out);
    writer_doctype(head, doctype);
    shell_write_guards(head, source->presentation->flags);
    writer_insert(out, WRITER_START, head);
}

/* The document in a srcdoc attribute has the base of the one around it. */
static void write_inline_frame(Source *outer, Span value, Writer *out)
{
    g_auto(Buffer) storage = buffer_new(outer->presentation->call->memory);
    Source source = *outer;
    Embedding embedding;
    Unescaped decoded;

    if (!embedding_begin(&embedding, outer->presentation, NULL))
        return;
    unescape(&decoded, &entity_syntax, value, &storage);
    source.text = decoded.text;
    write_framed(&source, out);
    embedding_end(&embedding, writer_since(out, WRITER_START));
}

static const Part *find_framed_part(Source *source, const Token *tag)
{
    bool is_object = span_equal_nocase(tag->name, SPAN("object"));
    Span url = html_attribute_value(tag, is_object ? SPAN("data") : SPAN("src"));

    if (url.data == NULL || span_trim(url).length == 0)
        return NULL;

    Reference reference = attribute_reference(url, ROLE_RESOURCE);
    const Part *part = source_resolve(source, &reference).part;
    return part != NULL && entity_is_html(part->entity) ? part : NULL;
}

static void write_part(Page *page, const Part *part, void (*write)(Source *, Writer *), Writer *out)
{
    WriterMark start = writer_mark(out);
    Inclusion inclusion;

    if (part != NULL && inclusion_begin(&inclusion, page, part)) {
        write(&inclusion.source, out);
        inclusion_end(&inclusion, writer_since(out, start));
    }
}

/* A frame whose content is not in the message stays empty, with or without remote images. */
static void write_iframe(MarkupWriter *writer, const Token *tag)
{
    Source *source = writer->attributes.source;
    Span inline_content = html_attribute_value(tag, SPAN("srcdoc"));
    g_autoptr(Writer) content = writer_new_piece(writer->out);
    Writer *out = writer->out;

    if (inline_content.data != NULL)
        write_inline_frame(source, inline_content, content);
    else
        write_part(page_of(source), find_framed_part(source, tag), write_framed, content);
    if (writer_since(content, WRITER_START) == 0 && writer->attributes.styles.boxed)
        return;
    writer_open(out, "iframe", NULL);
    writer_set(out, "sandbox", "allow-popups allow-popups-to-escape-sandbox");
    attributes_write(&writer->attributes, tag, ALLOW_IFRAME, out);
    if (!span_equal_nocase(tag->name, SPAN("iframe")))
        writer_set(out, "frameborder", "0");
    /* w3m shows the name of a frame, or else its whole URL. */
    writer_set(out, "name", "frame");
    writer_frame_content(out, content);
    writer_close(out, "iframe");
}

/* A frameset becomes a grid of boxes, which every browser can show and print in full. */
static void write_frameset(MarkupWriter *writer, const Token *tag)
{
    Span columns = html_attribute_value(tag, SPAN("cols"));
    Writer *out = writer->out;

    writer_open(out, "div", NULL);
    writer_set(out, "style", "display:grid;grid-template-columns:");
    for (size_t count = 0; columns.length > 0 && count < MAX_FRAMESET_COLUMNS; count++) {
        Span column = span_between(columns.data, search_byte(columns.data, span_end(columns), ','));
        Span size = span_trim(column);
        size_t digits = 0;

        while (digits < size.length && g_ascii_isdigit(size.data[digits]))
            digits++;
        writer_value(out, digits > 0 ? span_head(size, digits) : SPAN("1"), AS_TEXT);
        if (span_has(size, '%'))
            writer_value(out, SPAN("% "), AS_TEXT);
        else
            writer_value(out, digits == 0 || span_has(size, '*') ? SPAN("fr ") : SPAN("px "),
                         AS_TEXT);
        columns = span_skip(columns, column.length + 1);
    }
}

static void write_start_tag(MarkupWriter *writer, const Token *tag)
{
    AllowedElement element = allowed_element(tag->name);
    Source *source = writer->attributes.source;
    WriterMark start = writer_mark(writer->out);

    if (element == ALLOW_OBJECT && find_framed_part(source, tag) != NULL)
        element = ALLOW_IFRAME;
    if (element < ALLOW_IFRAME || writer->hidden_templates > 0)
        markup_write_start_tag(writer, tag, element);
    else if (element == ALLOW_IFRAME)
        write_iframe(writer, tag);
    else if (element == ALLOW_FRAMESET)
        write_frameset(writer, tag);
    else
        write_part(page_of(source), find_framed_part(source, tag), document_write_boxed,
                   writer->out);
    writer_commit(writer->out, start);
}

static void write_end_tag(MarkupWriter *writer, const Token *tag)
{
    AllowedElement element = allowed_element(tag->name);

    if (element == ALLOW_FRAMESET)
        writer_close(writer->out, "div");
    else
        markup_write_end_tag(writer, tag, element);
}

/* Sets @doctype, which counts only if nothing but comments comes before it. */
static void write_tokens(MarkupWriter *writer, Span *doctype)
{
    Source *source = writer->attributes.source;
    bool started = false;
    HtmlReader reader;
    Token token;

    *doctype = SPAN("");
    html_reader_init(&reader, source->text, source->xml ? HTML_XML : 0);
    do {
        bool is_flow = open_elements_namespace(&reader.open) == NAMESPACE_HTML;

        html_reader_next(&reader, &token);
        started = started || token.kind != TOKEN_COMMENT || span_trim(token.text_before).length > 0;
        markup_write_text(writer, token.text_before, AS_HTML, is_flow);
        if (token.kind == TOKEN_START_TAG)
            write_start_tag(writer, &token);
        else if (token.kind == TOKEN_END_TAG)
            write_end_tag(writer, &token);
        else if (token.kind == TOKEN_CDATA)
            markup_write_text(writer, token.content, AS_TEXT, false);
        else if (!started && doctype->length == 0 &&
                 span_starts_nocase(token.source, SPAN("<!doctype")))
            *doctype = token.source;
    } while (token.kind != TOKEN_END && page_has_room(page_of(source)));
    markup_finish(writer);
}

static void offer_doctype(Page *page, Span doctype)
{
    if (page->has_document)
        return;
    page->has_document = true;
    buffer_append(&page->doctype, doctype);
}

void document_write_whole(Source *source, Writer *out)
{
    g_auto(MarkupWriter) writer = markup_writer_new(source, false, false, out);
    Span doctype;

    page_of(source)->is_saved_page = true;
    write_tokens(&writer, &doctype);
    page_of(source)->has_document = false;
    page_of(source)->doctype.length = 0;
    offer_doctype(page_of(source), doctype);
}

/* With tables, the whole cannot be turned round, since their columns would change places. */
static void write_direction(const MarkupWriter *writer, Writer *out)
{
    if (writer->direction.right_to_left == 0 || writer->attributes.has_direction)
        return;
    if (direction_is_right_to_left(writer->direction) && writer->tables.outermost == 0)
        writer_set(out, "dir", "rtl");
    else
        writer_set(out, "class", "both-ways");
}

/*
 * A document that chooses colours was made for a white window, and gets one.
 */
static void write_box_opening(const MarkupWriter *writer, Writer *out)
{
    const AttributeWriter *found = &writer->attributes;

    writer_open(out, "div", NULL);
    resource_write_part_id(found->source->part, out);
    writer_set(out, "class", found->styles.coloured ? "box paper" : "box");
    writer_open(out, "div", NULL);
    write_direction(writer, out);
    writer_open(out, "template", NULL);
    writer_set(out, "shadowrootmode", "open");
    writer_style(out, SPAN(""), SPAN(BOX_CSS));
    writer_append(out, writer->html_tag);
    writer_append(out, writer->body_tag);
    writer_words(out, "\n");
}

void document_write_boxed(Source *source, Writer *out)
{
    Page *page = page_of(source);
    g_auto(MarkupWriter) writer = markup_writer_new(source, true, out != page->writer, out);
    g_autoptr(Writer) stand_ins = writer_new_piece(out);
    g_autoptr(Writer) opening = writer_new_piece(out);
    WriterMark start = writer_mark(out);
    Span doctype;

    page->boxes++;
    ledger_mark(&page->presentation.ledger, source->part, PART_SHOWN);
    write_tokens(&writer, &doctype);
    offer_doctype(page, doctype);
    if (page_has_room(page))
        box_anchors_place(&writer.attributes.anchors, out, stand_ins);
    writer_words(out, "\n");
    writer_close(out, "template");
    writer_append(out, stand_ins);
    writer_close(out, "div");
    writer_close_line(out, "div");
    write_box_opening(&writer, opening);
    writer_insert(out, start, opening);
}
