#include "planner/rank/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/procure/holdings.h"
#include "planner/rank/advice.h"
#include "planner/rank/cases.h"
#include "planner/rank/monte_carlo.h"
#include "planner/rank/rows.h"

/* The ledger rounds each row to a cent, which the model does not. */
#define ROUNDING_USD 1.0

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

/* Of list prices, only the best region and size of each product is shown. */
static void key_offer(const struct offer *offer, bool lists_all, struct key *key)
{
    key_reset(key);
    key_add_number(key, lists_all || !offer_is_listed(offer) ? (double)(uintptr_t)offer : 0);
    key_add_text(key, offer->provider);
    key_add_text(key, offer->chip);
    key_add_number(key, offer->id);
    key_add_number(key, offer->purchase);
    key_add_number(key, int_max(0, offer->term_months));
}

static bool goes_before(const struct proposal *a, const struct proposal *b)
{
    return !a->needs != !b->needs ? !a->needs : proposal_beats(a, b);
}

/* Spares the offers that a better one of their product hides from being made into options. */
static void drop_hidden_singles(struct rows *rows)
{
    struct index products = {0};
    struct key key = {0};
    size_t kept = 0;
    for (size_t i = 0; i < rows->found.count; i++) {
        const struct proposal *row = rows->found.items[i];
        size_t place = kept;
        if (row->lead) {
            key_offer(row->lead->offer, rows->depth == RANK_ALL, &key);
            place = index_intern(&products, &key, kept);
        }
        if (place == kept || goes_before(row, rows->found.items[place]))
            rows->found.items[place] = row;
        kept += place == kept;
    }
    rows->found.count = kept;
    key_free(&key);
    index_free(&products);
}

/* The bound is on portfolios with no more providers, unless the user accepts any number. */
static void prove(const struct rows *rows, struct option *option)
{
    const struct plan *plan = rows->market->plan;
    const struct proposals *firsts = &rows->firsts;
    int max = plan->scenario.limits.max_providers == BLANK
                  ? firsts->size - 1
                  : int_min(firsts->size - 1, plan->scenario.limits.max_providers);
    int count = plan->scenario.accept >> NEED_MORE_PROVIDERS & 1 ? max : option->provider_count;
    double bound_usd = firsts->bound_usd[count];
    if (option->needs & ~rows->scope.accept & ~(1U << NEED_MORE_PROVIDERS) ||
        !(bound_usd > -(double)INFINITY))
        return;
    for (int i = 0; i <= count; i++)
        if (firsts->best[i] && (double)firsts->best[i]->appraisal.added_value_cents / 100 <
                                   bound_usd * (1 - 1e-6) - ROUNDING_USD)
            return; /* a row has gone outside the model's scope, as a longer bridge can */
    double over_usd = (double)option->added_value_cents / 100 - double_max(0, bound_usd);
    double value_usd = (double)option->totals.present_value_cents / 100;
    option->gap_share = over_usd <= 0 || value_usd <= 0 ? 0 : over_usd / value_usd;
    option->gap_providers = firsts->bound_usd[max] < bound_usd - ROUNDING_USD ? count : BLANK;
}

static bool needs_more_providers(const struct rows *rows, const struct proposal *row)
{
    if (!rows->first || row->needs & ~rows->scope.accept || row == rows->first)
        return false;
    bool is_best_so_far = row == rows->firsts.best[row->provider_count];
    for (int count = 0; count < row->provider_count; count++)
        is_best_so_far &= proposal_beats(row, rows->firsts.best[count]);
    return proposal_beats(row, rows->first) ||
           (is_best_so_far && !proposals_justify(rows->market->plan, &rows->firsts, row));
}

