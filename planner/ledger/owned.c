/* Rows for owned hardware: buying it, running it, writing it down and selling it. */
#include "planner/ledger/owned.h"

#include <math.h>

#include "planner/ledger/forecast.h"
#include "planner/ledger/journal.h"

static int64_t post_capital(struct journal *journal, const struct order *order,
                            enum category category, int64_t each_micros)
{
    int64_t quantity = (int64_t)order->instances * THOUSANDTHS;
    struct forecast forecast = forecast_of_order(journal->plan, journal->purchase->offer,
                                                 journal->start_month, order->first_month);
    const char *assumption = forecast_assumption(forecast, each_micros);
    each_micros = forecast_micros(forecast, each_micros);
    int64_t cents = money_charge_cents(each_micros, quantity);
    journal_post(journal,
                 &(struct ledger_row){
                     .month = ownership_order_month(journal->plan, journal->purchase->offer,
                                                    order->first_month),
                     .workload = NO_WORKLOAD,
                     .category = category,
                     .unit = "systems",
                     .quantity_thousandths = quantity,
                     .unit_price_micros = each_micros,
                     .cash_cents = cents,
                     .assumption = category == CATEGORY_SPARE_PARTS ? "spares_share" : assumption});
    return cents;
}

/* The financing, and the sale. Leased hardware goes back to the lessor, and brings in no cash. */
static void post_ending(struct journal *journal, const struct order *order, int64_t cost_cents,
                        int64_t book_value_cents)
{
    const struct offer *offer = journal->purchase->offer;
    double share = ownership_resale_share(journal->plan, order->first_month) *
                   journal->plan->trend[journal->plan->horizon_months - 1];
    int64_t resale_cents = money_share(
        money_charge_cents(offer->upfront_micros, (int64_t)order->instances * THOUSANDTHS), share);
    int paid_month = ownership_order_month(journal->plan, offer, order->first_month) +
                     contract_payment_months(offer);
    struct ledger_row row = {.month = journal->plan->horizon_months - 1,
                             .workload = NO_WORKLOAD,
                             .category = CATEGORY_RESALE,
                             .expense_cents = book_value_cents - resale_cents,
                             .assumption = "resale_share"};
    if (!journal_financing(journal, paid_month, cost_cents, resale_cents)) {
        row.unit = "systems";
        row.quantity_thousandths = (int64_t)order->instances * THOUSANDTHS;
        row.unit_price_micros = -money_share(offer->upfront_micros, share);
        row.cash_cents = -resale_cents;
    }
    journal_post(journal, &row);
}

static int supported_months(const struct offer *offer)
{
    return offer->support_micros == BLANK ? 0 : offer->support_months;
}

/* What is left of it when the hardware is sold is written off. */
static void post_quoted_support(struct journal *journal, const struct order *order)
{
    const struct offer *offer = journal->purchase->offer;
    int64_t cents = post_capital(journal, order, CATEGORY_SUPPORT, offer->support_micros);
    for (int i = 0; i < offer->support_months; i++)
        journal_post_amount(journal,
                            int_min(order->first_month + i, journal->plan->horizon_months - 1),
                            CATEGORY_SUPPORT, 0, money_part(cents, i, offer->support_months));
}

static void post_order(struct journal *journal, const struct order *order)
{
    const struct assumptions *assume = &journal->plan->scenario.assumptions;
    const struct offer *offer = journal->purchase->offer;
    int64_t cost_cents = post_capital(journal, order, CATEGORY_HARDWARE, offer->upfront_micros);
    cost_cents += post_capital(journal, order, CATEGORY_INSTALLATION, offer->facts.install_micros);
    if (assume->spares_share > 0)
        cost_cents += post_capital(journal, order, CATEGORY_SPARE_PARTS,
                                   money_share(offer->upfront_micros, assume->spares_share));
    if (supported_months(offer))
        post_quoted_support(journal, order);
    int64_t book_value_cents = cost_cents;
    int age_months = journal->plan->horizon_months - order->first_month;
    for (int i = 0; i < int_min(age_months, assume->life_months); i++) {
        int64_t cents = money_part(cost_cents, i, assume->life_months);
        book_value_cents -= cents;
        journal_post(journal, &(struct ledger_row){.month = order->first_month + i,
                                                   .workload = NO_WORKLOAD,
                                                   .category = CATEGORY_DEPRECIATION,
                                                   .expense_cents = cents,
                                                   .assumption = "life_months"});
    }
    post_ending(journal, order, cost_cents, book_value_cents);
}

