/* The labels that a Markdown document defines, and what first uses each. */
#pragma once

#include "bytes/buffer.h"

typedef struct {
    Span key;  /* in lower case, with single spaces */
    Span text; /* of the first link or image that uses it; no data before there is one */
    bool is_image;
} Label;

typedef struct {
    Buffer list; /* of Label */
    Buffer keys;
    Buffer wanted;
} Labels;

Labels labels_new(Memory *memory);
void labels_clear(Labels *labels);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Labels, labels_clear)

/* All labels are added first, then sorted, and then looked up. */
void labels_add(Labels *labels, Span label);
void labels_sort(Labels *labels);

/* NULL if @label is not defined. */
Label *labels_find(Labels *labels, Span label);

static inline size_t labels_count(const Labels *labels)
{
    return BUFFER_COUNT(&labels->list, Label);
}
