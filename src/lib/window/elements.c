#include "window/elements.h"

#include <stdlib.h>

/* In the order of their names. */
const KnownElement known_elements[] = {
    {"", MEANING_NONE, 0},
    {"a", MEANING_ANCHOR, 0},
    {"address", MEANING_NONE, HABIT_BLOCK},
    {"amp-img", MEANING_IMAGE, 0},
    {"applet", MEANING_NONE, 0},
    {"area", MEANING_AREA, 0},
    {"article", MEANING_NONE, HABIT_BLOCK},
    {"aside", MEANING_NONE, HABIT_BLOCK},
    {"b", MEANING_NONE, HABIT_BOLD},
    {"big", MEANING_NONE, 0},
    {"blockquote", MEANING_QUOTE, HABIT_BLOCK | HABIT_MARGINS},
    {"body", MEANING_ROOT, HABIT_BLOCK},
    {"br", MEANING_LINE_BREAK, 0},
    {"button", MEANING_BUTTON, 0},
    {"caption", MEANING_CAPTION, HABIT_BLOCK},
    {"center", MEANING_NONE, HABIT_BLOCK},
    {"cite", MEANING_NONE, HABIT_ITALIC},
    {"code", MEANING_NONE, HABIT_MONOSPACE},
    {"col", MEANING_COLUMNS, 0},
    {"colgroup", MEANING_COLUMNS, 0},
    {"datalist", MEANING_NONE, HABIT_HIDDEN},
    {"dd", MEANING_DEFINITION, HABIT_BLOCK},
    {"defs", MEANING_NONE, HABIT_HIDDEN},
    {"del", MEANING_NONE, HABIT_STRUCK},
    {"desc", MEANING_NONE, HABIT_HIDDEN},
    {"details", MEANING_NONE, HABIT_BLOCK},
    {"dfn", MEANING_NONE, HABIT_ITALIC},
    {"dialog", MEANING_NONE, HABIT_HIDDEN},
    {"dir", MEANING_LIST, HABIT_BLOCK | HABIT_MARGINS},
    {"div", MEANING_NONE, HABIT_BLOCK},
    {"dl", MEANING_NONE, HABIT_BLOCK | HABIT_MARGINS},
    {"dt", MEANING_TERM, HABIT_BLOCK},
    {"em", MEANING_NONE, HABIT_ITALIC},
    {"fieldset", MEANING_NONE, HABIT_BLOCK},
    {"figcaption", MEANING_NONE, HABIT_BLOCK},
    {"figure", MEANING_NONE, HABIT_BLOCK | HABIT_MARGINS},
    {"font", MEANING_FONT, 0},
    {"footer", MEANING_NONE, HABIT_BLOCK},
    {"form", MEANING_NONE, HABIT_BLOCK},
    {"frame", MEANING_FRAME, HABIT_BLOCK},
    {"frameset", MEANING_NONE, HABIT_BLOCK},
    {"h1", MEANING_HEADING, HABIT_BLOCK | HABIT_MARGINS | HABIT_BOLD},
    {"h2", MEANING_HEADING, HABIT_BLOCK | HABIT_MARGINS | HABIT_BOLD},
    {"h3", MEANING_HEADING, HABIT_BLOCK | HABIT_MARGINS | HABIT_BOLD},
    {"h4", MEANING_HEADING, HABIT_BLOCK | HABIT_MARGINS | HABIT_BOLD},
    {"h5", MEANING_HEADING, HABIT_BLOCK | HABIT_MARGINS | HABIT_BOLD},
    {"h6", MEANING_HEADING, HABIT_BLOCK | HABIT_MARGINS | HABIT_BOLD},
    {"header", MEANING_NONE, HABIT_BLOCK},
    {"hgroup", MEANING_NONE, HABIT_BLOCK},
    {"hr", MEANING_RULE, HABIT_BLOCK},
    {"html", MEANING_ROOT, HABIT_BLOCK},
    {"i", MEANING_NONE, HABIT_ITALIC},
    {"iframe", MEANING_FRAME, HABIT_BLOCK},
    {"image", MEANING_IMAGE, 0},
    {"img", MEANING_IMAGE, 0},
    {"input", MEANING_INPUT, 0},
    {"kbd", MEANING_NONE, HABIT_MONOSPACE},
    {"legend", MEANING_NONE, HABIT_BLOCK},
    {"li", MEANING_ITEM, HABIT_BLOCK},
    {"listing", MEANING_NONE, HABIT_BLOCK | HABIT_MARGINS | HABIT_PREFORMATTED},
    {"main", MEANING_NONE, HABIT_BLOCK},
    {"marquee", MEANING_NONE, HABIT_BLOCK},
    {"menu", MEANING_LIST, HABIT_BLOCK | HABIT_MARGINS},
    {"metadata", MEANING_NONE, HABIT_HIDDEN},
    {"nav", MEANING_NONE, HABIT_BLOCK},
    {"nobr", MEANING_NONE, 0},
    {"noembed", MEANING_NONE, HABIT_HIDDEN},
    {"noframes", MEANING_NONE, HABIT_HIDDEN},
    {"object", MEANING_NONE, 0},
    {"ol", MEANING_LIST, HABIT_BLOCK | HABIT_MARGINS},
    {"option", MEANING_OPTION, 0},
    {"p", MEANING_PARAGRAPH, HABIT_BLOCK | HABIT_MARGINS},
    {"plaintext", MEANING_NONE, HABIT_BLOCK | HABIT_MARGINS | HABIT_PREFORMATTED},
    {"pre", MEANING_NONE, HABIT_BLOCK | HABIT_MARGINS | HABIT_PREFORMATTED},
    {"q", MEANING_QUOTATION, 0},
    {"rp", MEANING_NONE, HABIT_HIDDEN},
    {"rt", MEANING_ANNOTATION, 0},
    {"s", MEANING_NONE, HABIT_STRUCK},
    {"samp", MEANING_NONE, HABIT_MONOSPACE},
    {"script", MEANING_NONE, HABIT_HIDDEN},
    {"search", MEANING_NONE, HABIT_BLOCK},
    {"section", MEANING_NONE, HABIT_BLOCK},
    {"select", MEANING_SELECT, 0},
    {"small", MEANING_NONE, 0},
    {"span", MEANING_NONE, 0},
    {"strike", MEANING_NONE, HABIT_STRUCK},
    {"strong", MEANING_NONE, HABIT_BOLD},
    {"style", MEANING_NONE, HABIT_HIDDEN},
    {"summary", MEANING_NONE, HABIT_BLOCK},
    {"sup", MEANING_SUPERSCRIPT, 0},
    {"symbol", MEANING_NONE, HABIT_HIDDEN},
    {"table", MEANING_TABLE, HABIT_BLOCK},
    {"tbody", MEANING_ROWS, HABIT_BLOCK},
    {"td", MEANING_CELL, HABIT_BLOCK},
    {"template", MEANING_NONE, HABIT_HIDDEN},
    {"textarea", MEANING_NONE, HABIT_BLOCK | HABIT_PREFORMATTED},
    {"tfoot", MEANING_ROWS, HABIT_BLOCK},
    {"th", MEANING_CELL, HABIT_BLOCK},
    {"thead", MEANING_ROWS, HABIT_BLOCK},
    {"title", MEANING_NONE, HABIT_HIDDEN},
    {"tr", MEANING_ROW, HABIT_BLOCK},
    {"tt", MEANING_NONE, HABIT_MONOSPACE},
    {"u", MEANING_NONE, 0},
    {"ul", MEANING_LIST, HABIT_BLOCK | HABIT_MARGINS},
    {"var", MEANING_NONE, HABIT_ITALIC},
    {"xmp", MEANING_NONE, HABIT_BLOCK | HABIT_MARGINS | HABIT_PREFORMATTED},
};

G_STATIC_ASSERT(G_N_ELEMENTS(known_elements) <= MOST_KNOWN_ELEMENTS);

static int compare_name(const void *key, const void *row)
{
    const char *name = key;
    const char *known = ((const KnownElement *)row)->name;

    return *name != *known ? *name - *known : memcmp(name, known, sizeof known_elements->name);
}

const KnownElement *known_element_find(Span name)
{
    char key[sizeof known_elements->name] = {0};

    if (name.length >= sizeof key)
        return known_elements;
    for (size_t i = 0; i < name.length; i++)
        key[i] = byte_lower(name.data[i]);

    const KnownElement *found = bsearch(key, known_elements, G_N_ELEMENTS(known_elements),
                                        sizeof *known_elements, compare_name);
    return found != NULL ? found : known_elements;
}
