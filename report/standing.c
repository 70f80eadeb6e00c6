#include "report/standing.h"

#include <math.h>
#include <stdlib.h>

#include "report/words.h"

/* A discount stands for all the prices that it makes. */
static bool is_of(const struct offer *ranked, const struct offer *offer)
{
    return ranked == offer || (offer->id > 0 && !offer->list_micros && ranked->id == offer->id);
}

const struct option *standing_option(const struct ranking *ranking, const struct offer *offer)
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

static void add_gap(const struct option *option, const struct option *other, struct buffer *out)
{
    bool is_over = option->totals.present_value_cents > other->totals.present_value_cents;
    buffer_printf(out, " In present value it is %s %s %s (%s).", words_gap(option, other).text,
                  is_over ? "over" : "under", other->rank == 1 ? "the best" : "the next",
                  words_product(other).text);
}

void standing_option_words(const struct ranking *ranking, const struct option *option,
                           struct buffer *out)
{
    buffer_printf(out, "Ranked %d of %zu%s: %s in total.", option->rank, ranking->options.count,
                  option->strategy == STRATEGY_SINGLE ? "" : " with other purchases",
                  money_cents_compact(option->totals.total_cents).text);
    if (ranking->options.count > 1)
        add_gap(option, &ranking->options.items[option->rank == 1], out);
    if (option->needs)
        buffer_printf(out, " You would have to accept: %s.", words_needs(option->needs).text);
}

void standing_words(const struct ranking *ranking, const struct offer *offer, struct buffer *out)
{
    const struct option *option = standing_option(ranking, offer);
    if (option) {
        standing_option_words(ranking, option, out);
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
