#include "report/ranking/ranking_text.h"

#include <math.h>

#include <stdlib.h>

#include "planner/catalog/rounds.h"
#include "planner/ledger/forecast.h"
#include "planner/rank/risks.h"
#include "report/describe/describe.h"
#include "report/ranking/asks.h"
#include "report/ranking/bids.h"
#include "report/ranking/headline.h"
#include "report/ranking/recommendation.h"

enum { MAX_OFFERS_NAMED = 4, MAX_QUOTES_TOLD = 40, KIND_WIDTH = 16 };

/* A quote's orders in other regions count too, as they do in its share of the work. */
static int gpus_on(const struct option *option, const struct offer *offer)
{
    int gpus = 0;
    int elsewhere = 0;
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++) {
        if (p->offer == offer)
            gpus = int_max(gpus, purchase_gpus(p));
        else if (offer_is_same_deal(p->offer, offer) && text_equal(p->offer->chip, offer->chip))
            elsewhere += purchase_gpus(p);
    }
    return gpus + elsewhere;
}

static void word_best(const struct plan *plan, const struct kind_best *best, struct buffer *out)
{
    const struct option *option = best->option;
    const struct offer *offer = best->offer;
    bool is_system = offer_is_owned(offer) && offer->origin == ORIGIN_BUILT_IN;
    buffer_printf(out, "%7s  #%-3d ", money_cents_compact(option->totals.total_cents).text,
                  option->rank);
    if (offer->facts.service)
        buffer_printf(out, "%s", offer->provider);
    else
        buffer_printf(out, "%s %s %s %s", number_grouped(gpus_on(option, offer), 0).text,
                      offer->chip, is_system ? "in" : "at",
                      is_system ? offer->instance : describe_seller(offer).text);
    if (option->strategy == STRATEGY_MIX)
        buffer_printf(out, ", %s", describe_option_buy_as(option).text);
    else if (offer_is_commitment(offer))
        buffer_printf(out, ", %s", number_of(offer->term_months, "month").text);
    if (option->strategy != STRATEGY_MIX && shortlist_is_shared(option))
        buffer_printf(out, " (%s of the work), and others",
                      describe_work_share(option_work_share(plan, option, offer)).text);
    if (option->needs)
        buffer_printf(out, "; needs %s", describe_needs(option->needs).text);
}

/* A block lasts some weeks, and a system takes months to come. */
static bool could_apply(const struct plan *plan, const struct offer *offer)
{
    for (int w = 0; offer_is_block(offer) && w < plan->scenario.workload_count; w++)
        if (plan->jobs.items[w].hours > (double)offer->max_days * HOURS_PER_DAY &&
            !plan_is_run(plan, w))
            return false;
    return !offer_is_owned(offer) || offer_ready_month(plan, offer) < plan->horizon_months;
}

void kinds_to_lines(const struct ranking *ranking, int width, struct lines *out)
{
    struct kind_best best[KIND_COUNT];
    ranking_best_by_kind(ranking, best);
    lines_add(out, "Best of each kind:");
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        const struct rejection *miss = best[kind].rejection;
        struct buffer text = {0};
        if (best[kind].option)
            word_best(ranking->plan, &best[kind], &text);
        else if (miss && miss->kind != REFUSED_BY_FILTER && could_apply(ranking->plan, miss->offer))
            buffer_printf(&text, "none. %s: %s", offer_item(miss->offer), miss->reason);
        if (text.length)
            lines_wrap(out, label_printf("  %-*s", KIND_WIDTH, best[kind].kind).text, text.bytes,
                       width);
        buffer_free(&text);
    }
}

static void add_sentences(const struct ranking *ranking,
                          void (*write)(const struct ranking *, struct lines *), const char *title,
                          int width, struct lines *out)
{
    struct lines sentences = {0};
    write(ranking, &sentences);
    if (title && sentences.count)
        lines_add(out, "%s", title);
    for (size_t i = 0; i < sentences.count; i++)
        lines_wrap(out, "  - ", sentences.items[i], width);
    lines_free(&sentences);
}

