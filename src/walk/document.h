/* The body of a part that holds text, decoded and ready to be scanned. */
#pragma once

#include "keep/verdict.h"
#include "scan/html.h"
#include "walk/part.h"

typedef enum {
    SYNTAX_NONE, /* it is not text that has references */
    SYNTAX_TEXT,
    SYNTAX_FEED_TEXT, /* only a Document has this, in place of SYNTAX_TEXT */
    SYNTAX_MARKDOWN,
    SYNTAX_URI_LIST,
    SYNTAX_CSS,
    SYNTAX_HTML,
    SYNTAX_XML,
} Syntax;

Syntax syntax_of_entity(const Entity *entity);

static inline bool syntax_is_markup(Syntax syntax)
{
    return syntax == SYNTAX_HTML || syntax == SYNTAX_XML;
}

typedef enum {
    DOCUMENT_FOR_EDITING, /* its view has the bytes that the sender wrote */
    DOCUMENT_IN_UTF8,
} DocumentForm;

/* It points into itself, and so must not be moved. */
typedef struct {
    const Part *part;
    Syntax syntax;
    Body body;
    AsciiView view;
    Anchors anchors;
    Base *own_base;        /* that of its base element, or NULL */
    const char *base_href; /* where the value of that element starts, or NULL */
    Passage passage;
} Document;

/* Decodes the body of the leaf @part, and finds its charset and its base. */
void document_open(Document *document, const Part *part, DocumentForm form, Budget *budget);
void document_clear(Document *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, document_clear)

static inline Markup document_markup(const Document *document)
{
    return (Markup){document->view.text, document->syntax == SYNTAX_XML};
}

/* Reports its references. With @bare_urls, that includes the absolute URLs in plain text. */
void document_scan(const Document *document, bool bare_urls, const Sink *sink);

/* The charset of @content, the decoded body of @entity, as a browser would find it. */
const Charset *content_charset(const Entity *entity, Span content);
