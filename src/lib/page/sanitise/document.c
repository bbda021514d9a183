#include "page/sanitise/document.h"

#include "page/sanitise/box-style.h"
#include "page/sanitise/markup.h"
#include "page/sanitise/resource.h"
#include "page/shell.h"
#include "page/style-sheets.h"
#include "scan/html/entities.h"

/* Chromium loads no URL of over 2 MiB, and base64 takes four bytes for three. */
#define MAX_FRAME_IN_URL 1500000
/* The padding that box.css gives the body, on both sides together. */
#define BOX_PADDING 28
#define MAX_FRAMESET_COLUMNS 16

static void write_tokens(MarkupWriter *writer, Span *doctype);

static void append_framed(Source *source, Buffer *out)
{
    g_auto(MarkupWriter) writer = markup_writer_new(source, false, true, out);
    Span doctype;

    write_tokens(&writer, &doctype);

    size_t end = out->length;
    shell_append_doctype(doctype, out);
    shell_append_guards(source->page->flags, out);
    move_tail(out, end, 0);
}

/* The document in a srcdoc attribute has the base of the one around it. */
static void append_inline_frame(Source *outer, Span value, Buffer *out)
{
    g_auto(Buffer) storage = buffer_new(out->memory);
    Source source = *outer;
    Embedding embedding;
    Unescaped decoded;

    if (!embedding_begin(&embedding, outer->page, NULL))
        return;
    unescape(&decoded, &entity_syntax, value, &storage);
    source.text = decoded.text;
    append_framed(&source, out);
    embedding_end(&embedding, out->length);
}

static const Part *find_framed_part(Source *source, const Token *tag)
{
    Span url = html_attribute_value(tag, SPAN("src"));

    if (url.data == NULL || span_trim(url).length == 0)
        return NULL;

    Reference reference = attribute_reference(url, ROLE_RESOURCE);
    const Part *part = source_resolve(source, &reference).part;
    return part != NULL && entity_is_html(part->entity) ? part : NULL;
}

static void append_part(Page *page, const Part *part, void (*write)(Source *, Buffer *),
                        Buffer *out)
{
    size_t start = out->length;
    Embedding embedding;

    if (part == NULL || !embedding_begin(&embedding, page, part))
        return;

    g_auto(Source) source;
    source_open(&source, page, part);
    write(&source, out);
    embedding_end(&embedding, out->length - start);
}

/* A frame whose content is not in the message stays empty, with or without remote images. */
static void write_iframe(MarkupWriter *writer, const Token *tag)
{
    Source *source = writer->attributes.source;
    Span inline_content = html_attribute_value(tag, SPAN("srcdoc"));
    g_auto(Buffer) content = buffer_new(writer->out->memory);
    Buffer *out = writer->out;

    if (inline_content.data != NULL)
        append_inline_frame(source, inline_content, &content);
    else
        append_part(source->page, find_framed_part(source, tag), append_framed, &content);
    if (content.length == 0 && writer->attributes.styles.boxed)
        return;
    APPEND(out, "<iframe sandbox=\"allow-popups allow-popups-to-escape-sandbox\"");
    attributes_append(&writer->attributes, tag, ALLOW_IFRAME, out);
    if (content.length > MAX_FRAME_IN_URL) {
        APPEND(out, " srcdoc=\"");
        escape_text(out, buffer_span(&content));
        APPEND(out, "\"");
    } else if (content.length > 0) {
        APPEND(out, " src=\"");
        resource_append_text(source->page, SPAN("text/html"), buffer_span(&content), out);
        APPEND(out, "\"");
    }
    APPEND(out, "></iframe>");
}

/* A frameset becomes a grid of boxes, which every browser can show and print in full. */
static void write_frameset(MarkupWriter *writer, const Token *tag)
{
    Span columns = html_attribute_value(tag, SPAN("cols"));
    Buffer *out = writer->out;

    APPEND(out, "<div style=\"display:grid;grid-template-columns:");
    for (size_t count = 0; columns.length > 0 && count < MAX_FRAMESET_COLUMNS; count++) {
        Span column = span_between(columns.data, search_byte(columns.data, span_end(columns), ','));
        Span size = span_trim(column);
        size_t digits = 0;

        while (digits < size.length && g_ascii_isdigit(size.data[digits]))
            digits++;
        buffer_append(out, digits > 0 ? span_head(size, digits) : SPAN("1"));
        if (span_has(size, '%'))
            APPEND(out, "% ");
        else
            buffer_append(out, digits == 0 || span_has(size, '*') ? SPAN("fr ") : SPAN("px "));
        columns = span_skip(columns, column.length + 1);
    }
    APPEND(out, "\">");
}

