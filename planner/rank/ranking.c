#include "planner/rank/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/index.h"
#include "base/thread.h"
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
                        l < (offer->purchase == PURCHASE_SPOT ? 1 : LIKENESSES);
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

static void add_options(struct ranking *ranking, struct portfolio_builder *builder)
{
    const struct plan *plan = ranking->plan;
    struct option option;
    struct refusal why;
    if (!plan->to_buy.count) {
        if (portfolio_of_holdings(builder, &option, &why))
            LIST_APPEND(&ranking->options, option);
        else
            ranking_reject(ranking, plan->held.purchases->offer, &why);
        return;
    }
    ranking_try_offers(ranking, builder);
    if (!targets_are_out_of_reach(ranking))
        add_services(ranking, builder);
    add_split(ranking, builder);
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

enum { MAX_THREADS = 8 };

struct mixed {
    const struct pool *pool;
    struct option option;
};

/* One of `count` equal runs of the offers, and of the stacks. */
struct share {
    struct thread thread;
    size_t index;
    size_t count;
    struct ranking *found;
    struct portfolio_builder *builder;
    int64_t *pure_cents; /* each offer's present value; a share writes only its own */
    LIST_OF(mixed) mixes;
    struct ranking own_found; /* all shares but the first use these two */
    struct portfolio_builder own_assembler;
};

void ranking_reject(struct ranking *ranking, const struct offer *offer, const struct refusal *why)
{
    struct rejection rejection = {offer, why->kind,
                                  arena_text(&ranking->arena, why->reason, strlen(why->reason)),
                                  why->excess};
    LIST_APPEND(&ranking->rejections, rejection);
}

static void try_offers(struct share *share)
{
    const struct catalog *catalog = share->found->plan->catalog;
    size_t end = catalog->offers.count * (share->index + 1) / share->count;
    for (size_t i = catalog->offers.count * share->index / share->count; i < end; i++) {
        const struct offer *offer = catalog_offer_in_turn(catalog, i);
        struct option option;
        struct refusal why;
        bool ok =
            portfolio_from_source(share->builder, (struct source){offer, NULL}, &option, &why);
        share->pure_cents[i] = ok ? option.totals.present_value_cents : INT64_MAX;
        if (ok)
            LIST_APPEND(&share->found->options, option);
        else
            ranking_reject(share->found, offer, &why);
    }
}

static void try_stacks(struct share *share)
{
    const struct pools *pools = share->builder->pools;
    size_t end = pools->count * (share->index + 1) / share->count;
    for (size_t i = pools->count * share->index / share->count; i < end; i++) {
        struct mixed mix = {&pools->items[i]};
        if (portfolio_from_source(share->builder, (struct source){mix.pool->offers[0], mix.pool},
                                  &mix.option, NULL))
            LIST_APPEND(&share->mixes, mix);
    }
}

static void try_share(struct thread *thread)
{
    try_offers((struct share *)thread);
    try_stacks((struct share *)thread);
}

static void start_helper(struct share *share)
{
    const struct plan *plan = share->found->plan;
    share->own_found.plan = plan;
    share->own_assembler = (struct portfolio_builder){
        size_chooser_new(plan, &share->own_found.arena), share->builder->pools};
    share->found = &share->own_found;
    share->builder = &share->own_assembler;
    thread_start(&share->thread);
}

static void finish_helper(struct share *share, struct ranking *ranking)
{
    struct ranking *found = share->found;
    thread_join(&share->thread);
    for (size_t i = 0; i < found->options.count; i++)
        LIST_APPEND(&ranking->options, found->options.items[i]);
    for (size_t i = 0; i < found->rejections.count; i++)
        LIST_APPEND(&ranking->rejections, found->rejections.items[i]);
    arena_adopt(&ranking->arena, &found->arena);
    free(found->options.items);
    free(found->rejections.items);
}

/* A mix is listed if it beats each of its offers alone. An owned base need only beat owning it all.
 */
static bool earns_its_place(const struct mixed *mix, const struct offer *offers,
                            const int64_t *pure_cents)
{
    const struct pool *pool = mix->pool;
    int64_t cents = mix->option.totals.present_value_cents;
    bool wins = !pool->peak || mix->option.strategy == STRATEGY_OWNED_BASE ||
                cents < pure_cents[pool->peak - offers];
    for (int i = 0; i < pool->count; i++)
        wins &= cents < pure_cents[pool->offers[i] - offers];
    return wins;
}

void ranking_try_offers(struct ranking *ranking, struct portfolio_builder *builder)
{
    const struct catalog *catalog = ranking->plan->catalog;
    int worth = int_min(MAX_THREADS, (int)(catalog->offers.count / OFFERS_PER_THREAD));
    size_t count = (size_t)int_max(1, int_min(worth, ranking->plan->max_threads));
    int64_t *pure_cents = alloc_zeroed(catalog->offers.count, sizeof *pure_cents);
    struct share shares[MAX_THREADS];
    for (size_t i = 0; i < count; i++)
        shares[i] = (struct share){{try_share}, i, count, ranking, builder, pure_cents};
    for (size_t i = 1; i < count; i++)
        start_helper(&shares[i]);
    try_share(&shares[0].thread);
    for (size_t i = 1; i < count; i++)
        finish_helper(&shares[i], ranking);
    for (struct share *share = shares; share < shares + count; share++) {
        for (size_t i = 0; i < share->mixes.count; i++)
            if (earns_its_place(&share->mixes.items[i], catalog->offers.items, pure_cents))
                LIST_APPEND(&ranking->options, share->mixes.items[i].option);
        free(share->mixes.items);
    }
    free(pure_cents);
}
