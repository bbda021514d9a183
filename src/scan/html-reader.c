#include "scan/html-reader.h"

#include "bytes/search.h"
#include "scan/html-skip.h"

#define SPACES " \t\n\f\r"

/* Attributes are set apart by any run of spaces and slashes. */
static inline const char *skip_gap(const char *at, const char *end)
{
    while (at < end && byte_is_one_of(*at, SPACES "/"))
        at++;
    return at;
}

/* Reads the attribute whose name starts at @at, and returns its end. */
static inline const char *read_attribute(const char *at, const char *end, Attribute *attribute)
{
    const char *name_end = search_any(at + 1, end, SPACES "/>=");

    attribute->name = span_between(at, name_end);
    at = skip_spaces(name_end, end);
    if (at == end || *at != '=') {
        attribute->quoting = QUOTING_NO_VALUE;
        attribute->value = (Span){name_end, 0};
        return name_end;
    }
    at = skip_spaces(at + 1, end);
    if (at == end || (*at != '"' && *at != '\'')) {
        attribute->quoting = QUOTING_BARE;
        attribute->value = span_between(at, search_any(at, end, SPACES ">"));
        return span_end(attribute->value);
    }

    const char *close = *at == '"' ? search_any(at + 1, end, "\"") : search_any(at + 1, end, "'");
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
    *attributes = span_between(read_attribute(at, end, attribute), end);
    return true;
}

/* Keeps the attribute just read into the next slot, if it is known and the first of its name. */
static inline void keep_attribute(const HtmlReader *reader, Tag *tag)
{
    const AttributeRule *rule =
        html_attribute_rule(&reader->names, tag->known[tag->known_count].name);

    if (rule == NULL)
        return;
    for (size_t i = 0; i < tag->known_count; i++) {
        if (tag->known[i].rule == rule)
            return;
    }
    tag->known[tag->known_count++].rule = rule;
}

/* Reads the tag whose name is at @name. False if the document ends inside it. */
static inline bool read_tag(HtmlReader *reader, const char *name, Tag *tag, bool *self_closing)
{
    const char *end = reader->end;
    const char *at = search_any(name + 1, end, SPACES "/>");
    const char *last_end = at;

    tag->name = span_between(name, at);
    tag->known_count = 0;
    while ((at = skip_gap(at, end)) < end && *at != '>') {
        at = last_end = read_attribute(at, end, &tag->known[tag->known_count]);
        keep_attribute(reader, tag);
    }
    tag->attributes = span_between(span_end(tag->name), at);
    *self_closing = at > last_end && at[-1] == '/';
    reader->at = at < end ? at + 1 : end;
    return at < end;
}

static bool in_foreign_content(const HtmlReader *reader)
{
    return reader->context_count > 0 && reader->contexts[reader->context_count - 1].foreign;
}

static void open_context(HtmlReader *reader, Span name, bool foreign)
{
    if (reader->context_count < MAX_OPEN_CONTEXTS)
        reader->contexts[reader->context_count++] = (Context){name, foreign};
}

static void leave_foreign_content(HtmlReader *reader)
{
    while (!reader->xml && in_foreign_content(reader) &&
           reader->context_count > reader->comment.context_count)
        reader->context_count--;
}

static void end_element(HtmlReader *reader, Span name)
{
    if (reader->templates > 0 && span_equal_nocase(name, SPAN("template")))
        reader->templates--;
    if (in_foreign_content(reader) && span_in_list_nocase(name, "p br"))
        leave_foreign_content(reader);
    for (size_t i = reader->context_count; i > reader->comment.context_count; i--) {
        Span open = reader->contexts[i - 1].name;

        if (open.length == name.length &&
            g_ascii_strncasecmp(open.data, name.data, name.length) == 0) {
            reader->context_count = i - 1;
            return;
        }
    }
}

static void take_text(HtmlReader *reader, Tag *tag, const char *text_end)
{
    tag->text = span_between(reader->at, text_end);
    reader->at = text_end;
}

static void start_foreign_element(HtmlReader *reader, Tag *tag)
{
    if (tag->element == ELEMENT_FOREIGN_ROOT)
        open_context(reader, tag->name, true);
    else if (tag->element == ELEMENT_HTML_ISLAND || tag->element == ELEMENT_TITLE)
        open_context(reader, tag->name, false);
    else if (tag->element == ELEMENT_STYLE)
        take_text(reader, tag, html_skip_raw_text(reader->at, reader->end, tag->name));
}

