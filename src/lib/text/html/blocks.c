#include "text/html/composer.h"

#include "text/wrap.h"

#define DEFINITION_INDENT "    "
#define LIST_INDENT "                "
#define LARGEST_ROMAN 3999
#define LETTERS 26
#define MOST_ROWS 65534
/* An inline box this short, such as a button or an icon, shares its line with the next. */
#define WIDEST_SMALL_BOX 32
#define SMALLEST_SPACER 8

static int number_of(const Node *node, Span attribute, int otherwise)
{
    Span value = node_attribute(node, attribute);
    int number = value.length > 0 ? length_read(span_trim(value)) : LENGTH_UNKNOWN;

    return number != LENGTH_UNKNOWN ? number : otherwise;
}

static void append_roman(Buffer *out, int number)
{
    static const struct {
        int value;
        const char *digits;
    } steps[] = {{1000, "m"}, {900, "cm"}, {500, "d"}, {400, "cd"}, {100, "c"},
                 {90, "xc"},  {50, "l"},   {40, "xl"}, {10, "x"},   {9, "ix"},
                 {5, "v"},    {4, "iv"},   {1, "i"}};

    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        for (; number >= steps[i].value; number -= steps[i].value)
            buffer_append(out, span_of_string(steps[i].digits));
    }
}

static void append_letters(Buffer *out, int number)
{
    if (number > LETTERS)
        append_letters(out, (number - 1) / LETTERS);
    buffer_append_byte(out, (char)('a' + (number - 1) % LETTERS));
}

static void append_item_number(Buffer *out, char marker, int number)
{
    if (byte_lower(marker) == 'i' && number > 0 && number <= LARGEST_ROMAN) {
        append_roman(out, number);
    } else if (byte_lower(marker) == 'a' && number > 0) {
        append_letters(out, number);
    } else {
        buffer_append(out, number < 0 ? SPAN("-") : SPAN(""));
        buffer_append_number(out, (guint64)ABS(number));
    }
    for (size_t i = 0; marker != byte_lower(marker) && i < out->length; i++)
        out->data[i] = g_ascii_toupper(out->data[i]);
    buffer_append(out, SPAN(". "));
}

static Box *outer_list(const Composer *composer, const Box *box)
{
    return composer_box(composer, box->node->parent)->list;
}

static void open_list(Composer *composer, Box *box)
{
    const Node *node = box->node;
    Span type = node_attribute(node, SPAN("type"));
    char usual = span_equal_nocase(node->tag.name, SPAN("ol")) ? '1' : MARKER_BULLET;

    if (type.length == 1 && byte_is_one_of(*type.data, "1aAiI"))
        usual = *type.data;
    box->marker = (char)declarations_get(&box->looks.declared, PROPERTY_MARKER, usual);
    box->next_number = number_of(node, SPAN("start"), 1);
    /* Editors nest a list straight in another, with no item around it. */
    if (node->parent->tag.known->meaning == MEANING_LIST) {
        flow_open_item(composer->flow, SPAN("  "), 0);
        box->opened |= OPENED_BLOCK;
    }
}

static void open_item(Composer *composer, Box *box)
{
    Box *list = box->list;
    Buffer *text = &composer->scratch;
    char marker =
        (char)declarations_get(&box->looks.declared, PROPERTY_MARKER,
                               list != NULL && list->marker != '\0' ? list->marker : MARKER_BULLET);
    int number = number_of(box->node, SPAN("value"), list != NULL ? list->next_number : 1);

    if (list != NULL)
        list->next_number = number + 1;
    if (marker == MARKER_NONE)
        return;
    text->length = 0;
    if (marker != MARKER_BULLET)
        append_item_number(text, marker, number);
    else
        buffer_append(text,
                      list != NULL && outer_list(composer, list) != NULL ? SPAN("- ") : SPAN("* "));
    flow_open_item(composer->flow, buffer_span(text), 0);
    box->opened |= OPENED_BLOCK;
}

static void open_table_part(Composer *composer, Box *box)
{
    const Node *node = box->node;
    Meaning meaning = node->tag.known->meaning;
    const Box *parent = composer_box(composer, node->parent);
    Tables *tables = &composer->tables;

    if (meaning != MEANING_TABLE && !(parent->opened & OPENED_TABLE_PART))
        return;
    box->opened |= OPENED_TABLE_PART;
    if (meaning == MEANING_TABLE) {
        Span role = node_attribute(node, SPAN("role"));

        tables_open(tables, span_in_list_nocase(role, "presentation none"));
        if (number_of(node, SPAN("border"), 0) > 0)
            tables_declare_data(tables);
    } else if (meaning == MEANING_CELL) {
        int columns = number_of(node, SPAN("colspan"), 1);
        int rows = number_of(node, SPAN("rowspan"), 1);

        if (declarations_get(&box->looks.declared, PROPERTY_BORDER_BOTTOM, false))
            tables_declare_data(tables);
        tables_open_cell(tables,
                         (CellShape){(unsigned)MAX(columns, 1), (unsigned)CLAMP(rows, 1, MOST_ROWS),
                                     span_equal_nocase(node->tag.name, SPAN("th"))});
    } else if (meaning == MEANING_CAPTION || span_equal_nocase(node->tag.name, SPAN("thead"))) {
        tables_declare_data(tables);
    }
}

static void open_heading(Composer *composer, Box *box)
{
    char level = span_end(box->node->tag.name)[-1];

    if (level <= '3') {
        flow_open_heading(composer->flow, level == '1' ? '=' : '-');
        box->opened |= OPENED_BLOCK;
    }
}

static void open_indent(Composer *composer, Box *box, Span spaces)
{
    flow_open_item(composer->flow, spaces, 0);
    box->opened |= OPENED_BLOCK;
}

