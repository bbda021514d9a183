#include "text/tables.h"

#include "bytes/search.h"

/* A cell with a longer line holds prose. Rows of data have at most one such cell. */
#define SHORT_COLUMNS 40
#define MOST_LINES_UNDECLARED 5
/* These two are in bytes of galley. */
#define LARGEST_CELL_UNDECLARED 600
#define LARGEST_CELL 8192
#define WIDEST_BULLET 3
/* A longer table is written in pieces, each with its own column widths. */
#define MOST_WAITING_CELLS 30000

typedef struct {
    bool is_for_layout;
    bool is_data;
    size_t run; /* the first of the cells that wait to be written side by side */
    size_t row; /* the first cell of the open row */
    size_t tabular_rows;
    bool row_is_plain;
    guint32 row_number;
    unsigned column;
    guint32 free_from[MOST_COLUMNS]; /* the first row that no cell from above reaches into */

    /* The open cell, and the counts from before it: */
    Cell cell;
    size_t words;
    size_t pictures;
    size_t layouts;
} Table;

Tables tables_new(Flow *flow)
{
    return (Tables){.flow = flow,
                    .open = buffer_new(flow->galley.memory),
                    .cells = buffer_new(flow->galley.memory)};
}

void tables_clear(Tables *tables)
{
    buffer_clear(&tables->open);
    buffer_clear(&tables->cells);
}

/* NULL once memory has run out, since the buffers may then have gaps. */
static Table *innermost(const Tables *tables)
{
    return tables->open.length == 0 || tables->open.memory->exhausted
               ? NULL
               : BUFFER_ITEMS(&tables->open, Table) + BUFFER_COUNT(&tables->open, Table) - 1;
}

static size_t cell_count(const Tables *tables)
{
    return BUFFER_COUNT(&tables->cells, Cell);
}

static Cell *cell_at(const Tables *tables, size_t index)
{
    return BUFFER_ITEMS(&tables->cells, Cell) + index;
}

void tables_open(Tables *tables, bool is_for_layout)
{
    Table table = {.is_for_layout = is_for_layout,
                   .run = cell_count(tables),
                   .row = cell_count(tables),
                   .row_is_plain = true};

    BUFFER_PUSH(&tables->open, table);
}

void tables_declare_data(Tables *tables)
{
    Table *table = innermost(tables);

    if (table != NULL)
        table->is_data = !table->is_for_layout;
}

void tables_open_cell(Tables *tables, CellShape shape)
{
    Table *table = innermost(tables);
    Flow *flow = tables->flow;

    flow_separate(flow, CODE_BREAK);
    if (table == NULL)
        return;
    while (table->column < MOST_COLUMNS && table->free_from[table->column] > table->row_number)
        table->column++;

    unsigned span = MIN(shape.columns, MOST_COLUMNS - table->column);
    table->cell = (Cell){.start = flow->galley.length,
                         .row = table->row_number,
                         .column = (guint16)table->column,
                         .span = (guint16)span,
                         .is_header = shape.is_header};
    for (; span > 0; span--)
        table->free_from[table->column++] = table->row_number + shape.rows;
    table->words = flow->words;
    table->pictures = tables->pictures;
    table->layouts = tables->layouts;
}

void tables_close_cell(Tables *tables)
{
    Flow *flow = tables->flow;

    flow_separate(flow, CODE_BREAK);

    Table *table = innermost(tables);
    if (table == NULL || flow->words == table->words)
        return;

    Cell *cell = &table->cell;
    size_t count = cell_count(tables);
    /* Text may stand between cells. It must stay where it is. */
    bool is_adjacent = count == table->run || cell_at(tables, count - 1)->end == cell->start;

    cell->end = flow->galley.length;
    cell->is_picture = flow->words - table->words == tables->pictures - table->pictures;
    table->row_is_plain &= is_adjacent && cell->span > 0 && tables->layouts == table->layouts &&
                           cell->end - cell->start <= LARGEST_CELL;
    if (cell->span > 0)
        BUFFER_PUSH(&tables->cells, *cell);
}

static bool is_short(const Cell *cell)
{
    return cell->columns <= SHORT_COLUMNS;
}

/* A picture beside a paragraph is a teaser, unless the row ends in a price. */
static bool looks_tabular(const Cell *cells, size_t count)
{
    size_t long_cells = 0;
    bool has_picture = false;
    bool has_paragraph = false;

    for (const Cell *cell = cells; cell < cells + count; cell++) {
        if (cell->lines > MOST_LINES_UNDECLARED ||
            cell->end - cell->start > LARGEST_CELL_UNDECLARED)
            return false;
        long_cells += is_short(cell) ? 0 : 1;
        has_picture |= cell->is_picture;
        has_paragraph |= !cell->is_picture && (cell->lines > 1 || !is_short(cell));
    }
    return long_cells <= (count > 1 ? 1 : 0) &&
           (!has_picture || !has_paragraph || cells[count - 1].is_amount);
}

static bool is_one_paragraph(Span galley)
{
    for (size_t i = 1; i < galley.length; i++) {
        if (byte_is_block_code(galley.data[i]))
            return false;
    }
    return true;
}

static void glue_words(Buffer *galley, size_t start)
{
    for (size_t i = start; i < galley->length; i++) {
        if (galley->data[i] == ' ')
            galley->data[i] = CODE_GLUE;
    }
}

