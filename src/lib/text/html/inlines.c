#include "text/html/composer.h"

#include "bytes/search.h"
#include "present/files.h"
#include "scan/html/entities.h"
#include "scan/text/text.h"
#include "text/characters.h"

/* In pixels: */
#define LARGEST_PIXEL 3
#define LARGEST_ICON 40
#define LONGEST_NAME 1000
/* "&frac12" is the longest reference that needs no semicolon. */
#define LONGEST_OLD_REFERENCE 7

/* In text, unlike in an attribute, an old name counts whatever follows it, as in "&copy2002". */
static Escape read_reference(const char *at, const char *end, char *out)
{
    Escape read = entity_syntax.read(at, end, out);

    for (ptrdiff_t length = MIN(end - at, LONGEST_OLD_REFERENCE); read.consumed == 1 && length > 2;
         length--)
        read = entity_syntax.read(at, at + length, out);
    return read;
}

static const char *search_ampersand(const char *at, const char *end)
{
    return search_any(at, end, "&");
}

static const EscapeSyntax text_syntax = {search_ampersand, read_reference};

/* It lasts until the next use of the scratch buffer. */
static Span attribute_text(Composer *composer, const Node *node, Span name)
{
    Span value = node_attribute(node, name);
    Unescaped text;

    if (value.length == 0)
        return SPAN("");
    unescape(&text, &entity_syntax, value, &composer->scratch);
    return text_is_visible(text.text) ? span_trim(text.text) : SPAN("");
}

static Span label_of(Composer *composer, const Node *node)
{
    Span title = attribute_text(composer, node, SPAN("title"));

    return title.length > 0 ? title : attribute_text(composer, node, SPAN("aria-label"));
}

static void begin_link(Composer *composer, const Box *anchor)
{
    const Tag *tag = &anchor->node->tag;
    Attribute href;

    links_spend(composer->links, tag->attributes.length);
    if (!node_find_attribute(anchor->node, SPAN("href"), &href))
        return;

    HtmlReader reader;
    Token token;
    Reference reference = attribute_reference(href.value, ROLE_HYPERLINK);

    /* Only a listing asks for the tag. The tree has kept too little of it, so it is read again. */
    if (composer->links->watcher != NULL) {
        html_reader_init(&reader, span_between(tag->name.data - 1, span_end(tag->attributes) + 1),
                         0);
        html_reader_next(&reader, &token);
        reference.tag = &token;
        reference.element = tag->name;
        reference.name = href.name;
    }
    if (composer->link_end == composer->flow->words)
        flow_space(composer->flow);

    Referent referent = source_resolve(composer->source, &reference);
    links_begin(composer->links, composer->source, &referent);
}

/* Makes the link that is open the one that @box is in. */
static void follow_anchor(Composer *composer, const Box *box)
{
    if (box->anchor == composer->anchor)
        return;
    inlines_end_link(composer);
    composer->anchor = box->anchor;
    composer->anchor_words = composer->flow->words;
    if (box->anchor != NULL && !flow_is_full(composer->flow))
        begin_link(composer, box->anchor);
}

static bool is_in_link(const Composer *composer)
{
    return composer->links->source != NULL;
}

static bool picture_is_last(const Composer *composer)
{
    return composer->picture.end > 0 && composer->picture.words == composer->flow->words;
}

/* Writes @name, or the link's host if that is empty, where an image is. */
static void write_picture(Composer *composer, Span name, Style style)
{
    Flow *flow = composer->flow;
    Picture *picture = &composer->picture;
    size_t words = flow->words;
    size_t start = flow->galley.length;
    bool starts_line = flow->separation != 0;
    bool has_brackets = !is_in_link(composer);

    if (picture_is_last(composer) && picture->number == links_known_number(composer->links) &&
        (picture->number > 0 || has_brackets) && span_equal(buffer_span(&picture->name), name))
        return;
    flow_space(flow);
    if (has_brackets)
        links_write_picture(composer->links, SPAN("["), style);
    if (name.length > 0)
        links_write_picture(composer->links, name, style);
    else
        links_write_host(composer->links);
    if (has_brackets)
        links_write_picture(composer->links, SPAN("]"), style);
    flow_space(flow);
    composer->tables.pictures += flow->words - words;
    picture->name.length = 0;
    buffer_append(&picture->name, name);
    *picture = (Picture){
        picture->name, links_known_number(composer->links), start,      flow->galley.length,
        flow->words,   composer->tables.rewrites,           starts_line};
}

/*
 * A headline often follows an image that has the same words, or that has none and leads to the
 * same place. This is called before @text is written.
 */
