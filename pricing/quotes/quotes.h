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
/* Fails if the header cannot be used. Bad rows are listed in the batch. */
bool quotes_read(struct batch *batch, const struct sheet *sheet, struct error *err);
/* Reads one quote from COLUMN=VALUE pairs. What they leave out comes from `base`, if not NULL. */
bool batch_read_pairs(struct batch *batch, struct texts pairs, const struct offer *base,
                      struct error *err);

#endif
