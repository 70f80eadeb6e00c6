/* A fixed portfolio's cost is a straight line in an offer's price, and the best over all portfolios
 * lies under every such line. So the price at which one portfolio ties with the rival is never too
 * high. Planning afresh at that price gives a better portfolio and a higher price, until it gives
 * the same one (Dinkelbach's method). */
#include "planner/rank/price_to_win.h"

#include <math.h>
#include <stdlib.h>

#include "planner/rank/breakeven.h"
#include "planner/rank/rows.h"

enum { MAX_PLANS = 6 };
/* Where planning starts if nothing is learnt at the quoted price. */
#define TOKEN_FACTOR 0.02
struct contest {
    struct market *market;
    const struct offer *offer;
    const struct option *rival;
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
    scope = scope_requiring(market, &scope, (struct selection){source});
    const struct proposal *best = search_best(market, &scope, EFFORT_GOOD);
    struct arena arena = {0};
    struct option option;
    double tie = 0;
    if (best && option_of(market->plan, &best->portfolio, source->offer, &arena, &option))
        tie = factor * breakeven_factor_for(market->plan, &option, c->rival->added_value_cents);
    arena_free(&arena);
    return isnan(tie) ? 0 : tie;
}

static double winning_factor(const struct contest *c)
{
    double factor = plan_at(c, 1);
    if (factor == 0)
        factor = plan_at(c, TOKEN_FACTOR);
    for (int plans = 1; factor > 0 && plans < MAX_PLANS; plans++) {
        double next = plan_at(c, factor);
        if (next < factor * (1 + 1e-5))
            break;
        factor = next;
    }
    return factor > 0 ? factor : (double)NAN;
}

/* An option that has the offer beside other commitments may win at a higher price than its best use
 * does. Each further provider has to earn its place. 0 if there is none. */
static double factor_among_others(const struct ranking *ranking, const struct offer *offer,
                                  const struct option *rival)
{
    enum { MOST_TRIED = 4 };
    double kept_share = 1 - ranking->plan->scenario.assumptions.provider_saving_share;
    double best = 0;
    int tried = 0;
    for (size_t i = 0; i < ranking->options.count && tried < MOST_TRIED; i++) {
        struct option option = ranking->options.items[i];
        if (option.needs & ~(rival->needs | 1U << NEED_MORE_PROVIDERS) ||
            !option_uses(&option, offer) || option_rests_on(&option, offer))
            continue;
        for (int p = 0; p < option.purchase_count; p++)
            if (offer_is_same_deal(option.purchases[p].offer, offer))
                option.lead = option.purchases[p].offer;
        double cents = (double)rival->added_value_cents *
                       pow(kept_share, int_max(0, option.provider_count - rival->provider_count));
        best = fmax(best, breakeven_factor_for(ranking->plan, &option, llround(cents)));
        tried++;
    }
    return best;
}

struct price_to_win price_to_win_of(const struct ranking *ranking, const struct offer *offer)
{
    struct price_to_win price = {ranking_best_without(ranking, offer), NAN, BLANK};
    struct arena arena = {0};
    struct market market;
    if (!price.rival)
        return price;
    market_open(&market, ranking->plan, &arena, &ranking->sizes);
    price.factor = winning_factor(&(struct contest){&market, offer, price.rival});
    double shared = factor_among_others(ranking, offer, price.rival);
    price.factor = shared > 0 ? fmax(price.factor, shared) : price.factor;
    if (!isnan(price.factor) && (offer_is_owned(offer) || offer->upfront_micros <= 0))
        price.micros = llround(price.factor * (double)(offer_is_owned(offer)
                                                           ? offer->upfront_micros
                                                           : offer_effective_hourly_micros(offer)));
    market_close(&market);
    arena_free(&arena);
    return price;
}
