/* The body of a part that holds text, decoded and ready to be scanned. */
#pragma once

#include "judge/verdict.h"
#include "scan/html/html.h"
#include "walk/part.h"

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
void document_open(Document *document, const Part *part, DocumentForm form, Call *call);
void document_clear(Document *document);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Document, document_clear)

static inline Markup document_markup(const Document *document)
{
    return (Markup){document->view.text, document->syntax == SYNTAX_XML};
}

/* Reports its references. Unless the caller @wants_absolute ones, it may leave those out. */
void document_scan(const Document *document, bool wants_absolute, const Sink *sink);

/* The charset of @content, the decoded body of @part, as a browser would find it. */
const Charset *content_charset(const Part *part, Span content, const Charset *override);