static void add_table(const struct ranking *ranking, const struct shortlist *list, int width,
                      struct lines *out)
{
    struct table table = shortlist_table(ranking, list, false);
    struct lines rows = {0};
    table_to_lines(&table, width, &rows);
    lines_add(out, "%s", rows.items[0]);
    for (size_t i = 0; i < list->count; i++) {
        const char *heading = shortlist_heading(ranking, list, i);
        if (heading)
            lines_add(out, "%s", heading);
        lines_add(out, "%s", rows.items[i + 1]);
    }
    lines_free(&rows);
    table_free(&table);
}

static void add_marks(const struct shortlist *list, const struct plan *plan, int width,
                      struct lines *out)
{
    struct risks risks = {0};
    for (size_t i = 0; i < list->count; i++)
        risks_of_option(plan, list->items[i], &risks);
    for (int risk = 0; risk < RISK_OTHER; risk++)
        if (risks.counts[risk])
            lines_wrap(out, label_printf("!%s: ", risk_marks[risk].word).text,
                       risk_marks[risk].meaning, width);
    risks_free(&risks);
}

static void add_legend(const struct shortlist *list, const struct plan *plan, int width,
                       struct lines *out)
{
    unsigned needs = 0;
    bool has_quote = false;
    bool has_several = false;
    for (size_t i = 0; i < list->count; i++) {
        needs |= list->items[i]->needs;
        has_quote |= list->items[i]->lead->origin == ORIGIN_QUOTE;
        has_several |= list->items[i]->purchase_count > 1;
    }
    struct buffer key = {0};
    buffer_printf(&key, "Ordered by %spresent value%s.%s%s",
                  plan->scenario.promises.count ? "added " : "",
                  plan->cases ? ", as a mean over the cases" : "", has_quote ? " * a quote." : "",
                  has_several ? " + with other purchases." : "");
    lines_wrap(out, "", key.bytes, width);
    buffer_free(&key);
    if (list->count && list->items[0]->chances)
        lines_wrap(out, "Wins: ",
                   needs ? "the share of trials in which it is cheapest; with needs, in which it "
                           "beats all that have none"
                         : "the share of trials in which it is cheapest",
                   width);
    add_marks(list, plan, width, out);
    for (int need = 0; need < NEED_COUNT; need++)
        if (needs & 1U << need)
            lines_wrap(out, label_printf("%s: ", need_names[need]).text, need_meanings[need],
                       width);
}

/* Only two options that each put all that they can on one offer tell how two prices compare. */
static void word_against_list(const struct ranking *ranking, const struct option *best_use,
                              const struct offer *offer, struct buffer *out)
{
    const struct option *alone = ranking->options.items;
    const struct option *end = alone + ranking->options.count;
    while (alone < end &&
           !(alone->strategy == STRATEGY_SINGLE && offer_is_same_deal(alone->lead, offer)))
        alone++;
    if (alone == end || offer_is_per_token(offer))
        return;
    const struct option *listed =
        alone->list_rank ? &ranking->options.items[alone->list_rank - 1] : NULL;
    if (!listed || listed->totals.present_value_cents <= 0)
        return;
    double over =
        (double)alone->totals.present_value_cents / (double)listed->totals.present_value_cents - 1;
    buffer_printf(out, "; %s%.0f%% %s their list price, %s (option %d, %s)",
                  alone == best_use ? "" : label_printf("alone (option %d), ", alone->rank).text,
                  100 * fabs(over), over > 0 ? "over" : "under", describe_buy_as(listed->lead).text,
                  listed->rank, money_cents_compact(listed->totals.total_cents).text);
}

