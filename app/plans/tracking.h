/* Loads an approved plan and reads its bills, ready for variance_build. */
#ifndef APP_PLANS_TRACKING_H
#define APP_PLANS_TRACKING_H

#include "app/plans/approvals.h"
#include "finance/focus/bills.h"
#include "report/finance/variance.h"

/* Start from {0}, and end with tracking_free. */
struct tracking {
    struct approval approval;
    struct spend spend;
};

/* The request's catalog and book are filled in here. */
bool tracking_read(const struct app *app, const char *plan, struct bill_request request,
                   struct tracking *out, struct error *err);
void tracking_free(struct tracking *tracking);

/* Adds each approved plan's name, a tab and a note. */
bool tracking_plans(const struct app *app, struct lines *out, struct error *err);

#endif
