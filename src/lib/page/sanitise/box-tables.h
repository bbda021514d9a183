/*
 * Keeping the tables in a box readable. Each outermost one scrolls by itself if it is too wide.
 * Paper cannot scroll, so its least width is estimated, and it is printed smaller if need be.
 */
#pragma once

#include "page/writer.h"
#include "scan/html/reader.h"

#define MOST_MEASURED_TABLES 12

/* In pixels */
typedef struct {
    size_t cell;
    size_t row; /* before that cell */
    size_t table;
} LeastWidths;

typedef struct {
    size_t open; /* it may be too high, but it is never too low */
    size_t outermost;
    bool scrolls;
    LeastWidths widths[MOST_MEASURED_TABLES];
} BoxTables;

/* These write the name of a table's start @tag, and its end tag, with what goes around them. */
void box_tables_open(BoxTables *tables, const Token *tag, Writer *out);
void box_tables_close(BoxTables *tables, Writer *out);

/* Notes any other start @tag, which may begin a row or a cell. */
void box_tables_note_tag(BoxTables *tables, const Token *tag);

/* Writes HTML @text that is in a table. */
void box_tables_write_text(BoxTables *tables, Span text, Writer *out);

/* The pixels that @tag gives itself for the @dimension "width" or "height", or 0. */
unsigned declared_size(const Token *tag, const char *dimension);
