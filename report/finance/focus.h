/* A book in the columns of FinOps FOCUS 1.2, so that it loads beside real bills. docs/exports.md
 * states the rules. */
#ifndef REPORT_FINANCE_FOCUS_H
#define REPORT_FINANCE_FOCUS_H

#include "finance/budget.h"
#include "report/format/table.h"

/* A billing period is a month, whatever `by` is. */
struct table focus_table(const struct book *book, enum interval by);

#endif
