#include "report/ranking/offer_rank.h"

#include <math.h>
#include <stdlib.h>

#include "report/describe/describe.h"

/* A quote is matched by its id. The prices that a discount makes all share the discount's id, so
 * each of those is matched by its address. */
static bool goes_by_id(const struct offer *offer)
{
    return offer->id > 0 && !offer->list_micros;
}

static bool is_of(const struct offer *ranked, const struct offer *offer)
{
    return ranked == offer || (goes_by_id(offer) && ranked->id == offer->id);
}

const struct option *offer_rank_option(const struct ranking *ranking, const struct offer *offer)
{
    const struct option *found = NULL;
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        if (!is_of(option->lead, offer))
            continue;
        if (option->strategy == STRATEGY_SINGLE)
            return option;
        found = found ? found : option;
    }
    return found;
}

static void key_offer(struct key *key, const struct offer *offer, bool by_id, bool is_alone)
{
    key_reset(key);
    key_add_number(key, by_id ? -offer->id : (double)(uintptr_t)offer);
    key_add_number(key, is_alone);
}

struct offer_ranks offer_ranks_of(const struct ranking *ranking)
{
    struct offer_ranks offer_ranks = {ranking};
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        for (int by_id = 0; by_id <= (option->lead->id > 0); by_id++) {
            key_offer(&offer_ranks.key, option->lead, by_id, option->strategy == STRATEGY_SINGLE);
            index_intern(&offer_ranks.places, &offer_ranks.key, i);
        }
    }
    return offer_ranks;
}

const struct option *offer_ranks_find(struct offer_ranks *offer_ranks, const struct offer *offer)
{
    for (int is_alone = 1; is_alone >= 0; is_alone--) {
        key_offer(&offer_ranks->key, offer, goes_by_id(offer), is_alone);
        size_t place = index_find(&offer_ranks->places, &offer_ranks->key);
        if (place != INDEX_ABSENT)
            return &offer_ranks->ranking->options.items[place];
    }
    return NULL;
}

void offer_ranks_free(struct offer_ranks *offer_ranks)
{
    index_free(&offer_ranks->places);
    key_free(&offer_ranks->key);
}

static void add_gap(const struct option *option, const struct option *other, struct buffer *out)
{
    bool is_over = option->totals.present_value_cents > other->totals.present_value_cents;
    buffer_printf(out, " In present value it is %s %s %s (%s).", describe_gap(option, other).text,
                  is_over ? "over" : "under", other->rank == 1 ? "the best" : "the next",
                  describe_product(other).text);
}

void offer_rank_option_words(const struct ranking *ranking, const struct option *option,
                             struct buffer *out)
{
    buffer_printf(out, "Ranked %d of %zu%s: %s in total.", option->rank, ranking->options.count,
                  option->strategy == STRATEGY_SINGLE ? "" : " with other purchases",
                  money_cents_compact(option->totals.total_cents).text);
    if (ranking->options.count > 1)
        add_gap(option, &ranking->options.items[option->rank == 1], out);
    if (option->needs)
        buffer_printf(out, " You would have to accept: %s.", describe_needs(option->needs).text);
}

void offer_rank_words(const struct ranking *ranking, const struct offer *offer, struct buffer *out)
{
    const struct option *option = offer_rank_option(ranking, offer);
    if (ranking->is_pending) {
        buffer_printf(out, WORDS_PENDING);
        return;
    }
    if (option) {
        offer_rank_option_words(ranking, option, out);
        return;
    }
    for (size_t i = 0; i < ranking->rejections.count; i++) {
        if (is_of(ranking->rejections.items[i].offer, offer)) {
            buffer_printf(out, "Left out of this plan: %s.", ranking->rejections.items[i].reason);
            return;
        }
    }
    buffer_printf(out, "Not in the ranking%s.",
                  offer->facts.hardware && offer_is_listed(offer)
                      ? ", which lists only the best region and size of each product"
                      : "");
}