static void post_power(struct journal *journal, int month, int workload,
                       int64_t system_hours_thousandths, double draw_share)
{
    const struct assumptions *assume = &journal->plan->scenario.assumptions;
    double kw = journal->purchase->offer->facts.power_kw * draw_share * assume->pue;
    journal_post_priced(
        journal,
        &(struct ledger_row){.month = month,
                             .workload = workload,
                             .category = CATEGORY_POWER,
                             .unit = "kWh",
                             .quantity_thousandths = llround(kw * (double)system_hours_thousandths),
                             .unit_price_micros = money_from_usd(assume->usd_per_kwh),
                             .assumption = "usd_per_kwh"});
}

static void post_running_costs(struct journal *journal, int month, int systems)
{
    const struct assumptions *assume = &journal->plan->scenario.assumptions;
    const struct purchase *purchase = journal->purchase;
    struct month_uses uses = purchase_uses_in(purchase, month);
    int64_t used = 0;
    double sum = 0;
    for (const struct use *use = uses.first; use != uses.end; use++) {
        int64_t hours = journal_next_hours(&sum, use);
        post_power(journal, month, use->allotment->workload, hours, assume->draw_share);
        used += hours;
    }
    int64_t held = (int64_t)systems * plan_hours(journal->plan, month, 1) * THOUSANDTHS;
    post_power(journal, month, NO_WORKLOAD, held > used ? held - used : 0, assume->idle_draw_share);
    journal_post_priced(
        journal,
        &(struct ledger_row){.month = month,
                             .workload = NO_WORKLOAD,
                             .category = CATEGORY_COLOCATION,
                             .unit = "kW-months",
                             .quantity_thousandths =
                                 llround(purchase->offer->facts.power_kw * systems * THOUSANDTHS),
                             .unit_price_micros = money_from_usd(assume->colo_usd_per_kw_month),
                             .assumption = "colo_usd_per_kw_month"});
    for (const struct order *o = purchase->orders; o < purchase->orders + purchase->order_count;
         o++)
        if (month >= o->first_month && month < o->first_month + supported_months(purchase->offer))
            systems -= o->instances;
    int64_t yearly_micros =
        money_share(purchase->offer->upfront_micros, assume->support_share_per_year);
    journal_post_priced(journal,
                        &(struct ledger_row){.month = month,
                                             .workload = NO_WORKLOAD,
                                             .category = CATEGORY_SUPPORT,
                                             .unit = "system-months",
                                             .quantity_thousandths = (int64_t)systems * THOUSANDTHS,
                                             .unit_price_micros = money_scale(yearly_micros, 1, 12),
                                             .assumption = "support_share_per_year"});
}

void journal_ownership(struct journal *journal)
{
    const struct purchase *purchase = journal->purchase;
    for (int i = 0; i < purchase->order_count; i++)
        post_order(journal, &purchase->orders[i]);
    for (int m = purchase->orders[0].first_month; m < journal->plan->horizon_months; m++)
        post_running_costs(journal, m,
                           orders_held(journal->plan, purchase->orders, purchase->order_count, m));
}

void journal_staff(struct journal *journal, int first_month)
{
    int64_t monthly_micros =
        money_scale(money_from_usd(journal->plan->scenario.assumptions.staff_usd_per_year), 1, 12);
    for (int m = first_month; monthly_micros && m < journal->plan->horizon_months; m++)
        journal_post_priced(journal, &(struct ledger_row){.month = m,
                                                          .workload = NO_WORKLOAD,
                                                          .category = CATEGORY_STAFF,
                                                          .unit = "months",
                                                          .quantity_thousandths = THOUSANDTHS,
                                                          .unit_price_micros = monthly_micros,
                                                          .assumption = "staff_usd_per_year"});
}

int ownership_order_month(const struct plan *plan, const struct offer *system, int first_month)
{
    struct date day = month_first_day(month_plus(plan->start, first_month));
    day.day -= (int)ceil(system->facts.lead_time_weeks * 7);
    return int_max(int_min(first_month, plan->first_live_month),
                   month_of(day).index - plan->start.index);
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
