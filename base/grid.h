/* Delimited text cut into rows of cells. It is the only user of libcsv. */
#ifndef BASE_GRID_H
#define BASE_GRID_H

#include "base/error.h"
#include "base/text.h"

struct grid_row {
    long number; /* from 1, as a spreadsheet shows it */
    size_t count;
    const char **cells; /* trimmed */
};

/* Rows that are wholly empty are not kept. Start from {0}. */
struct grid {
    struct grid_row *items;
    size_t count;
    size_t capacity;
    struct arena arena;
};

/* Cuts the first `length` bytes of decoded text. After an error, which has a row but no file, the
 * grid holds the rows before it. */
bool grid_parse(struct grid *grid, const char *text, size_t length, char delimiter,
                struct error *err);
/* The cell, or "" past the end of the row. */
const char *grid_cell(const struct grid_row *row, size_t column);
size_t grid_filled_cells(const struct grid_row *row);
void grid_free(struct grid *grid);

#endif
