#include "window/tree.h"

/* Elements of one name are in one group. Unknown names share the groups after the known ones. */
#define UNKNOWN_GROUPS 64
#define GROUPS (MOST_KNOWN_ELEMENTS + UNKNOWN_GROUPS)
#define MOST_TO_REOPEN 32
/* What it costs to open an element again, besides reading its attributes, in bytes of markup. */
#define REOPENING_COST 8
#define SPARE_REOPENING (64 << 10)
#define BODY 1

typedef struct {
    TreeReader *reader;
    Node *nodes;
    guint16 top;
    guint16 last_of_group[GROUPS];
    bool has_doctype;
    bool xml;

    /* Formatting elements that a block's end has closed. They open again for the next text. */
    Tag reopening[MOST_TO_REOPEN];
    guint16 reopening_count;
    guint16 reopening_floor; /* those below it were closed outside the present cell */
    size_t reopening_allowance;
} Tree;

bool node_find_attribute(const Node *node, Span name, Attribute *attribute)
{
    for (Span rest = node->tag.attributes; html_take_attribute(&rest, attribute);) {
        if (span_equal_nocase(attribute->name, name))
            return true;
    }
    return false;
}

Span node_attribute(const Node *node, Span name)
{
    Attribute attribute;

    return node_find_attribute(node, name, &attribute) ? attribute.value : (Span){NULL, 0};
}

static Tag implied_tag(Span name)
{
    return (Tag){name, SPAN(""), html_find_element(name, span_end(name)), known_element_find(name)};
}

static Node *top(const Tree *tree)
{
    return &tree->nodes[tree->top];
}

static Meaning meaning_at(const Tree *tree, size_t depth)
{
    return tree->nodes[depth].tag.known->meaning;
}

/* The end tag of any heading closes any other. */
static guint16 group_of(const Tag *tag)
{
    const KnownElement *known =
        tag->known->meaning == MEANING_HEADING ? known_element_find(SPAN("h1")) : tag->known;
    guint64 key = html_name_key(tag->name, span_end(tag->name)) + tag->name.length;

    if (known != known_elements)
        return (guint16)(known - known_elements);
    return (guint16)(MOST_KNOWN_ELEMENTS + (key * 0x9E3779B97F4A7C15U >> 32) % UNKNOWN_GROUPS);
}

/* Whether the innermost node is a part of a table that holds only other such parts. */
static bool is_between_cells(const Tree *tree)
{
    Meaning meaning = meaning_at(tree, tree->top);

    return meaning == MEANING_TABLE || meaning == MEANING_ROWS || meaning == MEANING_ROW;
}

/* The parent of what is no part of a table, and comes next. */
static Node *ordinary_parent(const Tree *tree)
{
    if (is_between_cells(tree) && meaning_at(tree, top(tree)->scope) == MEANING_TABLE)
        return &tree->nodes[tree->nodes[top(tree)->scope].parent->depth];
    return top(tree);
}

static void pop(Tree *tree)
{
    const Node *node = top(tree);

    if (!node->is_ended) {
        tree->reader->close(tree->reader, node);
        tree->last_of_group[node->group] = node->last_of_group;
    }
    if (node->scope == node->depth && node->tag.known->meaning != MEANING_TABLE) {
        tree->reopening_count = tree->reopening_floor;
        tree->reopening_floor = node->reopening_floor;
    }
    tree->top--;
}

static void remember(Tree *tree, const Tag *tag)
{
    Tag *first = &tree->reopening[tree->reopening_floor];

    if (tree->reopening_count == MOST_TO_REOPEN)
        return;
    memmove(first + 1, first,
            (size_t)(tree->reopening_count++ - tree->reopening_floor) * sizeof *tag);
    *first = *tag;
}

static void pop_above(Tree *tree, size_t depth)
{
    while (tree->top > depth) {
        const Node *node = top(tree);

        if ((node->tag.element->traits & TRAIT_FORMATTING) && !node->is_ended && !node->is_foreign)
            remember(tree, &node->tag);
        pop(tree);
    }
}

static void close_node(Tree *tree, size_t depth)
{
    pop_above(tree, depth);
    pop(tree);
    while (top(tree)->is_ended)
        pop(tree);
}

