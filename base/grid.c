#include "base/grid.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

struct cutter {
    struct grid *grid;
    long rows_done;
    struct {
        const char **items;
        size_t count;
        size_t capacity;
    } cells;
};

/* Undoes the two ways in which a cell is kept from being a formula: '=x and ="x". */
static char *unguard(char *cell)
{
    size_t length = strlen(cell);
    if (cell[0] == '\'' && length > 1 && strchr("=+-@", cell[1]))
        return cell + 1;
    if (length < 3 || cell[0] != '=' || cell[1] != '"' || cell[length - 1] != '"')
        return cell;
    cell[length - 1] = '\0';
    return cell + 2;
}

static void on_cell(void *bytes, size_t length, void *context)
{
    struct cutter *cutter = context;
    const char *cell = "";
    if (length)
        cell = unguard(text_trim(arena_text(&cutter->grid->arena, bytes, length)));
    LIST_APPEND(&cutter->cells, cell);
}

static void on_row(int terminator, void *context)
{
    (void)terminator;
    struct cutter *cutter = context;
    struct grid_row row = {++cutter->rows_done, cutter->cells.count, cutter->cells.items};
    if (grid_filled_cells(&row)) {
        row.cells = arena_copy(&cutter->grid->arena, row.cells, row.count, sizeof *row.cells);
        LIST_APPEND(cutter->grid, row);
    }
    cutter->cells.count = 0;
}

static int is_padding(unsigned char c)
{
    return c == ' ';
}

bool grid_parse(struct grid *grid, const char *text, size_t length, char delimiter,
                struct error *err)
{
    struct cutter cutter = {.grid = grid};
    struct csv_parser parser;
    if (csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL) != 0)
        return error_set(err, "cannot start the CSV reader");
    csv_set_delim(&parser, (unsigned char)delimiter);
    csv_set_space_func(&parser, is_padding);
    bool ok = true;
    if (csv_parse(&parser, text, length, on_cell, on_row, &cutter) != length)
        ok = error_at(err, "", cutter.rows_done + 1,
                      "cell %zu has a stray \"; put the cell in quotes and double the mark",
                      cutter.cells.count + 1);
    else if (csv_fini(&parser, on_cell, on_row, &cutter) != 0)
        ok = error_at(err, "", cutter.rows_done + 1, "cell %zu opens a quote that is never closed",
                      cutter.cells.count + 1);
    csv_free(&parser);
    free(cutter.cells.items);
    return ok;
}

const char *grid_cell(const struct grid_row *row, size_t column)
{
    return column < row->count ? row->cells[column] : "";
}

size_t grid_filled_cells(const struct grid_row *row)
{
    size_t filled = 0;
    for (size_t i = 0; i < row->count; i++)
        filled += row->cells[i][0] != '\0';
    return filled;
}

void grid_free(struct grid *grid)
{
    free(grid->items);
    arena_free(&grid->arena);
    *grid = (struct grid){0};
}
