#include "planner/ownership.h"

#include <math.h>

int ownership_order_month(const struct plan *plan, const struct offer *system, int first_month)
{
    struct date day = month_first_day(month_plus(plan->start, first_month));
    day.day -= (int)ceil(system->facts.lead_time_weeks * 7);
    return int_max(0, month_of(day).index - plan->start.index);
}

/* The gloomiest published H100 figures (ClusterBid): a quarter lost each year, and 10 to 16% left
 * after five. That the first quarter goes at once, and all by seven years, is assumed. */
double ownership_resale_share(const struct plan *plan, int first_month)
{
    static const struct {
        int months;
        double share;
    } curve[] = {{0, 0.75}, {12, 0.75}, {24, 0.56}, {36, 0.42}, {60, 0.13}, {84, 0}};
    int age_months = plan->horizon_months - first_month;
    if (!isnan(plan->scenario.assumptions.resale_share))
        return plan->scenario.assumptions.resale_share;
    for (size_t i = 1; i < COUNT_OF(curve); i++) {
        double along =
            (double)(age_months - curve[i - 1].months) / (curve[i].months - curve[i - 1].months);
        if (along <= 1)
            return curve[i - 1].share + along * (curve[i].share - curve[i - 1].share);
    }
    return 0;
}

static double price_usd(const struct offer *system)
{
    return (double)system->upfront_micros / MICROS_PER_USD;
}

static double capital_usd(const struct plan *plan, const struct offer *system)
{
    return price_usd(system) * (1 + plan->scenario.assumptions.spares_share) +
           (double)system->facts.install_micros / MICROS_PER_USD;
}

static double full_power_usd_per_hour(const struct plan *plan, const struct offer *system)
{
    return system->facts.power_kw * plan->scenario.assumptions.pue *
           plan->scenario.assumptions.usd_per_kwh;
}

double ownership_idle_cost_usd(const struct plan *plan, const struct offer *system, int first_month)
{
    const struct assumptions *assume = &plan->scenario.assumptions;
    int horizon = plan->horizon_months;
    double monthly_usd = system->facts.power_kw * assume->colo_usd_per_kw_month +
                         price_usd(system) * assume->support_share_per_year / 12;
    double usd = capital_usd(plan, system) *
                     plan->discount[ownership_order_month(plan, system, first_month) +
                                    contract_payment_months(system)] -
                 price_usd(system) * ownership_resale_share(plan, first_month) *
                     plan->discount[horizon - 1] +
                 full_power_usd_per_hour(plan, system) * assume->idle_draw_share *
                     plan_discounted_hours(plan, first_month, horizon - first_month);
    for (int m = first_month; m < horizon; m++)
        usd += monthly_usd * plan->discount[m];
    return usd;
}

double ownership_working_usd_per_hour(const struct plan *plan, const struct offer *system)
{
    const struct assumptions *assume = &plan->scenario.assumptions;
    return full_power_usd_per_hour(plan, system) * (assume->draw_share - assume->idle_draw_share);
}

int ownership_most_systems(const struct plan *plan, const struct offer *system)
{
    const struct limits *limits = &plan->scenario.limits;
    return (int)fmin(MOST_CHIPS, SLIVER + fmin(limits->capex_usd / capital_usd(plan, system),
                                               limits->power_kw / system->facts.power_kw));
}
