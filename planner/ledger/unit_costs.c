#include "planner/ledger/unit_costs.h"

#include "planner/ledger/forecast.h"
#include "planner/ledger/ledger.h"

/* So many times the quantity is priced, to keep the rounding of cents out of the result. */
enum { SCALE = 100 };

struct outlay_sink {
    struct ledger_sink sink;
    const struct plan *plan;
    struct outlay *outlay;
    double usd_per_cent;
    bool wants_staff;
    int end_month; /* later rows are left out */
};

static void add_to_outlay(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct outlay_sink *s = (struct outlay_sink *)sink;
    struct outlay *outlay = s->outlay;
    if (!row->cash_cents || (row->category == CATEGORY_STAFF) != s->wants_staff ||
        row->month >= s->end_month)
        return;
    double usd = (double)row->cash_cents * s->usd_per_cent;
    if (outlay->first_month == outlay->end_month)
        outlay->first_month = outlay->end_month = row->month;
    while (outlay->first_month > row->month)
        outlay->usd[--outlay->first_month] = 0;
    while (outlay->end_month <= row->month)
        outlay->usd[outlay->end_month++] = 0;
    outlay->usd[row->month] += usd;
    outlay->value_usd += usd * s->plan->discount[row->month];
    if (row->category == CATEGORY_RESALE)
        outlay->resale_usd -= usd;
    else if (categories[row->category].is_capex && row->category != CATEGORY_LOAN)
        outlay->capex_usd += usd;
}

static void write_outlay(const struct purchase *purchase, struct outlay_sink sink)
{
    struct outlay *out = sink.outlay;
    out->value_usd = out->capex_usd = out->resale_usd = 0;
    out->first_month = out->end_month = 0;
    sink.sink.take = add_to_outlay;
    ledger_write(sink.plan, purchase, 1, &sink.sink);
}

static struct offer without_lump_sums(const struct offer *offer)
{
    struct offer bare = *offer;
    bare.credits_micros = bare.monthly_fee_micros = bare.setup_fee_micros = BLANK;
    bare.spares_billed = ANSWER_NO;
    return bare;
}

void unit_cost_of_orders(const struct plan *plan, const struct offer *offer, int contract_month,
                         const struct order *orders, int count, struct outlay *out)
{
    struct offer bare = without_lump_sums(offer);
    struct order scaled[MAX_HORIZON_MONTHS + MAX_RAMP_STEPS];
    int scale = count == 1 && orders->instances < SCALE ? SCALE : 1;
    for (int i = 0; i < count; i++) {
        scaled[i] = orders[i];
        scaled[i].instances *= scale;
    }
    write_outlay(&(struct purchase){&bare, contract_month, scaled, count},
                 (struct outlay_sink){{0}, plan, out, 0.01 / scale, false, MAX_LEDGER_MONTHS});
}

void unit_cost_of_lump(const struct plan *plan, const struct offer *offer, enum lump_sum lump,
                       int month, struct outlay *out)
{
    static const struct allotment nothing = {0};
    struct offer only = without_lump_sums(offer);
    struct use use = {offer, &nothing, month};
    struct order order = {month, 0, plan_hours(plan, month, 1)};
    struct purchase purchase = {&only, month, .uses = &use, .use_count = 1};
    if (lump == LUMP_SET_UP)
        only.setup_fee_micros = offer->setup_fee_micros;
    if (lump == LUMP_MONTHLY) {
        only.monthly_fee_micros = offer->monthly_fee_micros;
        only.spares_billed = offer->spares_billed;
    }
    if (lump == LUMP_STAFF)
        purchase = (struct purchase){&only, month, &order, 1};
    else if (offer_is_owned(offer))
        only.purchase = PURCHASE_ON_DEMAND; /* so that nothing but the fee is written */
    if (only.spares_billed != ANSWER_YES)
        only.hourly_micros = 0;
    write_outlay(&purchase,
                 (struct outlay_sink){{0},
                                      plan,
                                      out,
                                      0.01,
                                      lump == LUMP_STAFF,
                                      lump == LUMP_STAFF ? month + 1 : MAX_LEDGER_MONTHS});
}

struct rate_sink {
    struct ledger_sink sink;
    double usd[CATEGORY_COUNT];
};

static void add_to_rates(struct ledger_sink *sink, const struct ledger_row *row)
{
    ((struct rate_sink *)sink)->usd[row->category] += (double)row->cash_cents / 100;
}

static struct rate_sink cash_of_use(const struct plan *plan, const struct purchase *like,
                                    struct use use)
{
    struct rate_sink rates = {{add_to_rates}};
    struct purchase purchase = *like;
    purchase.uses = &use;
    purchase.use_count = 1;
    ledger_write(plan, &purchase, 1, &rates.sink);
    return rates;
}

struct usage_rates unit_cost_of_usage(const struct plan *plan, const struct offer *offer,
                                      int workload)
{
    const double many = 1e6;
    int month = plan->horizon_months - 1;
    int hours = plan_hours(plan, month, 1);
    struct offer bare = without_lump_sums(offer);
    struct allotment allotment = {workload};
    struct order order = {month, (int)(many / hours) + 1, hours};
    struct purchase purchase = {&bare, month, &order, offer_is_owned(offer)};
    struct use use = {
        offer, &allotment, month, false, hours, 1, .instance_hours = many, .requests = many * many};
    struct rate_sink all = cash_of_use(plan, &purchase, use);
    struct usage_rates rates = {.storage_month_usd = all.usd[CATEGORY_STORAGE],
                                .egress_month_usd = all.usd[CATEGORY_EGRESS]};
    if (offer->facts.service)
        rates.request_usd = (all.usd[CATEGORY_INPUT_TOKENS] + all.usd[CATEGORY_CACHED_TOKENS] +
                             all.usd[CATEGORY_OUTPUT_TOKENS] + all.usd[CATEGORY_SUPPORT]) /
                            use.requests;
    else if (!offer_is_ordered(offer))
        rates.instance_hour_usd = (all.usd[CATEGORY_COMPUTE] + all.usd[CATEGORY_SUPPORT]) / many;

    rates.request_usd /= forecast_of_rental(plan, offer, month).factor;
    rates.instance_hour_usd /= forecast_of_rental(plan, offer, month).factor;
    double own_gb = plan_workload(plan, workload)->egress_gb_per_month;
    use.instance_hours = use.share = 0;
    for (int w = 0; own_gb > 0 && w < plan->scenario.workload_count; w++)
        use.share += plan_workload(plan, w)->egress_gb_per_month / own_gb;
    if (own_gb == 0 && !offer_is_owned(offer))
        return rates;
    struct rate_sink idle = cash_of_use(plan, &purchase, use);
    if (offer_is_owned(offer))
        rates.instance_hour_usd = (all.usd[CATEGORY_POWER] - idle.usd[CATEGORY_POWER]) / many;
    if (own_gb > 0)
        rates.least_egress_month_usd =
            double_min(rates.egress_month_usd, idle.usd[CATEGORY_EGRESS] / use.share);
    return rates;
}
