/* The cheapest way to cover months with terms of several lengths, where what is left uncovered has
 * a price. It is exact. */
#ifndef PLANNER_FLOW_H
#define PLANNER_FLOW_H

#include "planner/scenario.h"

enum { MOST_TERMS = 12, FLOW_UNLIMITED = 100000000 };

/* Each instance up to this one saves `usd` in its month, unless a later step covers it. */
struct saving {
    int up_to;
    double usd;
};

struct flow_month {
    int floor;                    /* instances that must be held */
    const struct saving *savings; /* `up_to` falls and `usd` rises */
    int saving_count;
};

/* Each array goes by the month in which the term starts. */
struct flow_term {
    int months;
    double usd[LONGEST_HORIZON_MONTHS]; /* for one instance */
    int least[LONGEST_HORIZON_MONTHS];
    int most[LONGEST_HORIZON_MONTHS];
};

struct flow_problem {
    int month_count;
    struct flow_month months[LONGEST_HORIZON_MONTHS];
    int term_count;
    struct flow_term terms[MOST_TERMS];
};

struct flow_answer {
    int starts[MOST_TERMS][LONGEST_HORIZON_MONTHS];
    double usd; /* the terms, and the savings forgone; INFINITY if a floor cannot be met */
};

void flow_solve(const struct flow_problem *problem, struct flow_answer *answer);

#endif
