#include "page/sanitise/markup.h"

#include "page/sanitise/box-style.h"
#include "page/sanitise/resource.h"
#include "scan/html/entities.h"

/* A browser merges the attributes of repeated html and body tags. Real mail has only a few. */
#define MAX_ROOT_TAGS 32
#define REMARK_STYLE                                                                               \
    "all:initial!important;font:13px/1.4 sans-serif!important;color:#1c2024!important;"            \
    "background:#fff5d6!important;overflow-wrap:anywhere!important;unicode-bidi:isolate!important"

static Writer *root_tag_new(const char *name, Writer *out)
{
    Writer *tag = writer_new_piece(out);

    writer_open(tag, name, NULL);
    return tag;
}

MarkupWriter markup_writer_new(Source *source, bool boxed, bool framed, Writer *out)
{
    return (MarkupWriter){
        .attributes = {.source = source,
                       .styles.boxed = boxed,
                       .anchors = box_anchors_new(source->presentation->call->memory),
                       .scratch = buffer_new(source->presentation->call->memory),
                       .remark = buffer_new(source->presentation->call->memory),
                       .framed = framed},
        .out = out,
        .xml = source->xml,
        .counts_words = boxed && direction_may_vary(source->text),
        .html_tag = boxed ? root_tag_new(BOX_HTML, out) : NULL,
        .body_tag = boxed ? root_tag_new(BOX_BODY, out) : NULL,
    };
}

void markup_writer_clear(MarkupWriter *writer)
{
    box_anchors_clear(&writer->attributes.anchors);
    buffer_clear(&writer->attributes.scratch);
    buffer_clear(&writer->attributes.remark);
    writer_free(writer->html_tag);
    writer_free(writer->body_tag);
}

static bool is_boxed(const MarkupWriter *writer)
{
    return writer->attributes.styles.boxed;
}

/* The value of an attribute that takes keywords; empty if it is absent. */
static Span keyword_of(const Token *tag, Span name)
{
    Span value = html_attribute_value(tag, name);

    return value.data != NULL ? span_trim(value) : SPAN("");
}

static void count_words(MarkupWriter *writer, Span text)
{
    Buffer *storage = &writer->attributes.scratch;
    Unescaped decoded;

    storage->length = 0;
    unescape(&decoded, &entity_syntax, text, storage);
    direction_count(&writer->direction, decoded.text);
}

void markup_write_text(MarkupWriter *writer, Span text, TextKind kind, bool is_flow)
{
    if (text.length == 0 || writer->hidden_templates > 0)
        return;
    if (writer->counts_words)
        count_words(writer, text);
    if (is_flow && writer->tables.open > 0)
        box_tables_write_text(&writer->tables, text, writer->out);
    else
        writer_text(writer->out, text, kind);
}

/*
 * A form of this method sends nothing. Its controls are disabled, as Chromium does in a saved page.
 * Some of them would open a list above the headers, and nobody should type a password there. In
 * mail a button stays, because a disabled one would swallow the click on a link around it.
 */
static void write_forced_attributes(const MarkupWriter *writer, AllowedElement element)
{
    if (element == ALLOW_FORM)
        writer_set(writer->out, "method", "dialog");
    else if (element == ALLOW_INPUT || element == ALLOW_SELECT || element == ALLOW_TEXTAREA ||
             (element == ALLOW_BUTTON && !is_boxed(writer)))
        writer_set(writer->out, "disabled", "");
}

/* Writes a start tag with another @name, and with attributes of ours that override the sender's. */
static void write_start(MarkupWriter *writer, const Token *tag, AllowedElement element, Span name)
{
    Writer *out = writer->out;

    if (element == ALLOW_TABLE && is_boxed(writer))
        box_tables_open(&writer->tables, tag, out);
    else
        writer_start_tag(out, name);
    write_forced_attributes(writer, element);
    attributes_write(&writer->attributes, tag, element, out);
    if (tag->self_closing && tag->foreign)
        writer_self_close(out);
    if (is_boxed(writer) && writer->attributes.anchor.length > 0 && element != ALLOW_TEXTAREA)
        box_anchors_offer(&writer->attributes.anchors, writer->attributes.anchor, writer_mark(out));
}

static void write_style(MarkupWriter *writer, const Token *tag)
{
    if (!html_style_is_css(tag))
        return;
    style_write_sheet(writer->attributes.source, &writer->attributes.styles,
                      keyword_of(tag, SPAN("media")), html_style_text(tag), writer->out);
}

/* No link element is ever written, because some open a connection whatever the policy says. */
static void write_link(MarkupWriter *writer, const Token *tag)
{
    Reference reference = attribute_reference(keyword_of(tag, SPAN("href")), ROLE_IMPORT);
    AttributeWriter *shared = &writer->attributes;

    if (!html_link_is_style_sheet(tag) || reference.raw.length == 0)
        return;
    style_write_linked(shared->source, &shared->styles, keyword_of(tag, SPAN("media")), &reference,
                       writer->out);
}

