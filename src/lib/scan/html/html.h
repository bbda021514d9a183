/* The references in HTML, XHTML and SVG, and the facts about a document that bear on them. */
#pragma once

#include "scan/html/reader.h"

typedef struct {
    Span text;
    bool xml;
} Markup;

/* Starts @reader as all the scans here do, so that it reads hidden markup too. */
void html_read(HtmlReader *reader, Markup markup, HtmlFlags more_flags);

/* Reports every reference, and every href of a real base element with ROLE_BASE. */
void html_scan(Markup markup, const Sink *sink);

/* The same, but it may pass over references that are absolute as they are written. */
void html_scan_relative(Markup markup, const Sink *sink);

/* Finds the href of the first real base element. */
bool html_find_base(Markup markup, Reference *base);

/* Reports only the href of each real base element. */
void html_scan_bases(Markup markup, const Sink *sink);

/* Reports every id and name, as if it were a reference. */
void html_scan_anchors(Markup markup, const Sink *sink);

/* Whether @tag is a meta element that stands for the lower-case @header. */
bool html_is_equivalent_of(const Token *tag, Span header);

/* Whether a browser obeys the @style element, and the style sheet that the @link element names. */
bool html_style_is_css(const Token *style);
bool html_link_is_style_sheet(const Token *link);

/* The CSS of a style element, without the CDATA opening that XHTML and SVG put before it. */
Span html_style_text(const Token *style);

/*
 * Reads on to the next tag with one of @traits, unless no @word is left in the document. So a
 * document without the word is not tokenized at all. *@found starts as NULL.
 */
bool html_find_near(HtmlReader *reader, unsigned traits, Span word, const char **found, Token *tag);
