/* Tables that people write: quotes, chips, instances and systems, told apart by their headers. */
#ifndef PRICING_QUOTES_SHEETS_H
#define PRICING_QUOTES_SHEETS_H

#include "base/io/archive.h"
#include "pricing/batch/batch.h"

bool sheets_read(struct batch *batch, struct input *input, struct error *err);
/* Reads every sheet that holds such a table, or the one that --sheet names. */
bool sheets_read_workbook(struct batch *batch, const struct archive *archive,
                          struct date changed_on, struct error *err);

#endif
