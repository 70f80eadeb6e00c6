/* One month's allocation while it is being made: a list of grants, in the order in which they are
 * served. Only the allocator uses this. */
#ifndef PLANNER_SEARCH_GRANTS_H
#define PLANNER_SEARCH_GRANTS_H

#include "planner/search/allocate.h"

enum tier { TIER_GANG, TIER_POOL, TIER_CAPPED, TIER_LAST, TIER_SPARE };

struct grant {
    enum tier tier;
    double rank; /* within the tier, the lowest first */
    struct seat seat;
    int due_month;
};

struct month_cost {
    double unserved_hours;
    double usd;
};

/* One month while it is allocated. */
struct month_work {
    struct allocator *a;
    const struct plan *plan;
    const struct supplies *supplies;
    const struct candidate *candidate;
    int month;
    size_t gang_count;           /* of the grants, the first so many */
    enum pricing capped_pricing; /* by which rentals that can run out are put in order */
    uint32_t unplaced;
    struct month_cost cost;
    int64_t last_step;
    bool is_dispatched; /* the dispatcher's uses are of the grants as they stand */
};

/* The grants that trials led to in some month. */
struct precedent {
    const struct grant *grants;
    size_t count;
    int month;
};

/* Dispatches the month, and returns the hours that are left over. */
double grants_dispatch(struct month_work *w);
/* What the uses of the last dispatch add to the cost of the orders, for comparing allocations. */
double grants_usd(const struct month_work *w);
/* The rental that a workload goes to after a pool, if the machines of the two can make up replicas
 * together. */
const struct source *grants_top_up(const struct month_work *w, const struct grant *pooled);
/* Adds the machines that are on order in the month to a key. */
void grants_key_supplies(const struct month_work *w, struct key *key);
/* Puts other grants in the place of those after the gangs', if they do better. */
void grants_try(struct month_work *w, const struct grant *grants, size_t count);
/* Tries other last rentals, layouts and orders of service, for as long as the allocator allows. */
void grants_improve(struct month_work *w);

#endif
