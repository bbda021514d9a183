/* The labels that a Markdown document defines, and what first uses each. */
#pragma once

#include "bytes/string-table.h"

/* The flags of a label. Its value is the text of the first link or image that uses it. */
enum {
    LABEL_USED = 1U << 0,
    LABEL_OF_IMAGE = 1U << 1
};

typedef struct {
    StringTable table; /* to be sealed once all labels are in it */
    Buffer key;        /* a label in lower case, with single spaces */
} Labels;

void labels_add(Labels *labels, Span label);

/* NULL if @label is not defined. */
StringEntry *labels_find(Labels *labels, Span label);
