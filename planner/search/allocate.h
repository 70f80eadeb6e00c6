/* Decides which machines carry each workload in a month, given a candidate's orders and seats. */
#ifndef PLANNER_SEARCH_ALLOCATE_H
#define PLANNER_SEARCH_ALLOCATE_H

#include "planner/ledger/dispatch.h"
#include "planner/procure/candidate.h"
#include "planner/procure/limits.h"
#include "planner/procure/rentals.h"

/* Begin with allocator_new, and end with allocator_free. It remembers each month that it has
 * allocated, so a candidate that is like an earlier one costs little. */
struct allocator {
    struct market *market;
    const struct scope *scope;
    struct rentals *rentals;
    const struct source *lead; /* NULL, or the one source that is to carry all that it can */
    int lead_month;            /* from which it does */
    bool lead_is_not_awaited;  /* a run that is due before the lead is ready goes elsewhere */
    int64_t trial_steps;       /* in which to improve each month's allocation */

    struct dispatcher dispatcher;
    struct index known;
    struct index alike; /* finds a precedent */
    struct key key;
    LIST_OF(precedent) precedents;
    LIST_OF(month_allocation) months;
    LIST_OF(grant) grants;
    LIST_OF(allotment) allotments;
    struct arena arena;
};

/* `scope` is borrowed. */
struct allocator allocator_new(struct market *market, const struct scope *scope);
void allocator_free(struct allocator *allocator);

/* The gangs' allotments come first. It lasts as long as the allocator. */
struct month_allocation {
    const struct allotment *allotments;
    int gang_count;
    int count;
    const struct use *uses;
    size_t use_count;
    uint32_t unplaced; /* a bit for each workload that nothing can carry */
    bool is_over_quota;
};

struct month_allocation allocate_month(struct allocator *allocator, const struct supplies *supplies,
                                       const struct candidate *candidate, int month);

/* Whether the lead is there for a workload in a month. */
bool allocator_leads(const struct allocator *allocator, int workload, int month);
/* The source by which a workload can use a pool in a month, or NULL. Sets the pool's chips. */
const struct source *allocator_pool_source(const struct allocator *allocator,
                                           const struct supplies *supplies, int pool, int workload,
                                           int month, double *chips);

#endif
