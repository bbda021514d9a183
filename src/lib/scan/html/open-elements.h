/*
 * The stack of open elements (HTML Standard, section 13.2.4.3). It is kept only to tell where SVG
 * and MathML end, since tags mean other things there. It leaves out the rules that move elements
 * about or close them by implication.
 */
#pragma once

#include "scan/html/names.h"

#define MOST_OPEN_ELEMENTS 64

typedef enum {
    NAMESPACE_HTML,
    NAMESPACE_SVG,
    NAMESPACE_MATH,
} Namespace;

typedef struct {
    Span name;
    guint64 key; /* of the name */
    const Element *element;
    Namespace space;
    bool holds_html;
} OpenElement;

typedef struct {
    size_t count;
    size_t floor; /* this many were opened outside the present conditional comment */
    OpenElement items[MOST_OPEN_ELEMENTS];
} OpenElements;

/* The namespace that an element gets if it starts here and is not svg or math itself. */
static inline Namespace open_elements_namespace(const OpenElements *open)
{
    return open->count == 0 || open->items[open->count - 1].holds_html
               ? NAMESPACE_HTML
               : open->items[open->count - 1].space;
}

/* Sets the key of @element. */
void open_elements_push(OpenElements *open, OpenElement element);

/* Closes SVG and MathML elements until what follows is HTML. */
void open_elements_leave_foreign(OpenElements *open);

/*
 * Closes whatever the end tag of @element, which is written @name, closes in a browser.
 * False if that would depend on elements outside those in the stack.
 */
bool open_elements_close(OpenElements *open, const Element *element, Span name);
