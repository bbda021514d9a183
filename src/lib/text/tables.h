/*
 * Telling data from layout. Mail uses tables for both, often the same table, and its markup seldom
 * says which. So each cell is first written to the flow as if the table were not there. Rows whose
 * cells turn out to be short and plain are then taken back, and written again side by side.
 */
#pragma once

#include "text/grid.h"

typedef struct {
    Flow *flow;
    Buffer open;     /* the tables, innermost last */
    Buffer cells;    /* of those tables, as far as they may still be written again */
    size_t layouts;  /* grows with all that keeps a cell around it from being plain */
    size_t pictures; /* how many of the flow's words stand for images */
    size_t rewrites; /* grows whenever positions in the galley change */
} Tables;

typedef struct {
    unsigned columns;
    unsigned rows;
    bool is_header;
} CellShape;

Tables tables_new(Flow *flow);
void tables_clear(Tables *tables);

/* @is_for_layout says that its markup denies that it holds data. */
void tables_open(Tables *tables, bool is_for_layout);
/* Says that the markup of the innermost table, such as a border or a caption, speaks for data. */
void tables_declare_data(Tables *tables);
void tables_open_cell(Tables *tables, CellShape shape);
void tables_close_cell(Tables *tables);
void tables_close_row(Tables *tables);
void tables_close(Tables *tables);
