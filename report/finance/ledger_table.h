/* A book's ledger for finance: month by month, with no total rows. */
#ifndef REPORT_FINANCE_LEDGER_TABLE_H
#define REPORT_FINANCE_LEDGER_TABLE_H

#include "finance/budget.h"
#include "report/format/table.h"

/* `by` only fills its period column. That and the columns after it are left out of a monthly ledger
 * with no finance setting and no forecast. */
struct table ledger_table(const struct book *book, enum interval by);
#endif
