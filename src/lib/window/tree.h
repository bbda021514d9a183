/*
 * The elements of a document as they nest in a browser (HTML Standard, section 13.2.6). They are
 * reported as they open and close, and only the open ones are kept, so the memory does not grow
 * with the document. The price is that nothing moves: what a browser would take out of a table
 * and put before it stays in its place, though it gets the parent that it has in the browser.
 */
#pragma once

#include "scan/html/html.h"
#include "window/elements.h"

/* Chromium nests no deeper either. A further element takes the place of the innermost. */
#define DEEPEST_NODE 512

typedef struct {
    Span name;
    Span attributes;
    const Element *element;
    const KnownElement *known;
} Tag;

typedef struct Node Node;

struct Node {
    Tag tag;
    Span content;       /* of an element that holds raw text */
    const Node *parent; /* NULL for the html element */
    guint16 depth;      /* no other open node has the same */
    bool is_first_child;

    /* The rest is the tree's own. */
    bool is_foreign;
    bool has_children;
    bool is_ended; /* its end tag has come, but blocks that opened in it are still open */
    guint16 group;
    guint16 last_of_group; /* before it */
    guint16 reopening_floor;

    /* The depth of the nearest node, itself included, that is of each kind; or 0. */
    guint16 paragraph; /* that a block would close */
    guint16 item;      /* or a block that keeps an item from closing the one before */
    guint16 list;
    guint16 block;
    guint16 scope;
    guint16 table_part;
};

typedef struct TreeReader TreeReader;

/* A reader embeds this as its first member. */
struct TreeReader {
    void (*open)(TreeReader *reader, const Node *node);
    void (*close)(TreeReader *reader, const Node *node);
    /* An open node has got another parent or, if it is the html or body element, its attributes. */
    void (*change)(TreeReader *reader, const Node *node);
    /* @text has its character references unless it @is_literal. Returning false ends the reading. */
    bool (*text)(TreeReader *reader, const Node *parent, Span text, bool is_literal);
};

void tree_read(Markup markup, Memory *memory, TreeReader *reader);

/* Finds the first attribute with the lower-case @name. */
bool node_find_attribute(const Node *node, Span name, Attribute *attribute);

/* The value of that; a span with no data if none. */
Span node_attribute(const Node *node, Span name);
