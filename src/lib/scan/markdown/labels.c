#include "scan/markdown/labels.h"

#include <stdlib.h>

/* This bounds the memory. A later definition is still a reference, only without its text. */
#define MAX_LABELS 65536

Labels labels_new(Memory *memory)
{
    return (Labels){buffer_new(memory), buffer_new(memory), buffer_new(memory)};
}

void labels_clear(Labels *labels)
{
    buffer_clear(&labels->list);
    buffer_clear(&labels->keys);
    buffer_clear(&labels->wanted);
}

static void append_key(Buffer *out, Span label)
{
    g_autofree char *folded = NULL;

    label = span_trim(label);
    if (!span_is_ascii(label) && g_utf8_validate_len(label.data, label.length, NULL)) {
        folded = g_utf8_casefold(label.data, (gssize)label.length);
        label = span_of_string(folded);
    }
    for (size_t i = 0; i < label.length; i++) {
        if (!byte_is_space(label.data[i]))
            buffer_append_byte(out, byte_lower(label.data[i]));
        else if (!byte_is_space(label.data[i - 1]))
            buffer_append_byte(out, ' ');
    }
}

void labels_add(Labels *labels, Span label)
{
    size_t start = labels->keys.length;

    if (labels_count(labels) == MAX_LABELS)
        return;
    append_key(&labels->keys, label);

    /* The keys still move as their buffer grows, so only the length is known. */
    Label added = {.key.length = labels->keys.length - start};
    BUFFER_PUSH(&labels->list, added);
}

void labels_sort(Labels *labels)
{
    Label *list = BUFFER_ITEMS(&labels->list, Label);
    const char *key = buffer_span(&labels->keys).data;

    for (size_t i = 0; i < labels_count(labels); key += list[i++].key.length)
        list[i].key.data = key;
    if (labels_count(labels) > 0)
        qsort(list, labels_count(labels), sizeof *list, span_compare);
}

Label *labels_find(Labels *labels, Span label)
{
    if (labels_count(labels) == 0)
        return NULL;
    labels->wanted.length = 0;
    append_key(&labels->wanted, label);

    Span key = buffer_span(&labels->wanted);
    return bsearch(&key, labels->list.data, labels_count(labels), sizeof(Label), span_compare);
}
