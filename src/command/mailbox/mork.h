/*
 * Mork, the text format of Thunderbird's indexes. Dictionaries give numbers to the names of
 * columns and to values. Rows follow, alone or in tables, and a later cell replaces an earlier one.
 */
#pragma once

#include "bytes/span.h"

typedef struct {
    guint64 number;
    Span name;
} MorkToken;

/* Its spans point into the file, and still have their escapes. */
typedef struct {
    MorkToken scope; /* the kind of row */
    guint64 row;
    MorkToken column; /* without a name if all earlier cells of the row are void */
    Span value;
} MorkCell;

/* A file that has been read, and the changes that are to be added to it. */
typedef struct Mork Mork;

/* Calls @visit for each cell of @text, in order. What makes no sense is passed over. */
Mork *mork_read(Span text, void (*visit)(const MorkCell *cell, void *data), void *data);
void mork_free(Mork *mork);

/* Changes a cell to a @value of letters and digits. The others are the numbers that it was read
 * with. */
void mork_set(Mork *mork, guint64 scope, guint64 row, guint64 column, const char *value);

/* The changes since the last call, as one transaction for the end of the file. */
char *mork_commit(Mork *mork);

/* False if a crash has left a transaction open, which would take in all that follows. */
bool mork_is_whole(const Mork *mork);

/* A @value without its escapes. */
char *mork_unescape(Span value);