static void word_best_use(const struct ranking *ranking, const struct option *option,
                          const struct offer *offer, struct buffer *out)
{
    const struct option *first = ranking->options.items;
    buffer_printf(out, "option %d, %s", option->rank,
                  money_cents_compact(option->totals.total_cents).text);
    if (shortlist_is_shared(option) || !offer_is_same_deal(option->lead, offer))
        buffer_printf(out, " with %s of the work on it",
                      describe_work_share(option_work_share(ranking->plan, option, offer)).text);
    word_against_list(ranking, option, offer, out);
    if (option != first && option_uses(first, offer))
        buffer_printf(out, "; it carries %s in option 1",
                      describe_work_share(option_work_share(ranking->plan, first, offer)).text);
}

static void add_quote(const struct ranking *ranking, const struct bid *bid, int width,
                      struct lines *out)
{
    const struct offer *offer = bid->offer;
    const struct offer *revision = round_after(ranking->plan->catalog, offer);
    struct buffer text = {0};
    bid_word_name(bid, &text);
    if (revision)
        buffer_printf(&text, " (revised by quote %d)", revision->id);
    buffer_printf(&text, ": ");
    if (bid->option)
        word_best_use(ranking, bid->option, offer, &text);
    else
        buffer_printf(&text, "left out: %s", bid->reason);
    if (offer->facts.benchmark && offer_is_priced(offer) && !offer_is_listed(offer))
        buffer_printf(&text, ". At $%.2f a GPU-hour it is %s", price_check_usd_per_chip(offer),
                      describe_against_market(offer).text);
    lines_wrap(out, "  * ", text.bytes, width);
    buffer_free(&text);
}

/* Too many to give a sentence each. */
static void add_quote_table(const struct ranking *ranking, const struct bids *bids, int width,
                            struct lines *out)
{
    static const struct table_column columns[] = {
        {"Quote", .min_width = 28}, NUMBER_COLUMN("$/GPU-h"), {"Market", true, .drop_order = 1},
        NUMBER_COLUMN("#"),         NUMBER_COLUMN("Total"),   {"Note", .min_width = 12}};
    struct table table = table_new("quotes", columns, COUNT_OF(columns));
    for (size_t i = 0; i < bids->count && i < MAX_QUOTES_TOLD; i++) {
        const struct bid *bid = &bids->items[i];
        const struct offer *offer = bid->offer;
        bool has_rate =
            offer_is_priced(offer) && !offer_is_owned(offer) && !offer_is_per_token(offer);
        table_addf(&table, "%s %s %s %s", describe_seller(offer).text + 1,
                   offer->model[0] ? offer->model : offer->chip,
                   offer->term_months > 0 ? label_printf("%dm", offer->term_months).text
                                          : purchase_names[offer->purchase],
                   offer->region);
        table_add_number(&table, has_rate ? price_check_usd_per_chip(offer) : (double)NAN, 2);
        table_add(&table,
                  has_rate && offer->facts.benchmark ? describe_market_gap(offer).text : "");
        table_add_number(&table, bid->option ? bid->option->rank : (double)NAN, 0);
        table_add(&table,
                  bid->option ? money_cents_compact(bid->option->totals.total_cents).text : "");
        table_add(&table, !bid->option                                 ? "left out"
                          : option_uses(ranking->options.items, offer) ? "in option 1"
                          : round_after(ranking->plan->catalog, offer) ? "revised"
                                                                       : "");
    }
    table_to_lines(&table, width, out);
    table_free(&table);
}

static void add_quotes(const struct ranking *ranking, int width, struct lines *out)
{
    struct bids bids = bids_of(ranking);
    if (bids.count)
        lines_add(out, "Your quotes%s:", bids.count > FEW_BIDS ? ", each by its best use" : "");
    if (bids.count > FEW_BIDS)
        add_quote_table(ranking, &bids, width, out);
    for (size_t i = 0; bids.count <= FEW_BIDS && i < bids.count; i++)
        add_quote(ranking, &bids.items[i], width, out);
    if (bids.count > MAX_QUOTES_TOLD)
        lines_add(out, "  The others are under --all and --why.");
    free(bids.items);
}

