/* Rows for owned hardware: buying it, running it, writing it down and selling it. */
#include <math.h>

#include "planner/demand.h"
#include "planner/ledger_book.h"

/* The gloomiest published H100 figures (ClusterBid): a quarter lost each year, and 10 to 16% left
 * after five. That the first quarter goes at once, and all by seven years, is assumed. */
static double usual_resale_share(int age_months)
{
    static const struct {
        int months;
        double share;
    } curve[] = {{0, 0.75}, {12, 0.75}, {24, 0.56}, {36, 0.42}, {60, 0.13}, {84, 0}};
    for (size_t i = 1; i < COUNT_OF(curve); i++) {
        double along =
            (double)(age_months - curve[i - 1].months) / (curve[i].months - curve[i - 1].months);
        if (along <= 1)
            return curve[i - 1].share + along * (curve[i].share - curve[i - 1].share);
    }
    return 0;
}

static int month_ordered(const struct book *book, const struct order *order)
{
    const struct plan *plan = book->plan;
    struct date day = month_first_day(month_plus(plan->start, order->first_month));
    day.day -= (int)ceil(book->purchase->offer->facts.lead_time_weeks * 7);
    return int_max(0, month_of(day).index - plan->start.index);
}

static int64_t post_capital(struct book *book, const struct order *order, enum category category,
                            int64_t each_micros)
{
    int64_t quantity = (int64_t)order->instances * THOUSANDTHS;
    int64_t cents = money_charge_cents(each_micros, quantity);
    book_post(book, (struct ledger_row){.month = month_ordered(book, order),
                                        .workload = NO_WORKLOAD,
                                        .category = category,
                                        .unit = "systems",
                                        .quantity_thousandths = quantity,
                                        .unit_price_micros = each_micros,
                                        .cash_cents = cents});
    return cents;
}

static void post_order(struct book *book, const struct order *order)
{
    const struct assumptions *assume = &book->plan->scenario.assumptions;
    const struct offer *offer = book->purchase->offer;
    int64_t price_cents = post_capital(book, order, CATEGORY_HARDWARE, offer->upfront_micros);
    int64_t cost_cents =
        price_cents + post_capital(book, order, CATEGORY_INSTALLATION, offer->facts.install_micros);
    int64_t book_value_cents = cost_cents;
    int age_months = book->plan->horizon_months - order->first_month;
    for (int i = 0; i < int_min(age_months, assume->life_months); i++) {
        int64_t cents = money_part(cost_cents, i, assume->life_months);
        book_value_cents -= cents;
        book_post(book, (struct ledger_row){.month = order->first_month + i,
                                            .workload = NO_WORKLOAD,
                                            .category = CATEGORY_DEPRECIATION,
                                            .expense_cents = cents,
                                            .assumption = "life_months"});
    }
    double share =
        isnan(assume->resale_share) ? usual_resale_share(age_months) : assume->resale_share;
    int64_t resale_cents = money_share(price_cents, share);
    book_post(book,
              (struct ledger_row){.month = book->plan->horizon_months - 1,
                                  .workload = NO_WORKLOAD,
                                  .category = CATEGORY_RESALE,
                                  .unit = "systems",
                                  .quantity_thousandths = (int64_t)order->instances * THOUSANDTHS,
                                  .unit_price_micros = -money_share(offer->upfront_micros, share),
                                  .cash_cents = -resale_cents,
                                  .expense_cents = book_value_cents - resale_cents,
                                  .assumption = "resale_share"});
}

static void post_power(struct book *book, int month, int workload, int64_t system_hours_thousandths,
                       double draw_share)
{
    const struct assumptions *assume = &book->plan->scenario.assumptions;
    double kw = book->purchase->offer->facts.power_kw * draw_share * assume->pue;
    book_post_priced(
        book,
        (struct ledger_row){.month = month,
                            .workload = workload,
                            .category = CATEGORY_POWER,
                            .unit = "kWh",
                            .quantity_thousandths = llround(kw * (double)system_hours_thousandths),
                            .unit_price_micros = money_from_usd(assume->usd_per_kwh),
                            .assumption = "usd_per_kwh"});
}

static void post_running_costs(struct book *book, int month, int systems)
{
    const struct assumptions *assume = &book->plan->scenario.assumptions;
    const struct purchase *purchase = book->purchase;
    struct usage usage;
    demand_usage(book->plan, purchase, month, LOT_OF_ANY_SIZE, &usage);
    for (int a = 0; a < purchase->assignment_count; a++)
        post_power(book, month, purchase->assignments[a].workload, usage.by_assignment[a],
                   assume->draw_share);
    int64_t held = (int64_t)systems * plan_hours(book->plan, month, 1) * THOUSANDTHS;
    post_power(book, month, NO_WORKLOAD, held - usage.total, assume->idle_draw_share);
    book_post_priced(book, (struct ledger_row){
                               .month = month,
                               .workload = NO_WORKLOAD,
                               .category = CATEGORY_COLOCATION,
                               .unit = "kW-months",
                               .quantity_thousandths =
                                   llround(purchase->offer->facts.power_kw * systems * THOUSANDTHS),
                               .unit_price_micros = money_from_usd(assume->colo_usd_per_kw_month),
                               .assumption = "colo_usd_per_kw_month"});
    int64_t yearly_micros =
        money_share(purchase->offer->upfront_micros, assume->support_share_per_year);
    book_post_priced(book,
                     (struct ledger_row){.month = month,
                                         .workload = NO_WORKLOAD,
                                         .category = CATEGORY_SUPPORT,
                                         .unit = "system-months",
                                         .quantity_thousandths = (int64_t)systems * THOUSANDTHS,
                                         .unit_price_micros = money_scale(yearly_micros, 1, 12),
                                         .assumption = "support_share_per_year"});
}

void book_ownership(struct book *book)
{
    const struct purchase *purchase = book->purchase;
    for (int i = 0; i < purchase->order_count; i++)
        post_order(book, &purchase->orders[i]);
    for (int m = purchase->orders[0].first_month; m < book->plan->horizon_months; m++)
        post_running_costs(book, m,
                           orders_held(book->plan, purchase->orders, purchase->order_count, m));
}

void book_staff(struct book *book, int first_month)
{
    int64_t monthly_micros =
        money_scale(money_from_usd(book->plan->scenario.assumptions.staff_usd_per_year), 1, 12);
    for (int m = first_month; monthly_micros && m < book->plan->horizon_months; m++)
        book_post_priced(book, (struct ledger_row){.month = m,
                                                   .workload = NO_WORKLOAD,
                                                   .category = CATEGORY_STAFF,
                                                   .unit = "months",
                                                   .quantity_thousandths = THOUSANDTHS,
                                                   .unit_price_micros = monthly_micros,
                                                   .assumption = "staff_usd_per_year"});
}
