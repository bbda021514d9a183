/* This is a wide file. */
#include "scan/html/reader.h"

#include "bytes/search.h"
#include "bytes/stride.h"
#include "scan/html/skip.h"

#define SPACES " \t\n\f\r"

/* The traits of the elements whose start tag changes how the bytes after it are read. */
#define CHANGES_READING                                                                            \
    (TRAIT_TEMPLATE | TRAIT_SCRIPT | TRAIT_RAW_TEXT | TRAIT_PLAINTEXT | TRAIT_SVG_ROOT |           \
     TRAIT_MATH_ROOT)

/* Attributes are set apart by any run of spaces and slashes. */
static inline const char *skip_gap(const char *at, const char *end)
{
    while (at < end && byte_is_one_of(*at, SPACES "/"))
        at++;
    return at;
}

/* One stride of a tag, which serves for the ends of several names and values. */
typedef struct {
    const char *at;
    uint64_t signs; /* all that may end a name, and more */
    uint64_t quotes;
} Window;

ALWAYS_INLINE Window window_open(const char *at, const char *end)
{
    Stride stride = stride_load_until(at, 0, end);
    Window window = {at, 0, stride_any(stride, "\"")};

    EACH_VECTOR (i)
        window.signs |= marks_bits(vector_below(stride.vectors[i], '>' + 1), i);
    return window;
}

/* The first byte from @at whose bit is set in *@bits, a member of @window; or @end. */
ALWAYS_INLINE const char *window_find(Window *window, const uint64_t *bits, const char *at,
                                      const char *end)
{
    while (at - window->at >= STRIDE || *bits >> (at - window->at) == 0) {
        if (UNLIKELY(end - window->at <= STRIDE))
            return end;
        at = MAX(at, window->at + STRIDE);
        *window = window_open(at, end);
    }
    return at + first_bit(*bits >> (at - window->at));
}

/* The first of the literal @ends from @at. */
ALWAYS_INLINE const char *find_name_end(Window *window, const char *at, const char *end,
                                        const char *ends)
{
    while ((at = window_find(window, &window->signs, at, end)) < end &&
           UNLIKELY(*at != *ends && !byte_is_one_of(*at, ends)))
        at++;
    return at;
}

/* Reads what follows the name of an attribute, from @at, and returns its end. */
ALWAYS_INLINE const char *read_value(Window *window, const char *at, const char *end,
                                     Attribute *attribute)
{
    if (UNLIKELY(end - at < 2 || memcmp(at, "=\"", 2) != 0)) {
        const char *equals = skip_spaces(at, end);

        if (equals == end || *equals != '=') {
            attribute->quoting = QUOTING_NO_VALUE;
            attribute->value = (Span){at, 0};
            return at;
        }
        at = skip_spaces(equals + 1, end);
        if (at == end || !byte_is_one_of(*at, "\"'")) {
            attribute->quoting = QUOTING_BARE;
            attribute->value = span_between(at, search_any(at, end, SPACES ">"));
            return span_end(attribute->value);
        }
    } else {
        at++;
    }

    const char *close = *at == '"' ? window_find(window, &window->quotes, at + 1, end)
                                   : search_any(at + 1, end, "'");
    attribute->quoting = *at == '"' ? QUOTING_DOUBLE : QUOTING_SINGLE;
    attribute->value = span_between(at + 1, close);
    return close < end ? close + 1 : end;
}

bool html_take_attribute(Span *attributes, Attribute *attribute)
{
    const char *end = span_end(*attributes);
    const char *at = skip_gap(attributes->data, end);

    if (at == end)
        return false;

    Window window = window_open(at, end);
    attribute->name = span_between(at, find_name_end(&window, at + 1, end, "=" SPACES "/>"));
    *attributes = span_between(read_value(&window, span_end(attribute->name), end, attribute), end);
    return true;
}

Span html_attribute_value(const Token *tag, Span name)
{
    Attribute attribute;

    for (Span rest = tag->attributes; html_take_attribute(&rest, &attribute);) {
        if (span_equal_nocase(attribute.name, name))
            return attribute.value;
    }
    return (Span){NULL, 0};
}