static void add_warnings(const struct ranking *ranking, int width, struct lines *out)
{
    struct risks risks = {0};
    risks_of_option(ranking->plan, &ranking->options.items[0], &risks);
    if (risks.warnings.count)
        lines_add(out, "Before you sign option 1:");
    for (size_t i = 0; i < risks.warnings.count; i++)
        lines_wrap(out, "  - ", risks.warnings.items[i], width);
    risks_free(&risks);
}

static void add_answer(const struct ranking *ranking, int width, struct lines *out)
{
    const struct plan *plan = ranking->plan;
    struct table table = purchases_table(plan, ranking->options.items, INT32_MAX);
    struct buffer text = {0};
    buffer_printf(&text, "%s, from %s: ", describe_title(&plan->scenario),
                  month_label(plan->start).text);
    describe_option(plan, ranking->options.items, &text);
    buffer_printf(&text, ".");
    lines_add(out, "%s", "");
    table_to_lines(&table, width, out);
    lines_add(out, "%s", "");
    lines_wrap(out, "", text.bytes, width);
    if (ranking->asks.option == ranking->options.items)
        add_sentences(ranking, asks_to_sentences, NULL, width, out);
    add_sentences(ranking, recommendation_reasons, NULL, width, out);
    buffer_free(&text);
    table_free(&table);
}

void ranking_to_lines(const struct ranking *ranking, const struct shortlist *list, int width,
                      struct lines *out)
{
    struct lines headline = {0};
    headline_of(ranking, &headline);
    for (size_t i = 0; i < headline.count; i++)
        lines_wrap(out, "", headline.items[i], width);
    lines_free(&headline);
    if (!ranking->options.count)
        return;
    add_answer(ranking, width, out);
    lines_add(out, "%s", "");
    add_table(ranking, list, width, out);
    lines_add(out, "%s", "");
    add_legend(list, ranking->plan, width, out);
    if (ranking->options.items->strategy != STRATEGY_HELD)
        kinds_to_lines(ranking, width, out);
    add_quotes(ranking, width, out);
    if (ranking->asks.option != ranking->options.items)
        add_sentences(ranking, asks_to_sentences, "A quote that could be worth having:", width,
                      out);
    add_warnings(ranking, width, out);
    lines_add(out, "%zu of %s (--all); %s left out (--why).", list->count,
              number_of((double)ranking->options.count, "option").text,
              number_of((double)ranking->rejections.count, "offer").text);
}

/* Names the first few distinct machines among rejections with one reason. */
static void name_offers(const struct rejection *first, size_t count, int width, struct lines *out)
{
    struct lines machines = {0};
    struct buffer text = {0};
    for (size_t i = 0; i < count && machines.count <= MAX_OFFERS_NAMED; i++)
        lines_add_once(&machines, "%s %s", describe_seller(first[i].offer).text,
                       offer_item(first[i].offer));
    for (size_t i = 0; i < machines.count; i++)
        buffer_join(&text, ", ", i < MAX_OFFERS_NAMED ? machines.items[i] : "and others");
    lines_wrap(out, label_printf("    %s: ", number_of((double)count, "offer").text).text,
               buffer_text(&text), width);
    buffer_free(&text);
    lines_free(&machines);
}

void rejections_to_lines(const struct ranking *ranking, size_t max, int width, struct lines *out)
{
    const struct rejection *items = ranking->rejections.items;
    size_t count = ranking->rejections.count;
    for (size_t start = 0, end = 0; start < count; start = end) {
        if (max-- == 0) {
            lines_add(out, "%s left out for other reasons (--why lists them all).",
                      number_of((double)(count - start), "more offer").text);
            return;
        }
        while (end < count && text_equal(items[end].reason, items[start].reason))
            end++;
        lines_wrap(out, "- ", items[start].reason, width);
        name_offers(&items[start], end - start, width, out);
    }
}
