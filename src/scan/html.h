/* The references in HTML, XHTML and SVG, and the facts about a document that bear on them. */
#pragma once

#include "scan/reference.h"

typedef struct {
    Span text;
    bool xml;
} Markup;

/* Reports every reference, and every href of a real base element with ROLE_BASE. */
void html_scan(Markup markup, const Sink *sink);

/* Finds the href of the first real base element. */
bool html_find_base(Markup markup, Reference *base);

/* Reports every id and name, as if it were a reference. */
void html_scan_anchors(Markup markup, const Sink *sink);

/* The charset that a meta element declares; empty if none does. */
Span html_find_charset(Markup markup);
