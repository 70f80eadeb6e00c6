/* What a comparison says of one option. */
#ifndef REPORT_RANKING_COMPARISON_ROWS_H
#define REPORT_RANKING_COMPARISON_ROWS_H

#include "planner/ledger/cash.h"
#include "planner/rank/breakeven.h"
#include "report/explain/parts.h"

struct entrant {
    const struct plan *plan;
    const struct option *option;
    bool for_reading;
    int64_t cheapest_cents; /* the lowest present value of those compared */
    struct breakeven rival; /* against the cheapest of the others; no options if it is alone */
    struct breakeven first; /* against option 1; no options unless that costs less */
    struct cash cash;
    struct cost_parts parts;
    int index; /* of the category or the term, in a column that is one of many */
};

enum aspect_kind { ASPECT_TEXT, ASPECT_NUMBER, ASPECT_CATEGORIES, ASPECT_TERMS };

/* A column, or for the last two kinds, a column for each. */
struct aspect {
    const char *title; /* for reading; NULL leaves it out */
    const char *key;   /* in the exact form; NULL leaves it out */
    enum aspect_kind kind;
    void (*write)(const struct entrant *entrant, struct buffer *out);
};
extern const struct aspect aspects[];
extern const size_t aspect_count;

#endif
