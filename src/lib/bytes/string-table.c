#include "bytes/string-table.h"

#include <stdlib.h>

StringTable string_table_new(Memory *memory)
{
    return (StringTable){buffer_new(memory), buffer_new(memory)};
}

void string_table_clear(StringTable *table)
{
    buffer_clear(&table->entries);
    buffer_clear(&table->text);
}

void string_table_add(StringTable *table, StringEntry entry)
{
    /* The text may still move, so the pointers are set when the table is sealed. */
    if (entry.key.length > 0)
        buffer_append(&table->text, entry.key);
    if (entry.value.length > 0)
        buffer_append(&table->text, entry.value);
    BUFFER_PUSH(&table->entries, entry);
}

static void merge(StringEntry *kept, const StringEntry *other)
{
    kept->flags |=
        other->flags | (span_equal(kept->value, other->value) ? 0 : STRING_ENTRY_AMBIGUOUS);
    kept->owner = MIN(kept->owner, other->owner);
}

void string_table_seal(StringTable *table)
{
    StringEntry *entries = BUFFER_ITEMS(&table->entries, StringEntry);
    size_t count = table->text.memory->exhausted ? 0 : BUFFER_COUNT(&table->entries, StringEntry);
    const char *at = buffer_span(&table->text).data;
    size_t kept = 0;

    for (size_t i = 0; i < count; i++) {
        entries[i].key.data = at;
        entries[i].value.data = span_end(entries[i].key);
        at = span_end(entries[i].value);
    }
    if (count > 1)
        qsort(entries, count, sizeof *entries, span_compare);
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || !span_equal(entries[kept - 1].key, entries[i].key))
            entries[kept++] = entries[i];
        else
            merge(&entries[kept - 1], &entries[i]);
    }
    table->entries.length = kept * sizeof *entries;
}

StringEntry *string_table_find(const StringTable *table, Span key)
{
    if (string_table_is_empty(table))
        return NULL;
    return bsearch(&key, table->entries.data, BUFFER_COUNT(&table->entries, StringEntry),
                   sizeof(StringEntry), span_compare);
}
