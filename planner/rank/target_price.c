#include "planner/rank/target_price.h"

#include <math.h>

enum { MAX_TRIED = 6, HALVINGS = 12 };

/* Against on-demand. No seller is asked for more than three quarters off. A quote can win above
 * the on-demand rate where that many chips cannot be counted on without one. */
#define LOWEST_SHARE 0.25
#define HIGHEST_SHARE 2.0

static bool has_commitment(const struct catalog *catalog, const struct offer *on_demand)
{
    for (const struct offer *o = catalog->offers.items;
         o < catalog->offers.items + catalog->offers.count; o++)
        if (offer_is_commitment(o) && text_equal(o->chip, on_demand->chip) &&
            text_equal(o->provider, on_demand->provider) && offer_is_priced(o))
            return true;
    return false;
}

/* Alone, or with the peaks on demand. */
static bool would_win(struct portfolio_builder *builder, const struct offer *on_demand,
                      double share, const struct option *best)
{
    struct offer quote = *on_demand;
    struct pool pool = {1, {&quote}, on_demand, false};
    struct option option;
    quote.purchase = PURCHASE_RESERVED;
    quote.term_months = ASKED_TERM_MONTHS;
    quote.hourly_micros = money_share(on_demand->hourly_micros, share);
    quote.facts.on_demand = NULL;
    return (portfolio_from_source(builder, (struct source){&quote, NULL}, &option, NULL) &&
            option_compare(&option, best) < 0) ||
           (portfolio_from_source(builder, (struct source){&quote, &pool}, &option, NULL) &&
            option_compare(&option, best) < 0);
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

static void ask_of(struct ranking *ranking, struct portfolio_builder *builder,
                   const struct offer *on_demand)
{
    double wins = LOWEST_SHARE;
    double loses = HIGHEST_SHARE;
    if (!would_win(builder, on_demand, wins, ranking->options.items))
        return;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (wins + loses) / 2;
        *(would_win(builder, on_demand, middle, ranking->options.items) ? &wins : &loses) = middle;
    }
    double cents =
        wins * (double)on_demand->hourly_micros / MICROS_PER_CENT / on_demand->chips_per_instance;
    keep(ranking, (struct target_price){on_demand, floor(cents) / 100});
}

void target_prices_find(struct ranking *ranking, struct portfolio_builder *builder)
{
    struct lines tried = {0};
    for (size_t i = 0; i < ranking->options.count && i < 1000 && tried.count < MAX_TRIED; i++) {
        const struct option *option = &ranking->options.items[i];
        size_t before = tried.count;
        if (option->strategy == STRATEGY_SINGLE && offer_is_on_demand(option->lead) &&
            option->lead->origin != ORIGIN_QUOTE && !(option->needs & ~(1U << NEED_UNRESERVED)) &&
            !has_commitment(ranking->plan->catalog, option->lead))
            lines_add_once(&tried, "%s", option->lead->provider);
        if (tried.count > before)
            ask_of(ranking, builder, option->lead);
    }
    lines_free(&tried);
}