/* Reads the attributes from @at, and keeps the @wanted ones. Returns the tag's ">", or @end. */
ALWAYS_INLINE const char *read_attributes(Window window, const char *at, const char *end,
                                          AttributeSet wanted, Token *tag)
{
    const char *last_end = at;
    size_t count = 0;

    while ((at = skip_gap(at, end)) < end && *at != '>') {
        Attribute *attribute = &tag->kept[count];
        Span name = span_between(at, find_name_end(&window, at + 1, end, "=" SPACES "/>"));
        size_t row = html_find_attribute(name, end);

        attribute->rule = &html_attributes[row];
        attribute->name = name;
        count += wanted >> row & 1;
        wanted &= ~((AttributeSet)1 << row);
        at = last_end = read_value(&window, span_end(name), end, attribute);
    }
    tag->kept_count = count;
    tag->self_closing = at > last_end && at[-1] == '/';
    return at;
}

static bool leaves_foreign_content(const Token *tag)
{
    if (tag->kind == TOKEN_END_TAG)
        return span_in_list_nocase(tag->name, "p br");
    return (tag->element->traits & TRAIT_ENDS_FOREIGN) ||
           (span_equal_nocase(tag->name, SPAN("font")) &&
            (html_attribute_value(tag, SPAN("color")).data != NULL ||
             html_attribute_value(tag, SPAN("face")).data != NULL ||
             html_attribute_value(tag, SPAN("size")).data != NULL));
}

static bool holds_html(const Token *tag, Namespace space)
{
    if (space == NAMESPACE_MATH && span_equal_nocase(tag->name, SPAN("annotation-xml")))
        return span_in_list_nocase(html_attribute_value(tag, SPAN("encoding")),
                                   "text/html application/xhtml+xml");
    return space == NAMESPACE_HTML ||
           (tag->element->traits &
            (space == NAMESPACE_SVG ? TRAIT_HTML_IN_SVG : TRAIT_HTML_IN_MATH));
}

static inline bool is_tracking(const HtmlReader *reader)
{
    return reader->tracks_all || reader->open.count > 0;
}

/* Reads the document again up to @tag, this time keeping track of all the open elements. */
static void track_all(HtmlReader *reader, Token *tag)
{
    const char *start = tag->source.data;

    html_reader_init(reader, reader->document, reader->flags);
    reader->tracks_all = true;
    while (html_reader_next(reader, tag) != TOKEN_END && tag->source.data < start)
        continue;
}

/* Applies @tag to the open elements, and notes whether it is foreign. */
static void track_element(HtmlReader *reader, Token *tag)
{
    OpenElements *open = &reader->open;
    bool xml = reader->flags & HTML_XML;

    if (!xml && open_elements_namespace(open) != NAMESPACE_HTML && leaves_foreign_content(tag))
        open_elements_leave_foreign(open);
    if (tag->kind == TOKEN_END_TAG) {
        if (!open_elements_close(open, tag->element, tag->name) && open->count > 0 &&
            !reader->tracks_all)
            track_all(reader, tag);
        return;
    }

    Namespace space = open_elements_namespace(open);
    if (space == NAMESPACE_HTML && (tag->element->traits & (TRAIT_SVG_ROOT | TRAIT_MATH_ROOT)))
        space = tag->element->traits & TRAIT_SVG_ROOT ? NAMESPACE_SVG : NAMESPACE_MATH;
    tag->foreign = space != NAMESPACE_HTML;
    if ((tag->foreign || is_tracking(reader)) && !(tag->self_closing && (tag->foreign || xml)))
        open_elements_push(
            open, (OpenElement){tag->name, 0, tag->element, space, holds_html(tag, space)});
    if (tag->foreign && !(reader->flags & HTML_ANCHORS))
        read_attributes(window_open(tag->attributes.data, reader->end), tag->attributes.data,
                        reader->end, tag->element->foreign_urls, tag);
}

/* Hidden markup does not nest, so an inner stretch of it is simply more of the outer one. */
static void enter_hidden_markup(HtmlReader *reader, const char *end, const char *after)
{
    reader->after_hidden = span_between(after, reader->end);
    reader->open.floor = reader->open.count;
    reader->end = end;
}

static void leave_hidden_markup(HtmlReader *reader)
{
    reader->at = reader->after_hidden.data;
    reader->end = span_end(reader->after_hidden);
    reader->after_hidden.data = NULL;
    reader->open.count = reader->open.floor;
    reader->open.floor = 0;
}

