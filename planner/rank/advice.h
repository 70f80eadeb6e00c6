/* What a buyer needs beside the order of the options: which quotes to ask for, when to walk away,
 * and whether the answer survives a change in prices. The ranking is in order, and not empty. */
#ifndef PLANNER_RANK_ADVICE_H
#define PLANNER_RANK_ADVICE_H

#include "planner/rank/ranking.h"

/* The first goes before the trials, which find the margin, and the second after them. */
void advice_choose_asks(struct ranking *ranking, uint32_t quoted_workloads);
void advice_price_asks(struct ranking *ranking);
void advice_find_outlooks(struct ranking *ranking);

/* The figure by which an option is ranked, if prices moved by so much a year and its orders stood.
 */
double advice_cents_at_trend(const struct plan *plan, const struct option *option, double trend);

/* For one of the asks: in dollars a chip-hour, or for a system in dollars. */
struct asking_prices {
    double low;
    double expected;
    double high;
    double tie;       /* NAN if there is no rival */
    double walk_away; /* the safe price, or the market's high end if that is lower */
    bool is_at_high_end;
};

struct asking_prices advice_prices(const struct asks *asks, const struct offer *offer);

enum { MAX_SELLERS = 6 };

/* One offer from each seller that has a chip in the plan's regions, the neoclouds first. Returns
 * how many there are. */
int advice_sellers(const struct plan *plan, const struct offer *estimate,
                   const struct offer *sellers[MAX_SELLERS]);

#endif
