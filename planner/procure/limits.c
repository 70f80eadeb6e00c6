#include "planner/procure/limits.h"

#include <math.h>

#include "planner/ledger/cash.h"

static double owned_kw(const struct purchase *purchases, int count)
{
    double kw = 0;
    for (const struct purchase *p = purchases; p < purchases + count; p++)
        kw += offer_is_owned(p->offer) ? p->instances * p->offer->facts.power_kw : 0;
    return kw;
}

/* Always false. */
static bool note_excess(struct refusal *why, double amount, double limit)
{
    if (why)
        why->excess = amount / double_max(limit, SLIVER);
    return false;
}

static bool is_within(int64_t cents, double limit_usd, const char *what, const char *field,
                      struct refusal *why)
{
    return !((double)cents > limit_usd * 100) ||
           refuse(why, REFUSED_BY_LIMIT, "%s %s, over limits.%s of $%s", what,
                  money_cents_compact(cents).text, field, number_compact(limit_usd).text) ||
           note_excess(why, (double)cents, limit_usd * 100);
}

bool limits_allow(const struct plan *plan, const struct purchase *purchases, int count,
                  struct refusal *why)
{
    const struct limits *limits = &plan->scenario.limits;
    if (owned_kw(purchases, count) > limits->power_kw + SLIVER)
        return refuse(why, REFUSED_BY_LIMIT, "it takes %s kW, over limits.power_kw of %g",
                      number_rounded(owned_kw(purchases, count)).text, limits->power_kw) ||
               note_excess(why, owned_kw(purchases, count), limits->power_kw);
    if (isnan(limits->budget_usd) && isnan(limits->monthly_cash_usd) && isnan(limits->capex_usd))
        return true;
    struct cash cash;
    cash_of(plan, purchases, count, &cash);
    int64_t total = 0;
    int worst = 0;
    for (int m = 0; m < cash.months; m++) {
        total += cash.cents[m];
        worst = cash.cents[m] > cash.cents[worst] ? m : worst;
    }
    return is_within(total + cash.resale_cents, limits->budget_usd,
                     cash.resale_cents > 0 ? "before resale it costs" : "it costs", "budget_usd",
                     why) &&
           is_within(cash.capex_cents, limits->capex_usd, "its capex is", "capex_usd", why) &&
           is_within(cash.cents[worst], limits->monthly_cash_usd,
                     label_printf("in %s it takes", plan_month_label(plan, worst).text).text,
                     "monthly_cash_usd", why);
}
