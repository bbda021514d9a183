#include "scan/html.h"

#include "bytes/search.h"
#include "scan/css.h"
#include "scan/entities.h"
#include "scan/html-reader.h"
#include "scan/html-values.h"

static Emitter attribute_emitter(const Tag *tag, const Attribute *attribute, const Sink *sink)
{
    return (Emitter){
        .sink = sink,
        .reference = {.element = tag->name,
                      .name = attribute->name,
                      .place = {.language = LANGUAGE_HTML, .attribute = attribute->quoting},
                      .local_fragments = tag->foreign},
    };
}

static bool is_real_base(const Tag *tag)
{
    return tag->element == ELEMENT_BASE && !tag->foreign && !tag->inert;
}

/* Duplicates matter here: with the first href gone, a browser would obey the second. */
static void scan_base(const Tag *tag, const Sink *sink)
{
    Span rest = tag->attributes;
    Attribute attribute;

    for (const char *start = rest.data; html_take_attribute(&rest, &attribute); start = rest.data) {
        if (span_equal_nocase(attribute.name, SPAN("href"))) {
            Emitter emitter = attribute_emitter(tag, &attribute, sink);

            emitter.reference.role = ROLE_BASE;
            emitter.reference.whole = span_between(start, rest.data);
            emit(&emitter, attribute.value);
        }
    }
}

static bool stands_for_header(const Tag *tag, Span name)
{
    const Attribute *equivalent = tag_find(tag, SPAN("http-equiv"));

    return equivalent != NULL && span_equal_nocase(span_trim(equivalent->value), name);
}

static bool holds_urls(const Tag *tag, const Attribute *attribute)
{
    const AttributeRule *rule = attribute->rule;

    if (rule->kind == VALUE_OTHER ||
        (rule->kind == VALUE_REFRESH && !stands_for_header(tag, SPAN("refresh"))) ||
        (rule->kind == VALUE_CODEBASE_URLS && tag_find(tag, SPAN("codebase")) != NULL))
        return false;
    return span_in_list_nocase(tag->name,
                               tag->foreign ? rule->foreign_elements : rule->html_elements);
}

static void scan_url(const Tag *tag, const Attribute *attribute, const Sink *sink)
{
    Emitter emitter = attribute_emitter(tag, attribute, sink);

    if (span_equal_nocase(tag->name, SPAN("a")) || span_equal_nocase(tag->name, SPAN("area")))
        emitter.reference.role = ROLE_HYPERLINK;
    emitter.reference.local_fragments |= attribute->rule->kind == VALUE_MAP_URL;
    emit(&emitter, attribute->value);
}

/* These values have a syntax of their own, which applies after character references. */
static void scan_compound(const Tag *tag, const Attribute *attribute, const Sink *sink,
                          Buffer *storage)
{
    ValueKind kind = attribute->rule->kind;
    Unescaped value;

    unescape(&value, &entity_syntax, attribute->value, storage);
    if (kind == VALUE_CSS) {
        css_scan_attribute(&value, attribute->quoting, sink);
        return;
    }

    Emitter emitter = attribute_emitter(tag, attribute, sink);
    emitter.outer = &value;
    if (kind == VALUE_SRCSET)
        html_scan_srcset(value.text, &emitter);
    else if (kind == VALUE_REFRESH)
        html_scan_refresh(value.text, &emitter);
    else
        html_scan_url_list(value.text, &emitter);
}

void html_scan(Markup markup, const Sink *sink)
{
    g_auto(Buffer) storage = buffer_new(sink->memory);
    HtmlReader reader;
    Tag tag;

    html_reader_init(&reader, markup.text, markup.xml);
    while (html_reader_next(&reader, &tag)) {
        if (is_real_base(&tag)) {
            scan_base(&tag, sink);
            continue;
        }
        for (const Attribute *at = tag.known; at < tag.known + tag.known_count; at++) {
            if (!holds_urls(&tag, at))
                continue;
            if (at->rule->kind == VALUE_URL || at->rule->kind == VALUE_MAP_URL)
                scan_url(&tag, at, sink);
            else
                scan_compound(&tag, at, sink, &storage);
        }
        if (tag.element == ELEMENT_STYLE)
            css_scan(tag.text, sink);
    }
}

/*
 * Reads the next start tag that is no later than the last @opening in the document. Most
 * documents have none, and are not tokenized at all.
 */
static bool next_tag_near(HtmlReader *reader, Tag *tag, Span document, Span opening,
                          const char **candidate)
{
    if (*candidate < reader->at || *candidate == document.data)
        *candidate = search_text_nocase(reader->at, span_end(document), opening);
    return *candidate < span_end(document) && html_reader_next(reader, tag);
}

static void keep_first(const Reference *reference, void *data)
{
    Reference *first = data;

    if (first->raw.data == NULL)
        *first = *reference;
}

bool html_find_base(Markup markup, Reference *base)
{
    const char *candidate = markup.text.data;
    HtmlReader reader;
    Tag tag;

    base->raw.data = NULL;
    html_reader_init(&reader, markup.text, markup.xml);
    while (base->raw.data == NULL &&
           next_tag_near(&reader, &tag, markup.text, SPAN("<base"), &candidate)) {
        if (is_real_base(&tag))
            scan_base(&tag, &(Sink){.found = keep_first, .data = base});
    }
    return base->raw.data != NULL;
}

void html_scan_anchors(Markup markup, const Sink *sink)
{
    HtmlReader reader;
    Tag tag;

    html_reader_init(&reader, markup.text, markup.xml);
    while (html_reader_next(&reader, &tag)) {
        for (const Attribute *at = tag.known; at < tag.known + tag.known_count; at++) {
            if (span_equal_nocase(at->name, SPAN("id")) ||
                span_equal_nocase(at->name, SPAN("name"))) {
                Emitter emitter = attribute_emitter(&tag, at, sink);

                emit(&emitter, at->value);
            }
        }
    }
}

static Span declared_charset(const Tag *tag)
{
    const Attribute *charset = tag_find(tag, SPAN("charset"));
    const Attribute *content = tag_find(tag, SPAN("content"));

    if (charset != NULL)
        return span_trim(charset->value);
    if (content == NULL || !stands_for_header(tag, SPAN("content-type")))
        return SPAN("");

    const char *end = span_end(content->value);
    Span label = span_between(search_text_nocase(content->value.data, end, SPAN("charset=")), end);

    label = span_skip(label, strlen("charset="));
    return span_trim(span_between(label.data, search_byte(label.data, end, ';')));
}

/* Looking only near the top would lose an element that the edits before it have pushed down. */
Span html_find_charset(Markup markup)
{
    const char *candidate = markup.text.data;
    Span label = SPAN("");
    HtmlReader reader;
    Tag tag;

    html_reader_init(&reader, markup.text, markup.xml);
    while (label.length == 0 &&
           next_tag_near(&reader, &tag, markup.text, SPAN("charset"), &candidate)) {
        if (tag.element == ELEMENT_META)
            label = declared_charset(&tag);
    }
    /* Text that could be read this far as ASCII is not UTF-16, whatever it says. */
    return span_in_list_nocase(label, "utf-16* utf-32* utf-7 unicode*") ? SPAN("") : label;
}
