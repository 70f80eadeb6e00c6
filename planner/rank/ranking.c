#include "planner/rank/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "planner/procure/eligibility.h"
#include "planner/procure/holdings.h"
#include "planner/rank/monte_carlo.h"
#include "planner/rank/target_price.h"

static int better_first(const void *a, const void *b)
{
    return option_compare(a, b);
}

static int nearer_first(const void *left, const void *right)
{
    const struct rejection *a = left;
    const struct rejection *b = right;
    int order = order_of(a->kind, b->kind);
    order = order ? order : (a->excess > b->excess) - (a->excess < b->excess);
    order = order ? order : strcmp(a->reason, b->reason);
    return order ? order : (a->offer > b->offer) - (a->offer < b->offer);
}

static bool buys_from(const struct option *option, const struct offer *offer)
{
    for (int i = 0; i < option->purchase_count; i++)
        if (option->purchases[i].offer == offer)
            return true;
    return false;
}

/* With several chips in a plan, the best offer of each leads to the same set of purchases. */
static bool repeats_listed(const struct ranking *ranking, size_t listed,
                           const struct option *option)
{
    for (size_t i = listed; option->purchase_count > 1 && i-- > 0;) {
        const struct option *other = &ranking->options.items[i];
        if (llabs(other->totals.present_value_cents - option->totals.present_value_cents) > 1)
            return false;
        if (buys_from(other, option->lead) && buys_from(option, other->lead))
            return true;
    }
    return false;
}

static void list_options(struct ranking *ranking, bool list_all)
{
    struct index products = {0};
    struct key key = {0};
    size_t listed = 0;
    for (size_t i = 0; i < ranking->options.count; i++) {
        struct option option = ranking->options.items[i];
        bool may_hide =
            !list_all && (offer_is_listed(option.lead) || option.strategy != STRATEGY_SINGLE);
        if (may_hide)
            option_key_product(&option, &key);
        if (may_hide && index_intern(&products, &key, i) != i) {
            ranking->unlisted++;
        } else if (!repeats_listed(ranking, listed, &option)) {
            option.rank = (int)listed + 1;
            ranking->options.items[listed++] = option;
        }
    }
    ranking->options.count = listed;
    key_free(&key);
    index_free(&products);
}

/* From the nearest match to the loosest: the same terms, the same length, any rental but spot. */
enum { LIKENESSES = 3 };

static void key_likeness(struct key *key, const struct offer *offer, int likeness)
{
    key_reset(key);
    key_add_text(key, offer->provider);
    key_add_text(key, offer->chip);
    key_add_number(key, likeness < 2 ? int_max(0, offer->term_months) : BLANK);
    key_add_number(key, likeness < 1 ? offer->purchase : BLANK);
}

static void pair_quotes_with_list(struct ranking *ranking)
{
    struct index listed = {0};
    struct key key = {0};
    struct option *options = ranking->options.items;
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct offer *offer = options[i].lead;
        for (int l = 0; offer->origin != ORIGIN_QUOTE && options[i].strategy == STRATEGY_SINGLE &&
                        l < (offer_is_spot(offer) ? 1 : LIKENESSES);
             l++) {
            key_likeness(&key, offer, l);
            index_intern(&listed, &key, i);
        }
    }
    for (size_t i = 0; i < ranking->options.count; i++) {
        for (int l = 0;
             options[i].lead->origin == ORIGIN_QUOTE && options[i].strategy == STRATEGY_SINGLE &&
             !options[i].list_rank && l < LIKENESSES;
             l++) {
            key_likeness(&key, options[i].lead, l);
            size_t place = index_find(&listed, &key);
            options[i].list_rank = place == INDEX_ABSENT ? 0 : (int)place + 1;
        }
    }
    key_free(&key);
    index_free(&listed);
}

/* A service promises no latency, so it is no way round targets that no machine can meet. */
static bool targets_are_out_of_reach(const struct ranking *ranking)
{
    const struct scenario *scenario = &ranking->plan->scenario;
    enum refusal_kind nearest = REFUSED_BY_FILTER;
    for (size_t i = 0; i < ranking->rejections.count; i++)
        if (ranking->rejections.items[i].kind < nearest)
            nearest = ranking->rejections.items[i].kind;
    return !ranking->options.count && nearest == REFUSED_BY_SIZE &&
           !(scenario->accept & 1U << NEED_API) && !(scenario->only.purchase & 1U << PURCHASE_API);
}

static void add_services(struct ranking *ranking, struct portfolio_builder *builder)
{
    const struct catalog *catalog = ranking->plan->catalog;
    struct lines providers = {0};
    for (size_t i = 0; i < catalog->rates.count; i++)
        if (catalog->rates.items[i].kind == RATE_API_INPUT)
            lines_add_once(&providers, "%s", catalog->rates.items[i].provider);
    for (size_t i = 0; i < providers.count; i++) {
        struct option option;
        if (portfolio_of_token_services(builder, providers.items[i], &option))
            LIST_APPEND(&ranking->options, option);
    }
    lines_free(&providers);
}

