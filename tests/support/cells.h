/* A workbook read back as typed cells, with enough of a spreadsheet to work its formulas out. */
#ifndef TESTS_SUPPORT_CELLS_H
#define TESTS_SUPPORT_CELLS_H

#include "base/sheet/xlsx_parts.h"
#include "tests/support/support.h"

struct cell {
    const char *sheet;
    int row; /* these two count from 0 */
    int column;
    const char *text;    /* NULL in a number */
    const char *formula; /* or NULL */
    double number;       /* NAN if it has none */
    bool is_date;
};

struct cells {
    struct cell *items; /* sheet by sheet, row by row */
    size_t count;
    size_t capacity;
    struct workbook_parts parts;
};

/* End with cells_free. */
struct cells cells_read(const char *path);
void cells_free(struct cells *cells);

/* Each fails the test if there is no such cell. The first finds the last cell with that text. */
const struct cell *cells_find(const struct cells *cells, const char *sheet, const char *text);
const struct cell *cells_at(const struct cells *cells, const char *sheet, int row, int column);
/* In the row that has `label`, and the column that has `heading` in its header. */
const struct cell *cells_cross(const struct cells *cells, const char *sheet, const char *label,
                               const char *heading);
/* From the values of the cells that it names. */
double cells_work_out(const struct cells *cells, const struct cell *cell);

#endif
