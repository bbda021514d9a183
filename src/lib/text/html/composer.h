/* What document.c, which follows the tree, shares with blocks.c and inlines.c, which it calls. */
#pragma once

#include "text/links.h"
#include "text/tables.h"
#include "window/looks.h"

typedef enum {
    OPENED_BLOCK = 1 << 0, /* of the flow */
    OPENED_TABLE_PART = 1 << 1,
} Opened;

typedef struct Box Box;

/* What is kept of an open node. */
struct Box {
    const Node *node;
    Looks looks;
    bool was_shown; /* when it opened */
    bool starts_line;
    guint8 opened;
    size_t words; /* of the flow, before it */
    size_t start; /* in the galley */
    size_t rewrites;
    size_t enclosure;
    Span closing; /* of that, if it has one */

    /* The nearest of each around it, itself included, or NULL: */
    const Box *anchor;
    Box *list;

    /* Of a list or a select element: */
    int next_number;
    char marker;
};

/* The words that stand for the last image. They are taken back if the next text says the same. */
typedef struct {
    Buffer name; /* empty if a host stood for it */
    guint32 number;
    size_t start;
    size_t end;
    size_t words; /* of the flow, after it */
    size_t rewrites;
    bool starts_line;
} Picture;

typedef struct {
    TreeReader reader;
    Source *source;
    Flow *flow;
    Links *links;
    Tables tables;
    Rules rules;
    Box *boxes; /* by depth */
    Buffer scratch;

    const Box *anchor;   /* whose link is open */
    size_t anchor_words; /* of the flow, before that link */
    bool is_nameless;    /* an image in it had no name */
    size_t link_end;     /* the flow's words after the last link */
    Picture picture;
    size_t line_of_boxes;    /* where the last small inline box ended in the galley, or 0 */
    const Node *line_parent; /* of that box */
} Composer;

static inline Style style_of_looks(const Looks *looks)
{
    return (looks->is_bold ? STYLE_BOLD : 0U) | (looks->is_italic ? STYLE_ITALIC : 0U);
}

static inline Box *composer_box(const Composer *composer, const Node *node)
{
    return &composer->boxes[node->depth];
}

/* blocks.c: all that starts a line. */
void blocks_open(Composer *composer, Box *box);
void blocks_close(Composer *composer, Box *box);

/* inlines.c: text, links, images and the controls of forms. */
void inlines_open(Composer *composer, Box *box);
void inlines_close(Composer *composer, Box *box);
void inlines_write_text(Composer *composer, const Box *parent, Span text, bool is_literal);

/* Writes all that the open link still owes, since a block is about to start or end. */
void inlines_settle_link(Composer *composer);
void inlines_end_link(Composer *composer);
