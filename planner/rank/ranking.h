/* Every offer, as an option in order or as a rejection with its reason. */
#ifndef PLANNER_RANK_RANKING_H
#define PLANNER_RANK_RANKING_H

#include "planner/procure/option.h"
#include "planner/procure/portfolio.h"

struct rejection {
    const struct offer *offer;
    enum refusal_kind kind;
    const char *reason;
    double excess;
};

/* Advice, never a price: a commitment that is not on file would come first below this rate. */
struct target_price {
    const struct offer *on_demand; /* the provider's price for the machine */
    double usd_per_gpu_hour;
};
enum { MAX_TARGET_PRICES = 3, ASKED_TERM_MONTHS = 12 };

/* What trials vary. */
enum uncertainty {
    UNCERTAINTY_SPEED,
    UNCERTAINTY_DEMAND,
    UNCERTAINTY_PRICES,
    UNCERTAINTY_SPOT,
    UNCERTAINTY_RESALE,
    UNCERTAINTY_COUNT
};

/* One of those moved alone, with every option's commitments as planned. Values are factors. */
struct tornado_bar {
    double spread;     /* its 80% range is from 1 / spread to spread */
    int64_t low_cents; /* the first option's present value at each end */
    int64_t high_cents;
    double turns_at; /* the nearest value at which another wins; 0 if there is none in reach */
    int winner_rank;
};

struct ranking {
    const struct plan *plan;       /* borrowed */
    bool is_pending;               /* it has not been built yet, and so is empty */
    LIST_OF(option) options;       /* best first */
    LIST_OF(rejection) rejections; /* the nearest misses first, and equal reasons together */
    size_t unlisted; /* options that a better region or size of the same product hides */
    int target_price_count;
    struct target_price target_prices[MAX_TARGET_PRICES]; /* the easiest to meet first */
    struct tornado_bar tornado[UNCERTAINTY_COUNT];        /* all zero if there were no trials */
    struct arena arena;
};

enum ranking_depth {
    RANK_BEST, /* every quote, and of list prices the best region and size of each product */
    RANK_ALL,
    RANK_ORDER_ONLY /* as the first, without advice or trials */
};

/* Calls plan_prepare, then checks the plan against the offers and places work on its holdings. */
bool ranking_prepare(struct plan *plan, struct error *err);
/* End with ranking_free. */
void ranking_build(struct ranking *ranking, const struct plan *plan, enum ranking_depth depth);
void ranking_free(struct ranking *ranking);

#endif
