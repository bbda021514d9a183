#include "page/sanitise/attributes.h"

#include "page/sanitise/resource.h"
#include "scan/html/entities.h"
#include "scan/html/values.h"

/* Anything wider is no column of text, and is left to scroll. */
#define MAX_DESIGN_WIDTH 1200

typedef struct {
    AttributeWriter *writer;
    AllowedElement element;
    Writer *out;
    bool has_image;
    bool held_image;
    Span alt; /* no data if there is none */
} TagWriter;

typedef struct {
    TagWriter *tag;
    WriterMark start; /* of the value in the output */
    const char *size; /* where the size of the last candidate starts, if it was written */
} Srcset;

static bool write_image(TagWriter *tag, const Reference *reference)
{
    ResourceOutcome outcome =
        resource_write(tag->writer->source, reference, RESOURCE_IMAGE, tag->out);

    tag->held_image |= outcome == RESOURCE_REMOTE;
    return outcome == RESOURCE_WRITTEN;
}

static bool write_source(TagWriter *tag, Span value)
{
    Reference reference = attribute_reference(value, ROLE_RESOURCE);

    if (tag->element == ALLOW_MEDIA || tag->element == ALLOW_SOURCE)
        return resource_write(tag->writer->source, &reference, RESOURCE_MEDIA, tag->out) ==
               RESOURCE_WRITTEN;
    if ((tag->element != ALLOW_IMAGE && tag->element != ALLOW_INPUT) || tag->has_image)
        return false;
    tag->has_image = write_image(tag, &reference);
    return tag->has_image;
}

static bool write_hyperlink(TagWriter *tag, Span value)
{
    Reference reference = attribute_reference(value, ROLE_HYPERLINK);
    AttributeWriter *writer = tag->writer;

    writer->scratch.length = 0;
    if (!resource_append_hyperlink(writer->source, &reference, &writer->scratch))
        return false;

    Span href = buffer_span(&writer->scratch);
    writer_value(tag->out, href, AS_URL);
    if (!span_starts(href, SPAN("#"))) {
        if (writer->framed)
            writer_set(tag->out, "target", "_blank");
        writer_set(tag->out, "rel", "noreferrer");
    } else if (writer->styles.boxed) {
        box_anchors_want(&writer->anchors, span_skip(href, 1));
    }
    return true;
}

/* Elsewhere, SVG uses href to name another element, which must be in the same document. */
static bool write_href(TagWriter *tag, Span value)
{
    if (tag->element == ALLOW_HYPERLINK)
        return write_hyperlink(tag, value);
    if (tag->element == ALLOW_IMAGE)
        return write_source(tag, value);
    writer_value(tag->out, value, AS_HTML);
    return span_starts(value, SPAN("#"));
}

static void end_candidate(Srcset *srcset, const char *end)
{
    if (srcset->size == NULL)
        return;

    const char *size = skip_spaces(srcset->size, end);
    writer_value(srcset->tag->out, SPAN(" "), AS_TEXT);
    writer_value(srcset->tag->out, span_between(size, search_word_end(size, end, ".")), AS_TEXT);
    srcset->size = NULL;
}

static void write_candidate(const Reference *reference, void *data)
{
    Srcset *srcset = data;
    Writer *out = srcset->tag->out;

    end_candidate(srcset, reference->raw.data);

    WriterMark start = writer_mark(out);
    if (writer_since(out, srcset->start) > 0)
        writer_value(out, SPAN(", "), AS_TEXT);
    if (write_image(srcset->tag, reference))
        srcset->size = span_end(reference->raw);
    else
        writer_roll_back(out, start);
}

static bool write_srcset(TagWriter *tag, Span value)
{
    Buffer *storage = &tag->writer->scratch;
    Srcset srcset = {tag, writer_mark(tag->out), NULL};
    Sink sink = {write_candidate, &srcset, storage->memory};
    Emitter emitter = {.sink = &sink, .reference.place.language = LANGUAGE_HTML};
    Unescaped decoded;

    if (tag->element != ALLOW_IMAGE && tag->element != ALLOW_SOURCE)
        return false;
    storage->length = 0;
    unescape(&decoded, &entity_syntax, value, storage);
    html_scan_srcset(decoded.text, &emitter);
    end_candidate(&srcset, span_end(decoded.text));
    return writer_since(tag->out, srcset.start) > 0;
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
static bool write_value(TagWriter *tag, AllowedAttribute rule, const Attribute *attribute)
{
    AttributeWriter *writer = tag->writer;
    Span value = attribute->value;
    Reference reference;

    switch (rule) {
    case ALLOW_CSS:
        if (tag->element == ALLOW_TABLE)
            note_style_width(tag, value);
        style_write_value(writer->source, &writer->styles, attribute->name, value, tag->out);
        return true;
    case ALLOW_HREF:
        return write_href(tag, value);
    case ALLOW_SRC:
        return write_source(tag, value);
    case ALLOW_SRCSET:
        return write_srcset(tag, value);
    case ALLOW_BACKDROP:
        writer->styles.coloured = true;
        reference = attribute_reference(value, ROLE_RESOURCE);
        return write_image(tag, &reference);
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
    writer_value(tag->out, value, AS_HTML);
    return true;
}

void attributes_write(AttributeWriter *writer, const Token *token, AllowedElement element,
                      Writer *out)
{
    TagWriter tag = {.writer = writer, .element = element, .out = out};
    Attribute attribute;

    writer->anchor = SPAN("");
    for (Span rest = token->attributes; html_take_attribute(&rest, &attribute);) {
        AllowedAttribute rule = allowed_attribute(attribute.name);
        WriterMark start = writer_mark(out);

        if (rule == ALLOW_NO_ATTRIBUTE)
            continue;
        writer_attribute(out, attribute.name, SPAN(""), AS_TEXT);
        if (!write_value(&tag, rule, &attribute))
            writer_roll_back(out, start);
    }
    page_of(writer->source)->held_images += tag.held_image ? 1 : 0;
    /* w3m shows nothing of an image without a source, and the source of one without alt text. */
    if (element == ALLOW_IMAGE && !tag.has_image && tag.alt.length > 0)
        writer_set(out, "src", NO_RESOURCE);
    if (element == ALLOW_IMAGE && tag.alt.data == NULL)
        writer_set(out, "alt", tag.has_image ? "image" : "");
}
