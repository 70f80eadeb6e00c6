/* Which options a business case compares, why each lost, and what each pays. */
#include <stdlib.h>

#include "finance/price_source.h"
#include "planner/catalog/price_check.h"
#include "planner/catalog/rounds.h"
#include "planner/ledger/cash.h"
#include "report/approval/case_parts.h"
#include "report/describe/describe.h"
#include "report/ranking/bids.h"
#include "report/ranking/breakeven.h"
#include "report/ranking/comparison.h"

enum { MAX_CHARTED = 3, MAX_IN_MEMO = 6, NEXT_BEST = 5 };

void case_word_needs(unsigned needs, struct buffer *out)
{
    const char *between = "";
    for (int need = 0; need < NEED_COUNT; need++) {
        if (needs & 1U << need) {
            buffer_printf(out, "%s%s", between, need_meanings[need]);
            between = ", and ";
        }
    }
}

const struct option *case_runner_up(const struct ranking *ranking, const struct option *option)
{
    return ranking->options.count > 1 ? &ranking->options.items[option->rank == 1] : NULL;
}

static void pick(struct shortlist *list, const struct option *option)
{
    if (option && shortlist_find(list, option) < 0)
        LIST_APPEND(list, option);
}

static const struct option *cheapest_of(const struct ranking *ranking)
{
    const struct option *cheapest = ranking->options.items;
    for (size_t i = 0; i < ranking->options.count; i++)
        if (ranking->options.items[i].totals.present_value_cents <
            cheapest->totals.present_value_cents)
            cheapest = &ranking->options.items[i];
    return cheapest;
}

/* Those that an approver would ask about first come first. */
static struct shortlist worth_comparing(const struct ranking *ranking, const struct option *option)
{
    struct shortlist list = {0};
    struct shortlist quoted = {0};
    struct kind_best kinds[KIND_COUNT];
    pick(&list, option);
    pick(&list, case_runner_up(ranking, option));
    pick(&list, breakeven_rival(ranking, option));
    pick(&list, cheapest_of(ranking));
    ranking_best_by_kind(ranking, kinds);
    pick(&list,
         kinds[0].option && !kinds[0].option->needs ? kinds[0].option : NULL); /* on demand */
    bool has_quotes = comparison_fill(ranking, &quoted) > 0;
    for (size_t i = 0; has_quotes && i < quoted.count; i++)
        pick(&list, quoted.items[i]);
    free(quoted.items);
    for (enum uncertainty uncertainty = 0; option->rank == 1 && uncertainty < UNCERTAINTY_COUNT;
         uncertainty++)
        if (ranking->tornado[uncertainty].winner_rank)
            pick(&list, &ranking->options.items[ranking->tornado[uncertainty].winner_rank - 1]);
    for (size_t i = 0; i < KIND_COUNT; i++)
        pick(&list, kinds[i].option && !kinds[i].option->needs ? kinds[i].option : NULL);
    for (size_t i = 0; i < ranking->options.count; i++)
        if (i < NEXT_BEST || ranking->options.items[i].is_best_use)
            pick(&list, &ranking->options.items[i]);
    for (size_t i = 0; i < KIND_COUNT; i++)
        pick(&list, kinds[i].option);
    return list;
}

static void word_verdict(const struct option *other, const struct option *chosen,
                         struct buffer *out)
{
    int64_t base = chosen->totals.present_value_cents;
    int64_t gap = other->totals.present_value_cents - base;
    unsigned further_needs = other->needs & ~chosen->needs;
    if (other == chosen) {
        buffer_printf(out, chosen->rank == 1 ? "Requested, and recommended." : "Requested.");
        return;
    }
    if (other->rank < chosen->rank)
        buffer_printf(out, other->rank == 1 ? "Ranks first. " : "Ranks higher. ");
    if (gap && base > 0)
        buffer_printf(out, "Costs %.1f%% %s", 100 * (double)llabs(gap) / (double)base,
                      gap > 0 ? "more" : "less");
    else
        buffer_printf(out, "Costs %s", gap > 0 ? "more" : gap < 0 ? "less" : "the same");
    if (gap > 0 && other->totals.total_cents < chosen->totals.total_cents)
        buffer_printf(out, ", as its smaller total is paid sooner");
    if ((gap < 0) != (other->added_value_cents < chosen->added_value_cents))
        buffer_printf(out, ", though it adds %s to the spend that is promised anyway",
                      gap < 0 ? "no less" : "less");
    if (further_needs) {
        buffer_printf(out, ", %s means ", gap < 0 ? "but" : "and");
        case_word_needs(further_needs, out);
    } else if (chosen->needs & ~other->needs) {
        buffer_printf(out, ", without this option's condition (%s)",
                      describe_needs(chosen->needs & ~other->needs).text);
    }
    buffer_printf(out, ".");
}

