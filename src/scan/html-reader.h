/*
 * The start tags of a document, by the WHATWG tokenizer (HTML Standard, section 13.2.5).
 *
 * Of tree construction it keeps only what changes how bytes are tokenized: raw-text elements and
 * foreign content. Scripting is off, as in a mail client, so noscript holds markup. Unlike a
 * browser it also reads inside conditional comments, which Outlook displays.
 */
#pragma once

#include "scan/html-names.h"
#include "scan/reference.h"

#define MAX_OPEN_CONTEXTS 32

typedef struct {
    const AttributeRule *rule;
    Span name;
    Span value;
    Quoting quoting;
} Attribute;

typedef struct {
    Span name;
    Element element;
    bool foreign;
    bool inert;      /* in a template or a conditional comment */
    Span attributes; /* all of them, unparsed */
    Span text;       /* of a raw-text element */
    size_t known_count;
    Attribute known[MAX_KNOWN_ATTRIBUTES];
} Tag;

/* An open element that decides whether its content is HTML or foreign. */
typedef struct {
    Span name;
    bool foreign;
} Context;

typedef struct {
    const char *at;
    const char *end;
    bool xml;
    HtmlNames names;
    size_t templates;
    size_t context_count;
    Context contexts[MAX_OPEN_CONTEXTS];
    struct {
        Span rest; /* of the document; no data outside a conditional comment */
        size_t context_count;
    } comment;
} HtmlReader;

/* With @xml, any element may close itself and CDATA sections count everywhere. */
void html_reader_init(HtmlReader *reader, Span document, bool xml);

/* Reads the next start tag. False at the end of the document. */
bool html_reader_next(HtmlReader *reader, Tag *tag);

/* Takes the next attribute off tag->attributes, duplicates included. Its rule is not set. */
bool html_take_attribute(Span *attributes, Attribute *attribute);

/* The first attribute with the lower-case @name, which must have a rule; or NULL. */
const Attribute *tag_find(const Tag *tag, Span name);
