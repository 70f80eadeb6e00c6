/* The parts of an .xlsx workbook that its cells refer to: the list of sheets, the number formats
 * and the shared strings. */
#ifndef BASE_SHEET_XLSX_PARTS_H
#define BASE_SHEET_XLSX_PARTS_H

#include "base/io/xml.h"

/* What a cell's number format adds to its meaning. */
struct cell_style {
    bool is_date;
    bool is_percent;
    bool is_struck; /* by its font */
    char currency[8];
};

struct workbook_sheet {
    const char *name;
    const char *member; /* of the archive; "" if it is not a worksheet */
    bool is_hidden;
};

/* Start from {0}, and end with workbook_parts_free. */
struct workbook_parts {
    struct {
        struct workbook_sheet *items;
        size_t count;
        size_t capacity;
    } sheets;
    struct {
        struct cell_style *items;
        size_t count;
        size_t capacity;
    } styles;
    struct lines strings;
    bool counts_from_1904;
    struct arena arena;
};

bool workbook_parts_read(struct workbook_parts *parts, const struct archive *archive,
                         struct error *err);
void workbook_parts_free(struct workbook_parts *parts);
/* Adds a run of a cell's text, undoing escapes such as _x000D_. */
void workbook_add_text(struct buffer *out, const char *text);

#endif