static void open_structure(Composer *composer, Box *box)
{
    int list_level = declarations_get(&box->looks.declared, PROPERTY_LIST_LEVEL, 0);

    switch (box->node->tag.known->meaning) {
    case MEANING_HEADING:
        open_heading(composer, box);
        break;
    case MEANING_QUOTE:
        flow_open_quote(composer->flow);
        box->opened |= OPENED_BLOCK;
        break;
    case MEANING_ITEM:
        open_item(composer, box);
        break;
    case MEANING_DEFINITION:
        open_indent(composer, box, SPAN(DEFINITION_INDENT));
        break;
    case MEANING_PARAGRAPH:
        if (list_level > 1)
            open_indent(composer, box, span_head(SPAN(LIST_INDENT), (size_t)(list_level - 1) * 2));
        break;
    default:
        break;
    }
}

static bool starts_a_line(const Box *box)
{
    return box->looks.placement >= FLOWS_AS_BLOCK ||
           box->node->tag.known->meaning >= MEANING_TABLE ||
           (box->looks.placement == FLOWS_AS_INLINE_BOX &&
            (box->node->tag.known->habits & HABIT_BLOCK));
}

static Code separation_of(const Composer *composer, const Box *box, Property side)
{
    const Declarations *declared = &box->looks.declared;
    Meaning meaning = box->node->tag.known->meaning;

    if (meaning == MEANING_RULE)
        return CODE_RULE;
    /* This is how Outlook sets off each earlier message of a thread. */
    if (side == PROPERTY_MARGIN_TOP && meaning < MEANING_HEADING &&
        declarations_get(declared, PROPERTY_BORDER_TOP, false) &&
        !declarations_get(declared, PROPERTY_BORDER_BOTTOM, false))
        return CODE_RULE;
    if (meaning == MEANING_LIST && outer_list(composer, box) != NULL)
        return CODE_BREAK;
    if (meaning == MEANING_HEADING || (meaning == MEANING_QUOTE && side == PROPERTY_MARGIN_BOTTOM))
        return CODE_GAP;
    return looks_have_gap(&box->looks, box->node, side) ? CODE_GAP : CODE_BREAK;
}

static bool has_structure(const Box *box)
{
    Meaning meaning = box->node->tag.known->meaning;

    return meaning >= MEANING_TABLE ||
           (meaning >= MEANING_PARAGRAPH && meaning <= MEANING_DEFINITION);
}

void blocks_open(Composer *composer, Box *box)
{
    Meaning meaning = box->node->tag.known->meaning;

    box->rewrites = composer->tables.rewrites;
    box->starts_line = starts_a_line(box);
    if (!box->starts_line) {
        if (box->looks.placement == FLOWS_AS_INLINE_BOX || meaning == MEANING_ITEM)
            flow_space(composer->flow);
        return;
    }
    if (has_structure(box))
        inlines_settle_link(composer);
    flow_separate(composer->flow, separation_of(composer, box, PROPERTY_MARGIN_TOP));
    box->start = composer->flow->galley.length;
    if (meaning >= MEANING_TABLE)
        open_table_part(composer, box);
    else if (meaning == MEANING_LIST)
        open_list(composer, box);
    else
        open_structure(composer, box);
}

static void close_table_part(Composer *composer, const Box *box)
{
    Meaning meaning = box->node->tag.known->meaning;

    if (meaning == MEANING_CELL)
        tables_close_cell(&composer->tables);
    else if (meaning == MEANING_ROW)
        tables_close_row(&composer->tables);
    else if (meaning == MEANING_TABLE)
        tables_close(&composer->tables);
}

static bool is_small(Span galley)
{
    if (galley.length < 2 || galley.length > (size_t)8 * WIDEST_SMALL_BOX ||
        !byte_is_block_code(*galley.data) || *galley.data >= CODE_RULE)
        return false;
    for (size_t i = 1; i < galley.length; i++) {
        if (byte_is_block_code(galley.data[i]))
            return false;
    }
    return wrap_columns(galley) <= WIDEST_SMALL_BOX;
}

/* An inline box is written as a block, since it may hold a whole column. Small ones are joined. */
static void join_small_box(Composer *composer, const Box *box)
{
    Buffer *galley = &composer->flow->galley;
    bool may_join = composer->tables.rewrites == box->rewrites &&
                    is_small(span_skip(buffer_span(galley), box->start));

    if (may_join && composer->line_of_boxes == box->start &&
        composer->line_parent == box->node->parent)
        galley->data[box->start] = ' ';
    composer->line_of_boxes = may_join ? galley->length : 0;
    composer->line_parent = box->node->parent;
}

void blocks_close(Composer *composer, Box *box)
{
    Flow *flow = composer->flow;
    int height = declarations_get(&box->looks.declared, PROPERTY_HEIGHT, 0);

    if (composer->line_parent == box->node)
        composer->line_parent = NULL;
    if (!box->starts_line) {
        if (box->looks.placement == FLOWS_AS_INLINE_BOX)
            flow_space(flow);
        return;
    }
    if (has_structure(box))
        inlines_settle_link(composer);
    if (box->opened & OPENED_BLOCK)
        flow_close(flow);
    if (box->opened & OPENED_TABLE_PART)
        close_table_part(composer, box);
    flow_separate(flow,
                  flow->words == box->words && height >= SMALLEST_SPACER && height != LENGTH_UNKNOWN
                      ? CODE_GAP
                      : separation_of(composer, box, PROPERTY_MARGIN_BOTTOM));
    if (box->looks.placement == FLOWS_AS_INLINE_BOX && flow->words > box->words)
        join_small_box(composer, box);
}
