#include "page/sanitise/attributes.h"

#include "page/sanitise/box-style.h"
#include "page/sanitise/box-tables.h"
#include "page/sanitise/resource.h"
#include "scan/html/entities.h"
#include "scan/html/values.h"
#include "scan/purpose.h"

/* A smaller image is a spacer, or tells the sender that the mail was read. */
#define LEAST_PICTURE 4
#define LEAST_SHRUNK_PICTURE 60

typedef struct {
    AttributeWriter *writer;
    const Token *token;
    AllowedElement element;
    Writer *out;
    bool has_image;
    bool held_image;
    bool has_link;
    bool lacks_backdrop;
    /* These are written last. They have no data if they are absent. */
    Span alt;
    Span style;
    Span width;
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

/* A page that was saved from a numeric address has nothing but links to that address. */
static bool is_link_home(const Source *source)
{
    const Destination *destination = &source->presentation->destination;
    const Base *base = passage_base(&source->document.passage);

    return page_of(source)->is_saved_page && base != NULL &&
           destination->warnings == BASEMAIL_WARNING_IP_ADDRESS &&
           span_equal(url_split(destination->url, URL_RFC3986).net_loc, base->url.parts.net_loc);
}

static void begin_link(TagWriter *tag, const Reference *reference, Span url)
{
    AttributeWriter *writer = tag->writer;

    writer->scratch.length = 0;
    reference_append_text(reference, &writer->source->document.view, &writer->scratch);
    writer->in_wordless_link = writer->scratch.length == 0;
    source_append_remark(writer->source, url, buffer_span(&writer->scratch), &writer->remark);
    if (writer->remark.length > 0 && url_is_clickable(url) && is_link_home(writer->source))
        writer->remark.length = 0;
}

/* Of two links in one tag, a browser might not follow the one that the remark is about. */
static bool write_hyperlink(TagWriter *tag, Span value)
{
    Reference reference = attribute_reference(value, ROLE_HYPERLINK);
    AttributeWriter *writer = tag->writer;

    if (tag->has_link)
        return false;
    tag->has_link = true;
    reference.tag = tag->token;

    Referent referent = source_resolve(writer->source, &reference);
    if (span_equal_nocase(tag->token->name, SPAN("a")))
        begin_link(tag, &reference, referent.url);
    writer->scratch.length = 0;
    if (!resource_append_href(writer->source, &referent, &writer->scratch))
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
    Sink sink = {write_candidate, &srcset, .memory = storage->memory};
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

/* Returns false if the attribute is to be left out. */
static bool write_value(TagWriter *tag, AllowedAttribute rule, const Attribute *attribute)
{
    AttributeWriter *writer = tag->writer;
    Span value = attribute->value;
    Reference reference;

    switch (rule) {
    case ALLOW_CSS:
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
        tag->lacks_backdrop = !write_image(tag, &reference);
        return !tag->lacks_backdrop;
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
    case ALLOW_QUERY:
        style_write_query(writer->source, &writer->styles, value, tag->out);
        return true;
    case ALLOW_STYLE_ATTRIBUTE:
        tag->style = tag->style.data != NULL ? tag->style : value;
        return false;
    case ALLOW_WIDTH:
        if (tag->element != ALLOW_IMAGE)
            break;
        tag->width = tag->width.data != NULL ? tag->width : value;
        return false;
    case ALLOW_ALT:
        tag->alt = tag->alt.data != NULL ? tag->alt : value;
        return false;
    default:
        break;
    }
    writer_value(tag->out, value, AS_HTML);
    return true;
}

/* A popover is hidden until it is opened, and nothing here can open it. */
static void write_renamed(TagWriter *tag, const Attribute *attribute)
{
    Buffer *name = &tag->writer->scratch;

    if (span_equal_nocase(attribute->name, SPAN("popover")))
        writer_set(tag->out, "hidden", "");
    if (!selected_attributes_have(&tag->writer->styles.selected, attribute->name))
        return;
    name->length = 0;
    buffer_append(name, SPAN(RENAMED_ATTRIBUTE));
    buffer_append(name, attribute->name);
    writer_attribute(tag->out, buffer_span(name), attribute->value, AS_HTML);
}

/* Starts the style with what box.css needs to fit an element of a fixed size into the window. */
static bool write_size(const TagWriter *tag)
{
    bool is_image = tag->element == ALLOW_IMAGE;

    if (!tag->writer->styles.boxed || (!is_image && tag->element != ALLOW_TABLE))
        return false;

    unsigned width = declared_size(tag->token, "width");
    if (width < (is_image ? LEAST_SHRUNK_PICTURE : BOX_NARROWEST_DESIGN) ||
        (!is_image && width > BOX_WIDEST_DESIGN))
        return false;
    writer_set(tag->out, "style", "--basemail-width:");
    writer_value_number(tag->out, width);
    writer_value(tag->out, SPAN("px;"), AS_TEXT);

    unsigned height = is_image ? declared_size(tag->token, "height") : 0;
    if (height > 0) {
        writer_value(tag->out, SPAN("--basemail-ratio:"), AS_TEXT);
        writer_value_number(tag->out, width);
        writer_value(tag->out, SPAN("/"), AS_TEXT);
        writer_value_number(tag->out, height);
        writer_value(tag->out, SPAN(";"), AS_TEXT);
    }
    return true;
}

static void write_style(const TagWriter *tag)
{
    bool has_size = write_size(tag);

    if (tag->style.data != NULL) {
        if (!has_size)
            writer_set(tag->out, "style", "");
        style_write_value(tag->writer->source, &tag->writer->styles, SPAN("style"), tag->style,
                          tag->out);
    }
    /* In Chromium, no style can make an absent image narrower than this attribute says. */
    if (tag->width.data != NULL && (tag->has_image || !has_size))
        writer_attribute(tag->out, SPAN("width"), tag->width, AS_HTML);
}

static bool is_spacer(const Token *token)
{
    unsigned width = declared_size(token, "width");
    unsigned height = declared_size(token, "height");

    return (width > 0 && width < LEAST_PICTURE) || (height > 0 && height < LEAST_PICTURE);
}

/*
 * An image that is absent and has no text is not drawn, so a link of only that could not be found.
 * w3m shows nothing of an image without a source, and the source of one without alt text.
 */
static void write_alt(const TagWriter *tag)
{
    Span alt = tag->alt.data != NULL ? tag->alt : tag->has_image ? SPAN("image") : SPAN("");

    if (span_trim(alt).length == 0 && !tag->has_image && tag->writer->in_wordless_link &&
        !is_spacer(tag->token)) {
        alt = html_attribute_value(tag->token, SPAN("title"));
        alt = alt.data != NULL && span_trim(alt).length > 0 ? alt : SPAN("image");
    }
    writer_attribute(tag->out, SPAN("alt"), alt, AS_HTML);
    if (!tag->has_image && alt.length > 0)
        writer_set(tag->out, "src", NO_RESOURCE);
}

void attributes_write(AttributeWriter *writer, const Token *token, AllowedElement element,
                      Writer *out)
{
    TagWriter tag = {.writer = writer, .token = token, .element = element, .out = out};
    Attribute attribute;

    writer->anchor = SPAN("");
    for (Span rest = token->attributes; html_take_attribute(&rest, &attribute);) {
        AllowedAttribute rule = allowed_attribute(attribute.name);
        WriterMark start = writer_mark(out);

        if (rule == ALLOW_NO_ATTRIBUTE) {
            write_renamed(&tag, &attribute);
            continue;
        }
        writer->has_direction |= span_equal_nocase(attribute.name, SPAN("dir"));
        writer_attribute(out, attribute.name, SPAN(""), AS_TEXT);
        if (!write_value(&tag, rule, &attribute))
            writer_roll_back(out, start);
    }
    page_of(writer->source)->held_images += tag.held_image ? 1 : 0;
    if (tag.lacks_backdrop && writer->styles.boxed)
        writer_set(out, "basemail-bare", "");
    write_style(&tag);
    if (element == ALLOW_IMAGE)
        write_alt(&tag);
    else if (tag.alt.data != NULL)
        writer_attribute(out, SPAN("alt"), tag.alt, AS_HTML);
}
