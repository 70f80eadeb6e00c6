#include "planner/rank/breakeven.h"

#include <math.h>
#include <stdlib.h>

#include "planner/ledger/cash.h"
#include "planner/procure/footprint.h"
#include "planner/sizing/token_services.h"

enum { HALVINGS = 36, MAX_TIMES = 1000 };

static void add_cash(const struct plan *plan, struct breakeven *b, int side)
{
    struct cash cash;
    cash_of(plan, b->options[side]->purchases, b->options[side]->purchase_count, &cash);
    b->months = int_max(b->months, cash.months);
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++)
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
    double *moving = b->by_use_cents;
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
    /* Use decides only against an option that is mostly paid for as it is used. */
    if (isnan(b->planned_use_share) || moving[!side] - moving[side] < fixed[!side] + 1)
        return;
    b->committed = b->options[side];
    b->use_to_pay_share =
        b->planned_use_share * (fixed[side] - fixed[!side]) / (moving[!side] - moving[side]);
}

typedef void price_setter(struct repriced *r, double value);

static void set_main_price(struct repriced *r, double micros)
{
    r->contract.hourly_micros.count = 0;
    *(offer_is_owned(&r->offer) ? &r->offer.upfront_micros : &r->offer.hourly_micros) =
        llround(micros);
}

static int64_t scaled(int64_t micros, double factor)
{
    return micros > 0 ? llround((double)micros * factor) : micros;
}

static void set_factor(struct repriced *r, double factor)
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
    const struct rate *cached = r->offer.facts.service->cached_input;
    r->rates[2] = cached ? *cached : r->rates[0];
    for (size_t i = 0; i < COUNT_OF(r->rates); i++)
        r->rates[i].micros = scaled(r->rates[i].micros, factor);
    r->service = (struct service){&r->rates[0], &r->rates[1], false, cached ? &r->rates[2] : NULL};
    r->offer.facts.service = &r->service;
}

static void copy_offer(struct repriced *copy, const struct offer *offer)
{
    copy->offer = *offer;
    copy->contract = *offer->facts.contract;
    copy->offer.facts.contract = &copy->contract;
}

void repriced_by_factor(struct repriced *copy, const struct offer *offer, double factor)
{
    copy_offer(copy, offer);
    set_factor(copy, factor);
}

/* A change to the price of the first option's lead offer. */
struct repricing {
    const struct plan *plan;
    const struct option *const *options;
    price_setter *set;
    int64_t against_cents; /* where the two options are one */
    bool is_whole_bid;     /* all of its seller's quotes change */
};

/* A per-token service has an offer for each workload, and all of them move together. */
static bool moves_with(const struct repricing *r, const struct offer *offer)
{
    const struct offer *lead = r->options[0]->lead;
    bool is_akin = (lead->facts.service && offer->facts.service) ||
                   (r->is_whole_bid && offer->origin == ORIGIN_QUOTE);
    return offer_on_file(offer) == offer_on_file(lead) ||
           (is_akin && text_equal(offer->provider, lead->provider));
}

static int64_t repriced_cents(const struct repricing *r, const struct option *option, double value)
{
    size_t count = (size_t)option->purchase_count;
    struct purchase *purchases = alloc_zeroed(count, sizeof *purchases);
    struct repriced *copies = alloc_zeroed(count, sizeof *copies);
    for (size_t i = 0; i < count; i++) {
        const struct offer *offer = option->purchases[i].offer;
        purchases[i] = option->purchases[i];
        if (!moves_with(r, offer))
            continue;
        struct repriced *copy = &copies[i];
        copy_offer(copy, offer);
        r->set(copy, value);
        purchases[i].offer = &copy->offer;
    }
    int64_t cents =
        appraisal_of(r->plan, (struct purchases){purchases, option->purchase_count}, NULL)
            .added_value_cents;
    free(copies);
    free(purchases);
    return cents;
}

/* The other option may buy from the same offer, as a bridge or for its peaks, and then it gets the
 * new price too. */
static bool is_dearer(const struct repricing *r, double value)
{
    return repriced_cents(r, r->options[0], value) >
           (r->options[0] == r->options[1] ? r->against_cents
                                           : repriced_cents(r, r->options[1], value));
}

/* NAN if the same option is the dearer at every price from nothing to MAX_TIMES the usual. */
static double solve(const struct repricing *r, double usual)
{
    bool at_nothing = is_dearer(r, 0);
    double low = 0;
    double high = usual;
    while (high < usual * MAX_TIMES && is_dearer(r, high) == at_nothing)
        high *= 2;
    if (high >= usual * MAX_TIMES)
        return NAN;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(is_dearer(r, middle) == at_nothing ? &low : &high) = middle;
    }
    return at_nothing ? high : low;
}

double breakeven_factor_for(const struct plan *plan, const struct option *option,
                            int64_t added_value_cents)
{
    return solve(&(struct repricing){plan, (const struct option *[]){option, option}, set_factor,
                                     added_value_cents},
                 1);
}

double breakeven_bid_factor(const struct plan *plan, const struct option *option,
                            const struct option *against)
{
    return solve(&(struct repricing){plan, (const struct option *[]){option, against}, set_factor,
                                     against->added_value_cents, true},
                 1);
}

static void find_price(const struct plan *plan, struct breakeven *b)
{
    const struct offer *lead = b->options[0]->lead;
    int64_t usual =
        offer_is_owned(lead) ? lead->upfront_micros : offer_effective_hourly_micros(lead);
    double micros = usual > 0 ? solve(&(struct repricing){plan, b->options, set_main_price,
                                                          b->options[1]->added_value_cents},
                                      (double)usual)
                              : (double)NAN;
    b->price_to_win_micros = isnan(micros) ? BLANK : llround(micros);
    b->price_factor = solve(
        &(struct repricing){plan, b->options, set_factor, b->options[1]->added_value_cents}, 1);
}

void breakeven_curves(const struct plan *plan, const struct option *option,
                      const struct option *against, struct breakeven *out)
{
    *out = (struct breakeven){{option, against},
                              plan->horizon_months,
                              .crossing_month = BLANK,
                              .price_to_win_micros = BLANK,
                              .price_factor = NAN};
    add_cash(plan, out, 0);
    add_cash(plan, out, 1);
    find_crossing(plan, out);
    find_use(plan, out);
}

double breakeven_cents_at_use(const struct breakeven *b, int side, double use_share)
{
    return (double)b->options[side]->totals.present_value_cents +
           b->by_use_cents[side] * (use_share / b->planned_use_share - 1);
}

void breakeven_of(const struct plan *plan, const struct option *option,
                  const struct option *against, struct breakeven *out)
{
    breakeven_curves(plan, option, against, out);
    find_price(plan, out);
}
