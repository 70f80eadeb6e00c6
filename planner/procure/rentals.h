/* The scope of one search, and the rentals that it leaves.
 *
 * Most rentals can be had in any quantity at a flat price, so for each piece of work only the
 * cheapest matters. They make up the plain account. A rental that has a maximum which could be
 * reached, or lump sums, or whose bills meet promised spend, ties different work together, and is
 * followed in an account of its own. */
#ifndef PLANNER_PROCURE_RENTALS_H
#define PLANNER_PROCURE_RENTALS_H

#include "base/index.h"
#include "planner/procure/candidate.h"
#include "planner/procure/routes.h"

/* The sources that match every member that is set. All zero selects none. */
struct selection {
    const struct source *source;
    int quote_id;
    enum billing billing;
    int domain;
    const char *provider;
};
bool selection_has(const struct selection *selection, const struct source *source);

enum { ALL_NEEDS = (1 << NEED_COUNT) - 1 };

/* What a search may buy. Holdings are always in it. */
struct scope {
    /* If these are commitments or systems, they are the only ones, and at least one is ordered. If
     * they are per-token services, they carry all the work that they can. */
    struct selection required;
    struct selection banned;
    unsigned billings;     /* a bit for each that is allowed; 0 for any */
    unsigned accept;       /* needs, beyond those that the scenario accepts */
    unsigned waived;       /* and those that only the required sources may have */
    int bridge_month;      /* before which rentals of a kind outside only.purchase may be used */
    const bool *providers; /* by their place in the market; NULL for all */
    double worth_usd;      /* if above 0, a portfolio that adds more is not worth much search */
    /* The orders that start before `free_month` are these, and no others. */
    int free_month;
    const struct booking *fixed;
    size_t fixed_count;
};
bool scope_has(const struct market *market, const struct scope *scope, const struct source *source);
bool scope_fixes(const struct scope *scope, const struct source *source);
bool scope_has_any(const struct market *market, const struct scope *scope, struct selection wanted);
/* Like `first`, and rentals of any kind may cover the wait for what is required. */
struct scope scope_requiring(const struct market *market, const struct scope *first,
                             struct selection required);
bool scope_requires_orders(const struct scope *scope);
bool scope_keeps_to_quotas(const struct market *market, const struct scope *scope);
/* By the offer's maximum, and what its seller can be counted on for. */
double scope_most_chips(const struct market *market, const struct scope *scope,
                        const struct offer *offer);

enum { PLAIN_ACCOUNT = 0 };
struct account {
    const struct source *like; /* one of its rentals; NULL for the plain account */
    bool is_one_offer;
    bool is_subsidised; /* by credits or promised spend, so that a dearer price may still pay */
    bool has_fees;
    double max_chips;
};

struct rental {
    const struct route *route;
    int account;
};

struct rental_list {
    struct rental *items;
    size_t count;
    size_t capacity;
};

struct rentals {
    struct rentals *next;
    struct market *market;
    struct key key;
    struct scope scope;
    uint32_t by_token; /* the workloads that must go to the required services */
    struct account *accounts;
    int account_count;
    int *account_of;                              /* by source; BLANK if it is not in the scope */
    struct rental_list all[MAX_WORKLOADS];        /* the cheapest first */
    struct rental_list shortlists[MAX_WORKLOADS]; /* those worth trying when allocating */
    struct floors *floors;                        /* see floors.h */
};

/* Scopes that leave the same rentals share the result, which belongs to the market. */
struct rentals *rentals_of(struct market *market, const struct scope *scope);
/* Of a rental that is in the scope. */
const struct account *rentals_account(const struct rentals *rentals, const struct source *source);
/* Whether a workload may be put on a source that is in the scope. */
bool rentals_allow(const struct rentals *rentals, const struct scope *scope,
                   const struct source *source, int workload);
/* Whether work that is due in a month can go on a rental's route. */
bool rentals_are_open(const struct rentals *rentals, const struct route *route, int month);
/* The cheapest on-demand source that can make up a gang on a pool; NULL if there is none. */
const struct source *rentals_top_up(const struct rentals *rentals, int pool, int workload,
                                    int month);

#endif
