/* An option's ledger for finance: month by month, with no total rows. */
#ifndef REPORT_LEDGER_TABLE_H
#define REPORT_LEDGER_TABLE_H

#include "planner/option.h"
#include "report/table.h"

struct table ledger_table(const struct plan *plan, const struct option *option);
/* Where a row's price comes from, and its date. */
void ledger_price_source(const struct plan *plan, const struct ledger_row *row,
                         struct buffer *source, struct date *as_of);

#endif
