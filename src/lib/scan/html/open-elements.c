#include "scan/html/open-elements.h"

static bool is_named(const OpenElement *open, Span name, guint64 key)
{
    return open->key == key && open->name.length == name.length &&
           g_ascii_strncasecmp(open->name.data, name.data, name.length) == 0;
}

static bool is_table(const Element *element)
{
    return strcmp(element->name.text, "table") == 0;
}

static bool is_in_table(const OpenElements *open)
{
    for (size_t i = open->count; i > 0; i--) {
        if (open->items[i - 1].element->traits & TRAIT_TABLE_PART)
            return true;
    }
    return false;
}

static void remove_elements(OpenElements *open, size_t first, size_t count)
{
    open->count -= count;
    memmove(open->items + first, open->items + first + count,
            (open->count - first) * sizeof *open->items);
    open->floor = MIN(open->floor, open->count);
}

void open_elements_push(OpenElements *open, OpenElement element)
{
    unsigned traits = element.space == NAMESPACE_HTML ? element.element->traits : 0;

    if ((traits & TRAIT_NEVER_OPEN) ||
        ((traits & TRAIT_TABLE_PART) && !is_table(element.element) && !is_in_table(open)))
        return;
    /* Mail leaves many elements open. The outermost and the innermost matter most. */
    if (open->count == MOST_OPEN_ELEMENTS)
        remove_elements(open, MOST_OPEN_ELEMENTS / 4, MOST_OPEN_ELEMENTS / 4);
    element.key = html_name_key(element.name, span_end(element.name));
    open->items[open->count++] = element;
}

void open_elements_leave_foreign(OpenElements *open)
{
    while (open->count > open->floor && open_elements_namespace(open) != NAMESPACE_HTML)
        open->count--;
}

/* A cell implies the row and the body around it, whether or not they were written. */
static bool implies(const Element *inner, const Element *closed)
{
    return (inner->traits & TRAIT_TABLE_PART) && inner->name.length == 2 &&
           span_in_list_nocase(span_of_string(closed->name.text), "tr tbody");
}

/* Whether the search for the HTML element that @closed ends must stop at @open. */
static bool hides(const OpenElement *open, const Element *closed)
{
    if (closed->traits & TRAIT_TEMPLATE)
        return false;
    if (closed->traits & TRAIT_TABLE_PART)
        return open->space == NAMESPACE_HTML &&
               (is_table(open->element) || (open->element->traits & TRAIT_TEMPLATE));
    if (open->space != NAMESPACE_HTML)
        return open->holds_html;
    return open->element->traits &
           (closed->traits & (TRAIT_BLOCK | TRAIT_FORMATTING) ? TRAIT_SCOPE : TRAIT_BLOCK);
}

/* Closes the HTML element at @index. The blocks inside a formatting element outlive it. */
static void close_from(OpenElements *open, size_t index)
{
    const Element *closed = open->items[index].element;
    size_t count = open->count;

    if (strcmp(closed->name.text, "form") == 0) {
        remove_elements(open, index, 1);
        return;
    }
    open->count = index;
    for (size_t i = index + 1; i < count && (closed->traits & TRAIT_FORMATTING); i++) {
        if (open->items[i].space == NAMESPACE_HTML &&
            (open->items[i].element->traits & TRAIT_BLOCK))
            open->items[open->count++] = open->items[i];
    }
}

bool open_elements_close(OpenElements *open, const Element *element, Span name)
{
    guint64 key = html_name_key(name, span_end(name));

    for (size_t i = open->count; i > open->floor && open->items[i - 1].space != NAMESPACE_HTML;
         i--) {
        if (is_named(&open->items[i - 1], name, key)) {
            open->count = i - 1;
            return true;
        }
    }
    for (size_t i = open->count; i > open->floor; i--) {
        const OpenElement *item = &open->items[i - 1];

        if (item->space == NAMESPACE_HTML &&
            (is_named(item, name, key) ||
             (item->element->traits & element->traits & TRAIT_HEADING) ||
             implies(item->element, element))) {
            close_from(open, i - 1);
            return true;
        }
        if (hides(item, element))
            return true;
    }
    return open->floor > 0;
}