static void find_nearest(Node *node, const Node *below)
{
    unsigned traits = node->is_foreign ? 0 : node->tag.element->traits;
    Meaning meaning = node->tag.known->meaning;
    bool is_scope = (traits & TRAIT_SCOPE) != 0;
    bool is_block = (traits & TRAIT_BLOCK) || meaning == MEANING_SELECT;

    node->paragraph = meaning == MEANING_PARAGRAPH            ? node->depth
                      : is_scope || meaning == MEANING_BUTTON ? 0
                                                              : below->paragraph;
    node->item = is_block && !span_in_list_nocase(node->tag.name, "div p address") ? node->depth
                                                                                   : below->item;
    node->list = meaning == MEANING_LIST ? node->depth : below->list;
    node->block = is_block ? node->depth : below->block;
    node->scope = is_scope ? node->depth : below->scope;
    node->table_part = traits & TRAIT_TABLE_PART ? node->depth
                       : traits & TRAIT_TEMPLATE ? 0
                                                 : below->table_part;
}

/* @token is NULL for an element that has no start tag here. */
static void push(Tree *tree, const Tag *tag, const Token *token)
{
    if (tree->top == DEEPEST_NODE - 1)
        pop(tree);

    Node *parent = tag->known->meaning > MEANING_TABLE ? top(tree) : ordinary_parent(tree);
    guint16 group = group_of(tag);
    Node *node = &tree->nodes[++tree->top];

    *node = (Node){
        .tag = *tag,
        .content = token != NULL ? token->content : SPAN(""),
        .parent = parent,
        .depth = tree->top,
        .is_first_child = !parent->has_children,
        .is_foreign = token != NULL && token->foreign,
        .group = group,
        .last_of_group = tree->last_of_group[group],
        .reopening_floor = tree->reopening_floor,
    };
    find_nearest(node, node - 1);
    parent->has_children = true;
    tree->last_of_group[group] = node->depth;
    if (node->scope == node->depth && tag->known->meaning != MEANING_TABLE)
        tree->reopening_floor = tree->reopening_count;
    tree->reader->open(tree->reader, node);
}

static void push_implied(Tree *tree, Span name)
{
    Tag tag = implied_tag(name);

    push(tree, &tag, NULL);
}

static void reopen_formatting(Tree *tree)
{
    guint16 count = tree->reopening_count;

    tree->reopening_count = tree->reopening_floor;
    for (guint16 i = tree->reopening_floor; i < count && tree->top < DEEPEST_NODE - 1; i++) {
        size_t cost = tree->reopening[i].attributes.length + REOPENING_COST;

        if (cost > tree->reopening_allowance)
            return;
        tree->reopening_allowance -= cost;
        push(tree, &tree->reopening[i], NULL);
    }
}

/*
 * The adoption agency algorithm (section 13.2.6.4.7), as far as it bears on what is yet to come:
 * the blocks that opened in a formatting element stay open, but are no longer in it.
 */
static void end_around_blocks(Tree *tree, Node *ended)
{
    pop_above(tree, top(tree)->block);
    for (Node *node = top(tree); node >= ended; node--) {
        bool stays = node->tag.element->traits & (TRAIT_BLOCK | TRAIT_FORMATTING);

        if (node->is_ended || (stays && node != ended) || node->block == node->depth)
            continue;
        tree->reader->close(tree->reader, node);
        tree->last_of_group[node->group] = node->last_of_group;
        node->is_ended = true;
    }
    for (Node *node = ended + 1; node <= top(tree); node++) {
        if (node->parent->is_ended)
            node->parent = node->parent->parent;
        if (!node->is_ended)
            tree->reader->change(tree->reader, node);
    }
}

static void end_formatting(Tree *tree, const Tag *tag)
{
    guint16 depth = tree->last_of_group[group_of(tag)];

    for (guint16 i = tree->reopening_count; i > tree->reopening_floor; i--) {
        if (tree->reopening[i - 1].element == tag->element) {
            memmove(&tree->reopening[i - 1], &tree->reopening[i],
                    (size_t)(tree->reopening_count-- - i) * sizeof *tag);
            return;
        }
    }
    if (depth > top(tree)->block)
        close_node(tree, depth);
    else if (depth > top(tree)->scope)
        end_around_blocks(tree, &tree->nodes[depth]);
}

