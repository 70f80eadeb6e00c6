/* The chips that one piece of work holds as its load moves: in one period of a month, and as a
 * table that spares each price of a machine from working them all out again. */
#ifndef PLANNER_STAIRS_H
#define PLANNER_STAIRS_H

#include "planner/purchase.h"

/* Whether its chips depend on the period or the month. */
bool stairs_follow_rhythm(const struct plan *plan, const struct assignment *a);
double stairs_chips(const struct plan *plan, const struct hardware *hardware,
                    const struct assignment *a, int month, int period);

/* For so many of a month's hours, the work holds these chips, which take these instances. */
struct stair {
    double chips;
    int instances;
    int hours;
};

/* One month, from its busiest hours down. */
struct flight {
    const struct stair *steps;
    int count;
};

/* A copy of the assignment's size, with a table for this hardware and the assignment's load. It
 * belongs to `arena`. Only the varying load of a plan's only workload gets one; for any other, the
 * size itself comes back. */
const struct size *stairs_add(const struct plan *plan, const struct hardware *hardware,
                              const struct assignment *a, struct arena *arena);
/* NULL unless the purchase is just the work for which its size has a table. */
const struct flight *stairs_flight(const struct purchase *purchase, int month);

#endif
