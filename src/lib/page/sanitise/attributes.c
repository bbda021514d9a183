#include "page/sanitise/attributes.h"

#include "page/sanitise/resource.h"
#include "scan/html/entities.h"
#include "scan/html/values.h"

/* Anything wider is no column of text, and is left to scroll. */
#define MAX_DESIGN_WIDTH 1200

typedef struct {
    AttributeWriter *writer;
    AllowedElement element;
    Buffer *out;
    bool has_image;
    bool held_image;
    Span alt; /* no data if there is none */
} TagWriter;

typedef struct {
    TagWriter *tag;
    size_t start;     /* of the value in the output */
    const char *size; /* where the size of the last candidate starts, if it was written */
} Srcset;

static inline void open_attribute(Span name, Buffer *out)
{
    buffer_append_byte(out, ' ');
    buffer_append(out, name);
    APPEND(out, "=\"");
}

void attribute_append(Span name, Span value, Buffer *out)
{
    open_attribute(name, out);
    escape_html_text(out, value);
    buffer_append_byte(out, '"');
}

Reference attribute_reference(Span value, Role role)
{
    return (Reference){
        .raw = span_trim(value),
        .place = {.language = LANGUAGE_HTML, .attribute = QUOTING_DOUBLE},
        .role = role,
    };
}

static bool append_image(TagWriter *tag, const Reference *reference)
{
    ResourceOutcome outcome =
        resource_append(tag->writer->source, reference, RESOURCE_IMAGE, URL_IN_ATTRIBUTE, tag->out);

    tag->held_image |= outcome == RESOURCE_REMOTE;
    return outcome == RESOURCE_WRITTEN;
}

static bool append_source(TagWriter *tag, Span value)
{
    Reference reference = attribute_reference(value, ROLE_RESOURCE);

    if (tag->element == ALLOW_MEDIA || tag->element == ALLOW_SOURCE)
        return resource_append(tag->writer->source, &reference, RESOURCE_MEDIA, URL_IN_ATTRIBUTE,
                               tag->out) == RESOURCE_WRITTEN;
    if ((tag->element != ALLOW_IMAGE && tag->element != ALLOW_INPUT) || tag->has_image)
        return false;
    tag->has_image = append_image(tag, &reference);
    return tag->has_image;
}

static bool append_hyperlink(TagWriter *tag, Span value)
{
    Reference reference = attribute_reference(value, ROLE_HYPERLINK);
    AttributeWriter *writer = tag->writer;
    Buffer *out = tag->out;
    size_t start = out->length;

    if (!resource_append_hyperlink(writer->source, &reference, out))
        return false;

    Span href = span_skip(buffer_span(out), start);
    if (!span_starts(href, SPAN("#")))
        buffer_append(out, writer->framed ? SPAN("\" target=\"_blank\" rel=\"noreferrer")
                                          : SPAN("\" rel=\"noreferrer"));
    else if (writer->styles.boxed)
        box_anchors_want(&writer->anchors, span_skip(href, 1));
    return true;
}

/* Elsewhere, SVG uses href to name another element, which must be in the same document. */
static bool append_href(TagWriter *tag, Span value)
{
    if (tag->element == ALLOW_HYPERLINK)
        return append_hyperlink(tag, value);
    if (tag->element == ALLOW_IMAGE)
        return append_source(tag, value);
    escape_html_text(tag->out, value);
    return span_starts(value, SPAN("#"));
}

static void end_candidate(Srcset *srcset, const char *end)
{
    if (srcset->size == NULL)
        return;

    const char *size = skip_spaces(srcset->size, end);
    buffer_append_byte(srcset->tag->out, ' ');
    buffer_append(srcset->tag->out, span_between(size, search_word_end(size, end, ".")));
    srcset->size = NULL;
}

static void append_candidate(const Reference *reference, void *data)
{
    Srcset *srcset = data;
    Buffer *out = srcset->tag->out;

    end_candidate(srcset, reference->raw.data);

    size_t start = out->length;
    if (start > srcset->start)
        APPEND(out, ", ");
    if (append_image(srcset->tag, reference))
        srcset->size = span_end(reference->raw);
    else
        out->length = start;
}

