/* One option against another, each with its orders as planned. */
#ifndef PLANNER_RANK_BREAKEVEN_H
#define PLANNER_RANK_BREAKEVEN_H

#include "planner/catalog/contract.h"
#include "planner/procure/option.h"
#include "planner/sizing/token_services.h"

struct breakeven {
    const struct option *options[2]; /* the option, and the one that it is set against */
    int months;
    int64_t cumulative_cents[2][MAX_LEDGER_MONTHS];
    int crossing_month; /* from which the one that ends lower stays lower; BLANK if it always was */
    bool crosses_by_resale;

    const struct option *committed; /* the one with more fixed cost; NULL if use decides nothing */
    double use_to_pay_share;        /* of its committed hours */
    double planned_use_share;
    double by_use_cents[2]; /* the part of each present value that goes with the hours of use */

    /* The lead offer's hourly rate, or a system's price, at which the present values are equal;
     * BLANK if there is none. */
    int64_t price_to_win_micros;
    double price_factor; /* the same as a factor on all of that offer's prices; NAN if none */
};

/* All but the price to win, which takes a hundred times as long. */
void breakeven_curves(const struct plan *plan, const struct option *option,
                      const struct option *against, struct breakeven *out);
/* One side's present value if that share of the committed hours were used. */
double breakeven_cents_at_use(const struct breakeven *b, int side, double use_share);
void breakeven_of(const struct plan *plan, const struct option *option,
                  const struct option *against, struct breakeven *out);

/* A copy of an offer, whose prices can be changed. */
struct repriced {
    struct offer offer;
    struct contract contract;
    struct service service;
    struct rate rates[3];
};

/* Sets every price of the copy to so many times the offer's. */
void repriced_by_factor(struct repriced *copy, const struct offer *offer, double factor);
/* The factor on the lead's prices at which an option adds so much present value; NAN if none. */
double breakeven_factor_for(const struct plan *plan, const struct option *option,
                            int64_t added_value_cents);

/* The factor on all the quotes of its lead's seller at which it ties with another; or NAN. */
double breakeven_bid_factor(const struct plan *plan, const struct option *option,
                            const struct option *against);

#endif
