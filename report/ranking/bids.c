#include "report/ranking/bids.h"

#include "report/describe/describe.h"

static void add_bid(const struct ranking *ranking, struct bid bid, struct bids *bids)
{
    if (bid.offer->origin != ORIGIN_QUOTE)
        return;
    for (size_t i = 0; i < bids->count; i++)
        if (bids->items[i].offer->id == bid.offer->id)
            return;
    if (!bid.option || ranking_best_use(ranking, bid.offer) == bid.option)
        LIST_APPEND(bids, bid);
}

struct bids bids_of(const struct ranking *ranking)
{
    struct bids bids = {0};
    for (size_t i = 0; i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        for (int p = 0; p < option->purchase_count; p++)
            add_bid(ranking, (struct bid){option->purchases[p].offer, option}, &bids);
    }
    for (size_t i = 0; i < ranking->rejections.count; i++) {
        const struct rejection *rejection = &ranking->rejections.items[i];
        add_bid(ranking, (struct bid){rejection->offer, NULL, rejection->reason}, &bids);
    }
    return bids;
}

void bid_word_name(const struct bid *bid, struct buffer *out)
{
    const struct offer *offer = bid->offer;
    buffer_printf(out, "%s, %s, %s", describe_seller(offer).text + 1,
                  offer->model[0] ? offer->model : offer->chip, describe_buy_as(offer).text);
}
