/* A book's ledger for finance: month by month, with no total rows. */
#ifndef REPORT_FINANCE_LEDGER_TABLE_H
#define REPORT_FINANCE_LEDGER_TABLE_H

#include "finance/budget.h"
#include "report/format/table.h"

/* Rows are always monthly; `by` only fills the `period` column. The columns from `period` on are
 * left out if they would say nothing: by month, with no finance setting and no resale. */
struct table ledger_table(const struct book *book, enum interval by);
/* The same book as debits and credits, month by month. */
struct table journal_table(const struct book *book, enum interval by);

#endif
