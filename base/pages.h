/* The tables in a file, as plain grids: one for delimited text or JSON, and one for each visible
 * sheet of a workbook. */
#ifndef BASE_PAGES_H
#define BASE_PAGES_H

#include "base/archive.h"
#include "base/grid.h"

struct page {
    const char *name; /* of a workbook's sheet; otherwise "" */
    char delimiter;   /* 0 unless it was delimited text */
    struct grid grid;
};

/* Start from {0}, and end with pages_free. */
struct pages {
    struct page *items;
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
size_t pages_find_header(const struct grid *grid, const struct vocabulary *vocabulary,
                         size_t *header);

bool pages_read(struct pages *pages, struct input *input, const struct vocabulary *vocabulary,
                struct error *err);
/* `text` is decoded already. */
bool pages_read_text(struct pages *pages, const char *file, const char *text,
                     const struct vocabulary *vocabulary, struct error *err);
void pages_free(struct pages *pages);

/* A list of objects becomes a header of their keys and a row for each. */
bool pages_read_json(struct pages *pages, const char *file, const char *text, struct error *err);

bool pages_is_workbook(const struct archive *archive);
/* Cells read as they show: dates as 2027-01-31, and numbers with their % or currency sign. */
bool pages_read_workbook(struct pages *pages, const struct archive *archive, struct error *err);

#endif
