#include "planner/breakeven.h"

#include <math.h>
#include <stdlib.h>

#include "planner/cash.h"
#include "planner/footprint.h"
#include "planner/services.h"

enum { HALVINGS = 48, MOST_TIMES = 1000 };

static void add_cash(const struct plan *plan, struct breakeven *b, int side)
{
    struct cash cash;
    cash_of(plan, b->options[side]->purchases, b->options[side]->purchase_count, &cash);
    b->months = int_max(b->months, cash.months);
    for (int m = 0; m < MOST_LEDGER_MONTHS; m++)
        b->cumulative_cents[side][m] = cash.cents[m] + (m ? b->cumulative_cents[side][m - 1] : 0);
}

static void find_crossing(const struct plan *plan, struct breakeven *b)
{
    int side = b->options[0]->totals.total_cents > b->options[1]->totals.total_cents;
    const int64_t *lower = b->cumulative_cents[side];
    const int64_t *higher = b->cumulative_cents[!side];
    for (int m = 0; m < b->months; m++)
        b->crossing_month = lower[m] > higher[m] ? m + 1 : b->crossing_month;
    int last = plan->horizon_months - 1;
    b->crosses_by_resale = b->crossing_month == last &&
                           lower[last] + b->options[side]->totals.resale_cents > higher[last];
}

/* The present value that goes with the hours of use. */
struct use_sink {
    struct ledger_sink sink;
    const struct plan *plan;
    double cents;
};

static void add_use(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct use_sink *use = (struct use_sink *)sink;
    const struct assumptions *assume = &use->plan->scenario.assumptions;
    double cents = (double)row->cash_cents * use->plan->discount[row->month];
    if (row->category == CATEGORY_POWER && row->workload != NO_WORKLOAD && assume->draw_share > 0)
        use->cents += cents * (1 - assume->idle_draw_share / assume->draw_share);
    else if (!row->purchase->order_count && row->category != CATEGORY_STORAGE &&
             row->category != CATEGORY_FEE)
        use->cents += cents;
}

static void find_use(const struct plan *plan, struct breakeven *b)
{
    double moving[2];
    double fixed[2];
    for (int side = 0; side < 2; side++) {
        struct use_sink use = {{add_use}, plan, 0};
        ledger_write(plan, b->options[side]->purchases, b->options[side]->purchase_count,
                     &use.sink);
        moving[side] = use.cents;
        fixed[side] = (double)b->options[side]->totals.present_value_cents - use.cents;
    }
    int side = fixed[1] > fixed[0];
    b->planned_use_share = footprint_of(plan, b->options[side]).committed_use_share;
    /* Where both are nearly all fixed, use decides nothing. */
    if (isnan(b->planned_use_share) || moving[!side] - moving[side] < 0.1 * fixed[!side] + 1)
        return;
    b->committed = b->options[side];
    b->use_to_pay_share =
        b->planned_use_share * (fixed[side] - fixed[!side]) / (moving[!side] - moving[side]);
}

/* An option's purchases, with a copy of its lead offer whose prices can be changed. */
struct repricing {
    const struct plan *plan;
    const struct option *option;
    struct purchase *purchases;
    struct offer offer;
    struct contract contract;
    struct service service;
    struct rate rates[2];
};

typedef void price_setter(struct repricing *r, double value);

static void set_main_price(struct repricing *r, double micros)
{
    r->contract.hourly_micros.count = 0;
    *(r->offer.purchase == PURCHASE_OWNED ? &r->offer.upfront_micros : &r->offer.hourly_micros) =
        llround(micros);
}

static int64_t scaled(int64_t micros, double factor)
{
    return micros > 0 ? llround((double)micros * factor) : micros;
}

static void set_factor(struct repricing *r, double factor)
{
    r->offer.hourly_micros = scaled(r->offer.hourly_micros, factor);
    r->offer.upfront_micros = scaled(r->offer.upfront_micros, factor);
    for (int i = 0; i < r->contract.hourly_micros.count; i++)
        r->contract.hourly_micros.steps[i].value =
            scaled(r->contract.hourly_micros.steps[i].value, factor);
    if (!r->offer.facts.service)
        return;
    r->rates[0] = *r->offer.facts.service->input;
    r->rates[1] = *r->offer.facts.service->output;
    for (size_t i = 0; i < COUNT_OF(r->rates); i++)
        r->rates[i].micros = scaled(r->rates[i].micros, factor);
    r->service = (struct service){&r->rates[0], &r->rates[1], false};
    r->offer.facts.service = &r->service;
}

static int64_t repriced_cents(struct repricing *r, price_setter *set, double value)
{
    r->offer = *r->option->lead;
    r->contract = *r->offer.facts.contract;
    r->offer.facts.contract = &r->contract;
    set(r, value);
    for (int i = 0; i < r->option->purchase_count; i++) {
        r->purchases[i] = r->option->purchases[i];
        if (r->purchases[i].offer == r->option->lead)
            r->purchases[i].offer = &r->offer;
    }
    return ledger_sum(r->plan, r->purchases, r->option->purchase_count).present_value_cents;
}

/* NAN if even nothing is too much, or MOST_TIMES the usual value too little. */
static double solve(struct repricing *r, price_setter *set, double usual, int64_t target_cents)
{
    double low = 0;
    double high = usual;
    while (high < usual * MOST_TIMES && repriced_cents(r, set, high) <= target_cents)
        high *= 2;
    if (high >= usual * MOST_TIMES || repriced_cents(r, set, 0) > target_cents)
        return NAN;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(repriced_cents(r, set, middle) > target_cents ? &high : &low) = middle;
    }
    return low;
}

static void find_price(const struct plan *plan, struct breakeven *b)
{
    const struct offer *lead = b->options[0]->lead;
    int64_t target_cents = b->options[1]->totals.present_value_cents;
    struct repricing r = {plan, b->options[0],
                          alloc_zeroed((size_t)b->options[0]->purchase_count, sizeof *r.purchases)};
    int64_t usual = lead->purchase == PURCHASE_OWNED ? lead->upfront_micros
                                                     : offer_effective_hourly_micros(lead);
    double micros =
        usual > 0 ? solve(&r, set_main_price, (double)usual, target_cents) : (double)NAN;
    b->price_to_win_micros = isnan(micros) ? BLANK : llround(micros);
    b->price_factor = solve(&r, set_factor, 1, target_cents);
    free(r.purchases);
}

void breakeven_of(const struct plan *plan, const struct option *option,
                  const struct option *against, struct breakeven *out)
{
    *out = (struct breakeven){{option, against}, plan->horizon_months, .crossing_month = BLANK};
    add_cash(plan, out, 0);
    add_cash(plan, out, 1);
    find_crossing(plan, out);
    find_use(plan, out);
    find_price(plan, out);
}
