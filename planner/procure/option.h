/* An option: a portfolio, as purchases that a report can describe. Its roles and its strategy are
 * read from the portfolio, and say nothing of how it was found. */
#ifndef PLANNER_PROCURE_OPTION_H
#define PLANNER_PROCURE_OPTION_H

#include "base/index.h"
#include "planner/procure/limits.h"

enum strategy {
    STRATEGY_SINGLE,     /* one offer carries all that it can */
    STRATEGY_MIX,        /* one provider's commitments and on-demand, on one chip */
    STRATEGY_OWNED_BASE, /* one system, with rented peaks */
    STRATEGY_SPLIT,      /* each workload keeps to one provider and chip, but not the same */
    STRATEGY_HELD,       /* the holdings carry everything */
    STRATEGY_PORTFOLIO   /* any other */
};
extern const char *const strategy_names[];

/* From trials of uncertainty. The range is of the present value. */
struct chances {
    int64_t low_cents;  /* the 10th percentile */
    int64_t high_cents; /* the 90th */
    double win_share;
    double beats_first_share;
};

/* What an option comes to in one case, with its later orders and its rentals chosen for that. */
struct case_cost {
    int64_t total_cents; /* these are BLANK if nothing can carry the case */
    int64_t present_value_cents;
    int64_t added_value_cents;
    int64_t regret_cents; /* over the best that hindsight finds */
};

struct option {
    struct portfolio portfolio;
    struct purchase *purchases; /* the lead's is first */
    int purchase_count;
    /* The offer that it goes by: the one that was asked to carry the plan, or its only new
     * commitment if that is a quote, or else its largest purchase. */
    const struct offer *lead;
    enum strategy strategy;
    struct totals totals;
    int64_t added_value_cents; /* the present value, less the holdings' and what goes toward
                                  promised spend */
    /* The means of those two over the cases. Without any, they are the plan's own. */
    int64_t expected_value_cents;
    int64_t expected_added_cents;
    const struct case_cost *cases; /* NULL, or the plan as written and then each of its cases */
    unsigned needs;                /* not yet accepted */
    int provider_count;
    double gap_share;              /* it is proven within this share of the best; else NAN */
    int gap_providers;             /* unless BLANK, that best has no more providers than this */
    const struct chances *chances; /* NULL if it had no trials */
    bool is_best_use;              /* of its lead, which is a quote */
    int list_rank; /* for a quote, that of its provider's nearest list price; else 0 */
    int rank;      /* from 1, once it is in a ranking */
};

/* Dispatches a portfolio and writes its ledger. `lead` may be NULL. What the option points to
 * belongs to the arena. False if some work finds no machines, or it breaks a limit; the option is
 * then filled all the same. */
bool option_of(const struct plan *plan, const struct portfolio *portfolio, const struct offer *lead,
               struct arena *arena, struct option *out);

/* One workload on one purchase. */
struct placement {
    const struct purchase *purchase;
    const struct assignment *assignment;
};
/* Where most of a workload is, once any wait for a delivery is over. */
struct placement option_placement(const struct option *option, int workload);

/* The most chips held at once. */
int option_gpus(const struct plan *plan, const struct option *option);
/* Those with no needs come first, then the less added value over the cases, the lower present
 * value, the simpler and the fresher price. */
int option_compare(const struct option *a, const struct option *b);
/* Its total, less what goes toward spend that is promised anyway. */
int64_t option_added_cents(const struct plan *plan, const struct option *option);
/* What is owed on the orders that are placed now. Renewals and later orders are not in it. */
int64_t option_signed_cents(const struct plan *plan, const struct option *option);
/* Its kind of purchase, or "mix". */
const char *option_purchase_name(const struct option *option);
/* Whether the lead is all that it needs to be named by. */
bool option_goes_by_lead(const struct option *option);
/* Whether two offers are one quote, or else one offer. A discount makes many offers. */
bool offer_is_same_deal(const struct offer *a, const struct offer *b);
/* Whether it buys from an offer. */
bool option_uses(const struct option *option, const struct offer *offer);
/* Whether it does, and has no new commitment or system of any other. */
bool option_rests_on(const struct option *option, const struct offer *offer);
/* The share of the plan's work that an offer carries, with each workload weighted by its
 * chip-hours. */
double option_work_share(const struct plan *plan, const struct option *option,
                         const struct offer *offer);
/* Starts `key` afresh. Options of one product have leads that differ only in region and size. */
void option_key_product(const struct option *option, struct key *key);
bool option_same_product(const struct option *a, const struct option *b);

#endif
