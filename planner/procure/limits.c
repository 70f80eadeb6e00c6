#include "planner/procure/limits.h"

#include <math.h>

#include "planner/catalog/estimates.h"
#include "planner/ledger/cash.h"
#include "planner/ledger/dispatch.h"

/* Keeps every sum of cents far from overflow. */
#define MAX_USD 1e14

static bool is_countable(const struct plan *plan, const struct purchase *purchase)
{
    const struct offer *offer = purchase->offer;
    double each_usd = ((double)amount_or_none(offer_effective_hourly_micros(offer)) *
                           plan->month_start_hour[MAX_LEDGER_MONTHS] +
                       (double)amount_or_none(offer->upfront_micros) * plan->horizon_months) /
                      MICROS_PER_USD;
    return purchase->instances * each_usd < MAX_USD;
}

struct judge {
    double excess;
    struct refusal *why; /* until it is filled */
};

/* Whether the amount is over its limit, and the first to be. A blank limit is NAN. */
static bool is_first_over(struct judge *judge, double amount, double limit)
{
    if (!(amount > limit + SLIVER))
        return false;
    judge->excess += (amount - limit) / double_max(limit, 1);
    return judge->why != NULL;
}

static void told(struct judge *judge, double amount, double limit)
{
    judge->why->excess = amount / double_max(limit, SLIVER);
    judge->why = NULL;
}

static void check_cents(struct judge *judge, int64_t cents, double limit_usd, const char *what,
                        const char *field)
{
    if (!is_first_over(judge, (double)cents, limit_usd * 100))
        return;
    refusal_fill(judge->why, REFUSED_BY_LIMIT, "%s %s, over limits.%s of $%s", what,
                 money_cents_compact(cents).text, field, number_compact(limit_usd).text);
    told(judge, (double)cents, limit_usd * 100);
}

static void check_cash(struct judge *judge, const struct plan *plan, const struct cash *cash,
                       int64_t total_cents)
{
    const struct limits *limits = &plan->scenario.limits;
    int worst = 0;
    for (int m = 0; m < cash->months; m++)
        worst = cash->cents[m] > cash->cents[worst] ? m : worst;
    check_cents(judge, total_cents + cash->resale_cents, limits->budget_usd,
                cash->resale_cents > 0 ? "before resale it costs" : "it costs", "budget_usd");
    check_cents(judge, cash->capex_cents, limits->capex_usd, "its capex is", "capex_usd");
    check_cents(judge, cash->cents[worst], limits->monthly_cash_usd,
                judge->why ? label_printf("in %s it takes", plan_month_label(plan, worst).text).text
                           : "",
                "monthly_cash_usd");
    for (int m = 0; m < cash->months; m++)
        if (m != worst)
            is_first_over(judge, (double)cash->cents[m], limits->monthly_cash_usd * 100);
}

/* Those of one provider and chip count together, or a large order could pass as several. */
static void check_lead_time(struct judge *judge, const struct plan *plan,
                            struct purchases purchases, const struct offer *offer)
{
    int month = offer_large_ready_month(plan, offer);
    double chips = 0;
    for (const struct purchase *p = purchases.items; p < purchases.items + purchases.count; p++)
        for (int i = 0; i < p->order_count && p->orders[i].first_month < month; i++)
            if (offer_is_commitment(p->offer) && p->offer->origin != ORIGIN_QUOTE &&
                quota_is_shared(p->offer, offer))
                chips += (double)p->orders[i].instances * p->offer->chips_per_instance;
    if (!is_first_over(judge, chips, LARGE_COMMITMENT_CHIPS))
        return;
    refusal_fill(judge->why, REFUSED_BY_TERMS,
                 "without a quote, a commitment of more than %d chips cannot start before %s",
                 LARGE_COMMITMENT_CHIPS, plan_month_label(plan, month).text);
    judge->why = NULL;
}

struct appraisal appraisal_of(const struct plan *plan, struct purchases purchases,
                              struct refusal *why)
{
    const struct limits *limits = &plan->scenario.limits;
    struct judge judge = {0, why};
    double kw = 0;
    for (const struct purchase *p = purchases.items; p < purchases.items + purchases.count; p++) {
        kw += offer_is_owned(p->offer) ? p->instances * p->offer->facts.power_kw : 0;
        if (offer_is_commitment(p->offer) && p->order_count && p->offer->origin != ORIGIN_QUOTE)
            check_lead_time(&judge, plan, purchases, p->offer);
        if (!is_countable(plan, p)) {
            (void)refuse(why, REFUSED_BY_TERMS,
                         "its cost is too large to count; check the price's unit");
            return (struct appraisal){INFINITY, .added_value_cents = INT64_MAX};
        }
    }
    if (is_first_over(&judge, kw, limits->power_kw)) {
        refusal_fill(why, REFUSED_BY_LIMIT, "it takes %s kW, over limits.power_kw of %g",
                     number_rounded(kw).text, limits->power_kw);
        told(&judge, kw, limits->power_kw);
    }
    struct appraisal appraisal = {.totals = ledger_sum(plan, purchases.items, purchases.count)};
    appraisal.added_value_cents =
        appraisal.totals.present_value_cents - appraisal.totals.held_value_cents;
    if (plan->scenario.promises.count || !isnan(limits->budget_usd) ||
        !isnan(limits->monthly_cash_usd) || !isnan(limits->capex_usd)) {
        struct cash cash;
        cash_of(plan, purchases.items, purchases.count, &cash);
        check_cash(&judge, plan, &cash, appraisal.totals.total_cents);
        appraisal.added_value_cents -= llround(cash.promised_value_cents);
    }
    appraisal.excess = judge.excess;
    return appraisal;
}

int appraisal_compare(const struct appraisal *a, const struct appraisal *b)
{
    if (a->excess != b->excess)
        return a->excess < b->excess ? -1 : 1;
    int order = order_of(a->added_value_cents, b->added_value_cents);
    return order ? order : order_of(a->totals.present_value_cents, b->totals.present_value_cents);
}
