/* An option: the purchases that together carry a plan, built around one offer. */
#ifndef PLANNER_OPTION_H
#define PLANNER_OPTION_H

#include "planner/buyer.h"
#include "planner/ledger.h"

struct option {
    const struct offer *lead;   /* the offer that it was built around */
    struct purchase *purchases; /* the largest main purchase is first */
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

/* Builds options. Whatever the lead offer cannot take goes to the best other offer, which is
 * looked for once. All that it allocates belongs to the buyer's arena. */
struct assembler {
    struct buyer buyer;
    struct remainder *remainders;
};

bool option_assemble(struct assembler *assembler, const struct offer *lead, struct option *out,
                     struct refusal *why);

#endif
