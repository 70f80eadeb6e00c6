/* Rows of cells, and delimited text cut into them. It is the only user of libcsv. */
#ifndef BASE_SHEET_GRID_H
#define BASE_SHEET_GRID_H

#include "base/io/input.h"

#define GRID_DELIMITERS ",;\t|"

struct grid_row {
    long number; /* from 1, as a spreadsheet shows it */
    size_t count;
    const char **cells; /* trimmed */
};

/* What counts against the limits on a table. */
struct grid_size {
    size_t rows;
    size_t cells; /* with every row as wide as the widest */
    size_t text_bytes;
};

/* Rows that are wholly empty are not kept. Start from {0}. */
struct grid {
    struct grid_row *items;
    size_t count;
    size_t capacity;
    struct arena arena;
    size_t width;          /* of the widest row */
    struct grid_size size; /* it may start from that of a file's earlier sheets */
};

/* Takes rows as they are parsed; each lasts until `take` returns. Make it the first member of a
 * struct that holds your state. */
struct row_sink {
    bool (*take)(struct row_sink *sink, const struct grid_row *row, struct error *err);
};

/* Cuts the first `length` bytes of decoded text. After an error, which has a row but no file, the
 * grid holds the rows before it. */
bool grid_parse(struct grid *grid, const char *text, size_t length, char delimiter,
                struct error *err);
/* Hands over each row that is not empty, and keeps none. */
bool grid_stream(struct input *input, char delimiter, struct row_sink *sink, struct error *err);

/* Adds a copy of the row, with its text in one spelling: see text_normalise. */
void grid_add(struct grid *grid, const struct grid_row *row);
/* The same for a row from a file, unless it takes the grid past a limit. The error has no file. */
bool grid_keep(struct grid *grid, const struct grid_row *row, struct error *err);
/* Puts text that the grid holds already in one more of its cells, within the same limits. */
bool grid_repeat(struct grid *grid, struct grid_row *row, size_t column, const char *text,
                 struct error *err);
/* Pads one of the grid's rows with empty cells. */
void grid_widen(struct grid *grid, struct grid_row *row, size_t width);
/* The position of the first row with at least that number, or the count of rows. */
size_t grid_first_row_from(const struct grid *grid, long number);
/* The digits of a number from a typed file, written so that no notation can take its point for a
 * mark of thousands. */
struct label grid_number_cell(const char *digits);
/* The cell, or "" past the end of the row. */
const char *grid_cell(const struct grid_row *row, size_t column);
size_t grid_filled_cells(const struct grid_row *row);
void grid_free(struct grid *grid);

#endif
