/* Results as a table of text, which is then written for a terminal, a spreadsheet or a program. */
#ifndef REPORT_FORMAT_TABLE_H
#define REPORT_FORMAT_TABLE_H

#include <stdio.h>

#include "base/io/json_writer.h"
#include "base/sheet/record.h"

struct table_column {
    const char *name;
    bool is_number; /* right-aligned, never cut, and bare in JSON */
    int min_width;  /* text may be cut to this many cells; 0 never cuts */
    int drop_order; /* where there is no room the highest goes first; 0 never goes */
};

/* clang-format off */
#define TEXT_COLUMN(title) {.name = (title)}
#define NUMBER_COLUMN(title) {.name = (title), .is_number = true}
/* clang-format on */

/* Excel needs a byte-order mark to read UTF-8. With European settings it also needs semicolons and
 * decimal commas. */
enum csv_dialect { CSV_PLAIN, CSV_EXCEL, CSV_EXCEL_EUROPE, CSV_DIALECT_COUNT };
extern const char *const csv_dialect_names[];

/* Start from table_new, or from a name alone and table_add_column, and end with table_free. */
struct table {
    const char *name; /* its key in JSON */
    const struct table_column *columns;
    size_t column_count;
    struct {
        const char **items; /* row after row */
        size_t count;
        size_t capacity;
    } cells;
    enum csv_dialect dialect;
    struct arena arena;
};

/* Copies the columns. */
struct table table_new(const char *name, const struct table_column *columns, size_t count);
/* A table with a record type's columns, then `extra`. */
struct table table_for_records(const struct record_type *type, const struct table_column *extra,
                               size_t extra_count);
/* Copies its name. Only before the first cell. */
void table_add_column(struct table *table, struct table_column column);
void table_free(struct table *table);

/* Each adds the next cell. */
void table_add(struct table *table, const char *text);
void table_addf(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_add_joined(struct table *table, const struct lines *lines, const char *separator);
/* Adds a cell for each column of the type. */
void table_add_record(struct table *table, const struct record_type *type, const void *record);

size_t table_rows(const struct table *table);
const char *table_cell(const struct table *table, size_t row, size_t column);

/* Fills the width that each column needs. */
void table_measure(const struct table *table, int *widths);
/* Narrows those widths, to 0 for a column that is dropped, and returns the gap between them. */
int table_fit(const struct table *table, int width, int *widths);
/* Adds `text` in exactly `width` cells, printable, and ending in ".." if it is cut. */
void table_pad_cell(struct buffer *line, const char *text, int width, bool to_the_right);
/* Adds the header and one line for each row, aligned, printable and at most `width` cells wide if
 * the columns allow it. */
void table_to_lines(const struct table *table, int width, struct lines *out);
/* The same on its side, with its cells wrapped. */
void table_to_lines_sideways(const struct table *table, int width, struct lines *out);
/* Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void table_write_csv(const struct table *table, FILE *stream);
/* Writes it aside and renames it. */
bool table_save_csv(const struct table *table, const char *path, struct error *err);
/* An array of objects under the table's name, in an object that the caller has begun. */
void table_write_json(const struct table *table, struct json_writer *json);

/* One row's cells, as members of an object that the caller has begun. */
void table_write_json_members(const struct table *table, size_t row, struct json_writer *json);

#endif
