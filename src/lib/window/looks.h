/* How an element looks in a wide window, as far as a text can follow: above all, whether at all. */
#pragma once

#include "window/selectors.h"

typedef struct {
    Declarations declared;
    bool is_revealed; /* an open dialog, or a template in which Chromium saved a shadow tree */
    Placement placement;

    /* These pass on to what is in it: */
    bool is_hidden;
    bool is_invisible; /* unless that says otherwise, as with the next two */
    bool has_tiny_text;
    bool is_struck;
    bool is_bold;
    bool is_italic;
    Spacing spacing;
} Looks;

/* Finds what is declared for @node. @scratch is for its style attribute. */
void looks_find(Looks *looks, const Node *node, Rules *rules, Buffer *scratch);

/* Works out the rest, from what is declared and from the looks of its @parent, or NULL. */
void looks_inherit(Looks *looks, const Node *node, const Looks *parent);

/* Whether a gap sets a block apart at its top or bottom, whose margin is the property @side. */
bool looks_have_gap(const Looks *looks, const Node *node, Property side);

static inline bool looks_show_text(const Looks *looks)
{
    return !looks->is_hidden && !looks->is_invisible && !looks->has_tiny_text;
}