/* The depth of the innermost open table, or 0. */
static guint16 open_table(const Tree *tree)
{
    guint16 depth = top(tree)->table_part;

    while (depth > 0 && meaning_at(tree, depth) != MEANING_TABLE)
        depth = tree->nodes[depth - 1].table_part;
    return depth;
}

/* Closes and opens what a part of a table needs around it. False if it has no place. */
static bool prepare_table_part(Tree *tree, Meaning meaning)
{
    guint16 depth = open_table(tree);

    if (depth == 0)
        return false;
    for (Meaning level = MEANING_ROWS; level < meaning; level++) {
        if (depth == tree->top || meaning_at(tree, depth + 1U) != level) {
            pop_above(tree, depth);
            push_implied(tree, level == MEANING_ROWS ? SPAN("tbody") : SPAN("tr"));
        }
        depth++;
    }
    pop_above(tree, depth);
    return meaning != MEANING_COLUMNS;
}

/* False if it is too deep to hold its cells. Their text then runs on in the cell around it. */
static bool prepare_table(Tree *tree)
{
    guint16 part = top(tree)->table_part;

    if (part > 0 && meaning_at(tree, part) != MEANING_CELL &&
        meaning_at(tree, part) != MEANING_CAPTION)
        close_node(tree, open_table(tree));
    if (tree->has_doctype && top(tree)->paragraph > 0)
        close_node(tree, top(tree)->paragraph);
    return tree->top < DEEPEST_NODE - 8;
}

static void prepare_block(Tree *tree, Meaning meaning)
{
    Meaning item = meaning_at(tree, top(tree)->item);
    bool is_in_glossary = item == MEANING_TERM || item == MEANING_DEFINITION;

    if (meaning == MEANING_ITEM
            ? item == MEANING_ITEM
            : is_in_glossary && (meaning == MEANING_TERM || meaning == MEANING_DEFINITION))
        close_node(tree, top(tree)->item);
    if (top(tree)->paragraph > 0)
        close_node(tree, top(tree)->paragraph);
    if (meaning == MEANING_HEADING && meaning_at(tree, tree->top) == MEANING_HEADING)
        close_node(tree, tree->top);
}

static void prepare_inline(Tree *tree, const Tag *tag)
{
    Meaning meaning = tag->known->meaning;

    if (meaning == MEANING_ANCHOR)
        end_formatting(tree, tag);
    if ((meaning == MEANING_OPTION || meaning == MEANING_ANNOTATION) &&
        meaning_at(tree, tree->top) == meaning)
        close_node(tree, tree->top);
    if (!(tag->known->habits & HABIT_HIDDEN))
        reopen_formatting(tree);
}

/* A browser merges the attributes of repeated html and body tags. Here the first ones count. */
static void start_root(Tree *tree, const Tag *tag)
{
    Node *root = &tree->nodes[tag->known == tree->nodes[BODY].tag.known ? BODY : 0];

    if (root->tag.attributes.length > 0 || tag->attributes.length == 0 || tree->top > BODY)
        return;
    root->tag.attributes = tag->attributes;
    for (; root <= &tree->nodes[BODY]; root++)
        tree->reader->change(tree->reader, root);
}

/* False if the tag opens no element. */
static bool prepare(Tree *tree, const Tag *tag)
{
    Meaning meaning = tag->known->meaning;
    unsigned traits = tag->element->traits;

    if (meaning == MEANING_TABLE)
        return prepare_table(tree);
    if (meaning > MEANING_TABLE)
        return prepare_table_part(tree, meaning);
    if (meaning == MEANING_ROOT)
        start_root(tree, tag);
    else if ((traits & TRAIT_BLOCK) && !(traits & TRAIT_SCOPE) && meaning != MEANING_BUTTON &&
             meaning != MEANING_LINE_BREAK)
        prepare_block(tree, meaning);
    else
        prepare_inline(tree, tag);
    return meaning != MEANING_ROOT &&
           !(is_between_cells(tree) && span_equal_nocase(tag->name, SPAN("form")));
}

