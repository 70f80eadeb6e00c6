/* Finds what stands today for the offers of an approval. */
#ifndef APP_PLANS_SUCCESSORS_H
#define APP_PLANS_SUCCESSORS_H

#include "app/plans/approvals.h"

/* For each contract, the same product in the plan's catalog, services or holdings; NULL if it has
 * gone. No two contracts get the same offer. The list belongs to the arena. */
const struct offer *const *successors_find(const struct approval *approval, const struct plan *plan,
                                           struct arena *arena);

/* For an approval that was stored without its portfolio. It ranks the approved offers alone, on
 * their approved terms, and takes an option only if that buys from just those offers and has the
 * approved total and present value, but for rounding. If none does, `out` stays empty. `then` is
 * the app on the approval's date, and no successor may be NULL. */
bool successors_recover_portfolio(const struct app *then, const struct approval *approval,
                                  const struct scenario *scenario,
                                  const struct offer *const *successors,
                                  struct stored_portfolio *out, struct error *err);

#endif
