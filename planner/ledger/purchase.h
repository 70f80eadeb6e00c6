/* A purchase is one offer, the orders placed on it and the use that is made of it. It is what the
 * ledger prices, and an option is a list of them. */
#ifndef PLANNER_LEDGER_PURCHASE_H
#define PLANNER_LEDGER_PURCHASE_H

#include "planner/ledger/portfolio.h"

/* Quantities are counted in thousandths, so that the ledger's are exact. */
#define THOUSANDTHS 1000

/* For reports: all that one workload does on a purchase at one size. */
struct assignment {
    int workload;
    int first_month;
    double hours; /* of one run, waits included; for standing work, to the end of its last month */
    double duty;  /* the share of those that are paid for here; 1 unless spot is involved */
    const struct size *size;
    int repeats; /* further runs */
    double max_chips;
    double work_share; /* of all that the workload does in the plan */
    double weight;     /* its chip-hours; or, where it has none, 1 for each hour */
    double requests;
};

enum role {
    ROLE_MAIN,
    ROLE_FILL_IN, /* on-demand, for the hours in which spot is not there */
    ROLE_BRIDGE,  /* a rental until the main purchase is delivered */
    ROLE_LAYER,   /* a further commitment for work that an earlier one shares */
    ROLE_PEAK,    /* a rental for what the commitments leave of their work */
    ROLE_HELD     /* already the team's, and paid for */
};
extern const char *const role_names[];

/* The arrays are borrowed: from the ranking's arena, once the purchase is in an option. */
struct purchase {
    const struct offer *offer;
    int first_month;            /* of its first term, or of its work */
    const struct order *orders; /* none for on-demand, spot and a holding */
    int order_count;
    const struct use *uses; /* in month order */
    int use_count;
    int instances; /* the most held at once */
    int64_t total_cents;
    int64_t credit_cents; /* that it uses */

    const struct order *holding; /* if it is one and has a price; else NULL */

    /* The ledger reads none of these. */
    enum role role;
    bool bridges; /* some of its work is waiting for another purchase to be delivered */
    const struct assignment *assignments;
    int assignment_count;
};

struct purchases {
    struct purchase *items;
    int count;
};

/* One for each offer that has orders or is used, without roles or assignments. `uses` are the
 * portfolio's, in month order. The result belongs to the arena. */
struct purchases purchases_of(const struct plan *plan, const struct portfolio *portfolio,
                              const struct uses *uses, struct arena *arena);

void purchase_take_orders(const struct plan *plan, struct purchase *purchase,
                          const struct supply *supply);
/* Whether it only helps with the work of another purchase. */
bool purchase_follows(const struct purchase *purchase);
int purchase_gpus(const struct purchase *purchase);
/* Whether a commitment is ordered again once its first order has run out. */
bool purchase_renews(const struct plan *plan, const struct purchase *purchase);
/* One past the last month with work. */
int purchase_end_month(const struct purchase *purchase);

/* A purchase's uses in one month. */
struct month_uses {
    const struct use *first;
    const struct use *end;
};
struct month_uses purchase_uses_in(const struct purchase *purchase, int month);
/* The most that are held in a month: those ordered, or else those rented. */
int purchase_instances_in(const struct plan *plan, const struct purchase *purchase, int month);

/* The credits that one of some purchases has to use. Where the lines of one quote each repeat its
 * credits, they go once, to the line that starts first. */
int64_t purchase_credits_cents(const struct purchase *all, int count,
                               const struct purchase *purchase);

#endif
