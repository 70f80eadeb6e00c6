/* Writing an .xlsx workbook, cell after cell. It is the only user of libxlsxwriter.
 * Text is never a formula. Rows and columns count from 0. */
#ifndef REPORT_FORMAT_XLSX_WRITE_H
#define REPORT_FORMAT_XLSX_WRITE_H

#include "report/format/table.h"

/* A workbook with a sheet for each table, under the table's name. */
bool xlsx_write(const struct table *tables, size_t count, const char *path, struct error *err);

struct xlsx;
struct tab; /* a sheet, which its workbook owns */

/* NULL after an error. It borrows the path. End with xlsx_finish. */
struct xlsx *xlsx_begin(const char *path, const char *title, struct date made_on,
                        struct error *err);
/* Puts the file in place, or else leaves the old one whole. Frees the workbook either way. */
bool xlsx_finish(struct xlsx *workbook, struct error *err);
/* The name is one word, so that formulas need not quote it. */
struct tab *xlsx_add_tab(struct xlsx *workbook, const char *name);

enum cell_kind {
    CELL_TEXT,
    CELL_PROSE, /* wrapped */
    CELL_AMOUNT,
    CELL_PRICE,
    CELL_QUANTITY,
    CELL_WHOLE,
    CELL_SHARE,
    CELL_GENERAL,
    CELL_DATE,
    CELL_MONTH,
    CELL_KIND_COUNT
};

enum row_style {
    ROW_PLAIN,
    ROW_HEADER,
    ROW_TOTAL,
    ROW_MARKED,
    ROW_TITLE,
    ROW_HEADING,
    ROW_NOTE,
    ROW_STYLE_COUNT
};

/* Starts the next row, and returns it. */
int tab_row(struct tab *tab, enum row_style style);
/* The column of the next cell. */
int tab_column(const struct tab *tab);
/* "B5" */
struct label tab_cell_name(int row, int column);

/* Each adds the next cell. Empty text, NAN and a blank date leave it empty. The kind of a text sets
 * its alignment, so a heading takes that of its column. */
void tab_text(struct tab *tab, enum cell_kind kind, const char *text);
void tab_number(struct tab *tab, enum cell_kind kind, double value);
void tab_cents(struct tab *tab, int64_t cents);
void tab_date(struct tab *tab, enum cell_kind kind, struct date date);
/* `value` is what it comes to, for readers that do not calculate. */
void tab_formula(struct tab *tab, enum cell_kind kind, double value, const char *format, ...)
    PRINTF_LIKE(4, 5);
/* The sum of the cells above, from `first_row` to `last_row`. There may be none. */
void tab_sum(struct tab *tab, int first_row, int last_row, int64_t cents);
/* Empty cells, up to that column. */
void tab_skip_to(struct tab *tab, int column);

/* A row of text that runs over the cells beside it, and widens no column. */
void tab_line(struct tab *tab, enum row_style style, const char *text);
/* A row of text wrapped across the columns that tab_fix_widths gave. */
void tab_paragraph(struct tab *tab, enum row_style style, const char *text);
/* In characters. Other columns fit their cells. The sheet is then printed upright. */
void tab_fix_widths(struct tab *tab, const int *widths, int count);
/* The rows so far, and that many columns, stay in view and are repeated in print. */
void tab_freeze(struct tab *tab, int columns);
/* A filter on the rows from the frozen header to this one. */
void tab_filter(struct tab *tab);

/* Its series are columns side by side, named by the frozen header, against months in column 0. */
struct tab_chart {
    struct label title;
    bool is_lines; /* or else stacked columns */
    const struct tab *data;
    int first_column;
    int series;
    int months;
    bool starts_at_zero; /* or else the spreadsheet picks, and may cut columns short */
};
/* Takes the next rows. */
void tab_add_chart(struct tab *tab, const struct tab_chart *chart);

#endif
