/* Writing the cells of a table in rows and columns. */
#pragma once

#include "text/flow.h"

#define MOST_COLUMNS 64

/* A cell that shows something. Its galley starts with a code that separates. */
typedef struct {
    size_t start;
    size_t end;
    guint32 row;
    guint16 column;
    guint16 span;
    bool is_header;
    bool is_picture; /* all its words stand for images */

    /* These are what cell_measure() finds: */
    bool is_amount;
    bool is_bold;
    size_t lines;
    size_t columns;
    size_t widest_word;
} Cell;

typedef struct {
    const Cell *items; /* by row, and then by column */
    size_t count;
    Span galley;   /* a copy of the flow's ... */
    size_t offset; /* ... from here on */
} Cells;

void cell_measure(Cell *cell, const Buffer *galley);

static inline Span cell_galley(const Cells *cells, const Cell *cell)
{
    return (Span){cells->galley.data + (cell->start - cells->offset), cell->end - cell->start};
}

/* Appends the lines of the grid to the galley. False, with nothing written, if it cannot fit. */
bool grid_write(const Cells *cells, Flow *flow);

/* Appends each row as a paragraph, in which the cells are named by their headers. */
void grid_write_records(const Cells *cells, Flow *flow);
