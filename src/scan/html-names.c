#include "scan/html-names.h"

typedef struct {
    Span name;
    Element element;
} ElementRule;

/* The first rule of each table is for the empty slots, and matches no name. */
static const ElementRule elements[] = {
    {SPAN_INIT(""), ELEMENT_OTHER},
    {SPAN_INIT("base"), ELEMENT_BASE},
    {SPAN_INIT("meta"), ELEMENT_META},
    {SPAN_INIT("template"), ELEMENT_TEMPLATE},
    {SPAN_INIT("style"), ELEMENT_STYLE},
    {SPAN_INIT("script"), ELEMENT_SCRIPT},
    {SPAN_INIT("title"), ELEMENT_TITLE},
    {SPAN_INIT("textarea"), ELEMENT_RAW_TEXT},
    {SPAN_INIT("xmp"), ELEMENT_RAW_TEXT},
    {SPAN_INIT("iframe"), ELEMENT_RAW_TEXT},
    {SPAN_INIT("noembed"), ELEMENT_RAW_TEXT},
    {SPAN_INIT("noframes"), ELEMENT_RAW_TEXT},
    {SPAN_INIT("plaintext"), ELEMENT_PLAINTEXT},
    {SPAN_INIT("svg"), ELEMENT_FOREIGN_ROOT},
    {SPAN_INIT("math"), ELEMENT_FOREIGN_ROOT},
    {SPAN_INIT("foreignobject"), ELEMENT_HTML_ISLAND},
    {SPAN_INIT("desc"), ELEMENT_HTML_ISLAND},
    {SPAN_INIT("mtext"), ELEMENT_HTML_ISLAND},
};

/* HTML 2 to 5, the additions of Netscape and Internet Explorer, SVG, and VML ("v:"). */
static const AttributeRule attributes[] = {
    {SPAN_INIT(""), VALUE_OTHER, "", ""},
    {SPAN_INIT("href"), VALUE_URL, "a link area v:*", "*"},
    {SPAN_INIT("src"), VALUE_URL,
     "img script input iframe frame embed source track audio video image bgsound layer ilayer "
     "xml v:* fig overlay note hr ul li h1 h2 h3 h4 h5 h6 select textarea",
     ""},
    {SPAN_INIT("style"), VALUE_CSS, "*", "*"},
    {SPAN_INIT("background"), VALUE_URL,
     "td body table tr th thead tbody tfoot col colgroup layer ilayer", ""},
    {SPAN_INIT("action"), VALUE_URL, "form isindex", ""},
    {SPAN_INIT("formaction"), VALUE_URL, "button input", ""},
    {SPAN_INIT("srcset"), VALUE_SRCSET, "img source image", ""},
    {SPAN_INIT("imagesrcset"), VALUE_SRCSET, "link", ""},
    {SPAN_INIT("poster"), VALUE_URL, "video", ""},
    {SPAN_INIT("cite"), VALUE_URL, "blockquote q del ins", ""},
    {SPAN_INIT("data"), VALUE_URL, "object", ""},
    {SPAN_INIT("longdesc"), VALUE_URL, "img frame iframe", ""},
    {SPAN_INIT("lowsrc"), VALUE_URL, "img input", ""},
    {SPAN_INIT("dynsrc"), VALUE_URL, "img input", ""},
    {SPAN_INIT("usemap"), VALUE_MAP_URL, "img input object", ""},
    {SPAN_INIT("codebase"), VALUE_URL, "object applet", ""},
    {SPAN_INIT("classid"), VALUE_CODEBASE_URLS, "object", ""},
    {SPAN_INIT("archive"), VALUE_CODEBASE_URLS, "object", ""},
    {SPAN_INIT("pluginspage"), VALUE_URL, "embed", ""},
    {SPAN_INIT("profile"), VALUE_URL_LIST, "head", ""},
    {SPAN_INIT("ping"), VALUE_URL_LIST, "a area", "a"},
    {SPAN_INIT("manifest"), VALUE_URL, "html", ""},
    {SPAN_INIT("icon"), VALUE_URL, "command menuitem", ""},
    {SPAN_INIT("content"), VALUE_REFRESH, "meta", ""},
    {SPAN_INIT("o:href"), VALUE_URL, "v:*", ""},
    {SPAN_INIT("xlink:href"), VALUE_URL, "", "*"},
    {SPAN_INIT("fill"), VALUE_CSS, "", "*"},
    {SPAN_INIT("stroke"), VALUE_CSS, "", "*"},
    {SPAN_INIT("filter"), VALUE_CSS, "", "*"},
    {SPAN_INIT("mask"), VALUE_CSS, "", "*"},
    {SPAN_INIT("clip-path"), VALUE_CSS, "", "*"},
    {SPAN_INIT("marker-start"), VALUE_CSS, "", "*"},
    {SPAN_INIT("marker-mid"), VALUE_CSS, "", "*"},
    {SPAN_INIT("marker-end"), VALUE_CSS, "", "*"},
    {SPAN_INIT("cursor"), VALUE_CSS, "", "*"},
    {SPAN_INIT("id"), VALUE_OTHER, "", ""},
    {SPAN_INIT("name"), VALUE_OTHER, "", ""},
    {SPAN_INIT("http-equiv"), VALUE_OTHER, "", ""},
    {SPAN_INIT("charset"), VALUE_OTHER, "", ""},
};

G_STATIC_ASSERT(G_N_ELEMENTS(attributes) <= MAX_KNOWN_ATTRIBUTES);

/* The multipliers give each name in a table a slot of its own. A new name may need others. */
static inline size_t slot_of(Span name)
{
    size_t first = (unsigned char)name.data[0] | 0x20U;
    size_t late = (unsigned char)name.data[name.length * 3 / 4] | 0x20U;

    return (first * 23 + late * 19 + name.length) % NAME_SLOTS;
}

static inline void add_name(guint8 *slots, Span name, size_t index)
{
    g_assert(slots[slot_of(name)] == 0);
    slots[slot_of(name)] = (guint8)index;
}

/* Unrolled, this becomes a few constant stores. */
void html_names_init(HtmlNames *names)
{
    *names = (HtmlNames){0};
#pragma GCC unroll 64
    for (size_t i = 1; i < G_N_ELEMENTS(elements); i++)
        add_name(names->elements, elements[i].name, i);
#pragma GCC unroll 64
    for (size_t i = 1; i < G_N_ELEMENTS(attributes); i++)
        add_name(names->attributes, attributes[i].name, i);
}

Element html_element(const HtmlNames *names, Span name)
{
    const ElementRule *rule = &elements[names->elements[slot_of(name)]];

    return span_equal_nocase(name, rule->name) ? rule->element : ELEMENT_OTHER;
}

const AttributeRule *html_attribute_rule(const HtmlNames *names, Span name)
{
    const AttributeRule *rule = &attributes[names->attributes[slot_of(name)]];

    return span_equal_nocase(name, rule->name) ? rule : NULL;
}

bool html_ends_foreign_content(Span name)
{
    return span_in_list_nocase(name,
                               "b big blockquote body br center code dd div dl dt em embed h1 h2 "
                               "h3 h4 h5 h6 head hr i img li listing menu meta nobr ol p pre ruby "
                               "s small span strong strike sub sup table tt u ul var");
}
