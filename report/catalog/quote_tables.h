/* The user's quotes, as a list and side by side, each against its provider's list price. */
#ifndef REPORT_CATALOG_QUOTE_TABLES_H
#define REPORT_CATALOG_QUOTE_TABLES_H

#include "planner/catalog/catalog.h"
#include "report/format/table.h"

struct quote_view {
    const struct catalog *catalog; /* resolved, for the list prices */
    struct date today;
    const struct offer *const *quotes;
    size_t count;
};

struct table quotes_list(const struct quote_view *view);
/* A row for each quote and a column for each term, in words. */
struct table quotes_comparison(const struct quote_view *view);

#endif
