/* A result as a table of typed cells, to be written for a terminal, a spreadsheet or a program.
 *
 * A cell keeps its value. People read it in a short form, such as $2.41M, which table_cell gives
 * to the terminal, HTML and Markdown. CSV, JSON and workbooks write the value itself, 2412345.67,
 * and sorting and plotting take it from table_number. So one table serves people and programs
 * unless they need different columns, and nothing reads a number back from a cell's text. */
#ifndef REPORT_FORMAT_TABLE_H
#define REPORT_FORMAT_TABLE_H

#include <stdio.h>

#include "base/io/json_writer.h"
#include "base/sheet/record.h"

struct table_column {
    const char *name;
    bool is_number; /* right-aligned, never cut, and null in JSON if blank */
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

enum table_value_type {
    TABLE_TEXT,   /* no number; a blank is empty text */
    TABLE_WORDED, /* text, with a number to sort or plot it by */
    TABLE_COUNT,
    TABLE_NUMBER,
    TABLE_CENTS,
    TABLE_MICROS, /* a price or a rate, in micro-dollars */
    TABLE_DATE
};

struct table_value {
    enum table_value_type type;
    /* How a file rounds a TABLE_NUMBER: to `digits` significant figures, or if that is 0 to
     * `decimals` places, or if that is BLANK not at all. */
    int decimals;
    int digits;
    union {
        int64_t whole; /* a count, money, or the day of a date */
        double number; /* TABLE_NUMBER and TABLE_WORDED */
    };
};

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
    struct {
        struct table_value *items; /* one for each cell */
        size_t count;
        size_t capacity;
    } values;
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
/* Words that stand for a number, such as "23 B200" or "$2.1M-2.9M". Files get the words. */
void table_add_worded(struct table *table, double number, const char *format, ...)
    PRINTF_LIKE(3, 4);
void table_add_count(struct table *table, int64_t count);
/* These leave the cell blank if the number is not finite. The comments show how people see it. */
void table_add_number(struct table *table, double number, int decimals);    /* 1234.50 */
void table_add_grouped(struct table *table, double number, int decimals);   /* 1,234.50 */
void table_add_share(struct table *table, double share, int decimals);      /* 16% for 0.16 */
void table_add_change(struct table *table, double share, int decimals);     /* +16% */
void table_add_significant(struct table *table, double number, int digits); /* 1234.57 */
/* `show` is number_compact or the like. Files get every digit. */
void table_add_number_as(struct table *table, double number, struct label (*show)(double));
void table_add_cents(struct table *table, int64_t cents); /* $2.41M */
/* `show` is money_cents_full or the like. */
void table_add_cents_as(struct table *table, int64_t cents, struct label (*show)(int64_t));
void table_add_micros(struct table *table, int64_t micros); /* 2.49; blank for BLANK */
void table_add_date(struct table *table, struct date date);
void table_add_month(struct table *table, struct month month);
/* A cell of another table, with its value. */
void table_add_copy(struct table *table, const struct table *from, size_t row, size_t column);
/* The record's value in that column. */
void table_add_member(struct table *table, const struct column *column, const void *record);
/* Adds a cell for each column of the type. */
void table_add_record(struct table *table, const struct record_type *type, const void *record);

size_t table_rows(const struct table *table);
/* The cell as people read it. The table owns the text. */
const char *table_cell(const struct table *table, size_t row, size_t column);
/* The cell's number, with money in dollars and a date in days. NAN for text and blanks. */
double table_number(const struct table *table, size_t row, size_t column);
/* Whether a file gets the cell as a number: a count, a figure or money, in a number column. */
bool table_is_figure(const struct table *table, size_t row, size_t column);
struct table_value table_value(const struct table *table, size_t row, size_t column);

/* Fills the width that each column needs. */
void table_measure(const struct table *table, int *widths);
/* Narrows those widths, to 0 for a column that is dropped, and returns the gap between them. */
int table_fit(const struct table *table, int width, int *widths);
/* Adds `text` in exactly `width` cells, printable, and ending in ".." if it is cut. */
void table_pad_cell(struct buffer *line, const char *text, int width, bool to_the_right);
/* Adds the header and one line for each row, aligned, printable and at most `width` cells wide if
 * the columns allow it. */
void table_to_lines(const struct table *table, int width, struct lines *out);
/* The same, transposed: each row becomes a column, and long cells are wrapped. */
void table_to_lines_sideways(const struct table *table, int width, struct lines *out);
/* Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void table_write_csv(const struct table *table, FILE *stream);
/* Writes a temporary file and renames it, so a failure leaves the old file whole. */
bool table_save_csv(const struct table *table, const char *path, struct error *err);
/* An array of objects under the table's name, in an object that the caller has begun. */
void table_write_json(const struct table *table, struct json_writer *json);

/* One row's cells, as members of an object that the caller has begun. */
void table_write_json_members(const struct table *table, size_t row, struct json_writer *json);

#endif
