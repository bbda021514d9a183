#include "text/grid.h"

#include "bytes/search.h"
#include "text/typeset.h"
#include "text/wrap.h"

#define GUTTER 2
/* A column is squeezed no further than this, and a word that is wider than that may be broken. */
#define NARROWEST_COLUMN 10
#define WIDEST_WHOLE_WORD 32
#define WIDEST_LABEL 40
/* "1,234,567.89 EUR" is still an amount. */
#define WIDEST_AMOUNT 16
#define MOST_LETTERS_IN_AMOUNT 3

typedef struct {
    size_t least;
    size_t most;
    size_t width;
    size_t left;
    size_t amounts;
    bool has_words; /* below the first row */
} Column;

typedef struct {
    const Cells *cells;
    Flow *flow;
    guint8 index[MOST_COLUMNS + 1]; /* for each column of the table, how many before it are used */
    size_t count;
    Column columns[MOST_COLUMNS];
    Buffer lines; /* of the cells of one row, each with a line feed after it */
} Grid;

static bool is_amount(Span line)
{
    size_t digits = 0;
    size_t letters = 0;

    for (const char *at = line.data; at < span_end(line) && *at != CODE_TIE; at++) {
        digits += g_ascii_isdigit(*at) ? 1 : 0;
        letters += byte_is_letter(*at) || (guchar)*at >= 0xE3 ? 1 : 0;
    }
    return digits > 0 && letters <= MOST_LETTERS_IN_AMOUNT;
}

static bool measure_line(Span line, void *data)
{
    Cell *cell = data;
    size_t columns = wrap_columns(line);
    Style style = 0;

    if (line.length > 0 && *line.data == CODE_STYLE)
        galley_read_style(line.data, span_end(line), &style);
    if (cell->lines++ == 0) {
        cell->is_amount = columns <= WIDEST_AMOUNT && is_amount(line);
        cell->is_bold = (style & STYLE_BOLD) != 0;
    }
    cell->columns = MAX(cell->columns, columns);
    cell->widest_word = MAX(cell->widest_word, wrap_widest_word(line));
    return true;
}

void cell_measure(Cell *cell, const Buffer *galley)
{
    typeset((Span){galley->data + cell->start, cell->end - cell->start}, G_MAXINT32, galley->memory,
            measure_line, cell);
}

static const Cell *row_end(const Cells *cells, const Cell *first)
{
    const Cell *cell = first;

    while (cell < cells->items + cells->count && cell->row == first->row)
        cell++;
    return cell;
}

/* Word and Outlook write no header cells. They make the first row bold. */
static bool has_header_row(const Cells *cells)
{
    const Cell *second = row_end(cells, cells->items);
    bool is_bold = true;
    bool is_header = true;

    if (second == cells->items + cells->count || second - cells->items < 2)
        return false;
    for (const Cell *cell = cells->items; cell < second; cell++) {
        is_header &= cell->is_header;
        is_bold &= cell->is_bold && !cell->is_amount;
    }

    const Cell *below = row_end(cells, second) - 1;
    return !below->is_header && (is_header || (is_bold && !below->is_bold));
}

/* A column in which no cell starts is only there for its width, and is left out. */
static void find_columns(Grid *grid)
{
    guint64 used = 0;

    for (size_t i = 0; i < grid->cells->count; i++)
        used |= (guint64)1 << grid->cells->items[i].column;
    for (size_t i = 0; i < MOST_COLUMNS; i++) {
        grid->count += used >> i & 1;
        grid->index[i + 1] = (guint8)grid->count;
    }
}

static Column *first_column(Grid *grid, const Cell *cell)
{
    return &grid->columns[grid->index[cell->column]];
}

static Column *last_column(Grid *grid, const Cell *cell)
{
    return &grid->columns[grid->index[cell->column + cell->span] - 1];
}