/* It is no option of its own if it all goes to one offer, or comes to the same as another. */
static void add_split(struct ranking *ranking, struct portfolio_builder *builder)
{
    struct option split;
    if (ranking->plan->to_buy.count < 2 || !portfolio_split(builder, &split))
        return;
    bool is_new = false;
    for (int i = 0; i < split.purchase_count; i++)
        is_new |= split.purchases[i].role == ROLE_MAIN && split.purchases[i].offer != split.lead;
    for (size_t i = 0; is_new && i < ranking->options.count; i++)
        is_new = llabs(ranking->options.items[i].totals.present_value_cents -
                       split.totals.present_value_cents) > 1;
    if (is_new)
        LIST_APPEND(&ranking->options, split);
}

static void reject(struct ranking *ranking, const struct offer *offer, const struct refusal *why)
{
    struct rejection rejection = {offer, why->kind,
                                  arena_text(&ranking->arena, why->reason, strlen(why->reason)),
                                  why->excess};
    LIST_APPEND(&ranking->rejections, rejection);
}

/* A mix is listed if it beats each of its offers alone. An owned base need only beat owning it all.
 */
static bool earns_its_place(const struct option *mix, const struct pool *pool,
                            const struct offer *offers, const int64_t *alone_cents)
{
    int64_t cents = mix->totals.present_value_cents;
    bool wins = !pool->peak || mix->strategy == STRATEGY_OWNED_BASE ||
                cents < alone_cents[pool->peak - offers];
    for (int i = 0; i < pool->count; i++)
        wins &= cents < alone_cents[pool->offers[i] - offers];
    return wins;
}

/* Tries every offer alone, and every pool as a mix. */
static void try_offers(struct ranking *ranking, struct portfolio_builder *builder)
{
    const struct catalog *catalog = ranking->plan->catalog;
    const struct pools *pools = builder->pools;
    int64_t *alone_cents = alloc_zeroed(catalog->offers.count, sizeof *alone_cents);
    struct option option;
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        struct refusal why;
        bool ok = portfolio_from_source(builder, (struct source){offer, NULL}, &option, &why);
        alone_cents[i] = ok ? option.totals.present_value_cents : INT64_MAX;
        if (ok)
            LIST_APPEND(&ranking->options, option);
        else
            reject(ranking, offer, &why);
    }
    for (const struct pool *pool = pools->items; pool < pools->items + pools->count; pool++)
        if (portfolio_from_source(builder, (struct source){pool->offers[0], pool}, &option, NULL) &&
            earns_its_place(&option, pool, catalog->offers.items, alone_cents))
            LIST_APPEND(&ranking->options, option);
    free(alone_cents);
}

static void add_options(struct ranking *ranking, struct portfolio_builder *builder)
{
    const struct plan *plan = ranking->plan;
    struct option option;
    struct refusal why;
    if (!plan->to_buy.count) {
        if (portfolio_of_holdings(builder, &option, &why))
            LIST_APPEND(&ranking->options, option);
        else
            reject(ranking, plan->held.purchases->offer, &why);
        return;
    }
    try_offers(ranking, builder);
    if (!targets_are_out_of_reach(ranking))
        add_services(ranking, builder);
    add_split(ranking, builder);
}

bool ranking_prepare(struct plan *plan, struct error *err)
{
    if (!plan_prepare(plan, err))
        return false;
    eligible_warn_unmatched(plan, &plan->warnings);
    return holdings_allot(plan, err);
}

void ranking_build(struct ranking *ranking, const struct plan *plan, enum ranking_depth depth)
{
    *ranking = (struct ranking){.plan = plan};
    struct pools pools = pools_find(plan);
    struct portfolio_builder builder = {size_chooser_new(plan, &ranking->arena), &pools};
    add_options(ranking, &builder);
    if (ranking->options.count)
        qsort(ranking->options.items, ranking->options.count, sizeof(struct option), better_first);
    if (ranking->rejections.count)
        qsort(ranking->rejections.items, ranking->rejections.count, sizeof(struct rejection),
              nearer_first);
    list_options(ranking, depth == RANK_ALL);
    pair_quotes_with_list(ranking);
    if (depth != RANK_ORDER_ONLY && ranking->options.count && !plan_is_stopped(plan)) {
        target_prices_find(ranking, &builder);
        monte_carlo_run(ranking);
    }
    free(pools.items);
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->options.items);
    free(ranking->rejections.items);
    arena_free(&ranking->arena);
    *ranking = (struct ranking){0};
}
