/* The one reader of tables, from delimited text, a workbook or JSON. It finds the header, the data
 * rows and the notation of numbers and dates. What stays ambiguous is an error, never a guess. */
#ifndef BASE_SHEET_SHEET_H
#define BASE_SHEET_SHEET_H

#include "base/sheet/record.h"
#include "base/sheet/tables.h"

#define SHEET_NO_COLUMN SIZE_MAX

struct sheet {
    const char *file; /* borrowed; with the sheet's name if a workbook has several */
    struct grid grid; /* the data rows only */
    struct grid_row header;
    struct grid_row units; /* a row of units under the header; with no cells if there is none */
    struct grid_row total; /* the last row of totals, likewise */
    struct {
        struct grid_row *items;
        size_t count;
        size_t capacity;
    } remarks;      /* titles and footnotes */
    char delimiter; /* 0 for a workbook or JSON */
    struct notation notation;
    struct lines notes; /* rows that were passed over or look odd, each with its place */

    const struct record_type *type; /* once bound */
    size_t *positions;              /* of each column of the type, or SHEET_NO_COLUMN */
};

/* Takes over the grid of one of the tables. Call sheet_close whatever this returns. */
bool sheet_from_table(struct sheet *sheet, const char *file, struct file_tables *tables,
                      size_t table, const struct vocabulary *vocabulary, struct error *err);
/* False if the row has more cells than the header, or a number that its comma has cut in two. The
 * error has no place. */
bool sheet_check_width(const struct sheet *sheet, const struct grid_row *row, struct error *err);
/* The position of the header cell with that name, or SHEET_NO_COLUMN. */
size_t sheet_position(const struct sheet *sheet, const char *name);
void sheet_close(struct sheet *sheet);

/* The rest is for tables whose headings are the columns of a record type. */

struct record_vocabulary {
    struct vocabulary vocabulary;
    const struct record_type *type;
};
struct record_vocabulary vocabulary_of(const struct record_type *type);

/* Finds each of the type's columns in the header. It fails if a required one is missing. */
bool sheet_bind(struct sheet *sheet, const struct record_type *type, struct error *err);
/* Each opens a sheet and calls sheet_bind. Of a workbook it takes the sheet that names the most
 * columns. `text` is UTF-8, and is not kept. Call sheet_close whatever they return. */
bool sheet_open(struct sheet *sheet, const char *path, const struct record_type *type,
                struct error *err);
bool sheet_open_text(struct sheet *sheet, const char *file, const char *text,
                     const struct record_type *type, struct error *err);

/* Reads data row `index` into `record`, whose text then belongs to the sheet. */
bool sheet_read(const struct sheet *sheet, size_t index, void *record, struct error *err);
/* Adds a note for each header cell that is neither a column of the type nor in `expected`. */
void sheet_note_ignored(struct sheet *sheet, const char *const *expected);

#endif