static void write_meta(MarkupWriter *writer, const Token *tag)
{
    Span name = keyword_of(tag, SPAN("name"));

    if (is_boxed(writer) || !span_in_list_nocase(name, "viewport color-scheme"))
        return;
    writer_open(writer->out, "meta", NULL);
    writer_attribute(writer->out, SPAN("name"), name, AS_HTML);
    writer_attribute(writer->out, SPAN("content"), keyword_of(tag, SPAN("content")), AS_HTML);
}

/* HTML lets a colour be written without its "#". */
static void append_colour(Buffer *out, const char *property, Span value)
{
    Span colour = span_skip(value, span_starts(value, SPAN("#")) ? 1 : 0);
    size_t digits = 0;

    if (colour.length == 0 || search_word_end(colour.data, span_end(colour), "") < span_end(colour))
        return;
    while (digits < colour.length && g_ascii_isxdigit(colour.data[digits]))
        digits++;
    buffer_append(out, span_of_string(property));
    buffer_append(out, digits == colour.length ? SPAN(":#") : SPAN(":"));
    buffer_append(out, colour);
    buffer_append_byte(out, ';');
}

/* Does with CSS what the old attributes of a real body element do. */
static void write_body_style(MarkupWriter *writer, const Token *tag)
{
    Reference image = attribute_reference(keyword_of(tag, SPAN("background")), ROLE_RESOURCE);
    g_auto(Buffer) css = buffer_new(writer->attributes.source->presentation->call->memory);

    buffer_append(&css, SPAN("@layer basemail{" BOX_BODY "{"));
    append_colour(&css, "background-color", keyword_of(tag, SPAN("bgcolor")));
    append_colour(&css, "color", keyword_of(tag, SPAN("text")));
    append_colour(&css, "--link", keyword_of(tag, SPAN("link")));
    if (image.raw.length > 0) {
        buffer_append(&css, SPAN("background-image:"));
        if (resource_append_css_url(writer->attributes.source, &image, &css) != RESOURCE_WRITTEN)
            buffer_append(&css, SPAN(BOX_HALO));
    }
    buffer_append(&css, SPAN("}}"));
    writer_style(writer->out, SPAN(""), buffer_span(&css));
}

static void write_root(MarkupWriter *writer, const Token *tag, AllowedElement element)
{
    if (!is_boxed(writer)) {
        write_start(writer, tag, element, tag->name);
        return;
    }
    if (writer->root_tags++ >= MAX_ROOT_TAGS)
        return;
    if (element == ALLOW_HTML) {
        attributes_write(&writer->attributes, tag, element, writer->html_tag);
    } else {
        attributes_write(&writer->attributes, tag, element, writer->body_tag);
        write_body_style(writer, tag);
    }
}

/* Only an embedded image is kept. Anything else gives way to the content that stands in for it. */
static void write_object(MarkupWriter *writer, const Token *tag)
{
    Span url =
        keyword_of(tag, span_equal_nocase(tag->name, SPAN("embed")) ? SPAN("src") : SPAN("data"));
    Reference reference = attribute_reference(url, ROLE_RESOURCE);
    Source *source = writer->attributes.source;
    const Part *part = source_resolve(source, &reference).part;
    WriterMark start = writer_mark(writer->out);

    if (part == NULL || !entity_is(part->entity, "image", "*"))
        return;
    writer_open(writer->out, "img", NULL);
    writer_set(writer->out, "src", "");
    if (resource_write(source, &reference, RESOURCE_IMAGE, writer->out) != RESOURCE_WRITTEN) {
        writer_roll_back(writer->out, start);
        return;
    }
    attributes_write(&writer->attributes, tag, ALLOW_OBJECT, writer->out);
    writer_set(writer->out, "alt", "image");
}

/*
 * Chromium saves a shadow tree as a template. No template is written in a box, where its end tag
 * could close the box.
 */
static void write_template(MarkupWriter *writer, const Token *tag)
{
    bool is_shadow = html_attribute_value(tag, SPAN("shadowrootmode")).data != NULL ||
                     html_attribute_value(tag, SPAN("shadowmode")).data != NULL;

    if (!is_shadow || writer->hidden_templates > 0) {
        writer->hidden_templates++;
    } else if (!is_boxed(writer)) {
        writer_open(writer->out, "template", NULL);
        writer_set(writer->out, "shadowrootmode", "open");
        writer->open_templates++;
    }
}

/* The name that an element is written with; empty if its tags are written in some other way. */
static Span name_of(MarkupWriter *writer, const Token *tag, AllowedElement element)
{
    Buffer *renamed = &writer->attributes.scratch;

    switch (element) {
    case ALLOW_RENAMED:
        renamed->length = 0;
        buffer_append(renamed, SPAN(RENAMED_ELEMENT));
        buffer_append(renamed, tag->name);
        return buffer_span(renamed);
    case ALLOW_ORDINARY:
    case ALLOW_VOID:
    case ALLOW_TABLE:
    case ALLOW_HYPERLINK:
    case ALLOW_SOURCE:
    case ALLOW_MEDIA:
    case ALLOW_FORM:
    case ALLOW_BUTTON:
    case ALLOW_INPUT:
    case ALLOW_SELECT:
        return tag->name;
    case ALLOW_IMAGE:
        return span_in_list_nocase(tag->name, "amp-img v:imagedata") ? SPAN("img") : tag->name;
    case ALLOW_MARQUEE:
        /* A marquee left open would let formatting from before it start again after the box. */
        return SPAN("div");
    default:
        return SPAN("");
    }
}