/* A row by itself, such as a menu, reads best as one paragraph. */
static bool write_joined(const Cells *cells, Flow *flow)
{
    size_t columns = 0;
    bool are_short = true;

    for (const Cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        if (!is_one_paragraph(cell_galley(cells, cell)))
            return false;
        columns += cell->columns + (cell > cells->items ? strlen("  ") : 0);
        are_short &= is_short(cell);
    }
    if (!are_short && columns > flow_room(flow))
        return false;
    for (const Cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        bool follows_bullet = cell == cells->items + 1 && cell[-1].columns == 1 &&
                              !g_ascii_isalnum(cell_galley(cells, cell - 1).data[1]);

        if (cell > cells->items)
            buffer_append(&flow->galley, follows_bullet ? SPAN(" ") : SPAN("  "));

        size_t start = flow->galley.length;
        buffer_append(&flow->galley, span_trim(span_skip(cell_galley(cells, cell), 1)));
        if (cell->columns <= flow_room(flow) / 2)
            glue_words(&flow->galley, start);
    }
    return true;
}

/* Whether a row by itself is an item of a list or a bill, or has short columns such as addresses.
 */
static bool keeps_its_columns(const Cells *cells, size_t room)
{
    size_t columns = 0;
    bool are_short = true;

    for (const Cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        columns += cell->columns + strlen("  ");
        are_short &= is_short(cell) && !cell->is_picture;
    }
    return (are_short && columns <= room) || cells->items[0].columns <= WIDEST_BULLET ||
           cells->items[cells->count - 1].is_amount;
}

/* Cells that stood side by side and now follow one another are kept apart by blank lines. */
static void set_apart(Tables *tables, size_t first, size_t end)
{
    char *galley = tables->flow->galley.data;

    for (const Cell *cell = cell_at(tables, first); cell < cell_at(tables, end); cell++)
        galley[cell->start] = MAX(galley[cell->start], CODE_GAP);
    tables->layouts++;
}

/* Returns what must separate the cells from the text after them. */
static Code write_cells(Tables *tables, const Table *table, const Cells *cells)
{
    Flow *flow = tables->flow;
    bool is_grid =
        table->tabular_rows > 1 || (table->is_data && cells->count > 1 &&
                                    cells->items->row != cells->items[cells->count - 1].row);
    size_t start = flow->galley.length;

    buffer_append_byte(&flow->galley,
                       (char)MAX(*cells->galley.data, is_grid ? CODE_GAP : CODE_BREAK));
    if (!is_grid && write_joined(cells, flow))
        return CODE_BREAK;
    tables->layouts++;
    if ((is_grid || table->is_data || keeps_its_columns(cells, flow_room(flow))) &&
        grid_write(cells, flow))
        return is_grid ? CODE_GAP : CODE_BREAK;
    if (flow->galley.length > start)
        flow->galley.data[start] = MAX(flow->galley.data[start], CODE_GAP);
    grid_write_records(cells, flow);
    return CODE_GAP;
}

/* Writes the waiting cells again, up to the one numbered @end, and forgets all of the table's. */
static void finish_run(Tables *tables, Table *table, size_t end)
{
    Flow *flow = tables->flow;

    /* Lone cells after a lone row are not part of it. */
    while (table->tabular_rows == 1 && !table->is_data &&
           cell_at(tables, end - 1)->row != cell_at(tables, table->run)->row)
        end--;
    if (end > table->run && !flow_is_full(flow)) {
        size_t offset = cell_at(tables, table->run)->start;
        g_auto(Buffer) copy = buffer_new(flow->galley.memory);

        buffer_append(&copy, span_skip(buffer_span(&flow->galley), offset));
        if (copy.length > 0) {
            Cells cells = {cell_at(tables, table->run), end - table->run, buffer_span(&copy),
                           offset};
            Span rest = span_skip(cells.galley, cell_at(tables, end - 1)->end - offset);

            flow->galley.length = offset;

            Code after = write_cells(tables, table, &cells);
            if (rest.length > 0)
                buffer_append_byte(&flow->galley, (char)after);
            else
                flow_separate(flow, after);
            buffer_append(&flow->galley, rest);
            tables->rewrites++;
        }
    }
    tables->cells.length = table->run * sizeof(Cell);
    table->tabular_rows = 0;
}

/* Whether the open row, which has @count cells, waits to be written with those before it. */
static bool joins_run(Tables *tables, Table *table, size_t count)
{
    Cell *cells = cell_at(tables, table->row);
    bool are_headers = count > 1;

    if (!table->row_is_plain || (count == 1 && table->row == table->run))
        return false;
    for (Cell *cell = cells; cell < cells + count; cell++) {
        cell_measure(cell, &tables->flow->galley);
        are_headers &= cell->is_header && is_short(cell) && !cell->is_picture;
    }
    if (are_headers && table->row_number == 0)
        tables_declare_data(tables);
    return table->is_data || looks_tabular(cells, count);
}

void tables_close_row(Tables *tables)
{
    Table *table = innermost(tables);

    if (table == NULL)
        return;

    size_t count = cell_count(tables) - table->row;
    if (count > 0 && joins_run(tables, table, count)) {
        table->tabular_rows += count > 1 ? 1 : 0;
        if (cell_count(tables) - table->run > MOST_WAITING_CELLS)
            finish_run(tables, table, cell_count(tables));
    } else if (count > 0) {
        if (count > 1) {
            set_apart(tables, table->row, table->row + count);
            flow_separate(tables->flow, CODE_GAP);
        }
        finish_run(tables, table, table->row);
    }
    table->row = cell_count(tables);
    table->row_is_plain = true;
    table->row_number++;
    table->column = 0;
}

void tables_close(Tables *tables)
{
    Table *table = innermost(tables);

    if (table != NULL) {
        finish_run(tables, table, cell_count(tables));
        tables->open.length -= sizeof *table;
    }
}
