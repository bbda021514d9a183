#include "scan/markdown/labels.h"

/* This bounds the memory. A later definition is still a reference, only without its text. */
#define MAX_LABELS 65536

static Span make_key(Buffer *out, Span label)
{
    g_autofree char *folded = NULL;

    out->length = 0;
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
    return buffer_span(out);
}

void labels_add(Labels *labels, Span label)
{
    if (BUFFER_COUNT(&labels->table.entries, StringEntry) < MAX_LABELS)
        string_table_add(&labels->table, (StringEntry){.key = make_key(&labels->key, label)});
}

StringEntry *labels_find(Labels *labels, Span label)
{
    return string_table_find(&labels->table, make_key(&labels->key, label));
}
