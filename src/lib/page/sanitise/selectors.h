/*
 * Keeping a sender's selectors at work, although not every name is written as it was. An element or
 * an attribute that is not allowed gets a prefix, under which it does nothing, and so does its name
 * in a selector. Such an attribute is kept only if a selector before it has named it.
 */
#pragma once

#include "bytes/buffer.h"

#define RENAMED_ELEMENT "basemail-was-"
#define RENAMED_ATTRIBUTE "data-was-"

/* A bit for each hash of a name. A collision only keeps an attribute that is not needed. */
typedef struct {
    guint64 bits[16];
} SelectedAttributes;

bool selected_attributes_have(const SelectedAttributes *selected, Span name);

/* Appends a list of @selectors. If they are @boxed, html and body are renamed too. */
void selectors_append(Span selectors, bool boxed, SelectedAttributes *selected, Buffer *out);
