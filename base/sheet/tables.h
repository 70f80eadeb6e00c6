/* The tables in a file, as plain grids: one for delimited text or JSON, and one for each visible
 * sheet of a workbook. */
#ifndef BASE_SHEET_TABLES_H
#define BASE_SHEET_TABLES_H

#include "base/io/archive.h"
#include "base/sheet/grid.h"

struct file_table {
    const char *name; /* of a workbook's sheet; otherwise "" */
    char delimiter;   /* 0 unless it was delimited text */
    struct grid grid;
};

/* Start from {0}, and end with tables_free. */
struct file_tables {
    struct file_table *items;
    size_t count;
    size_t capacity;
    struct lines notes; /* what was hidden, each with its place */
};

/* Whoever reads a table says which headings it knows. That finds the delimiter and the header.
 * Embed it first in a struct of your own. */
enum heading_kind { HEADING_UNKNOWN, HEADING_OF_TEXT, HEADING_OF_NUMBERS, HEADING_OF_DATES };
struct vocabulary {
    enum heading_kind (*kind_of)(const struct vocabulary *vocabulary, const char *heading);
};

/* The header is the early row with the most known headings. Returns how many it has. */
size_t tables_find_header(const struct grid *grid, const struct vocabulary *vocabulary,
                          size_t *header);

bool tables_read(struct file_tables *tables, struct input *input,
                 const struct vocabulary *vocabulary, struct error *err);
/* `text` is decoded already. */
bool tables_read_text(struct file_tables *tables, const char *file, const char *text,
                      const struct vocabulary *vocabulary, struct error *err);
void tables_free(struct file_tables *tables);

/* Cuts text whose columns are lined up with spaces. An error has a row but no file. */
bool tables_cut_aligned(struct grid *grid, const char *text, size_t length, struct error *err);
/* A list of objects becomes a header of their keys and a row for each. */
bool tables_read_json(struct file_tables *tables, const char *file, const char *text,
                      struct error *err);

bool tables_is_workbook(const struct archive *archive);
/* Cells read as they show: dates as 2027-01-31, and numbers with their % or currency sign. */
bool tables_read_workbook(struct file_tables *tables, const struct archive *archive,
                          struct error *err);

#endif
