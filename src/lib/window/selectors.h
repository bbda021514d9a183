/*
 * Style rules, and which of them apply to an element. The selectors are those that mail uses: of
 * names, ids, classes and attributes, for descendants and children. Any other matches nothing.
 */
#pragma once

#include "bytes/numbering.h"
#include "window/properties.h"
#include "window/tree.h"

typedef struct {
    Numbering names; /* such as "td", "#top" and ".wide", and the strings of attribute tests */
    Buffer newest;   /* for each name, the last rule that is filed under it */
    Buffer rules;
    Buffer tests;
    guint32 newest_for_all; /* the last rule that asks for no name */
    guint32 order;

    Buffer profiles;   /* what the rules need to know of each open node, by its depth */
    Buffer node_names; /* those of their names that some selector has */
    size_t allowance;  /* of work. After that, only style attributes count. */
    Buffer scratch;
} Rules;

/* @size is that of the document, and sets how much work the rules may cause. */
Rules rules_new(Memory *memory, size_t size);
void rules_clear(Rules *rules);

/* @selectors is a list with commas. Later rules win over earlier ones. */
void rules_add(Rules *rules, Span selectors, const Declarations *declarations);

/* Adds what the rules declare for @node. It must have been called for each node around it. */
void rules_apply(Rules *rules, const Node *node, Span classes, Span id, Cascade *cascade);