/* Widens the first column of @cell by what its other columns do not give it. */
static void make_room_for(Grid *grid, const Cell *cell)
{
    Column *first = first_column(grid, cell);
    size_t least = MAX(MIN(cell->widest_word, WIDEST_WHOLE_WORD),
                       MIN(cell->columns, cell->is_header ? 0 : NARROWEST_COLUMN));
    size_t most = cell->columns;

    for (const Column *column = first + 1; column <= last_column(grid, cell); column++) {
        least -= MIN(least, column->least + GUTTER);
        most = MIN(most - MIN(most, column->most + GUTTER), WIDEST_LABEL);
    }
    first->least = MAX(first->least, MAX(least, 1));
    first->most = MAX(first->most, MAX(most, first->least));
}

static void measure_columns(Grid *grid)
{
    const Cells *cells = grid->cells;
    const Cell *end = cells->items + cells->count;

    for (const Cell *cell = cells->items; cell < end; cell++) {
        Column *column = first_column(grid, cell);

        if (column != last_column(grid, cell))
            continue;
        make_room_for(grid, cell);
        column->amounts += cell->is_amount ? 1 : 0;
        column->has_words |=
            !cell->is_amount && cell->row != cells->items->row && cell->columns > strlen("Free");
    }
    for (const Cell *cell = cells->items; cell < end; cell++) {
        if (first_column(grid, cell) != last_column(grid, cell))
            make_room_for(grid, cell);
    }
}

/* Starts each column at its least, and then widens the narrowest that want more. */
static bool share_width(Grid *grid, size_t room)
{
    size_t total = 0;

    for (Column *column = grid->columns; column < grid->columns + grid->count; column++) {
        column->width = column->least;
        total += column->width + (column > grid->columns ? GUTTER : 0);
    }
    if (total > room)
        return false;
    for (;; total++) {
        Column *narrowest = NULL;

        for (Column *column = grid->columns; column < grid->columns + grid->count; column++) {
            if (column->width < column->most &&
                (narrowest == NULL || column->width < narrowest->width))
                narrowest = column;
        }
        if (narrowest == NULL || total == room)
            break;
        narrowest->width++;
    }
    for (size_t i = 1; i < grid->count; i++)
        grid->columns[i].left = grid->columns[i - 1].left + grid->columns[i - 1].width + GUTTER;
    return true;
}

static size_t cell_width(Grid *grid, const Cell *cell)
{
    const Column *last = last_column(grid, cell);

    return last->left + last->width - first_column(grid, cell)->left;
}

static bool keep_line(Span line, void *data)
{
    if (line.length > 0) {
        buffer_append(data, line);
        buffer_append_byte(data, '\n');
    }
    return true;
}

/* Where a line of @cell that takes @columns starts. Amounts line up on the right. */
static size_t line_start(Grid *grid, const Cell *cell, size_t columns)
{
    const Column *first = first_column(grid, cell);
    const Column *last = last_column(grid, cell);
    size_t width = cell_width(grid, cell);
    bool aligns_right = last->amounts > 0 && !last->has_words && first != grid->columns &&
                        (first == last || cell->is_amount);

    return first->left + (aligns_right ? width - MIN(columns, width) : 0);
}

/* Returns how many lines it takes. */
static size_t write_row(Grid *grid, const Cell *first, size_t count)
{
    Buffer *galley = &grid->flow->galley;
    size_t ends[MOST_COLUMNS + 1] = {0};
    Span rests[MOST_COLUMNS];
    size_t lines = 0;

    grid->lines.length = 0;
    for (size_t i = 0; i < count; i++) {
        typeset(cell_galley(grid->cells, &first[i]), cell_width(grid, &first[i]), galley->memory,
                keep_line, &grid->lines);
        ends[i + 1] = grid->lines.length;
    }
    for (size_t i = 0; i < count; i++)
        rests[i] = span_skip(span_head(buffer_span(&grid->lines), ends[i + 1]), ends[i]);
    for (size_t left = grid->lines.length; left > 0 && !flow_is_full(grid->flow); lines++) {
        size_t column = 0;

        for (size_t i = 0; i < count; i++) {
            Span line = span_take_line(&rests[i]);

            if (line.length == 0)
                continue;
            left -= line.length;
            line = span_chomp(line);

            size_t columns = wrap_columns(line);
            size_t start = MAX(line_start(grid, &first[i], columns), column);
            buffer_append_repeated(galley, ' ', start - column);
            buffer_append(galley, line);
            column = start + columns;
        }
        buffer_append_byte(galley, CODE_BREAK);
    }
    return lines;
}

