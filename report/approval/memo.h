/* The approval memo's tables. Each is short enough to leave the memo on two pages. */
#ifndef REPORT_APPROVAL_MEMO_H
#define REPORT_APPROVAL_MEMO_H

#include "report/approval/documents.h"
#include "report/format/markup.h"

/* End with table_free. */
struct excerpt {
    struct table table;
    int marked_row;  /* or NO_ROW */
    size_t left_out; /* rows that only the workbook has */
};

struct table memo_figures(const struct book *book);
struct excerpt memo_workloads(const struct business_case *business_case);
struct excerpt memo_options(const struct documents *documents);
/* By the period asked for, or by the shortest longer one that fits. */
struct excerpt memo_schedule(const struct documents *documents);
struct excerpt memo_orders(const struct book *book);
struct excerpt memo_prices(const struct documents *documents);

#endif
