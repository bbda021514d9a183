/*
 * The tokens of a document, by the WHATWG tokenizer (HTML Standard, section 13.2.5).
 *
 * Of tree construction it keeps only what changes how bytes are tokenized: raw-text elements, and
 * where SVG and MathML end. Scripting is off, as in a mail client, so noscript holds markup.
 */
#pragma once

#include "bytes/wide.h"
#include "scan/html/candidates.h"
#include "scan/html/open-elements.h"
#include "scan/reference.h"

typedef enum {
    /* Any element may close itself, and CDATA sections count everywhere. */
    HTML_XML = 1 << 0,
    /* Read the markup in conditional comments and noframes, which some mail clients display. */
    HTML_HIDDEN_MARKUP = 1 << 1,
    /* Keep the id and name of every tag, in place of the attributes that hold URLs. */
    HTML_ANCHORS = 1 << 2,
    /* html_reader_find() may pass over a tag whose URLs are all absolute. */
    HTML_SKIP_ABSOLUTE = 1 << 3,
} HtmlFlags;

typedef struct {
    const AttributeRule *rule;
    Span name;
    Span value; /* as written, without its quotes */
    Quoting quoting;
} Attribute;

typedef enum {
    TOKEN_START_TAG,
    TOKEN_END_TAG,
    TOKEN_COMMENT, /* or a doctype or other declaration */
    TOKEN_CDATA,
    TOKEN_END, /* of the document */
} TokenKind;

typedef struct HtmlReader HtmlReader;

typedef struct Token {
    const HtmlReader *reader;
    TokenKind kind;
    Span text_before; /* since the last token, with its character references */
    Span source;
    Span content; /* of a CDATA section, or of an element that holds raw text */

    /* Only for tags: */
    Span name;
    const Element *element;
    Span attributes; /* all of them, unparsed */
    bool self_closing;

    /* Only for start tags: */
    bool foreign; /* it is SVG or MathML */
    bool inert;   /* it is in a template or in hidden markup */
    size_t kept_count;
    Attribute kept[MOST_ATTRIBUTES]; /* those that may hold URLs; of duplicates, the first */
} Token;

struct HtmlReader {
    Span document;
    HtmlFlags flags;
    const char *at;
    const char *end;   /* of the document, or of the hidden markup being read */
    Span after_hidden; /* the rest of the document; no data outside hidden markup */
    size_t templates;
    /* Until an end tag needs the rest, only SVG, MathML and what is in them are tracked. */
    bool tracks_all;
    OpenElements open;
    TagCandidates candidates;
};

DECLARE_WIDE(void, html_reader_init, HtmlReader *reader, Span document, HtmlFlags flags);
#define html_reader_init WIDE(html_reader_init)

/* Reads the next token, and returns its kind. */
DECLARE_WIDE(TokenKind, html_reader_next, HtmlReader *reader, Token *token);
#define html_reader_next WIDE(html_reader_next)

/* Reads on to a base or style element, or a start tag that may have URLs. False at the end. */
DECLARE_WIDE(bool, html_reader_find, HtmlReader *reader, Token *tag);
#define html_reader_find WIDE(html_reader_find)

/* Takes the next attribute off a tag's @attributes, duplicates included. Its rule is not set. */
DECLARE_WIDE(bool, html_take_attribute, Span *attributes, Attribute *attribute);
#define html_take_attribute WIDE(html_take_attribute)

/* The value of the first attribute with the lower-case @name; a span with no data if none. */
DECLARE_WIDE(Span, html_attribute_value, const Token *tag, Span name);
#define html_attribute_value WIDE(html_attribute_value)
