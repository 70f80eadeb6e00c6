/* What a buyer should know about an option before signing it. */
#ifndef PLANNER_RANK_RISKS_H
#define PLANNER_RANK_RISKS_H

#include "planner/procure/option.h"

/* Start from {0}, and end with risks_free. */
struct risks {
    struct lines warnings; /* sentences */
    struct lines marks;    /* a word for each of the graver ones, for a row of a table */
};

/* Those of the price alone: its age, its expiry, a likely mistake of unit, and spot above
 * on-demand. */
void risks_of_price(const struct catalog *catalog, const struct offer *offer, struct date today,
                    struct risks *risks);
void risks_of_option(const struct plan *plan, const struct option *option, struct risks *risks);
void risks_free(struct risks *risks);

#endif