static void take_back_picture(Composer *composer, Span text)
{
    Picture *picture = &composer->picture;
    Flow *flow = composer->flow;
    Span name = buffer_span(&picture->name);
    bool is_last = picture_is_last(composer);

    if (name.length == 0 && !is_in_link(composer))
        return;
    if (picture->end > 0 && picture->starts_line &&
        picture->rewrites == composer->tables.rewrites &&
        (picture->number == 0 || picture->number == links_known_number(composer->links)) &&
        span_starts(span_trim(text), name) && !flow_is_full(flow)) {
        if (is_last) {
            flow_separate(flow, CODE_BREAK);
            composer->links->text.length = 0;
        }

        char *start = flow->galley.data + picture->start + 1;
        char *end = flow->galley.data + picture->end;
        while (end < flow->galley.data + flow->galley.length &&
               (*end == ' ' || (is_last && !byte_is_block_code(*end))))
            end++;
        memset(start, CODE_BREAK, (size_t)(end - start));
    }
    picture->end = 0;
}

void inlines_settle_link(Composer *composer)
{
    Picture *picture = &composer->picture;
    Flow *flow = composer->flow;

    if (composer->is_nameless && composer->anchor_words == flow->words && is_in_link(composer) &&
        composer->links->is_clickable && !flow_is_full(flow)) {
        Span label = label_of(composer, composer->anchor->node);

        links_spend(composer->links, composer->anchor->node->tag.attributes.length);
        if (label.length > 0 || links_known_number(composer->links) == 0)
            write_picture(composer, label, 0);
    }
    composer->is_nameless = false;

    bool follows_picture = picture_is_last(composer) && picture->end == flow->galley.length;
    links_mark(composer->links);
    if (follows_picture)
        picture->end = flow->galley.length;
}

void inlines_end_link(Composer *composer)
{
    if (is_in_link(composer)) {
        inlines_settle_link(composer);
        if (composer->flow->words > composer->anchor_words)
            composer->link_end = composer->flow->words;
    }
    links_end(composer->links);
    composer->anchor = NULL;
    composer->is_nameless = false;
}

/* Editors fill in the name of the file, or a word that says nothing. */
static bool is_useless(Span name)
{
    Span ending = span_skip(name, name.length - MIN(name.length, strlen(".png")));

    return span_in_list_nocase(ending, ".png .jpg .gif jpeg webp .svg") ||
           span_in_list_nocase(
               name, "image img spacer pixel alt null undefined http://* https://* cid:*");
}

static bool has_letters(Span text)
{
    for (const char *at = text.data; at < span_end(text); at = g_utf8_next_char(at)) {
        if (g_unichar_isalnum(character_read(at, span_end(text)).code))
            return true;
    }
    return false;
}

/* The name of an image that came with the message, so that it can be found among the files. */
static void write_embedded(Composer *composer, const Box *box, Span url)
{
    Reference reference = attribute_reference(url, ROLE_RESOURCE);
    const Part *part = source_resolve(composer->source, &reference).part;
    Buffer *name = &composer->scratch;

    name->length = 0;
    if (part != NULL && files_append_name(part, name))
        write_picture(composer, buffer_span(name), style_of_looks(&box->looks));
    else if (part != NULL)
        write_picture(composer, SPAN("image"), style_of_looks(&box->looks));
}

static void write_image(Composer *composer, const Box *box)
{
    const Declarations *declared = &box->looks.declared;
    int width = declarations_get(declared, PROPERTY_WIDTH, LENGTH_UNKNOWN);
    int side = MIN(width, declarations_get(declared, PROPERTY_HEIGHT, LENGTH_UNKNOWN));
    Span url = node_attribute(box->node, SPAN("src"));

    if (box->looks.is_invisible || side <= LARGEST_PIXEL)
        return;
    follow_anchor(composer, box);

    Span name = attribute_text(composer, box->node, SPAN("alt"));
    if (is_useless(name) || (name.length == 0 && is_in_link(composer)))
        name = is_in_link(composer) ? label_of(composer, box->node) : SPAN("");
    name = span_head_utf8(is_useless(name) ? SPAN("") : name, LONGEST_NAME);
    if (name.length > 0 && !has_letters(name))
        links_write(composer->links, name, SPACING_COLLAPSED, style_of_looks(&box->looks));
    else if (name.length > 0 && (is_in_link(composer) || side > LARGEST_ICON))
        write_picture(composer, name, style_of_looks(&box->looks));
    else if (is_in_link(composer))
        composer->is_nameless = true;
    else if (side > LARGEST_ICON && span_starts_nocase(url, SPAN("cid:")))
        write_embedded(composer, box, url);
}

static void write_input(Composer *composer, const Box *box)
{
    Span type = node_attribute(box->node, SPAN("type"));
    bool is_checked = node_attribute(box->node, SPAN("checked")).data != NULL;

    if (span_in_list_nocase(type, "hidden password") || box->looks.is_invisible)
        return;
    follow_anchor(composer, box);

    Span value = attribute_text(composer, box->node,
                                span_in_list_nocase(type, "image") ? SPAN("alt") : SPAN("value"));
    if (span_in_list_nocase(type, "checkbox radio"))
        links_write(composer->links, is_checked ? SPAN("[x] ") : SPAN("[ ] "), SPACING_COLLAPSED,
                    0);
    else if (value.length > 0)
        write_picture(composer, value, style_of_looks(&box->looks));
}