static bool is_in_hidden_markup(const HtmlReader *reader)
{
    return reader->after_hidden.data != NULL;
}

/* Where the text of the element that @tag starts comes to an end. */
static const char *find_content_end(const HtmlReader *reader, const Token *tag)
{
    unsigned traits = tag->element->traits;

    if (tag->foreign)
        return traits & TRAIT_STYLE ? html_skip_foreign_text(reader->at, reader->end) : reader->at;
    if (traits & TRAIT_SCRIPT)
        return html_skip_script(reader->at, reader->end);
    if (traits & TRAIT_RAW_TEXT)
        return html_skip_raw_text(reader->at, reader->end, tag->name);
    return traits & TRAIT_PLAINTEXT ? reader->end : reader->at;
}

static void start_special_element(HtmlReader *reader, Token *tag)
{
    unsigned traits = tag->element->traits;
    bool shows_markup = (traits & TRAIT_NOFRAMES) && (reader->flags & HTML_HIDDEN_MARKUP);

    if ((tag->self_closing && (tag->foreign || (reader->flags & HTML_XML))) ||
        (shows_markup && is_in_hidden_markup(reader)))
        return;

    const char *end = find_content_end(reader, tag);

    if ((traits & TRAIT_TEMPLATE) && !tag->foreign && !is_in_hidden_markup(reader))
        reader->templates++;
    if (shows_markup && !tag->foreign) {
        enter_hidden_markup(reader, end, end);
    } else {
        tag->content = span_between(reader->at, end);
        reader->at = end;
    }
}

/* Does what few tags need: they change how the rest is read, or their element is tracked. */
NEVER_INLINE void obey_tag(HtmlReader *reader, Token *tag)
{
    bool is_end = tag->kind == TOKEN_END_TAG;
    unsigned traits = tag->element->traits;

    if (is_end && (traits & TRAIT_TEMPLATE) && reader->templates > 0 &&
        !is_in_hidden_markup(reader))
        reader->templates--;
    track_element(reader, tag);
    if (!is_end && (traits & CHANGES_READING))
        start_special_element(reader, tag);
}

/* Reads the tag that opens with @open. False if the document ends inside it. */
ALWAYS_INLINE bool read_tag(HtmlReader *reader, const char *open, bool is_end, Token *tag)
{
    const char *end = reader->end;
    const char *name = open + 1 + is_end;
    Window window = window_open(name, end);
    const char *name_end = find_name_end(&window, name, end, SPACES "/>");
    const Element *element = html_find_element(span_between(name, name_end), end);
    AttributeSet wanted =
        reader->flags & HTML_ANCHORS ? html_anchor_attributes : element->html_urls;

    tag->kind = is_end ? TOKEN_END_TAG : TOKEN_START_TAG;
    tag->source.data = open;
    tag->name = span_between(name, name_end);
    tag->element = element;
    tag->attributes.data = name_end;

    const char *close = read_attributes(window, name_end, end, is_end ? 0 : wanted, tag);
    if (UNLIKELY(close == end))
        return false;
    reader->at = close + 1;
    tag->source.length = (size_t)(close + 1 - tag->source.data);
    tag->content = (Span){close + 1, 0};
    tag->attributes.length = (size_t)(close - tag->attributes.data);
    tag->foreign = false;
    tag->inert = reader->templates > 0 || is_in_hidden_markup(reader);
    if (UNLIKELY((tag->element->traits & CHANGES_READING) || is_tracking(reader)))
        obey_tag(reader, tag);
    return true;
}

/* Returns where reading goes on after the "<!--" that ends at @start. */
static const char *read_comment(HtmlReader *reader, const char *start)
{
    bool conditional = (reader->flags & HTML_HIDDEN_MARKUP) &&
                       span_starts_nocase(span_between(start, reader->end), SPAN("[if"));
    Span inside;

    if (conditional && is_in_hidden_markup(reader))
        return start;

    const char *after = html_skip_comment(start, reader->end, &inside);
    if (!conditional)
        return after;
    enter_hidden_markup(reader, span_end(inside), after);
    return start;
}

