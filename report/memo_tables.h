/* The approval memo's tables. Each is short enough to leave the memo on two pages. */
#ifndef REPORT_MEMO_TABLES_H
#define REPORT_MEMO_TABLES_H

#include "report/markup.h"
#include "report/papers.h"

/* End with table_free. */
struct excerpt {
    struct table table;
    int marked_row;  /* or NO_ROW */
    size_t left_out; /* rows that only the workbook has */
};

struct table memo_figures(const struct book *book);
struct excerpt memo_workloads(const struct dossier *dossier);
struct excerpt memo_options(const struct papers *papers);
/* By the period asked for, or by the shortest longer one that fits. */
struct excerpt memo_schedule(const struct papers *papers);
struct excerpt memo_orders(const struct book *book);
struct excerpt memo_prices(const struct papers *papers);

#endif
