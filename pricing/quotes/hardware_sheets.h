/* Users' own chips, instances and systems to own. A later row of one name hides an earlier one. */
#ifndef PRICING_QUOTES_HARDWARE_SHEETS_H
#define PRICING_QUOTES_HARDWARE_SHEETS_H

#include "base/sheet/sheet.h"
#include "pricing/batch/batch.h"

struct hardware_sheet {
    const struct record_type *type;
    const char *signs[3]; /* headings that together tell it from other tables */
    void (*take)(struct batch *batch, const struct sheet *sheet, size_t index);
};

/* Ends with a NULL type. */
extern const struct hardware_sheet hardware_sheets[];

/* Fails if the header cannot be used. Bad rows are listed in the batch. */
bool hardware_sheet_read(const struct hardware_sheet *kind, struct batch *batch,
                         struct sheet *sheet, struct error *err);

#endif
