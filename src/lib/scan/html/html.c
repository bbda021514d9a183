#include "scan/html/html.h"

#include "bytes/search.h"
#include "scan/css/css.h"
#include "scan/html/entities.h"
#include "scan/html/values.h"

/* The document in a srcdoc attribute, on its way to the sink of the document around it. */
typedef struct {
    const Sink *sink;
    Unescaped *value;
    Quoting quoting;
    bool has_own_base;
} Frame;

static void scan_document(Markup markup, const Sink *sink, HtmlFlags flags, unsigned frames);

void html_read(HtmlReader *reader, Markup markup, HtmlFlags more_flags)
{
    html_reader_init(reader, markup.text,
                     HTML_HIDDEN_MARKUP | (markup.xml ? HTML_XML : 0) | more_flags);
}

static Emitter attribute_emitter(const Token *tag, const Attribute *attribute, const Sink *sink)
{
    return (Emitter){
        .sink = sink,
        .reference = {.element = tag->name,
                      .name = attribute->name,
                      .tag = tag,
                      .place = {.language = LANGUAGE_HTML, .attribute = attribute->quoting},
                      .local_fragments = tag->foreign},
    };
}

static bool is_real_base(const Token *tag)
{
    return (tag->element->traits & TRAIT_BASE) && !tag->foreign && !tag->inert;
}

/* Duplicates matter here: with the first href gone, a browser would obey the second. */
static void scan_base(const Token *tag, const Sink *sink)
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

bool html_is_equivalent_of(const Token *tag, Span header)
{
    Span value = html_attribute_value(tag, SPAN("http-equiv"));

    return value.data != NULL && span_equal_nocase(span_trim(value), header);
}

bool html_style_is_css(const Token *style)
{
    Span type = html_attribute_value(style, SPAN("type"));

    return type.length == 0 || span_equal_nocase(type, SPAN("text/css"));
}

bool html_link_is_style_sheet(const Token *link)
{
    Span rest = html_attribute_value(link, SPAN("rel"));
    bool is_sheet = false;

    while (rest.length > 0) {
        Span word = span_between(rest.data, search_any(rest.data, span_end(rest), " \t\n\f\r"));

        if (span_equal_nocase(word, SPAN("alternate")))
            return false;
        is_sheet |= span_equal_nocase(word, SPAN("stylesheet"));
        rest = span_skip(rest, word.length + 1);
    }
    return is_sheet && html_attribute_value(link, SPAN("disabled")).data == NULL;
}

Span html_style_text(const Token *style)
{
    Span css = span_trim(style->content);
    Span opening = SPAN("<![CDATA[");

    return span_starts(css, opening) ? span_skip(css, opening.length) : css;
}

static void leave_frame(const Reference *inner, void *data)
{
    Frame *frame = data;
    Reference reference = *inner;

    reference.raw = unescaped_locate_span(frame->value, inner->raw);
    reference.place.frames++;
    reference.has_unknown_base |= frame->has_own_base;
    if (reference.role == ROLE_BASE)
        reference.role = ROLE_RESOURCE;
    /* Inside an unquoted srcdoc, nothing can be written that would need quotes. */
    reference.has_unknown_base |= frame->quoting == QUOTING_BARE;
    frame->sink->found(&reference, frame->sink->data);
}

static void scan_frame(Emitter *emitter, unsigned frames)
{
    Markup markup = {emitter->outer->text, false};
    Reference base;
    Frame frame = {emitter->sink, emitter->outer, emitter->reference.place.attribute,
                   html_find_base(markup, &base)};

    if (frames < MOST_FRAMES) {
        Sink inner = {leave_frame, &frame, emitter->sink->memory, emitter->sink->wants_ends};

        scan_document(markup, &inner, 0, frames + 1);
    } else {
        /* One empty reference stands for whatever lies deeper, so that its base is kept. */
        emitter->reference.has_unknown_base = true;
        emit(emitter, span_head(markup.text, 0));
    }
}

/* These values have a syntax of their own, which applies after character references. */
NEVER_INLINE void scan_compound(const Attribute *attribute, Emitter *emitter, unsigned frames)
{
    ValueSyntax syntax = attribute->rule->syntax;
    g_auto(Buffer) storage = buffer_new(emitter->sink->memory);
    Unescaped value;

    unescape(&value, &entity_syntax, attribute->value, &storage);
    emitter->outer = &value;
    if (syntax == VALUE_CSS)
        css_scan_attribute(&value, attribute->quoting, emitter->sink);
    else if (syntax == VALUE_DOCUMENT)
        scan_frame(emitter, frames);
    else if (syntax == VALUE_SRCSET)
        html_scan_srcset(value.text, emitter);
    else if (syntax == VALUE_REFRESH)
        html_scan_refresh(value.text, emitter);
    else
        html_scan_url_list(value.text, emitter);
    emitter->outer = NULL;
}

