#include "planner/ranking.h"

#include <stdlib.h>
#include <string.h>

#include "base/index.h"

static int better_first(const void *a, const void *b)
{
    return option_compare(a, b);
}

static int nearer_first(const void *left, const void *right)
{
    const struct rejection *a = left;
    const struct rejection *b = right;
    int order = order_of(a->kind, b->kind);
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
        const struct offer *offer = option.lead;
        key_reset(&key);
        key_add_text(&key, offer->provider);
        key_add_text(&key, offer->chip);
        key_add_number(&key, offer->purchase);
        key_add_number(&key, int_max(0, offer->term_months));
        key_add_number(&key, offer->id);
        if (!list_all && offer_is_listed(offer) && index_intern(&products, &key, i) != i) {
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
        for (int l = 0; offer->origin != ORIGIN_QUOTE &&
                        l < (offer->purchase == PURCHASE_SPOT ? 1 : LIKENESSES);
             l++) {
            key_likeness(&key, offer, l);
            index_intern(&listed, &key, i);
        }
    }
    for (size_t i = 0; i < ranking->options.count; i++) {
        for (int l = 0;
             options[i].lead->origin == ORIGIN_QUOTE && !options[i].list_rank && l < LIKENESSES;
             l++) {
            key_likeness(&key, options[i].lead, l);
            size_t place = index_find(&listed, &key);
            options[i].list_rank = place == INDEX_ABSENT ? 0 : (int)place + 1;
        }
    }
    key_free(&key);
    index_free(&listed);
}

void ranking_build(struct ranking *ranking, const struct plan *plan, bool list_all)
{
    *ranking = (struct ranking){.plan = plan};
    struct assembler assembler = {.buyer = buyer_new(plan, &ranking->arena)};
    for (size_t i = 0; i < plan->catalog->offers.count; i++) {
        const struct offer *offer = &plan->catalog->offers.items[i];
        struct option option;
        struct refusal why;
        if (option_assemble(&assembler, offer, &option, &why)) {
            LIST_APPEND(&ranking->options, option);
            continue;
        }
        struct rejection rejection = {offer, why.kind,
                                      arena_text(&ranking->arena, why.reason, strlen(why.reason))};
        LIST_APPEND(&ranking->rejections, rejection);
    }
    if (ranking->options.count)
        qsort(ranking->options.items, ranking->options.count, sizeof(struct option), better_first);
    if (ranking->rejections.count)
        qsort(ranking->rejections.items, ranking->rejections.count, sizeof(struct rejection),
              nearer_first);
    list_options(ranking, list_all);
    pair_quotes_with_list(ranking);
}

void ranking_free(struct ranking *ranking)
{
    free(ranking->options.items);
    free(ranking->rejections.items);
    arena_free(&ranking->arena);
    *ranking = (struct ranking){0};
}
