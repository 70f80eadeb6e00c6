/* The cheapest way to cover months with terms of several lengths, where what is left uncovered has
 * a price. It is exact. */
#ifndef PLANNER_PROCURE_SOLVE_H
#define PLANNER_PROCURE_SOLVE_H

#include "planner/catalog/offer.h"
#include "planner/plan/scenario.h"

enum { MAX_TERMS = 12, FLOW_UNLIMITED = 100000000 };

/* Each instance up to this one saves `usd` in its month, unless a later step covers it. */
struct flow_saving {
    int up_to;
    double usd;
};

struct flow_month {
    int floor;                         /* instances that must be held */
    const struct flow_saving *savings; /* `up_to` falls and `usd` rises */
    int saving_count;
};

/* Each array goes by the month in which the term starts. */
struct flow_term {
    int months;
    double usd[MAX_HORIZON_MONTHS]; /* for one instance */
    int min[MAX_HORIZON_MONTHS];
    int max[MAX_HORIZON_MONTHS];
};

struct flow_problem {
    int month_count;
    struct flow_month months[MAX_HORIZON_MONTHS];
    int term_count;
    struct flow_term terms[MAX_TERMS];
};

struct flow_answer {
    int starts[MAX_TERMS][MAX_HORIZON_MONTHS];
    double usd; /* the terms, and the savings forgone; INFINITY if a floor cannot be met */
};

void flow_solve(const struct flow_problem *problem, struct flow_answer *answer);

/* The same as flow.h, for terms that are sold with a minimum, a step or a maximum. */

/* `lots` go with the terms. The problem's bounds are changed and put back. Returns whether the
 * answer is proven the best; if not, it is the best found within a budget of steps. */
bool flow_solve_in_lots(struct flow_problem *problem, const struct lot *lots,
                        struct flow_answer *answer);

#endif