static bool holds_urls(const Token *tag, const Attribute *attribute)
{
    switch (attribute->rule->syntax) {
    case VALUE_CSS:
        /* A declaration has no URL without a function or at-rule, which may be escaped. */
        return search_any(attribute->value.data, span_end(attribute->value), "(@&") <
               span_end(attribute->value);
    case VALUE_REFRESH:
        return html_is_equivalent_of(tag, SPAN("refresh"));
    case VALUE_CODEBASE_URLS:
        return html_attribute_value(tag, SPAN("codebase")).data == NULL;
    default:
        return true;
    }
}

FLATTENED static void scan_attribute(const Token *tag, const Attribute *attribute, const Sink *sink,
                                     unsigned frames)
{
    ValueSyntax syntax = attribute->rule->syntax;

    if (!holds_urls(tag, attribute))
        return;

    Emitter emitter = attribute_emitter(tag, attribute, sink);
    if (syntax == VALUE_SRCSET)
        emitter.reference.text = html_attribute_value(tag, SPAN("alt"));
    if (syntax != VALUE_URL && syntax != VALUE_MAP_URL) {
        scan_compound(attribute, &emitter, frames);
        return;
    }
    if (tag->element->traits & TRAIT_HYPERLINK)
        emitter.reference.role = ROLE_HYPERLINK;
    emitter.reference.local_fragments |= syntax == VALUE_MAP_URL;
    emit(&emitter, attribute->value);
}

static void scan_style(Span css, const Sink *sink)
{
    css_scan(css, sink);
    if (sink->wants_ends)
        sink->found(&(Reference){.raw = {span_end(css), 0}, .role = ROLE_END}, sink->data);
}

static void scan_document(Markup markup, const Sink *sink, HtmlFlags flags, unsigned frames)
{
    HtmlReader reader;
    Token tag;

    html_read(&reader, markup, flags);
    while (html_reader_find(&reader, &tag)) {
        if (is_real_base(&tag)) {
            scan_base(&tag, sink);
            continue;
        }
        for (size_t i = 0; i < tag.kept_count; i++)
            scan_attribute(&tag, &tag.kept[i], sink, frames);
        if (tag.element->traits & TRAIT_STYLE)
            scan_style(tag.content, sink);
    }
}

void html_scan(Markup markup, const Sink *sink)
{
    scan_document(markup, sink, 0, 0);
}

void html_scan_relative(Markup markup, const Sink *sink)
{
    scan_document(markup, sink, HTML_SKIP_ABSOLUTE, 0);
}

bool html_find_near(HtmlReader *reader, unsigned traits, Span word, const char **found, Token *tag)
{
    const char *end = span_end(reader->document);

    for (;;) {
        if (*found == NULL || *found < reader->at)
            *found = search_text_nocase(reader->at, end, word);
        if (*found == end || html_reader_next(reader, tag) == TOKEN_END)
            return false;
        if (tag->kind == TOKEN_START_TAG && (tag->element->traits & traits))
            return true;
    }
}

/* Scans base elements until one has set *@done. */
static void scan_bases(Markup markup, const Sink *sink, const bool *done)
{
    const char *found = NULL;
    HtmlReader reader;
    Token tag;

    html_read(&reader, markup, 0);
    while (!*done && html_find_near(&reader, TRAIT_BASE, SPAN("<base"), &found, &tag)) {
        if (is_real_base(&tag))
            scan_base(&tag, sink);
    }
}

void html_scan_bases(Markup markup, const Sink *sink)
{
    scan_bases(markup, sink, &(bool){false});
}

typedef struct {
    Reference *reference;
    bool found;
} FirstBase;

static void keep_first(const Reference *reference, void *data)
{
    FirstBase *first = data;

    if (!first->found) {
        *first->reference = *reference;
        first->reference->tag = NULL;
    }
    first->found = true;
}

bool html_find_base(Markup markup, Reference *base)
{
    FirstBase first = {base, false};

    scan_bases(markup, &(Sink){.found = keep_first, .data = &first}, &first.found);
    return first.found;
}

void html_scan_anchors(Markup markup, const Sink *sink)
{
    HtmlReader reader;
    Token tag;

    html_read(&reader, markup, HTML_ANCHORS);
    while (html_reader_find(&reader, &tag)) {
        for (size_t i = 0; i < tag.kept_count; i++) {
            Emitter emitter = attribute_emitter(&tag, &tag.kept[i], sink);

            emit(&emitter, tag.kept[i].value);
        }
    }
}
