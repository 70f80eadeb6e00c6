/* Writing an .xlsx workbook, cell after cell. It is the only user of libxlsxwriter.
 * Text is never a formula. Rows and columns count from 0. */
#ifndef REPORT_FORMAT_XLSX_WRITE_H
#define REPORT_FORMAT_XLSX_WRITE_H

#include "report/format/table.h"

/* A workbook with a sheet for each table, under the table's name. */
bool xlsx_write(const struct table *tables, size_t count, const char *path, struct error *err);

struct xlsx;
struct xlsx_sheet; /* its workbook owns it */

/* NULL after an error. It borrows the path. End with xlsx_finish. */
struct xlsx *xlsx_begin(const char *path, const char *title, struct date made_on,
                        struct error *err);
/* Puts the file in place, or else leaves the old one whole. Frees the workbook either way. */
bool xlsx_finish(struct xlsx *workbook, struct error *err);
/* The name is one word, so that formulas need not quote it. */
struct xlsx_sheet *xlsx_add_sheet(struct xlsx *workbook, const char *name);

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
int xlsx_row(struct xlsx_sheet *sheet, enum row_style style);
/* The column of the next cell. */
int xlsx_column(const struct xlsx_sheet *sheet);
/* "B5" */
struct label xlsx_cell_name(int row, int column);

/* Each adds the next cell. Empty text, NAN and a blank date leave it empty. Text is aligned by its
 * `kind`, so give a heading the kind of the column under it. */
void xlsx_text(struct xlsx_sheet *sheet, enum cell_kind kind, const char *text);
void xlsx_number(struct xlsx_sheet *sheet, enum cell_kind kind, double value);
void xlsx_cents(struct xlsx_sheet *sheet, int64_t cents);
void xlsx_date(struct xlsx_sheet *sheet, enum cell_kind kind, struct date date);
/* `value` is what it comes to, for readers that do not calculate. */
void xlsx_formula(struct xlsx_sheet *sheet, enum cell_kind kind, double value, const char *format,
                  ...) PRINTF_LIKE(4, 5);
/* The sum of the cells above, from `first_row` to `last_row`. There may be none. */
void xlsx_sum(struct xlsx_sheet *sheet, int first_row, int last_row, int64_t cents);
/* Empty cells, up to that column. */
void xlsx_skip_to(struct xlsx_sheet *sheet, int column);

/* A row of text that runs over the cells beside it, and widens no column. */
void xlsx_line(struct xlsx_sheet *sheet, enum row_style style, const char *text);
/* A row of text wrapped across the columns that xlsx_fix_widths gave. */
void xlsx_paragraph(struct xlsx_sheet *sheet, enum row_style style, const char *text);
/* In characters. Other columns fit their cells. The sheet is then printed upright. */
void xlsx_fix_widths(struct xlsx_sheet *sheet, const int *widths, int count);
/* The rows so far, and that many columns, stay in view and are repeated in print. */
void xlsx_freeze(struct xlsx_sheet *sheet, int columns);
/* A filter on the rows from the frozen header to this one. */
void xlsx_filter(struct xlsx_sheet *sheet);

/* A chart of adjacent columns of `data`, which its frozen header names, against the months in its
 * first column. */
struct xlsx_chart {
    struct label title;
    bool is_lines; /* or else stacked columns */
    const struct xlsx_sheet *data;
    int first_column;
    int series;
    int months;
    bool starts_at_zero; /* or else the spreadsheet picks, and may cut columns short */
};
/* Places the chart over the next rows of the sheet. */
void xlsx_add_chart(struct xlsx_sheet *sheet, const struct xlsx_chart *chart);

#endif
