/* A fixed portfolio's cost is a straight line in an offer's price, and the best over all portfolios
 * lies under every such line. So the price at which one portfolio ties with the rival is never too
 * high. Planning afresh at that price gives a better portfolio and a higher price, until it gives
 * the same one (Dinkelbach's method). */
#include "planner/rank/price_to_win.h"

#include <math.h>
#include <stdlib.h>

#include "planner/rank/breakeven.h"
#include "planner/rank/rows.h"

enum { MAX_PLANS = 6, MAX_PROVIDERS_ASKED = 4 };
/* Where planning starts if nothing is learnt at the quoted price. */
#define TOKEN_FACTOR 0.02
/* Against on-demand. No seller is asked for more than three quarters off. A quote can win above the
 * on-demand rate where that many chips cannot be counted on without one. */
#define LOWEST_SHARE 0.25
#define USUAL_SHARE 0.7
#define HIGHEST_SHARE 2.0

struct contest {
    struct market *market;
    const struct offer *offer;
    const struct option *rival;
    const bool *providers;
    enum effort effort;
    int max_plans;
};

/* Plans at one factor on the price, and returns the factor at which that plan ties; 0 if none. */
static double plan_at(const struct contest *c, double factor)
{
    struct market *market = c->market;
    struct repriced *repriced = arena_zeroed(market->kept, 1, sizeof *repriced);
    repriced_by_factor(repriced, c->offer, factor);
    const struct source *source = market_add(market, &repriced->offer);
    struct scope scope = rows_first_scope(market);
    scope.accept = c->rival->needs & ~(1U << NEED_MORE_PROVIDERS);
    scope.waived = ALL_NEEDS;
    scope.providers = c->providers;
    scope = scope_requiring(market, &scope, (struct selection){source});
    const struct proposal *best = search_best(market, &scope, c->effort);
    struct arena arena = {0};
    struct option option;
    double tie = 0;
    if (best && option_of(market->plan, &best->portfolio, source->offer, &arena, &option))
        tie = factor * breakeven_factor_for(market->plan, &option, c->rival->added_value_cents);
    arena_free(&arena);
    return isnan(tie) ? 0 : tie;
}

static double winning_factor(const struct contest *c, double first_factor)
{
    double factor = plan_at(c, first_factor);
    if (factor == 0)
        factor = plan_at(c, TOKEN_FACTOR);
    for (int plans = 1; factor > 0 && plans < c->max_plans; plans++) {
        double next = plan_at(c, factor);
        if (next < factor * (1 + 1e-5))
            break;
        factor = next;
    }
    return factor > 0 ? factor : (double)NAN;
}

struct price_to_win price_to_win_of(const struct ranking *ranking, const struct offer *offer)
{
    struct price_to_win price = {ranking_best_without(ranking, offer), NAN, BLANK};
    struct arena arena = {0};
    struct market market;
    if (!price.rival)
        return price;
    market_open(&market, ranking->plan, &arena, &ranking->sizes);
    price.factor = winning_factor(
        &(struct contest){&market, offer, price.rival, NULL, EFFORT_GOOD, MAX_PLANS}, 1);
    if (!isnan(price.factor) && (offer_is_owned(offer) || offer->upfront_micros <= 0))
        price.micros = llround(price.factor * (double)(offer_is_owned(offer)
                                                           ? offer->upfront_micros
                                                           : offer_effective_hourly_micros(offer)));
    market_close(&market);
    arena_free(&arena);
    return price;
}

static bool has_commitment(const struct catalog *catalog, const struct offer *on_demand)
{
    for (const struct offer *o = catalog->offers.items;
         o < catalog->offers.items + catalog->offers.count; o++)
        if (offer_is_commitment(o) && text_equal(o->chip, on_demand->chip) &&
            text_equal(o->provider, on_demand->provider) && offer_is_priced(o))
            return true;
    return false;
}

static double share_of(const struct target_price *target)
{
    return target->usd_per_gpu_hour * target->on_demand->chips_per_instance /
           (double)target->on_demand->hourly_micros;
}

static void keep(struct ranking *ranking, struct target_price target)
{
    int place = ranking->target_price_count;
    for (; place > 0 && share_of(&ranking->target_prices[place - 1]) < share_of(&target); place--)
        if (place < MAX_TARGET_PRICES)
            ranking->target_prices[place] = ranking->target_prices[place - 1];
    if (place < MAX_TARGET_PRICES)
        ranking->target_prices[place] = target;
    ranking->target_price_count = int_min(MAX_TARGET_PRICES, ranking->target_price_count + 1);
}

/* The quote would be the provider's own machine, with the provider's own rentals for the rest. */
static void ask_of(struct ranking *ranking, struct market *market, const struct offer *on_demand)
{
    struct offer quote = *on_demand;
    bool *providers = alloc_zeroed(market->providers.count + 1, sizeof *providers);
    quote.purchase = PURCHASE_RESERVED;
    quote.term_months = ASKED_TERM_MONTHS;
    quote.facts.on_demand = NULL;
    providers[market->by_offer[on_demand - market->plan->catalog->offers.items].provider] = true;
    double share = winning_factor(
        &(struct contest){market, &quote, ranking->options.items, providers, EFFORT_QUICK, 2},
        USUAL_SHARE);
    double cents = double_min(share, HIGHEST_SHARE) * (double)on_demand->hourly_micros /
                   MICROS_PER_CENT / on_demand->chips_per_instance;
    if (share >= LOWEST_SHARE)
        keep(ranking, (struct target_price){on_demand, ceil(cents - 1 - 1e-3) / 100});
    free(providers);
}

void target_prices_find(struct ranking *ranking, struct market *market)
{
    struct lines tried = {0};
    unsigned kinds = ranking->plan->scenario.only.purchase;
    int longest = ranking->plan->scenario.limits.longest_term_months;
    if ((kinds && !(kinds >> PURCHASE_RESERVED & 1)) ||
        (longest != BLANK && longest < ASKED_TERM_MONTHS))
        return;
    for (size_t i = 0; i < ranking->options.count && tried.count < MAX_PROVIDERS_ASKED; i++) {
        const struct option *option = &ranking->options.items[i];
        size_t before = tried.count;
        if (option->strategy == STRATEGY_SINGLE && offer_is_on_demand(option->lead) &&
            option->lead->origin != ORIGIN_QUOTE && !(option->needs & ~(1U << NEED_UNRESERVED)) &&
            !has_commitment(ranking->plan->catalog, option->lead))
            lines_add_once(&tried, "%s", option->lead->provider);
        if (tried.count > before)
            ask_of(ranking, market, option->lead);
    }
    lines_free(&tried);
}
