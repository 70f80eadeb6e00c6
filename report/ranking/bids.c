#include "report/ranking/bids.h"

#include "planner/ledger/signing.h"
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

int bids_ordered_from(const struct option *option, const char *vendor)
{
    struct index quotes = {0};
    for (int i = 0; i < option->purchase_count; i++) {
        const struct offer *offer = offer_on_file(option->purchases[i].offer);
        if (option->purchases[i].order_count && offer->origin == ORIGIN_QUOTE &&
            text_same_name(offer->provider, vendor))
            index_add_number(&quotes, (uintptr_t)offer);
    }
    int count = (int)quotes.count;
    index_free(&quotes);
    return count;
}

bool bids_is_one_vendors(const struct plan *plan, const struct option *option)
{
    bool is_so = option->lead->origin == ORIGIN_QUOTE;
    for (int i = 0; is_so && i < option->purchase_count; i++)
        is_so = text_same_name(option->purchases[i].offer->provider, option->lead->provider) ||
                !signing_purchase(plan, &option->purchases[i]).order_count;
    return is_so;
}

void bid_word_name(const struct bid *bid, struct buffer *out)
{
    const struct offer *offer = bid->offer;
    buffer_printf(out, "%s, %s, %s%s%s", describe_seller(offer).text + 1,
                  offer->model[0] ? offer->model : offer->chip, describe_buy_as(offer).text,
                  offer->region[0] ? " in " : "", offer->region);
}
