#include "planner/rank/advice.h"

#include <math.h>
#include <stdlib.h>

#include "planner/catalog/regions.h"
#include "planner/procure/limits.h"
#include "planner/rank/breakeven.h"

enum { MAX_RIVALS = 40 };

/* An option that costs this much more than the first is too far off to ask a quote for. */
#define WORTH_ASKING_SHARE 0.25

static bool is_estimate_of(const struct purchase *purchase, enum billing billing)
{
    return offer_is_estimated(purchase->offer) &&
           purchase_billing(purchase->offer->purchase) == billing;
}

/* NULL if it has none. */
static const struct purchase *largest_estimate(const struct option *option)
{
    const struct purchase *largest = NULL;
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++)
        if (offer_is_estimated(p->offer) && (!largest || p->total_cents > largest->total_cents))
            largest = p;
    return largest;
}

static const struct option *best_without(const struct ranking *ranking, enum billing billing,
                                         unsigned needs)
{
    for (const struct option *o = ranking->options.items;
         o < ranking->options.items + ranking->options.count; o++) {
        bool has_any = false;
        for (int i = 0; i < o->purchase_count; i++)
            has_any |= is_estimate_of(&o->purchases[i], billing);
        if (!has_any && !(o->needs & ~needs))
            return o;
    }
    return NULL;
}

void advice_choose_asks(struct ranking *ranking, uint32_t quoted_workloads)
{
    const struct option *first = ranking->options.items;
    const struct option *end = first + (quoted_workloads ? 1 : ranking->options.count);
    const struct option *option = first;
    struct asks *asks = &ranking->asks;
    while (option < end && (option->needs & ~first->needs || !largest_estimate(option)))
        option++;
    if (option == end || (double)(option->added_value_cents - first->added_value_cents) >
                             WORTH_ASKING_SHARE * (double)first->totals.present_value_cents)
        return;
    enum billing billing = purchase_billing(largest_estimate(option)->offer->purchase);
    *asks = (struct asks){option, best_without(ranking, billing, option->needs), .tie_factor = NAN,
                          NAN, NAN};
    for (int i = 0; i < option->purchase_count && asks->count < MAX_ASKS; i++)
        if (is_estimate_of(&option->purchases[i], billing))
            asks->purchases[asks->count++] = &option->purchases[i];
}

static double added_cents(const struct plan *plan, const struct option *option,
                          struct purchase *purchases)
{
    return (double)appraisal_of(plan, (struct purchases){purchases, option->purchase_count}, NULL)
        .added_value_cents;
}

static struct purchase *copy_purchases(const struct option *option, struct arena *arena)
{
    return arena_copy(arena, option->purchases, (size_t)option->purchase_count,
                      sizeof *option->purchases);
}

/* The present value is a straight line in the prices, so one more point gives its slope. */
void advice_price_asks(struct ranking *ranking)
{
    struct asks *asks = &ranking->asks;
    struct arena arena = {0};
    if (!asks->rival)
        return;
    struct purchase *doubled = copy_purchases(asks->option, &arena);
    enum billing billing = purchase_billing(asks->purchases[0]->offer->purchase);
    for (int i = 0; i < asks->option->purchase_count; i++) {
        if (!is_estimate_of(&doubled[i], billing))
            continue;
        struct repriced *repriced = arena_zeroed(&arena, 1, sizeof *repriced);
        repriced_by_factor(repriced, doubled[i].offer, 2);
        doubled[i].offer = &repriced->offer;
    }
    double slope_cents =
        added_cents(ranking->plan, asks->option, doubled) - (double)asks->option->added_value_cents;
    asks->tie_factor =
        1 + (double)(asks->rival->expected_added_cents - asks->option->expected_added_cents) /
                slope_cents;
    asks->safe_factor = isnan(asks->margin_cents)
                            ? asks->tie_factor
                            : double_min(asks->tie_factor, 1 + asks->margin_cents / slope_cents);
    arena_free(&arena);
}

