/* A portfolio that a search has found, with the ledger's appraisal on it. */
#ifndef PLANNER_SEARCH_PROPOSAL_H
#define PLANNER_SEARCH_PROPOSAL_H

#include "planner/search/allocate.h"

/* What a candidate comes to. The arrays belong to the arena that costing was given, and point into
 * the allocator. */
struct costing {
    struct portfolio portfolio;
    struct purchases purchases;
    struct appraisal
        appraisal; /* its excess also counts work that is left over, and broken terms */
    bool is_over_quota;
    int unserved_workload; /* one that is left over, or BLANK */
    int unserved_month;
};

/* Seats the gangs that have no seat, allocates every month, books what follows from the work, and
 * writes the ledger. `why` may be NULL. It is filled for an excess, unless work is left over. */
struct costing candidate_cost(struct allocator *allocator, struct candidate *candidate,
                              struct arena *arena, struct refusal *why);
int costing_provider_count(const struct market *market, const struct costing *costing);
/* What one more provider would have to save, in present value. */
double provider_saving_cents(const struct plan *plan, const struct appraisal *appraisal);

struct proposal {
    struct portfolio portfolio;
    struct appraisal appraisal;
    unsigned needs;
    int provider_count;
    const int *providers; /* their places in the market, the most paid first */
    const struct booking *bookings;
    size_t booking_count;
    bool buys_nothing;
    uint32_t committed_workloads; /* those that its new commitments and systems carry */
    const struct source *lead;    /* NULL, or the one that was asked to carry all that it can */
    const struct seat *seats;     /* of the market's gangs; NULL if there is a lead */
};

/* NULL if the costing has an excess. It belongs to the market. */
const struct proposal *proposal_of(const struct allocator *allocator,
                                   const struct candidate *candidate,
                                   const struct costing *costing);
/* Whether `a` is there, and costs less than `b` or that is not. */
bool proposal_beats(const struct proposal *a, const struct proposal *b);

#endif
