/* An option: the purchases that together carry a plan, built around one offer. */
#ifndef PLANNER_PROCURE_OPTION_H
#define PLANNER_PROCURE_OPTION_H

#include "planner/ledger/ledger.h"

enum strategy {
    STRATEGY_SINGLE,
    STRATEGY_MIX,        /* one provider's commitments and on-demand */
    STRATEGY_OWNED_BASE, /* with rented peaks */
    STRATEGY_SPLIT,      /* each workload with its own best provider */
    STRATEGY_HELD        /* the holdings carry everything */
};
extern const char *const strategy_names[];

/* From trials of uncertainty. The range is of the present value. */
struct chances {
    int64_t low_cents;  /* the 10th percentile */
    int64_t high_cents; /* the 90th */
    double win_share;
    double beats_first_share;
};

struct option {
    enum strategy strategy;
    const struct chances *chances; /* NULL if it had no trials */
    const struct offer *lead;      /* the offer that it was built around */
    struct purchase *purchases;    /* the largest main purchase is first */
    int purchase_count;
    struct totals totals;
    unsigned needs; /* not yet accepted */
    int list_rank;  /* for a quote, that of its provider's nearest list price; else 0 */
    int rank;       /* from 1, once it is in a ranking */
};

/* The purchase whose name the option goes by. */
const struct offer *option_offer(const struct option *option);
/* The most chips held at once. */
int option_gpus(const struct plan *plan, const struct option *option);
/* Those with no needs come first, then the lower present value, then the fresher price. */
int option_compare(const struct option *a, const struct option *b);

/* Its total, less what goes toward spend that is promised anyway. */
int64_t option_added_cents(const struct plan *plan, const struct option *option);
/* Its kind of purchase, or "mix". */
const char *option_purchase_name(const struct option *option);
/* Starts `key` afresh. Options of one product differ only in region and size of machine. */
void option_key_product(const struct option *option, struct key *key);
bool option_same_product(const struct option *a, const struct option *b);

#endif
