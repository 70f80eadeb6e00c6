/* What a buyer signs now: the first order of a purchase, with any others that its price still holds
 * for. Renewals and later orders are forecasts, and bind nobody. */
#ifndef PLANNER_LEDGER_SIGNING_H
#define PLANNER_LEDGER_SIGNING_H

#include "planner/ledger/ledger.h"

struct signing {
    int order_count;    /* of the purchase's orders, from the first; 0 if nothing is signed now */
    int instances;      /* the most that they hold at once */
    int end_month;      /* one past their last */
    int64_t owed_cents; /* to the seller, used or not, before credits */
    int64_t advance_cents; /* of that, the first payment that is made ahead of use */
    struct date advance_due;
};

/* Whether an order obliges the buyer to pay a row's cash. */
bool signing_binds(const struct ledger_row *row);

struct signing signing_of(const struct plan *plan, const struct purchase *purchase);
/* The purchase with only the orders that are signed now, standing idle. */
struct purchase signing_purchase(const struct plan *plan, const struct purchase *purchase);

#endif
