/* All that one plan could buy from, indexed for the search.
 *
 * Nothing here depends on the order or the names of workloads and offers: each list is sorted by
 * what its members are. Costs are worked out when they are first asked for, and kept. */
#ifndef PLANNER_PROCURE_MARKET_H
#define PLANNER_PROCURE_MARKET_H

#include "planner/catalog/estimates.h"
#include "planner/ledger/unit_costs.h"
#include "planner/procure/eligibility.h"

/* An offer as the plan sees it. */
struct source {
    const struct offer *offer;
    int number;      /* its place in the market's list, if it is there */
    int provider;    /* its place among the market's providers */
    int pool;        /* for a holding, a commitment or a system; else NO_POOL */
    int ready_month; /* the first in which it can carry work */
    int large_ready_month;
    uint32_t workloads; /* a bit for each that allows its chip and its region */
    bool is_eligible;
    bool only_bridges; /* only.purchase leaves it out, so it can only cover a wait for delivery */
    bool is_promised;  /* its bills count toward spend that is owed anyway */
    /* The same provider lists the same machine on the same terms for less, in another region. */
    const struct source *undercut_by;
    struct order holding; /* if it is one */
    int64_t price_micros; /* for sorting */
    struct fit **fits;    /* by workload; see routes.h */
    double *order_usd;    /* by month */
};

/* A run, or one month of a cluster: work whose chips must all be in one pool. */
struct gang {
    int workload;
    int month;
};

struct source_list {
    struct source **items;
    size_t count;
    size_t capacity;
};

struct pool {
    struct source_list sources;
    const char *region;
    struct source_list joiners; /* see market_joiners */
    bool knows_joiners;
    bool has_any_region; /* a member names none, so rentals from any region can join it */
};

struct provider {
    const char *name;
    bool is_free; /* the team holds chips there, so it is not counted */
};

/* What sizing found for each kind of hardware and workload. It outlives the market, so that a
 * later plan can take what has not changed. */
struct size_cache {
    const struct plan *plan;
    struct frontier *frontiers; /* by hardware, then by workload */
    uint32_t quoted_workloads;  /* those that some live quote's best use puts on that quote */
};

struct market {
    const struct plan *plan;
    struct arena *kept; /* borrowed, for all that options point to: sizes and made-up offers */
    struct arena arena;
    struct size_cache sizes;
    const struct size_cache *earlier; /* or NULL */
    uint32_t unchanged;               /* the workloads whose earlier sizes still hold */
    struct source *by_offer;          /* one for each of the catalog's offers */
    struct source_list sources;       /* that a search may use; holdings first */
    LIST_OF(pool) pools;
    LIST_OF(provider) providers;
    LIST_OF(gang) gangs;
    uint32_t active[MAX_HORIZON_MONTHS]; /* a bit for each workload that may be at work */
    double *step_hours[MAX_WORKLOADS];   /* by month, then by step */
    struct load_table **load_tables;     /* as the frontiers; see routes.h */
    struct rentals *rentals;             /* those found so far; see rentals.h */
    const struct rentals *overflow;      /* those that take extra load in a trial, once found */
    int64_t steps;                       /* of all dispatching so far */
};

/* End with market_close. `earlier` may be NULL, or be of another plan on the same catalog. */
void market_open(struct market *market, const struct plan *plan, struct arena *kept,
                 const struct size_cache *earlier);
void market_close(struct market *market);
/* Adds a commitment or a system that is not on file. Only a search that requires it will use it. */
const struct source *market_add(struct market *market, const struct offer *offer);
struct frontier market_frontier(struct market *market, int workload,
                                const struct hardware *hardware);

/* A standing workload's hours at each step of its load-duration curve. */
const double *market_step_hours(const struct market *market, int workload, int month);

/* An order of a commitment for its whole term, or of systems to the horizon. */
struct order source_order(const struct plan *plan, const struct source *source, int first_month,
                          int instances);
/* The present value of one instance of that order, standing idle. */
double source_order_usd(struct market *market, const struct source *source, int first_month);
/* Whether a rental's machines can make up a gang together with a pool's. */
bool pool_can_join(const struct pool *pool, const struct offer *rental);
/* The on-demand sources that can, the cheapest by the chip first. */
const struct source_list *market_joiners(struct market *market, int pool);

#endif