static void add_option(struct business_case *business_case, const struct plan *plan,
                       const struct shortlist *list, size_t place)
{
    const struct option *option = list->items[place];
    struct buffer description = {0};
    struct buffer verdict = {0};
    describe_option(plan, option, &description);
    word_verdict(option, list->items[0], &verdict);
    if (option->is_best_use && shortlist_is_shared(option))
        buffer_printf(&verdict, " The quote carries %s of the work.",
                      describe_work_share(option_work_share(plan, option, option->lead)).text);
    struct case_option entry = {
        .rank = option->rank,
        .prominence = place < MAX_CHARTED   ? SHOWN_IN_CHART
                      : place < MAX_IN_MEMO ? SHOWN_IN_MEMO
                                            : SHOWN_IN_WORKBOOK,
        .name = arena_printf(&business_case->arena, "%s", describe_product(option).text),
        .description = buffer_finish(&description, &business_case->arena),
        .gpus = option_gpus(plan, option),
        .total_cents = option->totals.total_cents,
        .present_value_cents = option->totals.present_value_cents,
        .resale_cents = option->totals.resale_cents,
        .verdict = buffer_finish(&verdict, &business_case->arena)};
    LIST_APPEND(&business_case->options, entry);
}

static void add_curves(struct business_case *business_case, const struct plan *plan,
                       const struct shortlist *list)
{
    struct cash cash[MAX_CHARTED];
    int charted = int_min(MAX_CHARTED, (int)list->count);
    int months = plan->horizon_months;
    for (int i = 0; i < charted; i++) {
        cash_of(plan, list->items[i]->purchases, list->items[i]->purchase_count, &cash[i]);
        months = int_max(months, cash[i].months);
    }
    for (int i = 0; i < charted; i++) {
        struct case_point point = {list->items[i]->rank};
        for (int m = 0; m < months; m++) {
            point.month = month_first_day(month_plus(plan->start, m));
            point.cumulative_cents += cash[i].cents[m];
            LIST_APPEND(&business_case->points, point);
        }
    }
}

struct price_sink {
    struct ledger_sink sink;
    struct business_case *business_case;
    const struct plan *plan;
    int rank;
    const struct purchase *purchase;
    size_t places[CATEGORY_COUNT]; /* among the prices, from 1, for that purchase */
};

static struct case_price price_of(const struct price_sink *sink, const struct ledger_row *row,
                                  enum category category)
{
    const struct offer *offer = row->purchase->offer;
    struct arena *arena = &sink->business_case->arena;
    struct buffer source = {0};
    struct case_price price = {
        .rank = sink->rank,
        .provider = arena_printf(arena, "%s", describe_provider(offer->provider)),
        .item = arena_printf(arena, "%s", row->rate ? row->rate->item : offer->instance),
        .purchase = arena_printf(arena, "%s", describe_buy_as(offer).text),
        .category = categories[category].name,
        .unit = arena_printf(arena, "%s", row->unit),
        .low_micros = row->unit_price_micros,
        .high_micros = row->unit_price_micros};
    ledger_price_source(sink->plan, row, &source, &price.as_of);
    price.source = buffer_finish(&source, arena);
    return price;
}

