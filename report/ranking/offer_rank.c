#include "report/ranking/offer_rank.h"

#include <math.h>
#include <stdlib.h>

#include "report/describe/describe.h"
#include "report/ranking/shortlist.h"

const struct option *offer_rank_option(const struct ranking *ranking, const struct offer *offer)
{
    if (offer->origin == ORIGIN_QUOTE && !offer->list_micros)
        return ranking_best_use(ranking, offer);
    for (size_t i = 0; i < ranking->options.count; i++)
        if (offer_on_file(ranking->options.items[i].lead) == offer_on_file(offer))
            return &ranking->options.items[i];
    return NULL;
}

static void add_gap(const struct option *option, const struct option *other, struct buffer *out)
{
    bool is_over = option->totals.present_value_cents > other->totals.present_value_cents;
    buffer_printf(out, " In present value it is %s %s %s (%s).", describe_gap(option, other).text,
                  is_over ? "over" : "under", other->rank == 1 ? "the best" : "the next",
                  describe_product(other).text);
}

struct label offer_rank_share(const struct plan *plan, const struct option *option,
                              const struct offer *offer)
{
    if (!shortlist_is_shared(option) && offer_is_same_deal(option->lead, offer))
        return (struct label){""};
    return label_printf(", carrying %.8s of the work",
                        describe_work_share(option_work_share(plan, option, offer)).text);
}

static void word_place(const struct ranking *ranking, const struct option *option,
                       const struct offer *offer, struct buffer *out)
{
    buffer_printf(out, "Ranked %d of %zu%s: %s in total.", option->rank, ranking->options.count,
                  offer_rank_share(ranking->plan, option, offer).text,
                  money_cents_compact(option->totals.total_cents).text);
    if (ranking->options.count > 1)
        add_gap(option, &ranking->options.items[option->rank == 1], out);
    if (option->needs)
        buffer_printf(out, " You would have to accept: %s.", describe_needs(option->needs).text);
}

void offer_rank_option_words(const struct ranking *ranking, const struct option *option,
                             struct buffer *out)
{
    word_place(ranking, option, option->lead, out);
}

void offer_rank_words(const struct ranking *ranking, const struct offer *offer, struct buffer *out)
{
    const struct option *option = offer_rank_option(ranking, offer);
    if (ranking->is_pending) {
        buffer_printf(out, WORDS_PENDING);
        return;
    }
    if (option) {
        word_place(ranking, option, offer, out);
        return;
    }
    for (size_t i = 0; i < ranking->rejections.count; i++) {
        if (offer->list_micros ? ranking->rejections.items[i].offer == offer
                               : offer_is_same_deal(ranking->rejections.items[i].offer, offer)) {
            buffer_printf(out, "Left out of this plan: %s.", ranking->rejections.items[i].reason);
            return;
        }
    }
    buffer_printf(out, "Not in the ranking%s.",
                  offer->facts.hardware && offer_is_listed(offer)
                      ? ", which lists only the best region and size of each product"
                      : "");
}
