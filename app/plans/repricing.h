/* Builds the sides of a diff, and prices an approved plan again at today's prices. Nothing here
 * touches the store. */
#ifndef APP_PLANS_REPRICING_H
#define APP_PLANS_REPRICING_H

#include "app/plans/approvals.h"
#include "report/finance/diff.h"

/* Adds it as a side, which borrows its book. */
void diff_add_approved(struct diff *diff, const struct approval *approval);
/* Adds an option of a ranking as a side. */
void diff_add_option(struct diff *diff, const char *name, const struct result *result,
                     const struct option *option);
/* Fills an empty diff: the plan as approved, the same orders at today's prices, and today's best
 * option. Where either cannot be had, a note says why. */
bool diff_against_today(const struct app *app, const struct approval *approval, struct diff *out,
                        struct error *err);

#endif
