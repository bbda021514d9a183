/* The pages that list the messages of an archive. Only the command has this, not the library. */
#pragma once

#include "bytes/buffer.h"

#define INDEX_ROWS_ON_A_PAGE 500

/* The headers of one message, decoded; NULL where it has none. */
typedef struct {
    const char *date;
    const char *from;
    const char *subject;
} IndexHeaders;

/* Appends the @cells of a row. Returns its date in seconds, or G_MININT64 if it has none. */
gint64 index_append_cells(const IndexHeaders *headers, Buffer *cells);

typedef struct {
    gint64 time;
    size_t number; /* of the message, from 1 */
    size_t cells;  /* where they start in the text of the index */
    size_t length;
} IndexRow;

typedef struct {
    Buffer rows; /* of IndexRow */
    Buffer text;
} Index;

/* Adds a row for the next message, from what index_append_cells() gave. Returns its number. */
size_t index_add(Index *index, gint64 time, Span cells);

/* Puts the newest message first. Returns how many pages the index has, which is at least one. */
size_t index_sort(Index *index);

/* Appends page @number, from 1, of the sorted @index. @title is UTF-8. */
void index_append_page(const Index *index, size_t number, const char *title, Buffer *out);

/* These append a path from the top of the folder. */
void index_append_page_path(size_t number, Buffer *out);
void index_append_message_path(size_t number, Buffer *out);

#define INDEX_MESSAGE_FOLDER "messages"
