/* A candidate is the part of a portfolio that a search decides: the orders, and where each gang
 * runs. The rest of the allocation follows from those, month by month. */
#ifndef PLANNER_PROCURE_CANDIDATE_H
#define PLANNER_PROCURE_CANDIDATE_H

#include "planner/procure/routes.h"

struct booking {
    const struct source *source;
    int first_month;
    int instances;
    int terms; /* for a ramp, which fixes its own quantities */
};

/* Returns how many there are. A ramp takes room for MAX_ORDERS. */
int booking_orders(const struct plan *plan, const struct booking *booking, struct order *out);

/* Where work runs: on a pool, perhaps made up by a rental, or wholly on the route's source. */
struct seat {
    const struct route *route; /* NULL until it has one */
    int pool;
    const struct source *top_up;
};

/* Begin with candidate_new, and end with candidate_free. */
struct candidate {
    LIST_OF(booking) bookings;
    struct seat *seats; /* one for each of the market's gangs */
    /* By month, then by workload: NULL, or a rental that is worth more than its price shows, since
     * it uses up credits or promised spend, or its fee is being paid anyway. */
    const struct source **preferred;
};

struct candidate candidate_new(const struct market *market);
void candidate_copy(const struct market *market, struct candidate *to,
                    const struct candidate *from);
void candidate_free(struct candidate *candidate);
const struct source **candidate_preferred(const struct market *market,
                                          const struct candidate *candidate, int workload,
                                          int month);

/* The instances that are ordered from a source to start in a month. */
int candidate_ordered(const struct candidate *candidate, const struct source *source, int month);
/* Sets them, or with none, takes the order away. */
void candidate_order(struct candidate *candidate, struct booking booking);

/* A candidate's orders and the team's holdings, as a portfolio has them. */
struct supplies {
    struct supply *items;
    const struct source **sources;
    int count;
};
/* They belong to the arena. */
struct supplies candidate_supplies(const struct market *market, const struct candidate *candidate,
                                   struct arena *arena);
struct allotment seat_allotment(const struct plan *plan, struct seat seat, int month);

#endif
