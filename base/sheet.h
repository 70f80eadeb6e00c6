/* The one reader of tables. It finds the delimiter, the header row and the notation of numbers
 * and dates, and reads rows into records. What stays ambiguous is an error, never a guess. */
#ifndef BASE_SHEET_H
#define BASE_SHEET_H

#include "base/grid.h"
#include "base/record.h"

#define SHEET_MOST_BYTES ((size_t)64 << 20)
#define SHEET_NO_COLUMN SIZE_MAX

struct sheet {
    const char *file; /* borrowed */
    const struct record_type *type;
    struct grid grid; /* the data rows only */
    struct grid_row header;
    size_t *positions; /* of each column of the type, or SHEET_NO_COLUMN */
    struct notation notation;
    struct lines notes; /* rows that were passed over or look odd, each with its place */
};

/* Call sheet_close whatever these return. `text` is decoded text, which the sheet does not keep. */
bool sheet_open(struct sheet *sheet, const char *path, const struct record_type *type,
                struct error *err);
bool sheet_open_text(struct sheet *sheet, const char *file, const char *text,
                     const struct record_type *type, struct error *err);
void sheet_close(struct sheet *sheet);

/* The position of the header cell with that name, or SHEET_NO_COLUMN. */
size_t sheet_position(const struct sheet *sheet, const char *name);
/* Reads data row `index` into `record`, whose text then belongs to the sheet. */
bool sheet_read(const struct sheet *sheet, size_t index, void *record, struct error *err);
/* Adds a note for each header cell that is neither a column of the type nor in `expected`. */
void sheet_note_ignored(struct sheet *sheet, const char *const *expected);

#endif
