/* Approved plans: one option, frozen in the store. docs/store.md describes the format. */
#ifndef APP_PLANS_APPROVALS_H
#define APP_PLANS_APPROVALS_H

#include "app/frozen_scenario.h"
#include "app/plans/plans.h"
#include "app/plans/stored_portfolio.h"
#include "finance/book.h"
#include "report/approval/business_case.h"

/* It borrows nothing. Start from {0}, and end with approval_free. */
struct approval {
    char name[NAME_BYTES];
    struct date approved_on;
    struct book book;
    struct business_case business_case;
    struct frozen_scenario plan;
    LIST_OF(offer) offers; /* of the book's contracts, in order, without their facts */
    struct stored_portfolio portfolio;
};

/* Parses the name for a new approval. It is an error if a plan or an example has it. */
bool approvals_check_name(const struct app *app, const char *name, struct plan_location *out,
                          struct error *err);
/* Freezes an option of `result`. It is an error if any plan in the store has the name. */
bool approvals_add(const struct app *app, const struct result *result, const struct option *option,
                   const char *name, struct error *err);
/* Whether SCENARIO would mean an approved plan: there is one of this name, and no such file. Also
 * true if the store cannot say, so that loading it reports why. */
bool approvals_has(const struct app *app, const char *name);
/* It is an error if there is none. Call approval_free whatever it returns. */
bool approvals_load(const struct app *app, const char *name, struct approval *out,
                    struct error *err);
/* Adds its row, with the whole document, to `out`. It is an error if there is none. */
bool approvals_find(const struct app *app, const char *name, struct stored_approvals *out,
                    struct error *err);
/* It is an error if there is none. Unlike approvals_find, it reads no document. */
bool approvals_require(const struct app *app, const char *name, struct error *err);
void approval_free(struct approval *approval);
bool approvals_withdraw(const struct app *app, const char *name, struct error *err);

/* The approval's scenario, ready to rank at the app's prices. */
bool approval_scenario(const struct app *app, const struct approval *approval, struct scenario *out,
                       struct error *err);

#endif
