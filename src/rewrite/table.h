/*
 * A set of strings from a message, each with a few facts. It is sorted rather than hashed,
 * because a sender could choose keys that all collide.
 */
#pragma once

#include "bytes/buffer.h"

typedef struct {
    Span key;
    Span value;
    unsigned flags;
} Entry;

typedef struct {
    Buffer entries;
    Buffer text;
} Table;

/* Set on an entry that was added more than once, with different values. */
#define ENTRY_AMBIGUOUS (1U << 31)

Table table_new(Memory *memory);
void table_clear(Table *table);

/* Copies @key and @value. */
void table_add(Table *table, Span key, Span value, unsigned flags);

/* Ends the adding. Entries with one key become one, with all their flags. */
void table_seal(Table *table);

Entry *table_find(const Table *table, Span key);

static inline bool table_is_empty(const Table *table)
{
    return table->entries.length == 0;
}