/* A closed list shows its first option, unless it has another that is selected. */
static void open_option(Composer *composer, Box *box)
{
    box->looks.is_hidden = box->list != NULL && box->list->next_number++ > 0 &&
                           node_attribute(box->node, SPAN("selected")).data == NULL;
    flow_space(composer->flow);
}

typedef struct {
    Span opening;
    Span closing;
} Enclosure;

/* The signs with which a person would type @box; they have no data if there are none. */
static Enclosure enclosure_of(const Composer *composer, const Box *box)
{
    Meaning meaning = box->node->tag.known->meaning;

    if (box->node->parent != NULL && box->looks.is_struck &&
        !composer_box(composer, box->node->parent)->looks.is_struck)
        return (Enclosure){SPAN("~~"), SPAN("~~")};
    if (meaning == MEANING_QUOTATION)
        return (Enclosure){SPAN("\""), SPAN("\"")};
    return meaning == MEANING_ANNOTATION ? (Enclosure){SPAN("("), SPAN(")")} : (Enclosure){0};
}

void inlines_open(Composer *composer, Box *box)
{
    Enclosure enclosure = enclosure_of(composer, box);

    if ((box->closing = enclosure.closing).data != NULL)
        box->enclosure = flow_enclose(composer->flow, enclosure.opening);
    switch (box->node->tag.known->meaning) {
    case MEANING_LINE_BREAK:
        flow_end_line(composer->flow);
        break;
    case MEANING_AREA:
        flow_space(composer->flow);
        /* fall through */
    case MEANING_IMAGE:
        write_image(composer, box);
        break;
    case MEANING_INPUT:
        write_input(composer, box);
        break;
    case MEANING_OPTION:
        open_option(composer, box);
        break;
    default:
        break;
    }
}

void inlines_close(Composer *composer, Box *box)
{
    if (box->closing.data != NULL)
        flow_end_enclosure(composer->flow, box->enclosure, box->closing);
}

/* The text of one node while the URLs in it are made links. */
typedef struct {
    Composer *composer;
    const Looks *looks;
    const char *at;
} Prose;

static void write_until(Prose *prose, const char *stop)
{
    links_write(prose->composer->links, span_between(prose->at, stop), prose->looks->spacing,
                style_of_looks(prose->looks));
    prose->at = stop;
}

static void write_bare_url(const Reference *reference, void *data)
{
    Prose *prose = data;
    Composer *composer = prose->composer;

    if (!span_in_list_nocase(reference->raw, "http://* https://* ftp://*"))
        return;
    write_until(prose, reference->raw.data);

    Referent referent = source_resolve(composer->source, reference);
    links_begin(composer->links, composer->source, &referent);
    write_until(prose, span_end(reference->raw));
    links_end(composer->links);
}

/* Without a sign, "3<sup>99</sup>" would read as 399. */
static bool needs_caret(const Flow *flow, const Box *parent, Span text)
{
    const Buffer *galley = &flow->galley;

    return parent->node->tag.known->meaning == MEANING_SUPERSCRIPT &&
           parent->words == flow->words && flow->separation == 0 && flow->spaces == 0 &&
           g_ascii_isdigit(*text.data) && galley->length > 0 &&
           g_ascii_isdigit(galley->data[galley->length - 1]);
}

void inlines_write_text(Composer *composer, const Box *parent, Span text, bool is_literal)
{
    const Looks *looks = &parent->looks;
    g_auto(Buffer) storage = buffer_new(composer->scratch.memory);
    Unescaped decoded;

    if (!looks_show_text(looks)) {
        if (!looks->is_hidden)
            flow_space(composer->flow);
        return;
    }
    /* A browser drops the line end that directly follows the tag. */
    if ((parent->node->tag.known->habits & HABIT_PREFORMATTED) &&
        parent->words == composer->flow->words)
        text = span_skip(text, span_starts(text, SPAN("\r\n")) ? 2 : span_starts(text, SPAN("\n")));
    unescape(&decoded, is_literal ? NULL : &text_syntax, text, &storage);

    Prose prose = {composer, looks, decoded.text.data};
    if (text_is_visible(decoded.text)) {
        follow_anchor(composer, parent);
        take_back_picture(composer, decoded.text);
        if (needs_caret(composer->flow, parent, decoded.text))
            flow_attach(composer->flow, SPAN("^"), 0);
        if (!is_in_link(composer) && span_has_text(decoded.text, SPAN("://")))
            text_scan(decoded.text, (TextRules){.bare = true},
                      &(Sink){write_bare_url, &prose, .memory = storage.memory});
    }
    write_until(&prose, span_end(decoded.text));
}