static double ranked_cents(const struct plan *trended, const struct option *option,
                           struct arena *arena)
{
    return added_cents(trended, option, copy_purchases(option, arena)) +
           (double)(option->expected_added_cents - option->added_value_cents);
}

double advice_cents_at_trend(const struct plan *plan, const struct option *option, double trend)
{
    struct arena arena = {0};
    struct plan *trended = arena_copy(&arena, plan, 1, sizeof *plan);
    plan_set_trend(trended, trend);
    double cents = ranked_cents(trended, option, &arena);
    arena_free(&arena);
    return cents;
}

void advice_find_outlooks(struct ranking *ranking)
{
    static const double trends[OUTLOOK_COUNT] = {-0.2, 0.1};
    const struct option *first = ranking->options.items;
    struct arena arena = {0};
    struct plan *plan = arena_copy(&arena, ranking->plan, 1, sizeof *plan);
    for (int i = 0; i < OUTLOOK_COUNT; i++) {
        double least_cents = INFINITY;
        plan_set_trend(plan, trends[i]);
        ranking->outlooks[i].trend = trends[i];
        for (const struct option *o = first; o < first + ranking->options.count &&
                                             o < first + MAX_RIVALS && !o->needs == !first->needs;
             o++) {
            double cents = ranked_cents(plan, o, &arena);
            ranking->outlooks[i].winner_rank =
                cents < least_cents ? o->rank : ranking->outlooks[i].winner_rank;
            least_cents = double_min(least_cents, cents);
        }
    }
    arena_free(&arena);
}

struct asking_prices advice_prices(const struct asks *asks, const struct offer *offer)
{
    const struct estimate *estimate = offer->facts.estimate;
    const struct instance *system = offer->facts.instance;
    struct asking_prices prices = {NAN, (double)offer->upfront_micros / MICROS_PER_USD, NAN};
    if (estimate)
        prices = (struct asking_prices){estimate->low_usd, estimate->usd, estimate->high_usd};
    else if (system)
        prices =
            (struct asking_prices){system->price_usd_low, prices.expected, system->price_usd_high};
    double safe = prices.expected * asks->safe_factor;
    prices.tie = prices.expected * asks->tie_factor;
    prices.is_at_high_end = isnan(safe) || prices.high < safe;
    prices.walk_away = prices.is_at_high_end ? prices.high : safe;
    return prices;
}

static bool can_be_asked(const struct plan *plan, const struct offer *offer,
                         const struct offer *estimate)
{
    const struct name_list *regions = &plan->scenario.only.regions;
    bool is_near = !regions->count || !offer->region[0] || text_equal(offer->region, "global");
    for (int i = 0; i < regions->count; i++)
        is_near |= region_matches(regions->names[i], offer->region);
    is_near &= !estimate->facts.unplaced || region_may_match(estimate->region, offer->region);
    return is_near && offer->origin <= ORIGIN_FEED && !offer_is_owned(offer) &&
           offer->facts.hardware && !offer->facts.is_marketplace &&
           text_equal(offer->chip, estimate->chip);
}

int advice_sellers(const struct plan *plan, const struct offer *estimate,
                   const struct offer *sellers[MAX_SELLERS])
{
    const struct offer *end = plan->catalog->offers.items + plan->catalog->offers.count;
    int count = 0;
    for (int takes_large = 0; takes_large < 2; takes_large++) {
        for (const struct offer *o = plan->catalog->offers.items; o < end; o++) {
            int place = 0;
            if ((o->facts.unreserved_chips >= USUAL_UNRESERVED_CHIPS) != takes_large ||
                !can_be_asked(plan, o, estimate))
                continue;
            while (place < count && !text_equal(sellers[place]->provider, o->provider))
                place++;
            if (place == count && count < MAX_SELLERS)
                sellers[count++] = o;
            else if (place < count && o->chips_per_instance > sellers[place]->chips_per_instance)
                sellers[place] = o;
        }
    }
    return count;
}
