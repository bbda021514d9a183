/* The elements and attributes that mean something to the HTML scanner. */
#pragma once

#include "bytes/span.h"

typedef enum {
    ELEMENT_OTHER,
    ELEMENT_BASE,
    ELEMENT_META,
    ELEMENT_TEMPLATE,
    ELEMENT_STYLE,
    ELEMENT_SCRIPT,
    ELEMENT_TITLE,
    ELEMENT_RAW_TEXT,
    ELEMENT_PLAINTEXT,
    ELEMENT_FOREIGN_ROOT, /* starts SVG or MathML */
    ELEMENT_HTML_ISLAND,  /* holds HTML again within those */
} Element;

typedef enum {
    VALUE_OTHER, /* no URL, but the scanner needs it */
    VALUE_URL,
    VALUE_MAP_URL,
    VALUE_URL_LIST,
    VALUE_CODEBASE_URLS, /* relative to the element's codebase, if it has one */
    VALUE_SRCSET,
    VALUE_REFRESH,
    VALUE_CSS,
} ValueKind;

typedef struct {
    Span name;
    ValueKind kind;
    const char *html_elements;    /* that have it, for span_in_list_nocase() */
    const char *foreign_elements; /* likewise in SVG and MathML */
} AttributeRule;

/* No tag has more known attributes than this, since duplicates are dropped. */
#define MAX_KNOWN_ATTRIBUTES 48

#define NAME_SLOTS 128

/* A hash index of the rules. Each reader has its own, so that none is shared between threads. */
typedef struct {
    guint8 elements[NAME_SLOTS];
    guint8 attributes[NAME_SLOTS];
} HtmlNames;

void html_names_init(HtmlNames *names);

/* These two take a name that is not empty. */
Element html_element(const HtmlNames *names, Span name);

/* NULL for an attribute that is of no interest. */
const AttributeRule *html_attribute_rule(const HtmlNames *names, Span name);

/* Whether a start tag of @name ends SVG and MathML content. */
bool html_ends_foreign_content(Span name);
