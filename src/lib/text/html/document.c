#include "text/html/document.h"

#include "scan/html/entities.h"
#include "text/html/composer.h"
#include "window/sheets.h"

static void inherit(Composer *composer, Box *box)
{
    const Node *node = box->node;
    Box *parent = node->parent != NULL ? composer_box(composer, node->parent) : NULL;
    Meaning meaning = node->tag.known->meaning;

    looks_inherit(&box->looks, node, parent != NULL ? &parent->looks : NULL);
    box->anchor = meaning == MEANING_ANCHOR || meaning == MEANING_AREA ? box
                  : parent != NULL                                     ? parent->anchor
                                                                       : NULL;
    box->list = meaning == MEANING_LIST || meaning == MEANING_SELECT ? box
                : parent != NULL                                     ? parent->list
                                                                     : NULL;
}

/* The document in a srcdoc attribute has the base of the one around it. */
static void write_inline_frame(Composer *composer, Span value)
{
    g_auto(Buffer) storage = buffer_new(composer->scratch.memory);
    Source source = *composer->source;
    Embedding embedding;
    Unescaped decoded;

    if (!embedding_begin(&embedding, source.presentation, NULL))
        return;
    unescape(&decoded, &entity_syntax, value, &storage);
    source.text = decoded.text;
    document_write_text(&source, composer->links);
    embedding_end(&embedding, 0);
}

static void write_framed_part(Composer *composer, Span url)
{
    Presentation *presentation = composer->source->presentation;
    Reference reference = attribute_reference(url, ROLE_RESOURCE);
    const Part *part = source_resolve(composer->source, &reference).part;
    Embedding embedding;

    if (part == NULL || !entity_is_html(part->entity) ||
        !embedding_begin(&embedding, presentation, part))
        return;

    g_auto(Source) source;
    source_open(&source, presentation, part);
    document_write_text(&source, composer->links);
    embedding_end(&embedding, 0);
}

static void write_frame(Composer *composer, const Node *node)
{
    Span content = node_attribute(node, SPAN("srcdoc"));
    Span url = node_attribute(node, SPAN("src"));

    inlines_end_link(composer);
    composer->picture.end = 0;
    composer->tables.layouts++;
    if (content.data != NULL)
        write_inline_frame(composer, content);
    else if (url.length > 0)
        write_framed_part(composer, url);
}

static void open_node(TreeReader *reader, const Node *node)
{
    Composer *composer = (Composer *)reader;
    Box *box = composer_box(composer, node);

    *box = (Box){.node = node, .words = composer->flow->words};
    looks_find(&box->looks, node, &composer->rules, &composer->scratch);
    inherit(composer, box);
    box->was_shown = !box->looks.is_hidden;
    if (!box->was_shown)
        return;
    blocks_open(composer, box);
    inlines_open(composer, box);
    if (node->tag.known->meaning == MEANING_FRAME)
        write_frame(composer, node);
    else if (node->content.length > 0)
        inlines_write_text(composer, box, node->content,
                           !span_equal_nocase(node->tag.name, SPAN("textarea")));
}

static void close_node(TreeReader *reader, const Node *node)
{
    Composer *composer = (Composer *)reader;
    Box *box = composer_box(composer, node);

    if (composer->anchor == box)
        inlines_end_link(composer);
    if (box->was_shown) {
        inlines_close(composer, box);
        blocks_close(composer, box);
    }
}

static void change_node(TreeReader *reader, const Node *node)
{
    Composer *composer = (Composer *)reader;
    Box *box = composer_box(composer, node);

    if (node->tag.known->meaning == MEANING_ROOT)
        looks_find(&box->looks, node, &composer->rules, &composer->scratch);
    inherit(composer, box);
}

static bool take_text(TreeReader *reader, const Node *parent, Span text, bool is_literal)
{
    Composer *composer = (Composer *)reader;

    inlines_write_text(composer, composer_box(composer, parent), text, is_literal);
    return !flow_is_full(composer->flow) && call_may_go_on(composer->source->presentation->call);
}

static void read_linked_sheet(Span href, Rules *rules, void *data)
{
    Source *source = data;
    Reference reference = attribute_reference(href, ROLE_RESOURCE);
    const Part *part = source_resolve(source, &reference).part;
    Embedding embedding;

    if (part == NULL || part->syntax != SYNTAX_CSS ||
        !embedding_begin(&embedding, source->presentation, part))
        return;

    g_auto(Source) sheet;
    source_open(&sheet, source->presentation, part);
    sheets_read_one(sheet.text, rules);
    embedding_end(&embedding, 0);
}

void document_write_text(Source *source, Links *links)
{
    Memory *memory = links->flow->galley.memory;
    g_auto(Buffer) boxes = buffer_new(memory);
    Composer composer = {
        .reader = {open_node, close_node, change_node, take_text},
        .source = source,
        .flow = links->flow,
        .links = links,
        .tables = tables_new(links->flow),
        .rules = rules_new(memory, source->text.length),
        .boxes = (Box *)(void *)buffer_reserve(&boxes, DEEPEST_NODE * sizeof(Box)),
        .scratch = buffer_new(memory),
        .picture.name = buffer_new(memory),
    };

    sheets_read((Markup){source->text, source->xml}, &composer.rules, read_linked_sheet, source);
    if (composer.boxes != NULL)
        tree_read((Markup){source->text, source->xml}, memory, &composer.reader);
    tables_clear(&composer.tables);
    rules_clear(&composer.rules);
    buffer_clear(&composer.scratch);
    buffer_clear(&composer.picture.name);
}