static void write_start_tag(MarkupWriter *writer, const Token *tag)
{
    AllowedElement element = allowed_element(tag->name);
    Source *source = writer->attributes.source;
    size_t start = writer->out->length;

    if (element < ALLOW_IFRAME || writer->hidden_templates > 0)
        markup_write_start_tag(writer, tag, element);
    else if (element == ALLOW_IFRAME)
        write_iframe(writer, tag);
    else if (element == ALLOW_FRAMESET)
        write_frameset(writer, tag);
    else
        append_part(source->page, find_framed_part(source, tag), document_write_boxed, writer->out);
    if (!page_has_room(source->page, writer->out))
        writer->out->length = start;
}

static void write_end_tag(MarkupWriter *writer, const Token *tag)
{
    AllowedElement element = allowed_element(tag->name);

    if (element == ALLOW_FRAMESET)
        APPEND(writer->out, "</div>");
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
        html_reader_next(&reader, &token);
        started = started || token.kind != TOKEN_COMMENT || span_trim(token.text_before).length > 0;
        markup_write_text(writer, token.text_before, false);
        if (token.kind == TOKEN_START_TAG)
            write_start_tag(writer, &token);
        else if (token.kind == TOKEN_END_TAG)
            write_end_tag(writer, &token);
        else if (token.kind == TOKEN_CDATA)
            markup_write_text(writer, token.content, true);
        else if (!started && doctype->length == 0 &&
                 span_starts_nocase(token.source, SPAN("<!doctype")))
            *doctype = token.source;
    } while (token.kind != TOKEN_END && page_has_room(source->page, writer->out));
    markup_finish(writer);
}

static void offer_doctype(Page *page, Span doctype)
{
    if (page->doctype.length == 0)
        shell_append_doctype(doctype, &page->doctype);
}

void document_write_whole(Source *source, Buffer *out)
{
    g_auto(MarkupWriter) writer = markup_writer_new(source, false, false, out);
    Span doctype;

    write_tokens(&writer, &doctype);
    source->page->doctype.length = 0;
    offer_doctype(source->page, doctype);
}

/*
 * A document that chooses colours was made for a white window, and gets one. A layout of fixed
 * width is scaled down to fit a narrow window.
 */
static void append_box_opening(const MarkupWriter *writer, Buffer *out)
{
    const AttributeWriter *found = &writer->attributes;

    APPEND(out, "<div id=\"");
    resource_append_part_id(found->source->page, found->source->part, out);
    buffer_append(out, found->styles.coloured ? SPAN("\" class=\"box paper\"")
                                              : SPAN("\" class=\"box\""));
    if (found->width > 0 && !found->styles.responsive) {
        APPEND(out, " style=\"--design-width:");
        buffer_append_number(out, found->width + BOX_PADDING);
        APPEND(out, "px\"");
    }
    APPEND(out, "><div><template shadowrootmode=\"open\"><style>" BOX_CSS "</style><" BOX_HTML);
    buffer_append(out, buffer_span(&writer->html_attributes));
    APPEND(out, "><" BOX_BODY);
    buffer_append(out, buffer_span(&writer->body_attributes));
    APPEND(out, ">\n");
}

void document_write_boxed(Source *source, Buffer *out)
{
    g_auto(MarkupWriter) writer = markup_writer_new(source, true, out != &source->page->out, out);
    g_auto(Buffer) stand_ins = buffer_new(out->memory);
    size_t start = out->length;
    Span doctype;

    source->page->boxes++;
    page_mark(source->page, source->part, PART_SHOWN);
    write_tokens(&writer, &doctype);
    offer_doctype(source->page, doctype);
    if (page_has_room(source->page, out))
        box_anchors_place(&writer.attributes.anchors, out, &stand_ins);
    APPEND(out, "\n</template>");
    buffer_append(out, buffer_span(&stand_ins));
    APPEND(out, "</div></div>\n");

    size_t end = out->length;
    append_box_opening(&writer, out);
    move_tail(out, end, start);
}
