/* The price at which an offer, with its use planned afresh, ties with the best option without it.
 */
#ifndef PLANNER_RANK_PRICE_TO_WIN_H
#define PLANNER_RANK_PRICE_TO_WIN_H

#include "planner/rank/ranking.h"

struct price_to_win {
    const struct option *rival; /* NULL if every option needs the offer */
    double factor;              /* on all of its prices; NAN if none makes them tie */
    int64_t micros; /* the same as a flat hourly rate, or as a system's price; or BLANK */
};

/* For a commitment or a system. It searches again, and so is done only on request. */
struct price_to_win price_to_win_of(const struct ranking *ranking, const struct offer *offer);

#endif
