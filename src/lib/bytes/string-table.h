/*
 * A set of strings from a message, each with a few facts. It is sorted rather than hashed,
 * because a sender could choose keys that all collide.
 */
#pragma once

#include "bytes/buffer.h"

typedef struct {
    Span key;
    Span value;
    const void *owner; /* of several that were added with one key, the one at the lowest address */
    unsigned flags;
} StringEntry;

typedef struct {
    Buffer entries;
    Buffer text;
} StringTable;

/* Set on an entry that was added more than once, with different values. */
#define STRING_ENTRY_AMBIGUOUS (1U << 31)

StringTable string_table_new(Memory *memory);
void string_table_clear(StringTable *table);

/* Copies the key and the value of @entry. */
void string_table_add(StringTable *table, StringEntry entry);

/* Ends the adding. Entries with one key become one, with all their flags. */
void string_table_seal(StringTable *table);

StringEntry *string_table_find(const StringTable *table, Span key);

static inline bool string_table_is_empty(const StringTable *table)
{
    return table->entries.length == 0;
}
