/* What the walk over a message is done for. Rewriting, listing and the page are each a consumer. */
#pragma once

#include "base/header-url.h"
#include "walk/document.h"

typedef struct Consumer Consumer;

/* A header field whose references have just been reported. */
typedef struct {
    Span text;
    const HeaderUrl *encoded_url; /* NULL unless they were in the decoded form of this URL */
} ScannedField;

/* Any of the functions may be NULL. A consumer embeds this as its first member. */
struct Consumer {
    /* Without these, only the relative references that a rewrite could change are reported. */
    bool wants_baseless; /* also those in parts that have no base */
    bool wants_absolute;

    /*
     * It makes no edits, and so gets what could not be edited as well: the parts in a container,
     * bodies in an unknown transfer encoding, and the links of text that is the body of no part.
     * Such a link comes with a stand-in for its part, which is neither entered nor left.
     */
    bool only_reads;

    /*
     * Comes before all else of a part. @document is its body if that is going to be scanned, and
     * otherwise NULL. Returning false skips the part and the parts in it.
     */
    bool (*enter)(Consumer *consumer, const Part *part, const Document *document);

    /* Each reference: first those of the header, then those of the body. If NULL, none is read. */
    void (*link)(Consumer *consumer, const Part *part, const Link *link);

    /* These two follow the references of one field, and those of a body. */
    void (*end_field)(Consumer *consumer, const Part *part, ScannedField field);
    void (*end_document)(Consumer *consumer, Document *document);

    /* Comes after the parts in it, unless the call has failed. */
    void (*leave)(Consumer *consumer, const Part *part);
};
