/* The only source of money figures. It turns purchases into monthly rows of cash and expense and
 * hands them to a sink: ranking sums them, and exports write them. Cash and expense have the same
 * total. docs/cost-rules.md states the rules. */
#ifndef PLANNER_LEDGER_LEDGER_H
#define PLANNER_LEDGER_LEDGER_H

#include "planner/ledger/purchase.h"
#include "planner/plan/cost_category.h"

enum { NO_WORKLOAD = -1 };

struct ledger_row {
    int month;
    int workload; /* or NO_WORKLOAD, for what belongs to the whole purchase */
    const struct purchase *purchase;
    enum category category;
    const char *unit; /* NULL in a row that is just an amount */
    int64_t quantity_thousandths;
    int64_t unit_price_micros;
    int64_t cash_cents;
    int64_t expense_cents;
    const struct rate *rate; /* the price's source, if it is a rate for storage, egress or tokens */
    const char *assumption;  /* or the scenario field that gave it; otherwise it is the offer */
    struct date due; /* of a term's first prepayment. One that precedes the plan is in month 0 */
};

/* Whether it is the price of a holding. */
bool ledger_row_is_held(const struct ledger_row *row);

/* Embed it first in a struct of your own. Rows come purchase by purchase, not in month order. */
struct ledger_sink {
    void (*take)(struct ledger_sink *sink, const struct ledger_row *row);
};

void ledger_write(const struct plan *plan, const struct purchase *purchases, int count,
                  struct ledger_sink *sink);

struct totals {
    int64_t total_cents;
    int64_t present_value_cents;
    int64_t after_horizon_cents; /* the cost of the months past it, however they are paid for */
    int64_t resale_cents;        /* what the total has already taken off */
    int64_t held_value_cents; /* of the present value, what the holdings cost whatever is bought */
};

/* Sums the ledger, and sets each purchase's own total. */
struct totals ledger_sum(const struct plan *plan, struct purchase *purchases, int count);

#endif