static void take_price(struct ledger_sink *ledger, const struct ledger_row *row)
{
    struct price_sink *sink = (struct price_sink *)ledger;
    enum category category = row->category == CATEGORY_UNUSED ? CATEGORY_COMPUTE : row->category;
    if (!row->unit || row->unit_price_micros <= 0)
        return;
    if (row->purchase != sink->purchase)
        *sink = (struct price_sink){sink->sink, sink->business_case, sink->plan, sink->rank,
                                    row->purchase};
    if (!sink->places[category]) {
        LIST_APPEND(&sink->business_case->prices, price_of(sink, row, category));
        sink->places[category] = sink->business_case->prices.count;
    }
    struct case_price *price = &sink->business_case->prices.items[sink->places[category] - 1];
    if (row->unit_price_micros < price->low_micros)
        price->low_micros = row->unit_price_micros;
    if (row->unit_price_micros > price->high_micros)
        price->high_micros = row->unit_price_micros;
}

static void add_prices(struct business_case *business_case, const struct plan *plan,
                       const struct option *option)
{
    struct price_sink sink = {{take_price}, business_case, plan, option->rank};
    ledger_write(plan, option->purchases, option->purchase_count, &sink.sink);
}

static int by_place(const void *left, const void *right)
{
    return ((const struct case_option *)left)->rank - ((const struct case_option *)right)->rank;
}

void case_add_options(struct business_case *business_case, const struct ranking *ranking,
                      const struct option *option)
{
    struct shortlist list = worth_comparing(ranking, option);
    for (size_t i = 0; i < list.count; i++)
        add_option(business_case, ranking->plan, &list, i);
    add_curves(business_case, ranking->plan, &list);
    free(list.items);
    qsort(business_case->options.items, business_case->options.count,
          sizeof *business_case->options.items, by_place);
    add_prices(business_case, ranking->plan, option);
    for (size_t i = 0; i < business_case->options.count; i++)
        if (business_case->options.items[i].rank != option->rank)
            add_prices(business_case, ranking->plan,
                       &ranking->options.items[business_case->options.items[i].rank - 1]);
}

static void word_outcome(const struct ranking *ranking, const struct bid *bid,
                         const struct option *chosen, struct buffer *out)
{
    const struct offer *revision = round_after(ranking->plan->catalog, bid->offer);
    if (revision)
        buffer_printf(out, "Since revised. ");
    if (!bid->option)
        buffer_printf(out, "Left out: %s.", bid->reason);
    else if (option_uses(chosen, bid->offer))
        buffer_printf(
            out, "Chosen, for %s of the work.",
            describe_work_share(option_work_share(ranking->plan, chosen, bid->offer)).text);
    else
        word_verdict(bid->option, chosen, out);
}

void case_add_bids(struct business_case *business_case, const struct ranking *ranking,
                   const struct option *option)
{
    struct bids bids = bids_of(ranking);
    for (size_t i = 0; i < bids.count; i++) {
        const struct bid *bid = &bids.items[i];
        bool is_chosen = option_uses(option, bid->offer);
        const struct option *use = is_chosen ? option : bid->option;
        struct buffer name = {0};
        struct buffer price = {0};
        struct buffer outcome = {0};
        bid_word_name(bid, &name);
        if (offer_is_owned(bid->offer) || offer_is_per_token(bid->offer) ||
            !offer_is_priced(bid->offer))
            describe_price(bid->offer, &price);
        else
            buffer_printf(&price, "$%.2f a GPU-hour", price_check_usd_per_chip(bid->offer));
        word_outcome(ranking, bid, option, &outcome);
        struct case_bid entry = {
            use ? use->rank : 0,
            arena_printf(&business_case->arena, "%s", describe_provider(bid->offer->provider)),
            buffer_finish(&name, &business_case->arena),
            buffer_finish(&price, &business_case->arena),
            use ? use->totals.total_cents : 0,
            buffer_finish(&outcome, &business_case->arena),
            is_chosen ? ANSWER_YES : ANSWER_NO};
        LIST_APPEND(&business_case->bids, entry);
    }
    free(bids.items);
}