static void add_options(struct ranking *ranking, const struct rows *rows)
{
    const struct plan *plan = ranking->plan;
    int max = plan->scenario.limits.max_providers;
    for (size_t i = 0; i < rows->found.count && !plan_is_stopped(plan); i++) {
        const struct proposal *row = rows->found.items[i];
        struct option option;
        if ((max != BLANK && row->provider_count > max) ||
            !option_of(plan, &row->portfolio, row->lead ? row->lead->offer : NULL, &ranking->arena,
                       &option))
            continue;
        if (needs_more_providers(rows, row))
            option.needs |= 1U << NEED_MORE_PROVIDERS & ~plan->scenario.accept;
        option.needs |= row->needs & 1U << NEED_ESTIMATE;
        option.provider_count = row->provider_count;
        option.rank = (int)i; /* for ties, until it has its own */
        prove(rows, &option);
        LIST_APPEND(&ranking->options, option);
    }
}

static bool is_same_purchase(const struct option *a, const struct option *b)
{
    bool is_same = a->purchase_count == b->purchase_count &&
                   llabs(a->totals.total_cents - b->totals.total_cents) <= 1;
    for (int i = 0; is_same && i < a->purchase_count; i++) {
        is_same = false;
        for (int j = 0; j < b->purchase_count; j++)
            is_same |= a->purchases[i].offer == b->purchases[j].offer;
    }
    return is_same;
}

static bool repeats_listed(const struct ranking *ranking, size_t listed,
                           const struct option *option)
{
    for (size_t i = listed; i-- > 0 && listed - i < 100;)
        if (is_same_purchase(&ranking->options.items[i], option))
            return true;
    return false;
}

/* A quote's best use and plain on-demand are what other options are held against. */
static bool is_yardstick(const struct option *option)
{
    bool is_plain = true;
    for (int i = 0; i < option->purchase_count; i++)
        is_plain &= option->purchases[i].offer->facts.is_held ||
                    offer_is_on_demand(option->purchases[i].offer);
    return is_plain ||
           (option->lead->origin == ORIGIN_QUOTE && option_rests_on(option, option->lead));
}

/* Whether it orders from several quotes, all of one vendor's: what that vendor is compared by. */
static bool is_whole_bid(const struct option *option)
{
    int count = 0;
    for (int i = 0; i < option->purchase_count; i++) {
        const struct offer *offer = option->purchases[i].offer;
        if (option->purchases[i].order_count &&
            (offer->origin != ORIGIN_QUOTE || !text_equal(offer->provider, option->lead->provider)))
            return false;
        count += option->purchases[i].order_count > 0;
    }
    return count > 1;
}

/* Of options with one lead, strategy and number of providers, only the best is listed. One that
 * adds other purchases to its lead is listed only if it beats the lead alone. */
static void list_options(struct ranking *ranking, bool lists_all)
{
    struct index shown = {0};
    struct key key = {0};
    size_t listed = 0;
    for (size_t i = 0; i < ranking->options.count; i++) {
        struct option option = ranking->options.items[i];
        key_offer(option.lead, lists_all, &key);
        key_add_number(&key, is_yardstick(&option));
        key_add_number(&key, is_whole_bid(&option));
        size_t alone = index_find(&shown, &key);
        if (option.strategy != STRATEGY_SINGLE || option.needs >> NEED_MORE_PROVIDERS & 1) {
            key_add_number(&key, option.strategy);
            key_add_number(&key, option.provider_count);
            key_add_number(&key, option.needs);
        }
        bool is_outdone =
            alone != INDEX_ABSENT &&
            ranking->options.items[alone].added_value_cents <= option.added_value_cents;
        if (is_outdone || repeats_listed(ranking, listed, &option) ||
            index_intern(&shown, &key, listed) != listed)
            continue;
        option.rank = (int)listed + 1;
        ranking->options.items[listed++] = option;
    }
    ranking->options.count = listed;
    key_free(&key);
    index_free(&shown);
}

static void drop_repeats(struct ranking *ranking)
{
    size_t listed = 0;
    for (size_t i = 0; i < ranking->options.count; i++) {
        struct option option = ranking->options.items[i];
        option.rank = (int)listed + 1;
        if (!repeats_listed(ranking, listed, &option))
            ranking->options.items[listed++] = option;
    }
    ranking->options.count = listed;
}

static uint64_t deal_number(const struct offer *offer)
{
    offer = offer_on_file(offer);
    return offer->origin == ORIGIN_QUOTE && !offer->list_micros ? (uint64_t)offer->id
                                                                : (uintptr_t)offer;
}