static void write_header_rule(Grid *grid)
{
    Buffer *galley = &grid->flow->galley;

    for (size_t i = 0; i < grid->count; i++) {
        buffer_append_repeated(galley, ' ', i > 0 ? GUTTER : 0);
        buffer_append_repeated(galley, '-', grid->columns[i].width);
    }
    buffer_append_byte(galley, CODE_BREAK);
}

bool grid_write(const Cells *cells, Flow *flow)
{
    Grid grid = {.cells = cells, .flow = flow, .lines = buffer_new(flow->galley.memory)};
    const Cell *end = cells->items + cells->count;
    bool has_header = has_header_row(cells);

    find_columns(&grid);
    measure_columns(&grid);
    if (!share_width(&grid, flow_room(flow)))
        return false;
    for (const Cell *row = cells->items, *next; row < end && !flow_is_full(flow); row = next) {
        next = row_end(cells, row);

        size_t lines = write_row(&grid, row, (size_t)(next - row));
        size_t filled = 0;

        for (const Cell *cell = row; cell < next; cell++)
            filled += cell->lines > 1 || cell->columns > cell_width(&grid, cell) ? 1 : 0;
        if (has_header && row == cells->items)
            write_header_rule(&grid);
        else if (lines > 1 && filled > 1 && next < end)
            buffer_append_byte(&flow->galley, CODE_GAP);
    }
    buffer_clear(&grid.lines);
    return true;
}

/* The header above @cell, if it is short enough to repeat. */
static const Cell *find_label(const Cells *cells, const Cell *body, const Cell *cell)
{
    for (const Cell *header = cells->items; header < body; header++) {
        if (header->column == cell->column && header->span == cell->span)
            return header;
    }
    return NULL;
}

static bool keep_words(Span line, void *data)
{
    buffer_append(data, line);
    buffer_append_repeated(data, ' ', line.length > 0 ? 1 : 0);
    return true;
}

/* Whether every header is short, and names a cell of the first record, so that none is lost. */
static bool headers_serve_as_labels(const Cells *cells, const Cell *body)
{
    guint64 named = 0;

    for (const Cell *cell = body; cell < cells->items + cells->count; cell++)
        named |= (guint64)(find_label(cells, body, cell) != NULL) << cell->column;
    for (const Cell *header = cells->items; header < body; header++) {
        if (header->columns * header->lines > WIDEST_LABEL || !(named >> header->column & 1))
            return false;
    }
    return true;
}

void grid_write_records(const Cells *cells, Flow *flow)
{
    Buffer *galley = &flow->galley;
    const Cell *body = row_end(cells, cells->items);
    bool is_one_row = body == cells->items + cells->count;

    if (!has_header_row(cells) || !headers_serve_as_labels(cells, body))
        body = cells->items;
    for (const Cell *cell = body; cell < cells->items + cells->count && !flow_is_full(flow);
         cell++) {
        const Cell *label = find_label(cells, body, cell);

        if (cell > body)
            buffer_append_byte(galley,
                               cell->row != cell[-1].row || is_one_row ? CODE_GAP : CODE_BREAK);
        if (label != NULL) {
            typeset(cell_galley(cells, label), G_MAXINT32, galley->memory, keep_words, galley);
            galley->length -= span_ends(buffer_span(galley), SPAN(" ")) ? 1 : 0;
            buffer_append(galley, SPAN(": "));
        }
        buffer_append(galley, span_skip(cell_galley(cells, cell), 1));
    }
}
