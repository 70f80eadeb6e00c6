#include "app/warnings.h"

#include "planner/rank/risks.h"

static void take(struct risks *risks, struct lines *out)
{
    for (size_t i = 0; i < risks->warnings.count; i++)
        lines_add_once(out, "%s", risks->warnings.items[i]);
    risks_free(risks);
}

void warnings_of_price(const struct app *app, const struct offer *offer, struct lines *out)
{
    struct risks risks = {0};
    risks_of_price(&app->catalog, offer, app->today, &risks);
    take(&risks, out);
}

void warnings_of_prices(const struct app *app, const struct option *option, struct lines *out)
{
    for (int i = 0; i < option->purchase_count; i++)
        warnings_of_price(app, option->purchases[i].offer, out);
}

void warnings_of_option(const struct result *result, const struct option *option, struct lines *out)
{
    struct risks risks = {0};
    risks_of_option(&result->plan, option, &risks);
    take(&risks, out);
}
