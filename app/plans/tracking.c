#include "app/plans/tracking.h"

#include "db/approvals.h"
#include <string.h>

static bool check_maps(struct texts maps, struct error *err)
{
    for (size_t i = 0; i < maps.count; i++) {
        const char *equals = strrchr(maps.items[i], '=');
        if (!equals || equals == maps.items[i] || !equals[1])
            return error_set(err,
                             "--map '%.60s': give the bill's name for a provider and the plan's, "
                             "as in --map 'Acme Ltd=acme'",
                             maps.items[i]);
    }
    return true;
}

bool tracking_read(const struct app *app, const char *plan, struct bill_request request,
                   struct tracking *out, struct error *err)
{
    request.catalog = &app->catalog;
    request.book = &out->approval.book;
    return check_maps(request.options->maps, err) &&
           approvals_load(app, plan, &out->approval, err) && bills_read(&request, &out->spend, err);
}

void tracking_free(struct tracking *tracking)
{
    approval_free(&tracking->approval);
    spend_free(&tracking->spend);
}

bool tracking_plans(const struct app *app, struct lines *out, struct error *err)
{
    struct stored_approvals stored = {0};
    bool ok = store_read_approvals(app->store, NULL, &stored, err);
    for (size_t i = 0; ok && i < stored.count; i++)
        lines_add(out, "%s\t%s, approved %s", stored.items[i].name,
                  money_cents_compact(stored.items[i].total_cents).text,
                  date_label(stored.items[i].approved_on).text);
    stored_approvals_free(&stored);
    return ok;
}
