/* The appraisal on a set of purchases: what they cost, and how far they break the scenario's limits
 * on money and power. The limits on terms and on spot are in eligibility.c. */
#ifndef PLANNER_PROCURE_LIMITS_H
#define PLANNER_PROCURE_LIMITS_H

#include "planner/ledger/ledger.h"
#include "planner/procure/eligibility.h"

struct appraisal {
    double excess; /* over the limits, as shares of them; 0 if the purchases can be made */
    struct totals totals;
    int64_t added_value_cents; /* the present value, less the holdings' and what goes toward
                                  promised spend */
};

/* Sums the ledger. `why` may be NULL, and is filled only if there is an excess. */
struct appraisal appraisal_of(const struct plan *plan, struct purchases purchases,
                              struct refusal *why);
/* Less excess comes first, then less added cash, then the lower present value. */
int appraisal_compare(const struct appraisal *a, const struct appraisal *b);

#endif