static bool append_srcset(TagWriter *tag, Span value)
{
    g_auto(Buffer) storage = buffer_new(tag->out->memory);
    Srcset srcset = {tag, tag->out->length, NULL};
    Sink sink = {append_candidate, &srcset, tag->out->memory};
    Emitter emitter = {.sink = &sink, .reference.place.language = LANGUAGE_HTML};
    Unescaped decoded;

    if (tag->element != ALLOW_IMAGE && tag->element != ALLOW_SOURCE)
        return false;
    unescape(&decoded, &entity_syntax, value, &storage);
    html_scan_srcset(decoded.text, &emitter);
    end_candidate(&srcset, span_end(decoded.text));
    return tag->out->length > srcset.start;
}

/* @value is a number of pixels, or anything else. */
static void note_width(TagWriter *tag, Span value)
{
    const char *at = skip_spaces(value.data, span_end(value));
    unsigned width = 0;

    for (; at < span_end(value) && g_ascii_isdigit(*at) && width <= MAX_DESIGN_WIDTH; at++)
        width = width * 10 + (unsigned)(*at - '0');
    if (width <= MAX_DESIGN_WIDTH && (at == span_end(value) || *at != '%'))
        tag->writer->width = MAX(tag->writer->width, width);
}

static void note_style_width(TagWriter *tag, Span style)
{
    const char *end = span_end(style);
    const char *at = search_text_nocase(style.data, end, SPAN("width:"));

    if (at < end && (at == style.data || at[-1] != '-'))
        note_width(tag, span_between(at + strlen("width:"), end));
}

/* Returns false if the attribute is to be left out. */
static bool append_value(TagWriter *tag, AllowedAttribute rule, const Attribute *attribute)
{
    AttributeWriter *writer = tag->writer;
    Span value = attribute->value;
    Reference reference;

    switch (rule) {
    case ALLOW_CSS:
        if (tag->element == ALLOW_TABLE)
            note_style_width(tag, value);
        style_append_attribute(writer->source, &writer->styles, value, tag->out);
        return true;
    case ALLOW_HREF:
        return append_href(tag, value);
    case ALLOW_SRC:
        return append_source(tag, value);
    case ALLOW_SRCSET:
        return append_srcset(tag, value);
    case ALLOW_BACKDROP:
        writer->styles.coloured = true;
        reference = attribute_reference(value, ROLE_RESOURCE);
        return append_image(tag, &reference);
    case ALLOW_USEMAP:
        value = span_between(search_byte(value.data, span_end(value), '#'), span_end(value));
        break;
    case ALLOW_COLOUR:
        writer->styles.coloured = true;
        break;
    case ALLOW_ANCHOR:
        if (tag->element == ALLOW_HYPERLINK || span_equal_nocase(attribute->name, SPAN("id")))
            writer->anchor = value;
        break;
    case ALLOW_WIDTH:
        if (tag->element == ALLOW_TABLE)
            note_width(tag, value);
        break;
    case ALLOW_ALT:
        tag->alt = value;
        break;
    default:
        break;
    }
    escape_html_text(tag->out, value);
    return true;
}

void attributes_append(AttributeWriter *writer, const Token *token, AllowedElement element,
                       Buffer *out)
{
    TagWriter tag = {.writer = writer, .element = element, .out = out};
    Attribute attribute;

    writer->anchor = SPAN("");
    for (Span rest = token->attributes; html_take_attribute(&rest, &attribute);) {
        AllowedAttribute rule = allowed_attribute(attribute.name);
        size_t start = out->length;

        if (rule == ALLOW_NO_ATTRIBUTE)
            continue;
        open_attribute(attribute.name, out);
        if (append_value(&tag, rule, &attribute))
            buffer_append_byte(out, '"');
        else
            out->length = start;
    }
    writer->source->page->held_images += tag.held_image ? 1 : 0;
    /* w3m shows nothing of an image without a source, and the source of one without alt text. */
    if (element == ALLOW_IMAGE && !tag.has_image && tag.alt.length > 0)
        APPEND(out, " src=\"" NO_RESOURCE "\"");
    if (element == ALLOW_IMAGE && tag.alt.data == NULL)
        buffer_append(out, tag.has_image ? SPAN(" alt=\"image\"") : SPAN(" alt=\"\""));
}
