#include "rewrite/table.h"

#include <stdlib.h>

Table table_new(Memory *memory)
{
    return (Table){buffer_new(memory), buffer_new(memory)};
}

void table_clear(Table *table)
{
    buffer_clear(&table->entries);
    buffer_clear(&table->text);
}

void table_add(Table *table, Span key, Span value, unsigned flags)
{
    /* The text may still move, so the pointers are set when the table is sealed. */
    Entry entry = {{NULL, key.length}, {NULL, value.length}, flags};

    buffer_append(&table->text, key);
    buffer_append(&table->text, value);
    BUFFER_PUSH(&table->entries, entry);
}

void table_seal(Table *table)
{
    Entry *entries = BUFFER_ITEMS(&table->entries, Entry);
    size_t count = table->text.memory->exhausted ? 0 : BUFFER_COUNT(&table->entries, Entry);
    const char *at = table->text.data;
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
        else if (span_equal(entries[kept - 1].value, entries[i].value))
            entries[kept - 1].flags |= entries[i].flags;
        else
            entries[kept - 1].flags |= entries[i].flags | ENTRY_AMBIGUOUS;
    }
    table->entries.length = kept * sizeof *entries;
}

Entry *table_find(const Table *table, Span key)
{
    if (table_is_empty(table))
        return NULL;
    return bsearch(&key, table->entries.data, BUFFER_COUNT(&table->entries, Entry), sizeof(Entry),
                   span_compare);
}
