/* A ledger's cash by month, and the sums of it that limits and promises are measured against. */
#ifndef PLANNER_LEDGER_CASH_H
#define PLANNER_LEDGER_CASH_H

#include "planner/ledger/purchase.h"

struct cash {
    int months;
    int64_t cents[MAX_LEDGER_MONTHS];
    int64_t capex_cents;
    int64_t resale_cents;
    int64_t promised_cents;      /* the part that uses up spend which is owed anyway */
    double promised_value_cents; /* and its present value */
};

void cash_of(const struct plan *plan, const struct purchase *purchases, int count,
             struct cash *out);

#endif