/* Reads what opens with "<!", "<?" or "</" at @open and is no tag. */
NEVER_INLINE void read_declaration(HtmlReader *reader, const char *open, Token *token)
{
    Span rest = span_between(open, reader->end);
    const OpenElements *elements = &reader->open;

    token->kind = TOKEN_COMMENT;
    if (span_starts(rest, SPAN("<!--"))) {
        reader->at = read_comment(reader, open + strlen("<!--"));
    } else if (span_starts(rest, SPAN("<![CDATA[")) &&
               ((reader->flags & HTML_XML) ||
                (elements->count > 0 &&
                 elements->items[elements->count - 1].space != NAMESPACE_HTML))) {
        const char *start = open + strlen("<![CDATA[");

        token->kind = TOKEN_CDATA;
        token->content = span_between(start, search_text(start, reader->end, SPAN("]]>")));
        reader->at = span_skip(span_between(span_end(token->content), reader->end), 3).data;
    } else {
        reader->at =
            span_skip(span_between(search_byte(open, reader->end, '>'), reader->end), 1).data;
    }
    token->source = span_between(open, reader->at);
}

/* The text runs out at @at. What is left after that is a tag that was cut short. */
NEVER_INLINE void read_end(HtmlReader *reader, const char *at, Token *token)
{
    token->kind = is_in_hidden_markup(reader) ? TOKEN_COMMENT : TOKEN_END;
    token->source = span_between(at, reader->end);
    reader->at = reader->end;
    if (is_in_hidden_markup(reader))
        leave_hidden_markup(reader);
}

ALWAYS_INLINE const char *find_opening(const char *at, const char *end)
{
    for (;; at += STRIDE) {
        uint64_t bits = stride_any(stride_load_until(at, 0, end), "<");

        if (bits != 0)
            return at + first_bit(bits);
        if (end - at <= STRIDE)
            return end;
    }
}

ALWAYS_INLINE void read_token(HtmlReader *reader, Token *token)
{
    const char *start = reader->at;
    const char *end = reader->end;

    for (const char *open = start;; open++) {
        if (open == end || *open != '<')
            open = find_opening(open, end);
        token->text_before = span_between(start, open);
        if (UNLIKELY(end - open < 3)) {
            token->text_before = span_between(start, end);
            read_end(reader, end, token);
            return;
        }

        bool is_end = open[1] == '/';
        if (LIKELY(byte_is_letter(open[1 + is_end]))) {
            if (!read_tag(reader, open, is_end, token))
                read_end(reader, open, token);
            return;
        }
        if (byte_is_one_of(open[1], "!?/")) {
            read_declaration(reader, open, token);
            return;
        }
    }
}

void html_reader_init(HtmlReader *reader, Span document, HtmlFlags flags)
{
    reader->document = document;
    reader->flags = flags;
    reader->at = document.data;
    reader->end = span_end(document);
    reader->after_hidden = (Span){NULL, 0};
    candidates_init(&reader->candidates, document);
    reader->templates = 0;
    reader->tracks_all = false;
    reader->open.count = reader->open.floor = 0;
}

TokenKind html_reader_next(HtmlReader *reader, Token *token)
{
    token->reader = reader;
    read_token(reader, token);
    return token->kind;
}

/* Passes over what lies before the next candidate. */
static inline void leap(HtmlReader *reader)
{
    TagCandidates *candidates = &reader->candidates;

    for (;; candidates->next++) {
        while (UNLIKELY(candidates->next == candidates->count))
            candidates_search(candidates, reader->at, span_end(reader->document),
                              reader->flags & HTML_ANCHORS ? &html_anchor_words : &html_url_words,
                              reader->flags & HTML_SKIP_ABSOLUTE);
        if (candidates->items[candidates->next].at > reader->at)
            break;
    }
    reader->at = CLAMP(candidates->items[candidates->next].start, reader->at, reader->end);
}

bool html_reader_find(HtmlReader *reader, Token *tag)
{
    tag->reader = reader;
    do {
        if (reader->at < reader->end && !is_tracking(reader))
            leap(reader);
        read_token(reader, tag);
        if (tag->kind == TOKEN_START_TAG &&
            (tag->kept_count > 0 || (tag->element->traits & (TRAIT_BASE | TRAIT_STYLE))))
            return true;
    } while (tag->kind != TOKEN_END);
    return false;
}
