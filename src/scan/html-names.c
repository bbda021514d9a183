#include "scan/html-names.h"

typedef struct {
    Span name;
    Element element;
} ElementRule;

static const ElementRule elements[] = {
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

Element html_element(Span name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++) {
        if (span_is(name, elements[i].name))
            return elements[i].element;
    }
    return ELEMENT_OTHER;
}

const AttributeRule *html_attribute_rule(Span name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(attributes); i++) {
        if (span_is(name, attributes[i].name))
            return &attributes[i];
    }
    return NULL;
}

bool html_ends_foreign_content(Span name)
{
    return span_is_among(name, "b big blockquote body br center code dd div dl dt em embed h1 h2 "
                               "h3 h4 h5 h6 head hr i img li listing menu meta nobr ol p pre ruby "
                               "s small span strong strike sub sup table tt u ul var");
}