static void start_tag(Tree *tree, Tag *tag, const Token *token)
{
    if (token->foreign && tag->known->meaning >= MEANING_TABLE)
        tag->known = known_elements;
    while (!token->foreign && top(tree)->is_foreign &&
           !(top(tree)->tag.element->traits & (TRAIT_HTML_IN_SVG | TRAIT_HTML_IN_MATH)))
        close_node(tree, tree->top);
    if (!token->foreign && !prepare(tree, tag))
        return;
    push(tree, tag, token);
    if ((tag->element->traits & TRAIT_NEVER_OPEN) ||
        (token->self_closing && (tree->xml || token->foreign)))
        close_node(tree, tree->top);
}

/* The depth below which the end tag @tag closes nothing. */
static guint16 reach_of(const Tree *tree, const Tag *tag)
{
    Meaning meaning = tag->known->meaning;

    if (meaning >= MEANING_TABLE)
        return open_table(tree) > 0 ? open_table(tree) : DEEPEST_NODE;
    if (tag->element->traits & TRAIT_TEMPLATE)
        return 0;
    if (meaning == MEANING_ITEM)
        return MAX(top(tree)->list, top(tree)->scope);
    return tag->element->traits & TRAIT_BLOCK ? top(tree)->scope : top(tree)->block;
}

static void end_tag(Tree *tree, const Tag *tag)
{
    Meaning meaning = tag->known->meaning;
    guint16 depth = tree->last_of_group[group_of(tag)];
    Span name = tree->nodes[depth].tag.name;

    if (meaning == MEANING_PARAGRAPH && top(tree)->paragraph > 0) {
        close_node(tree, top(tree)->paragraph);
    } else if (meaning == MEANING_PARAGRAPH || meaning == MEANING_LINE_BREAK) {
        push_implied(tree, tag->name);
        close_node(tree, tree->top);
    } else if (tag->element->traits & TRAIT_FORMATTING) {
        end_formatting(tree, tag);
    } else if (depth > BODY && depth >= reach_of(tree, tag) &&
               (tag->known != known_elements ||
                (name.length == tag->name.length &&
                 g_ascii_strncasecmp(name.data, tag->name.data, name.length) == 0))) {
        close_node(tree, depth);
    }
}

static bool take_text(Tree *tree, Span text, bool is_literal)
{
    if (text.length == 0 || (is_between_cells(tree) && span_trim(text).length == 0))
        return true;
    reopen_formatting(tree);
    return tree->reader->text(tree->reader, ordinary_parent(tree), text, is_literal);
}

static bool take_token(Tree *tree, const Token *token)
{
    if (!take_text(tree, token->text_before, false))
        return false;
    if (token->kind == TOKEN_START_TAG || token->kind == TOKEN_END_TAG) {
        Tag tag = {token->name, token->attributes, token->element, known_element_find(token->name)};

        if (token->kind == TOKEN_START_TAG)
            start_tag(tree, &tag, token);
        else
            end_tag(tree, &tag);
    } else if (token->kind == TOKEN_COMMENT) {
        tree->has_doctype |= span_starts_nocase(token->source, SPAN("<!doctype"));
    }
    return token->kind == TOKEN_CDATA ? take_text(tree, token->content, true)
                                      : token->kind != TOKEN_END;
}

void tree_read(Markup markup, Memory *memory, TreeReader *reader)
{
    g_auto(Buffer) storage = buffer_new(memory);
    Tree tree = {
        .reader = reader,
        .nodes = (Node *)(void *)buffer_reserve(&storage, DEEPEST_NODE * sizeof(Node)),
        .xml = markup.xml,
        .reopening_allowance = markup.text.length + SPARE_REOPENING,
    };
    HtmlReader tokens;
    Token token;

    if (tree.nodes == NULL)
        return;
    tree.nodes[0] = (Node){.tag = implied_tag(SPAN("html"))};
    reader->open(reader, tree.nodes);
    push_implied(&tree, SPAN("body"));
    html_reader_init(&tokens, markup.text, markup.xml ? HTML_XML : 0);
    do
        html_reader_next(&tokens, &token);
    while (take_token(&tree, &token));
    while (tree.top > 0)
        pop(&tree);
    reader->close(reader, tree.nodes);
}
