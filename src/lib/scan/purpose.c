#include "scan/purpose.h"

#include "bytes/search.h"
#include "scan/html/entities.h"
#include "scan/html/reader.h"
#include "scan/markdown/escapes.h"

#define MOST_CHARACTERS 200
/* The most that is read of a text, such as an alt, that many references may share. */
#define MOST_WRITTEN ((size_t)4 * MOST_CHARACTERS)
/* How far the end of a link's text is looked for. */
#define MOST_MARKUP ((size_t)16 << 10)

static BasemailKind kind_of_link_element(const Token *tag)
{
    Span relation = html_attribute_value(tag, SPAN("rel"));

    if (relation.data == NULL)
        return BASEMAIL_KIND_OTHER;

    const char *end = span_end(relation);
    if (search_text_nocase(relation.data, end, SPAN("stylesheet")) < end)
        return BASEMAIL_KIND_STYLE;
    return search_text_nocase(relation.data, end, SPAN("icon")) < end ? BASEMAIL_KIND_IMAGE
                                                                      : BASEMAIL_KIND_OTHER;
}

static BasemailKind kind_in_tag(const Token *tag, Span attribute)
{
    const AttributeRule *rule =
        &html_attributes[html_find_attribute(attribute, span_end(attribute))];

    if (rule->kind != BASEMAIL_KIND_OTHER)
        return rule->kind;
    if (rule->syntax != VALUE_URL)
        return BASEMAIL_KIND_OTHER;
    if (span_equal_nocase(tag->name, SPAN("link")))
        return kind_of_link_element(tag);
    /* A VML shape may be a link and show an image at once. */
    if (tag->element->kind == BASEMAIL_KIND_LINK && span_equal_nocase(attribute, SPAN("src")))
        return BASEMAIL_KIND_IMAGE;
    return tag->element->kind;
}

BasemailKind reference_kind(const Reference *reference)
{
    switch (reference->place.language) {
    case LANGUAGE_HEADER:
        return BASEMAIL_KIND_HEADER;
    case LANGUAGE_HTML:
        if (reference->role == ROLE_HYPERLINK &&
            (reference->tag == NULL || reference->name.length == 0 ||
             span_equal(reference->name, SPAN("href"))))
            return BASEMAIL_KIND_LINK;
        if (reference->tag == NULL)
            return reference->role == ROLE_IMPORT ? BASEMAIL_KIND_STYLE : BASEMAIL_KIND_IMAGE;
        return kind_in_tag(reference->tag, reference->name);
    case LANGUAGE_CSS:
        return reference->role == ROLE_IMPORT ? BASEMAIL_KIND_STYLE
               : reference->role == ROLE_FONT ? BASEMAIL_KIND_OTHER
                                              : BASEMAIL_KIND_IMAGE;
    case LANGUAGE_MARKDOWN:
        return reference->role == ROLE_RESOURCE ? BASEMAIL_KIND_IMAGE : BASEMAIL_KIND_LINK;
    default:
        return BASEMAIL_KIND_LINK;
    }
}

/* A text being put together from pieces. */
typedef struct {
    const AsciiView *view;
    Buffer *out;
    size_t characters;
    bool space_is_due;
    Buffer converted;
    Buffer unescaped;
} Line;

/* Appends the valid UTF-8 @text, with each run of whitespace as one space. */
static void line_append(Line *line, Span text)
{
    const char *end = span_end(text);

    for (const char *at = text.data; at < end && line->characters < MOST_CHARACTERS;) {
        Span word =
            span_head(span_between(at, search_unprintable_or(at, end, " ")), MOST_CHARACTERS);
        size_t characters = word.length;

        if (word.length == 0) {
            word = span_head(span_between(at, end), (size_t)g_utf8_skip[(guchar)*at]);
            characters = (guchar)*at <= ' ' || g_unichar_isspace(g_utf8_get_char(at)) ? 0 : 1;
        }
        at = span_end(word);
        if (characters == 0) {
            line->space_is_due = line->characters > 0;
            continue;
        }
        if (line->space_is_due && ++line->characters < MOST_CHARACTERS)
            buffer_append_byte(line->out, ' ');
        line->space_is_due = false;

        size_t room = MOST_CHARACTERS - line->characters;
        buffer_append(line->out, characters > room ? span_head(word, room) : word);
        line->characters += MIN(characters, room);
    }
}

static Span convert(Line *line, Span written)
{
    if (ascii_view_is_plain(line->view, written))
        return written;
    line->converted.length = 0;
    ascii_view_append_utf8(line->view, written, &line->converted);
    return buffer_span(&line->converted);
}

static void line_append_html(Line *line, Span written)
{
    Unescaped text;

    if (written.length == 0)
        return;
    unescape(&text, &entity_syntax, convert(line, span_head(written, MOST_MARKUP)),
             &line->unescaped);
    line_append(line, text.text);
}

/* A link that holds only an image is known by that image's alternative text. */
static void line_append_anchor(Line *line, const Token *anchor)
{
    Span rest = span_between(span_end(anchor->source), anchor->reader->end);
    Span alternative = {NULL, 0};
    HtmlReader reader;
    Token token;

    html_reader_init(&reader, span_head(rest, anchor->foreign ? MOST_WRITTEN : MOST_MARKUP),
                     anchor->reader->flags & HTML_XML);
    do {
        html_reader_next(&reader, &token);
        line_append_html(line, token.text_before);
        if (token.kind != TOKEN_START_TAG && token.kind != TOKEN_END_TAG)
            continue;
        if (token.element == anchor->element)
            break;
        line->space_is_due |= line->characters > 0 && (token.element->traits & TRAIT_BLOCK);
        if (alternative.length == 0 && token.element->kind == BASEMAIL_KIND_IMAGE)
            alternative = html_attribute_value(&token, SPAN("alt"));
    } while (token.kind != TOKEN_END && line->characters < MOST_CHARACTERS);
    if (line->characters == 0)
        line_append_html(line, alternative);
}

static void line_append_tag(Line *line, const Reference *reference)
{
    const Token *tag = reference->tag;

    if (reference->role == ROLE_HYPERLINK && !(tag->element->traits & TRAIT_NEVER_OPEN))
        line_append_anchor(line, tag);
    else if (reference->place.in_srcset)
        line_append_html(line, span_head(reference->text, MOST_WRITTEN));
    else if (reference->role == ROLE_HYPERLINK || reference_kind(reference) == BASEMAIL_KIND_IMAGE)
        line_append_html(line, html_attribute_value(tag, SPAN("alt")));
}

void reference_append_text(const Reference *reference, const AsciiView *view, Buffer *out)
{
    /* The markup of a frame has been unescaped, and so is no longer part of the view. */
    AsciiView frame = ascii_view_of_utf8(SPAN(""));
    Line line = {view, out, 0, false, buffer_new(out->memory), buffer_new(out->memory)};

    if (reference->place.frames > 0) {
        frame.converted = true;
        line.view = &frame;
    }
    if (reference->tag != NULL) {
        line_append_tag(&line, reference);
    } else if (reference->text.length > 0) {
        markdown_append_text(&line.unescaped,
                             convert(&line, span_head(reference->text, MOST_WRITTEN)));
        line_append(&line, buffer_span(&line.unescaped));
    }
    buffer_clear(&line.converted);
    buffer_clear(&line.unescaped);
}
