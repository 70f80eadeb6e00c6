/* What one more of something costs, for a search to weigh. Each figure is found by writing the
 * ledger for that thing alone, so that no price is worked out in two ways. Amounts are in dollars,
 * and come without the contract's credits. */
#ifndef PLANNER_LEDGER_UNIT_COSTS_H
#define PLANNER_LEDGER_UNIT_COSTS_H

#include "planner/ledger/portfolio.h"

struct outlay {
    double value_usd; /* present */
    double capex_usd;
    double resale_usd; /* that the cash has already taken off */
    int first_month;   /* with cash; the months after `end_month` and before this are not set */
    int end_month;
    double usd[MAX_LEDGER_MONTHS];
};

/* Of orders that stand idle, under a contract that began in `contract_month`. Fees, spares and
 * staff are left out, as they do not go by the instance. */
void unit_cost_of_orders(const struct plan *plan, const struct offer *offer, int contract_month,
                         const struct order *orders, int count, struct outlay *out);

enum lump_sum { LUMP_SET_UP, LUMP_MONTHLY, LUMP_STAFF };
/* Of setting up a contract in a month, of its running in that month, or of that month's staff. */
void unit_cost_of_lump(const struct plan *plan, const struct offer *offer, enum lump_sum lump,
                       int month, struct outlay *out);

/* Cash, in the month in which it is paid, and before any trend in prices. */
struct usage_rates {
    double instance_hour_usd; /* for an order, what work adds to standing idle */
    double request_usd;       /* at a per-token service */
    double storage_month_usd;
    double egress_month_usd;
    double least_egress_month_usd; /* in the cheapest tier that the whole plan could reach */
};
/* Of putting all of a workload on an offer. */
struct usage_rates unit_cost_of_usage(const struct plan *plan, const struct offer *offer,
                                      int workload);

#endif