static void start_html_element(HtmlReader *reader, Tag *tag)
{
    switch (tag->element) {
    case ELEMENT_TEMPLATE:
        reader->templates++;
        break;
    case ELEMENT_SCRIPT:
        take_text(reader, tag, html_skip_script(reader->at, reader->end));
        break;
    case ELEMENT_STYLE:
    case ELEMENT_TITLE:
    case ELEMENT_RAW_TEXT:
        take_text(reader, tag, html_skip_raw_text(reader->at, reader->end, tag->name));
        break;
    case ELEMENT_PLAINTEXT:
        take_text(reader, tag, reader->end);
        break;
    default:
        break;
    }
}

static void start_element(HtmlReader *reader, Tag *tag, bool self_closing)
{
    if (in_foreign_content(reader) && html_ends_foreign_content(tag->name))
        leave_foreign_content(reader);
    tag->element = html_element(&reader->names, tag->name);
    tag->foreign = tag->element == ELEMENT_FOREIGN_ROOT || in_foreign_content(reader);
    tag->inert = reader->templates > 0 || reader->comment.rest.data != NULL;
    tag->text = (Span){reader->at, 0};
    if (tag->element == ELEMENT_OTHER || (self_closing && (tag->foreign || reader->xml)))
        return;
    if (tag->foreign)
        start_foreign_element(reader, tag);
    else
        start_html_element(reader, tag);
}

/* The cursor is just past "<!--". */
static void read_comment(HtmlReader *reader)
{
    Span rest = span_between(reader->at, reader->end);
    bool conditional = span_starts_nocase(rest, SPAN("[if"));

    /* Comments do not nest, so an inner condition is simply more of the outer one's markup. */
    if (conditional && reader->comment.rest.data != NULL)
        return;

    Span inside;
    const char *after = html_skip_comment(reader->at, reader->end, &inside);
    if (conditional) {
        reader->comment.rest = span_between(after, reader->end);
        reader->comment.context_count = reader->context_count;
        reader->end = span_end(inside);
    } else {
        reader->at = after;
    }
}

static bool leave_comment(HtmlReader *reader)
{
    if (reader->comment.rest.data == NULL)
        return false;
    reader->at = reader->comment.rest.data;
    reader->end = span_end(reader->comment.rest);
    reader->context_count = reader->comment.context_count;
    reader->comment.rest.data = NULL;
    reader->comment.context_count = 0;
    return true;
}

/* The cursor is just past a "<" that starts no tag. */
static void read_declaration(HtmlReader *reader)
{
    Span rest = span_between(reader->at, reader->end);

    if (span_starts(rest, SPAN("!--"))) {
        reader->at += 3;
        read_comment(reader);
    } else if (span_starts(rest, SPAN("![CDATA[")) && (reader->xml || in_foreign_content(reader))) {
        reader->at = search_text(reader->at, reader->end, SPAN("]]>"));
    } else if (byte_is_one_of(*reader->at, "!?/")) {
        reader->at = search_byte(reader->at, reader->end, '>');
    }
}

void html_reader_init(HtmlReader *reader, Span document, bool xml)
{
    *reader = (HtmlReader){.at = document.data, .end = span_end(document), .xml = xml};
    html_names_init(&reader->names);
}

bool html_reader_next(HtmlReader *reader, Tag *tag)
{
    for (;;) {
        const char *open = search_any_far(reader->at, reader->end, "<");

        if (reader->end - open < 3) {
            if (!leave_comment(reader))
                return false;
            continue;
        }

        bool is_end = open[1] == '/';
        const char *name = open + (is_end ? 2 : 1);
        bool self_closing = false;

        if (!byte_is_letter(*name)) {
            reader->at = open + 1;
            read_declaration(reader);
        } else if (read_tag(reader, name, tag, &self_closing)) {
            if (!is_end) {
                start_element(reader, tag, self_closing);
                return true;
            }
            end_element(reader, tag->name);
        }
    }
}

const Attribute *tag_find(const Tag *tag, Span name)
{
    for (size_t i = 0; i < tag->known_count; i++) {
        if (span_equal(tag->known[i].rule->name, name))
            return &tag->known[i];
    }
    return NULL;
}
