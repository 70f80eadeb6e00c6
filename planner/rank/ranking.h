/* The options for a plan, in order, and the reason for each offer that is left out. */
#ifndef PLANNER_RANK_RANKING_H
#define PLANNER_RANK_RANKING_H

#include "planner/procure/market.h"
#include "planner/procure/option.h"

struct rejection {
    const struct offer *offer;
    enum refusal_kind kind;
    const char *reason;
    double excess;
};

/* What trials vary. */
enum uncertainty {
    UNCERTAINTY_SPEED,
    UNCERTAINTY_DEMAND,
    UNCERTAINTY_PRICES,
    UNCERTAINTY_SPOT,
    UNCERTAINTY_RESALE,
    UNCERTAINTY_COUNT
};

enum { MAX_ASKS = 3 };

/* The estimated contracts, or else systems, that are most worth asking a quote for. Factors are on
 * all of their prices together, and are NAN where there is no rival. */
struct asks {
    const struct option *option; /* the best that has any; NULL if none is worth asking for */
    const struct option *rival;  /* the best that does without their kind, or NULL */
    int count;
    const struct purchase *purchases[MAX_ASKS];
    double tie_factor;   /* at which the two cost the same, if all goes to plan */
    double margin_cents; /* that the rival costs more under the worst setback; NAN with no trials */
    double safe_factor;  /* at which that margin is used up */
    enum uncertainty setback;
    double setback_factor;
};

/* The option that costs least if prices move by so much a year, with all orders as planned. */
struct outlook {
    double trend;
    int winner_rank; /* 0 if it was not worked out */
};

enum { OUTLOOK_COUNT = 2 };

/* One doubt moved alone, with every option's commitments as planned. Values are factors. */
struct tornado_bar {
    double spread;     /* its 80% range is from 1 / spread to spread */
    int64_t low_cents; /* the first option's present value at each end */
    int64_t high_cents;
    double turns_at; /* the nearest value at which another wins; 0 if there is none in reach */
    int winner_rank;
};

/* Of two options that tie, the one whose bad outcomes cost less. */
struct safer {
    const struct option *option; /* NULL if there is no tie */
    const struct option *other;
    enum uncertainty against; /* where it does most better */
    bool is_high;             /* and at which end of that */
};

/* The first option's early orders at other sizes; see cases.h. */
enum { LADDER_RUNGS = 6 };
struct ladder {
    int count;
    struct rung {
        int chips;
        bool is_chosen;
        const struct case_cost *cases;
    } rungs[LADDER_RUNGS];
};

struct ranking {
    const struct plan *plan;       /* borrowed */
    bool is_pending;               /* it has not been built yet, and so is empty */
    LIST_OF(option) options;       /* best first */
    LIST_OF(rejection) rejections; /* the nearest misses first, and equal reasons together */
    struct asks asks;
    struct outlook outlooks[OUTLOOK_COUNT];
    struct safer safer;
    struct ladder ladder;                          /* only at RANK_CASES */
    struct tornado_bar tornado[UNCERTAINTY_COUNT]; /* all zero if there were no trials */
    struct size_cache sizes;
    /* NULL, or the sizes of a like plan, of which it takes those that still hold. They are borrowed
     * until it is built. */
    const struct size_cache *earlier;
    struct arena arena;
};

enum ranking_depth {
    RANK_BEST, /* every quote, and of list prices the best region and size of each product */
    RANK_ALL,
    RANK_ORDER_ONLY, /* as the first, without advice or trials */
    RANK_CASES,      /* as that, with the ladder */
    RANK_FIRST_WELL, /* the first option with all the usual care, and few others */
    RANK_FIRST_ONLY, /* for asking the same question many times: a large plan is searched less */
    RANK_DRAFT       /* to show at once: each offer alone, and one quick search with no proof */
};

/* Calls plan_prepare, then checks the plan's filters and holdings against the offers. */
bool ranking_prepare(struct plan *plan, struct error *err);
/* The ranking is zeroed but for `earlier`. End with ranking_free. */
void ranking_build(struct ranking *ranking, const struct plan *plan, enum ranking_depth depth);
void ranking_free(struct ranking *ranking);

/* The option by which an offer is shown, or NULL. For a commitment or a system that is its best
 * use: the first option in which it is the only new one. */
const struct option *ranking_best_use(const struct ranking *ranking, const struct offer *offer);
/* The first option that does without an offer, or NULL. */
const struct option *ranking_best_without(const struct ranking *ranking, const struct offer *offer);

#endif
