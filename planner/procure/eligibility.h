/* Which offers a plan may consider at all, and what they ask the user to accept. */
#ifndef PLANNER_PROCURE_ELIGIBILITY_H
#define PLANNER_PROCURE_ELIGIBILITY_H

#include "planner/ledger/forecast.h"
#include "planner/ledger/purchase.h"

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

/* Whether the offer passes the `only` filters and can be bought. A rental that covers the wait for
 * a delivery is exempt from only.purchase, so that "owned" alone still gives an answer. */
bool eligible(const struct plan *plan, const struct offer *offer, bool any_purchase,
              struct refusal *why);
/* Warns of each name in `only` that no offer has. */
void eligible_warn_unmatched(const struct plan *plan, struct lines *warnings);
/* For an offer whose chip or region no workload allows. */
void eligible_explain_no_work(const struct plan *plan, const struct offer *offer,
                              struct refusal *why);
/* Whether work must be in certain regions, and the offer does not say that it is in one. */
bool eligible_doubts_region(const struct plan *plan, const struct offer *offer, int workload);
/* The needs of putting a workload on an offer that the scenario has not accepted. Those that depend
 * on the whole option are not among them. */
unsigned eligible_needs(const struct plan *plan, const struct offer *offer, int workload);
/* Those of all the work on some purchases. */
unsigned needs_of(const struct plan *plan, struct purchases purchases, bool is_over_quota);

#endif