static void write_raw_text(MarkupWriter *writer, const Token *tag, AllowedElement element)
{
    bool literal = element == ALLOW_LITERAL;
    Span name = literal ? SPAN("pre") : SPAN("textarea");

    write_start(writer, tag, element, name);
    markup_write_text(writer, tag->content, literal ? AS_TEXT : AS_HTML, false);
    writer_end_tag(writer->out, name);
}

static void offer_title(Page *page, Span title)
{
    g_auto(Buffer) storage = buffer_new(page->presentation.call->memory);
    Unescaped decoded;

    unescape(&decoded, &entity_syntax, title, &storage);
    page_offer_title(page, decoded.text);
}

static void write_special(MarkupWriter *writer, const Token *tag, AllowedElement element)
{
    switch (element) {
    case ALLOW_HTML:
    case ALLOW_BODY:
        write_root(writer, tag, element);
        break;
    case ALLOW_TITLE:
    case ALLOW_SCRIPT:
        /* In SVG their content follows as text, which a desc element keeps out of sight. */
        if (tag->foreign && !tag->self_closing)
            writer_open(writer->out, "desc", NULL);
        else if (element == ALLOW_TITLE)
            offer_title(page_of(writer->attributes.source), tag->content);
        break;
    case ALLOW_META:
        write_meta(writer, tag);
        break;
    case ALLOW_STYLE:
        write_style(writer, tag);
        break;
    case ALLOW_LINK:
        write_link(writer, tag);
        break;
    case ALLOW_OBJECT:
        write_object(writer, tag);
        break;
    case ALLOW_TEXTAREA:
    case ALLOW_LITERAL:
        write_raw_text(writer, tag, element);
        break;
    default:
        break;
    }
}

static bool is_anchor(const Token *tag, AllowedElement element)
{
    return element == ALLOW_HYPERLINK && span_equal_nocase(tag->name, SPAN("a"));
}

/* The remark has a style that no rule of the sender's can override. */
static void end_link(MarkupWriter *writer)
{
    Buffer *remark = &writer->attributes.remark;

    writer->attributes.in_wordless_link = false;
    if (remark->length == 0)
        return;
    writer_open(writer->out, "bdi", NULL);
    writer_set(writer->out, "style", REMARK_STYLE);
    writer_text(writer->out, buffer_span(remark), AS_LABEL);
    writer_close(writer->out, "bdi");
    remark->length = 0;
}

void markup_write_start_tag(MarkupWriter *writer, const Token *tag, AllowedElement element)
{
    Span name = name_of(writer, tag, element);
    bool closes_itself = tag->self_closing && (writer->xml || tag->foreign);

    if (element == ALLOW_TEMPLATE && !closes_itself && !tag->foreign)
        write_template(writer, tag);
    if (writer->hidden_templates > 0)
        return;
    if (name.length == 0) {
        write_special(writer, tag, element);
        return;
    }
    if (is_anchor(tag, element))
        end_link(writer);
    box_tables_note_tag(&writer->tables, tag);
    write_start(writer, tag, element, name);
    /* SVG is drawn in black unless it says otherwise. */
    writer->attributes.styles.coloured |= tag->foreign;
    writer->open_select |= element == ALLOW_SELECT;
    if (closes_itself && !tag->foreign && element != ALLOW_VOID)
        markup_write_end_tag(writer, tag, element);
}

void markup_write_end_tag(MarkupWriter *writer, const Token *tag, AllowedElement element)
{
    Span name = name_of(writer, tag, element);

    if (writer->hidden_templates > 0) {
        writer->hidden_templates -= element == ALLOW_TEMPLATE ? 1 : 0;
    } else if (element == ALLOW_TABLE) {
        box_tables_close(&writer->tables, writer->out);
    } else if (name.length > 0) {
        writer_end_tag(writer->out, name);
        if (is_anchor(tag, element))
            end_link(writer);
    } else if (element == ALLOW_TITLE || element == ALLOW_SCRIPT) {
        writer_close(writer->out, "desc");
    } else if (element == ALLOW_TEMPLATE && writer->open_templates > 0) {
        writer_close(writer->out, "template");
        writer->open_templates--;
    }
}

/*
 * The end of a box closes all that is open in it, with one exception. If a table cell is open, a
 * formatting element such as <a> or <b> from before its table starts again after the box.
 */
void markup_finish(MarkupWriter *writer)
{
    if (writer->open_select)
        writer_close(writer->out, "select");
    for (; writer->open_templates > 0; writer->open_templates--)
        writer_close(writer->out, "template");
    end_link(writer);
    while (writer->tables.open > 0)
        box_tables_close(&writer->tables, writer->out);
}
