/* Quote sheets, in gpuplan's own columns or in a vendor's words. */
#ifndef PRICING_QUOTES_QUOTES_H
#define PRICING_QUOTES_QUOTES_H

#include "base/sheet/sheet.h"
#include "pricing/batch/batch.h"

/* Knows the headings of quotes, and those that --map makes into them. */
struct quote_vocabulary {
    struct vocabulary vocabulary;
    struct texts maps;
};
struct quote_vocabulary quote_vocabulary_for(const struct import_options *options);

/* Whether the header has a column of prices or discounts. */
bool quotes_have_prices(const struct quote_vocabulary *vocabulary, const struct grid_row *header);
/* Rewrites a table in which vendors, chips or terms run across, so that each row is one record. */
bool quotes_reshape(struct grid *grid, const struct batch *batch, struct error *err);

/* What a workbook says about a sheet from outside it. */
struct surroundings {
    const char *file;
    const char *tab;
    const struct file_table *const *terms; /* sheets of terms; the list ends with NULL */
};
/* Fails if the header cannot be used. Bad rows are listed in the batch. `around` may be NULL. */
bool quotes_read(struct batch *batch, struct sheet *sheet, const struct surroundings *around,
                 struct error *err);
/* Reads one quote from COLUMN=VALUE pairs. What they leave out comes from `base`, if not NULL. */
bool batch_read_pairs(struct batch *batch, struct texts pairs, const struct offer *base,
                      struct error *err);

#endif