/* An offer that cannot carry the plan is not left out if some option has a use for it. */
static void settle_rejections(struct ranking *ranking)
{
    struct index used = {0};
    size_t kept = 0;
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        for (const struct purchase *p = option->purchases;
             p < option->purchases + option->purchase_count; p++)
            if (p->role != ROLE_FILL_IN && p->role != ROLE_BRIDGE)
                index_add_number(&used, deal_number(p->offer));
    }
    if (ranking->rejections.count)
        qsort(ranking->rejections.items, ranking->rejections.count, sizeof(struct rejection),
              nearer_first);
    for (size_t i = 0; i < ranking->rejections.count; i++) {
        uint64_t number = deal_number(ranking->rejections.items[i].offer);
        if (!index_has_number(&used, number))
            ranking->rejections.items[kept++] = ranking->rejections.items[i];
        index_add_number(&used, number);
    }
    ranking->rejections.count = kept;
    index_free(&used);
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
        for (int l = 0; options[i].lead->origin == ORIGIN_QUOTE &&
                        option_goes_by_lead(&options[i]) && !options[i].list_rank && l < LIKENESSES;
             l++) {
            key_likeness(&key, options[i].lead, l);
            size_t place = index_find(&listed, &key);
            options[i].list_rank = place == INDEX_ABSENT ? 0 : (int)place + 1;
        }
    }
    key_free(&key);
    index_free(&listed);
}

bool ranking_prepare(struct plan *plan, struct error *err)
{
    if (!plan_prepare(plan, err))
        return false;
    sizing_fill_valleys(plan);
    eligible_warn_unmatched(plan, &plan->warnings);
    return holdings_check(plan, err);
}

void ranking_build(struct ranking *ranking, const struct plan *plan, enum ranking_depth depth)
{
    const struct size_cache *earlier = ranking->earlier;
    struct market market;
    *ranking = (struct ranking){.plan = plan};
    market_open(&market, plan, &ranking->arena, earlier);
    struct rows rows = rows_find(&market, ranking, depth);
    drop_hidden_singles(&rows);
    add_options(ranking, &rows);
    if (ranking->options.count)
        qsort(ranking->options.items, ranking->options.count, sizeof(struct option), better_first);
    list_options(ranking, depth == RANK_ALL);
    settle_rejections(ranking);
    if (cases_count(plan) && rows.first && ranking->options.count && depth != RANK_DRAFT) {
        cases_weigh(ranking, &rows);
        qsort(ranking->options.items, ranking->options.count, sizeof(struct option), better_first);
        drop_repeats(ranking);
    }
    for (size_t i = 0; i < ranking->options.count; i++) {
        struct option *option = &ranking->options.items[i];
        option->is_best_use = option->lead->origin == ORIGIN_QUOTE &&
                              option == ranking_best_use(ranking, option->lead);
    }
    pair_quotes_with_list(ranking);
    if (depth <= RANK_ALL && ranking->options.count && !plan_is_stopped(plan)) {
        advice_choose_asks(ranking, market.sizes.quoted_workloads);
        monte_carlo_run(ranking, &market);
        advice_price_asks(ranking);
        advice_find_outlooks(ranking);
    }
    ranking->sizes = market.sizes;
    free(rows.found.items);
    market_close(&market);
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->options.items);
    free(ranking->rejections.items);
    arena_free(&ranking->arena);
    *ranking = (struct ranking){0};
}

const struct option *ranking_best_use(const struct ranking *ranking, const struct offer *offer)
{
    const struct option *found = NULL;
    int best_match = 0;
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        int match = option_uses(option, offer) ? 1 + 2 * offer_is_same_deal(option->lead, offer) +
                                                     option_rests_on(option, offer)
                                               : 0;
        found = match > best_match ? option : found;
        best_match = int_max(best_match, match);
    }
    return found;
}

const struct option *ranking_best_without(const struct ranking *ranking, const struct offer *offer)
{
    for (size_t i = 0; i < ranking->options.count; i++)
        if (!option_uses(&ranking->options.items[i], offer))
            return &ranking->options.items[i];
    return NULL;
}
