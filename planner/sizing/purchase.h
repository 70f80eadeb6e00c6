/* A purchase is one offer, the work put on it, and the orders placed. An option is a list of them.
 */
#ifndef PLANNER_SIZING_PURCHASE_H
#define PLANNER_SIZING_PURCHASE_H

#include "planner/sizing/sizing.h"

/* A job at a chosen size. It starts with its first month. */
struct assignment {
    int workload;
    int first_month;
    double hours; /* from start to end, waits included */
    double duty;  /* paid hours on this purchase for each of those; 1 unless spot is involved */
    const struct size *size;
    int repeats;
    double load_excess; /* for standing work in a trial: 0.2 is a fifth more than planned */
    bool stands_apart;  /* it cannot join the part of its cluster that is held, and so takes all */
};

/* A commitment's term, a capacity block, or systems in service until the horizon. */
struct order {
    int first_month;
    int instances;
    int hours;
    int months_in; /* for a step of a ramp, how far into the term it joins */
};

enum role {
    ROLE_MAIN,
    ROLE_FILL_IN, /* on-demand, for the hours in which spot is not there */
    ROLE_BRIDGE,  /* a rental until the main purchase is delivered */
    ROLE_LAYER,   /* a further commitment, above the purchase before it */
    ROLE_PEAK,    /* on-demand, for what stands above the purchases before it */
    ROLE_HELD     /* already the team's, and paid for */
};
extern const char *const role_names[];

/* The arrays are borrowed: from the ranking's arena, once the purchase is in an option. */
struct purchase {
    const struct offer *offer;
    enum role role;
    bool bridges;         /* some of its work is waiting for another purchase to be delivered */
    bool may_not_be_best; /* it heads a mix that is not proven the cheapest */
    const struct assignment *assignments;
    int assignment_count;
    const struct order *orders; /* none for on-demand and spot */
    int order_count;
    /* In a mix the purchases have the same assignments, and each takes what stands above the chips
     * that those before it hold. This has MAX_LEDGER_MONTHS entries, or is NULL outside a mix. */
    const int *chips_below;
    int instances; /* the most held at once */
    int64_t total_cents;
    int64_t credit_cents; /* that it uses */
};

/* Whole instances, before any minimum or step. */
int purchase_instances_for(const struct offer *offer, double chips);
/* Whether it only helps with the work of the purchase before it. */
bool purchase_follows(const struct purchase *purchase);
int purchase_gpus(const struct purchase *purchase);
/* Instances that the orders hold in a month. */
int orders_held(const struct plan *plan, const struct order *orders, int count, int month);

/* Why an offer is left out. Earlier kinds are nearer to being useful. */
enum refusal_kind {
    REFUSED_BY_LIMIT,
    REFUSED_BY_TERMS,
    REFUSED_BY_SIZE,
    REFUSED_NOT_SOLD,
    REFUSED_BY_CHIP,
    REFUSED_BY_FILTER
};

struct refusal {
    enum refusal_kind kind;
    char reason[400];
    double excess; /* over a limit: how many times the limit it comes to; else 0 */
};

void refusal_fill(struct refusal *why, enum refusal_kind kind, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Fills `why`, unless that is NULL, and is false. */
#define refuse(why, ...) ((why) ? refusal_fill(why, __VA_ARGS__) : (void)0, false)

#endif
