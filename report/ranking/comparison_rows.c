#include "report/ranking/comparison_rows.h"

#include <math.h>

#include "planner/catalog/rounds.h"
#include "planner/ledger/signing.h"
#include "planner/procure/footprint.h"
#include "planner/rank/risks.h"
#include "planner/sizing/token_services.h"
#include "report/describe/offer_terms.h"
#include "report/ranking/bids.h"
#include "report/ranking/breakeven.h"
#include "report/ranking/comparison.h"
#include <string.h>

static struct label whole_dollars(int64_t cents)
{
    return label_printf("%s$%s", cents < 0 ? "-" : "",
                        number_grouped(fabs((double)cents) / 100, 0).text);
}

static void add_usd(struct table *cells, int64_t cents)
{
    table_add_cents_as(cells, cents, whole_dollars);
}

typedef void offer_writer(const struct compared_option *e, const struct offer *offer,
                          struct buffer *out);

static bool is_signed(const struct purchase *purchase)
{
    return purchase->role == ROLE_MAIN || purchase->role == ROLE_LAYER;
}

/* Writes about each offer that the option signs for, naming each if there are several. */
static void write_by_offer(const struct compared_option *e, offer_writer *write, struct buffer *out)
{
    const struct purchase *end = e->option->purchases + e->option->purchase_count;
    int count = 0;
    for (const struct purchase *p = e->option->purchases; p < end; p++)
        count += is_signed(p);
    for (const struct purchase *p = e->option->purchases; p < end; p++) {
        struct buffer text = {0};
        if (is_signed(p))
            write(e, p->offer, &text);
        if (text.length && count > 1)
            buffer_join(out, COMPARISON_BETWEEN,
                        label_printf("%.60s: ", breakeven_offer_name(p->offer).text).text);
        if (text.length)
            buffer_printf(out, "%s", text.bytes);
        buffer_free(&text);
    }
}

static void add_rank(const struct compared_option *e, struct table *cells)
{
    table_add_count(cells, e->option->rank);
}

static void write_name(const struct compared_option *e, struct buffer *out)
{
    const struct option *option = e->option;
    if (e->for_reading)
        buffer_printf(out, "%d. ", option->rank);
    int quotes = option->lead->origin == ORIGIN_QUOTE
                     ? bids_ordered_from(option, option->lead->provider)
                     : 0;
    if (quotes > 1)
        buffer_printf(out, "%s, %d quotes", describe_provider(option->lead->provider), quotes);
    else if (!option_goes_by_lead(option))
        buffer_printf(out, "%s", describe_product(option).text);
    else
        buffer_printf(out, "%s%s%s, %s", describe_seller(option->lead).text,
                      option->lead->chip[0] ? " " : "", option->lead->chip,
                      describe_option_buy_as(option).text);
}

static void add_present_value(const struct compared_option *e, struct table *cells)
{
    add_usd(cells, e->option->totals.present_value_cents);
}

static void add_excess(const struct compared_option *e, struct table *cells)
{
    int64_t cents = e->option->added_value_cents - e->cheapest_cents;
    struct label share =
        e->cheapest_cents > 0
            ? label_printf(" (%.1f%%)", 100 * (double)cents / (double)e->cheapest_cents)
            : (struct label){""};
    if (!e->for_reading)
        add_usd(cells, cents);
    else if (!cents)
        table_add_worded(cells, 0, "the cheapest");
    else
        table_add_worded(cells, (double)cents / 100, "+%s%s", money_cents_compact(cents).text,
                         share.text);
}

static void add_work_share(const struct compared_option *e, struct table *cells)
{
    const struct offer *lead = e->option->lead;
    double share = option_work_share(e->plan, e->option, lead);
    for (int i = 0; lead->origin == ORIGIN_QUOTE && i < e->option->purchase_count; i++) {
        const struct offer *offer = e->option->purchases[i].offer;
        if (offer->origin == ORIGIN_QUOTE && !offer_is_same_deal(offer, lead) &&
            text_same_name(offer->provider, lead->provider))
            share = double_min(1, share + option_work_share(e->plan, e->option, offer));
    }
    if (e->for_reading)
        table_add_worded(cells, share, "%s", describe_work_share(share).text);
    else
        table_add_number(cells, share, 4);
}

static void add_total(const struct compared_option *e, struct table *cells)
{
    add_usd(cells, e->option->totals.total_cents);
}

static void write_level(const struct option *option, const struct level *b, struct buffer *out)
{
    int rank = b->against->rank;
    double percent = 100 * fabs(b->factor - 1);
    const char *way = b->factor < 1 ? "less" : "more";
    if (isnan(b->factor))
        buffer_printf(out, "no price levels it with option %d", rank);
    else if (option->added_value_cents < b->against->added_value_cents)
        buffer_printf(out, "beats option %d up to %.1f%% %s", rank, percent, way);
    else
        buffer_printf(out, "%.1f%% %s, to match option %d", percent, way, rank);
    if (option->lead->origin == ORIGIN_QUOTE &&
        bids_ordered_from(option, option->lead->provider) > 1)
        buffer_printf(out, ", on all of that vendor's quotes");
    else if (option->purchase_count > 1 && !offer_is_owned(option->lead))
        buffer_printf(out, ", on %s", breakeven_offer_name(option->lead).text);
}

static void write_price_to_win(const struct compared_option *e, struct buffer *out)
{
    if (e->rival.against)
        write_level(e->option, &e->rival, out);
}

static void write_price_to_be_first(const struct compared_option *e, struct buffer *out)
{
    if (e->first.against && e->first.against != e->rival.against)
        write_level(e->option, &e->first, out);
}

static void add_factor_to_be_first(const struct compared_option *e, struct table *cells)
{
    if (e->first.against)
        table_add_number(cells, e->first.factor, 6);
}

static void add_against(const struct compared_option *e, struct table *cells)
{
    if (e->rival.against)
        table_add_count(cells, e->rival.against->rank);
}

static double winning_usd(const struct compared_option *e, bool of_a_system)
{
    bool applies = e->rival.against && e->rival.micros != BLANK &&
                   (offer_is_owned(e->option->lead)) == of_a_system;
    return applies ? (double)e->rival.micros / MICROS_PER_USD : (double)NAN;
}

/* For reading it is rounded down, so that the price shown does win, and an hourly rate beside an
 * upfront payment is left out, since the two would move together. */
static void add_winning(const struct compared_option *e, double usd, int decimals,
                        struct table *cells)
{
    const struct offer *lead = e->option->lead;
    double grain = pow(10, decimals);
    if (!e->for_reading)
        table_add_number(cells, usd, decimals ? 6 : 2);
    else if (!isnan(usd) && (lead->upfront_micros <= 0 || offer_is_owned(lead)))
        table_add_worded(cells, usd, "$%s",
                         number_grouped(floor(usd * grain + SLIVER) / grain, decimals).text);
}

static void add_winning_rate(const struct compared_option *e, struct table *cells)
{
    add_winning(e, winning_usd(e, false), 2, cells);
}

static void add_winning_gpu_rate(const struct compared_option *e, struct table *cells)
{
    add_winning(e, winning_usd(e, false) / e->option->lead->chips_per_instance, 3, cells);
}

static void add_winning_system(const struct compared_option *e, struct table *cells)
{
    add_winning(e, winning_usd(e, true), 0, cells);
}

static void add_winning_factor(const struct compared_option *e, struct table *cells)
{
    if (e->rival.against)
        table_add_number(cells, e->rival.factor, 6);
}

static void add_low(const struct compared_option *e, struct table *cells)
{
    if (e->option->chances)
        add_usd(cells, e->option->chances->low_cents);
}

static void add_high(const struct compared_option *e, struct table *cells)
{
    if (e->option->chances)
        add_usd(cells, e->option->chances->high_cents);
}

static void write_range(const struct compared_option *e, struct buffer *out)
{
    const struct chances *chances = e->option->chances;
    if (chances)
        buffer_printf(out, "%s to %s", money_cents_compact(chances->low_cents).text,
                      money_cents_compact(chances->high_cents).text);
}

static void add_all_in(const struct compared_option *e, struct table *cells)
{
    double usd = footprint_of(e->plan, e->option).usd_per_gpu_hour;
    if (!e->for_reading)
        table_add_number(cells, usd, 4);
    else if (isfinite(usd))
        table_add_worded(cells, usd, "$%.2f", usd);
}

static void add_effective_rate(const struct compared_option *e, struct table *cells)
{
    double usd = footprint_of(e->plan, e->option).usd_per_used_gpu_hour;
    if (isfinite(usd))
        table_add_worded(cells, usd, "$%.2f", usd);
}

static void add_first_month(const struct compared_option *e, struct table *cells)
{
    add_usd(cells, e->cash.cents[0]);
}

static void add_largest_month(const struct compared_option *e, struct table *cells)
{
    int64_t max = 0;
    for (int m = 0; m < e->cash.months; m++)
        max = e->cash.cents[m] > max ? e->cash.cents[m] : max;
    add_usd(cells, max);
}

static void add_after_horizon(const struct compared_option *e, struct table *cells)
{
    add_usd(cells, e->option->totals.after_horizon_cents);
}

static void add_category(const struct compared_option *e, struct table *cells)
{
    if (!e->for_reading || e->parts.by_category_cents[e->index])
        add_usd(cells, e->parts.by_category_cents[e->index]);
}

static void write_purchases(const struct compared_option *e, struct buffer *out)
{
    describe_option(e->plan, e->option, out);
}

static void machine_of(const struct compared_option *e, const struct offer *offer,
                       struct buffer *out)
{
    (void)e;
    buffer_printf(out, "%s", offer->facts.service ? offer->instance : describe_machine(offer).text);
}

static void write_machine(const struct compared_option *e, struct buffer *out)
{
    write_by_offer(e, machine_of, out);
}

static void write_region(const struct compared_option *e, struct buffer *out)
{
    struct lines regions = {0};
    for (int i = 0; i < e->option->purchase_count; i++) {
        const char *region = e->option->purchases[i].offer->region;
        lines_add_once(&regions, "%s", region[0] ? region : NOT_STATED);
    }
    for (size_t i = 0; i < regions.count; i++)
        buffer_join(out, ", ", regions.items[i]);
    lines_free(&regions);
}

static void add_gpus(const struct compared_option *e, struct table *cells)
{
    table_add_count(cells, option_gpus(e->plan, e->option));
}

static void write_workloads(const struct compared_option *e, struct buffer *out)
{
    for (int w = 0; w < e->plan->scenario.workload_count; w++) {
        const struct workload *workload = plan_workload(e->plan, w);
        struct placement at = option_placement(e->option, w);
        if (!at.purchase)
            continue;
        buffer_join(out, COMPARISON_BETWEEN, workload->name);
        if (at.purchase->offer->facts.service) {
            buffer_printf(out, ": by the token");
            continue;
        }
        buffer_printf(out, ": %d %s%s", at.assignment->size->gpus, at.purchase->offer->chip,
                      report_of(e->plan, w)->speed_words(e->plan, at).in_comparison.text);
    }
}

static void price_of(const struct compared_option *e, const struct offer *offer, struct buffer *out)
{
    const struct service *service = offer->facts.service;
    if (service)
        buffer_printf(out, "%s a million tokens in%s, %s out",
                      money_micros_full(service->input->micros).text,
                      service->cached_input
                          ? label_printf(" (%s cached)",
                                         money_micros_full(service->cached_input->micros).text)
                                .text
                          : "",
                      money_micros_full(service->output->micros).text);
    else if (e->for_reading && offer->upfront_micros <= 0 && offer->hourly_micros > 0 &&
             offer_effective_hourly_micros(offer) == offer->hourly_micros)
        buffer_printf(out, "$%.2f a GPU-hour",
                      (double)offer->hourly_micros / MICROS_PER_USD / offer->chips_per_instance);
    else
        describe_price(offer, out);
}

static void write_price(const struct compared_option *e, struct buffer *out)
{
    write_by_offer(e, price_of, out);
}

static void market_place_of(const struct compared_option *e, const struct offer *offer,
                            struct buffer *out)
{
    (void)e;
    if (offer->facts.benchmark || offer->facts.estimate)
        buffer_printf(out, "%s", describe_against_market(offer).text);
}

static void write_market_place(const struct compared_option *e, struct buffer *out)
{
    write_by_offer(e, market_place_of, out);
}

static void term_of(const struct compared_option *e, const struct offer *offer, struct buffer *out)
{
    term_write(&terms[e->index], offer, out);
}

static void write_term(const struct compared_option *e, struct buffer *out)
{
    write_by_offer(e, term_of, out);
}

static void write_needs(const struct compared_option *e, struct buffer *out)
{
    buffer_printf(out, "%s", describe_needs(e->option->needs).text);
}

static void write_warnings(const struct compared_option *e, struct buffer *out)
{
    struct risks risks = {0};
    risks_of_option(e->plan, e->option, &risks);
    for (size_t i = 0; i < risks.warnings.count; i++)
        buffer_join(out, COMPARISON_BETWEEN, risks.warnings.items[i]);
    risks_free(&risks);
}

static void source_of(const struct compared_option *e, const struct offer *offer,
                      struct buffer *out)
{
    (void)e;
    buffer_printf(out, "%s", offer->source);
    if (offer->as_of.day)
        buffer_join(out, ", ", date_label(offer->as_of).text);
}

static void write_source(const struct compared_option *e, struct buffer *out)
{
    write_by_offer(e, source_of, out);
}

static void add_signed(const struct compared_option *e, struct table *cells)
{
    add_usd(cells, option_signed_cents(e->plan, e->option));
}

/* Of all that it signs now: the sum, and the earliest day. */
static struct signing first_payments(const struct compared_option *e)
{
    struct signing all = {0};
    for (int i = 0; i < e->option->purchase_count; i++) {
        struct signing signing = signing_of(e->plan, &e->option->purchases[i]);
        if (signing.advance_cents &&
            (!all.advance_cents || signing.advance_due.day < all.advance_due.day))
            all.advance_due = signing.advance_due;
        all.advance_cents += signing.advance_cents;
    }
    return all;
}

static void add_prepayment(const struct compared_option *e, struct table *cells)
{
    add_usd(cells, first_payments(e).advance_cents);
}

static void write_prepayment_day(const struct compared_option *e, struct buffer *out)
{
    buffer_printf(out, "%s", date_label(first_payments(e).advance_due).text);
}

static void write_quoted_rate(const struct compared_option *e, struct buffer *out)
{
    const struct offer *lead = e->option->lead;
    if (offer_is_owned(lead))
        buffer_printf(out, "%s a system",
                      money_cents_compact(lead->upfront_micros / MICROS_PER_CENT).text);
    else if (!lead->facts.service && offer_is_priced(lead))
        buffer_printf(out, "$%.2f", price_check_usd_per_chip(lead));
}

static void write_short_market_place(const struct compared_option *e, struct buffer *out)
{
    const struct offer *lead = e->option->lead;
    if (lead->facts.estimate)
        buffer_printf(out, "an estimate");
    else if (lead->facts.benchmark)
        buffer_printf(out, "%s $%.2f", describe_market_gap(lead).text,
                      lead->facts.benchmark->facts.estimate->usd);
}

/* In the unit of the rate, and rounded down so that it does win. */
static void write_short_price_to_win(const struct compared_option *e, struct buffer *out)
{
    const struct offer *lead = e->option->lead;
    const struct level *level = e->first.against ? &e->first : &e->rival;
    if (!level->against)
        return;
    if (isnan(level->factor) || lead->facts.service) {
        buffer_printf(out, "%s", isnan(level->factor) ? "none" : "see below");
        return;
    }
    if (offer_is_owned(lead))
        buffer_printf(
            out, "$%s",
            number_compact(level->factor * (double)lead->upfront_micros / MICROS_PER_USD).text);
    else
        buffer_printf(out, "$%.2f",
                      floor(100 * level->factor * price_check_usd_per_chip(lead) + SLIVER) / 100);
    buffer_printf(out, " v. #%d", level->against->rank);
}

/* Frees the texts. What both say after their first comma is left out. */
static void write_change(const char *title, struct buffer texts[2], struct buffer *out)
{
    if (!text_equal(buffer_text(&texts[0]), buffer_text(&texts[1]))) {
        const char *tails[] = {strstr(buffer_text(&texts[0]), ", "),
                               strstr(buffer_text(&texts[1]), ", ")};
        bool has_same_tail = tails[0] && tails[1] && text_equal(tails[0], tails[1]);
        for (int r = 0; has_same_tail && r < 2; r++)
            texts[r].bytes[tails[r] - texts[r].bytes] = '\0';
        buffer_join(out, COMPARISON_BETWEEN, title);
        buffer_printf(out, " %s, was %s", texts[0].length ? texts[0].bytes : "none",
                      texts[1].length ? texts[1].bytes : "none");
    }
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
}

static void write_moves(const struct compared_option *e, struct buffer *out)
{
    const struct offer *rounds[] = {e->option->lead,
                                    round_before(e->plan->catalog, e->withdrawn, e->option->lead)};
    struct buffer texts[2] = {0};
    if (!rounds[1])
        return;
    for (int r = 0; r < 2; r++) {
        if (offer_is_per_token(rounds[r]))
            buffer_printf(&texts[r], "%s", describe_token_prices(rounds[r]).text);
        else if (offer_is_owned(rounds[r]))
            buffer_printf(&texts[r], "%s",
                          whole_dollars(rounds[r]->upfront_micros / MICROS_PER_CENT).text);
        else if (rounds[r]->hourly_micros != BLANK)
            buffer_printf(
                &texts[r], "%s",
                money_micros_full(rounds[r]->hourly_micros / rounds[r]->chips_per_instance).text);
    }
    write_change("rate", texts, out);
    for (const struct term *term = terms + 1; term < terms + term_count; term++) {
        for (int r = 0; r < 2; r++)
            term_write(term, rounds[r], &texts[r]);
        write_change(term->title, texts, out);
    }
    if (!out->length)
        buffer_printf(out, "nothing moved");
}

/* Those before the present value are what a decision rests on. */
const struct aspect aspects[] = {
    {NULL, "rank", ASPECT_SINGLE, .add = add_rank},
    {"option", "option", ASPECT_SINGLE, write_name},
    {"total", NULL, ASPECT_SINGLE, .add = add_total},
    {"over cheapest", NULL, ASPECT_SINGLE, .add = add_excess},
    {"effective rate", NULL, ASPECT_SINGLE, .add = add_effective_rate},
    {"signed now", NULL, ASPECT_SINGLE, .add = add_signed},
    {"prepayment", NULL, ASPECT_SINGLE, .add = add_prepayment},
    {" ..due by", NULL, ASPECT_SINGLE, write_prepayment_day},
    {"rate", NULL, ASPECT_SINGLE, write_quoted_rate},
    {"price to win", NULL, ASPECT_SINGLE, write_short_price_to_win},
    {"market", NULL, ASPECT_SINGLE, write_short_market_place},
    {"share of work", NULL, .add = add_work_share},
    {"needs", NULL, ASPECT_SINGLE, write_needs},
    {"last round", NULL, ASPECT_SINGLE, write_moves},
    {"present value", "present_value_usd", ASPECT_SINGLE, .add = add_present_value},
    {NULL, "over_cheapest_usd", ASPECT_SINGLE, .add = add_excess},
    {NULL, "total_usd", ASPECT_SINGLE, .add = add_total},
    {NULL, "work_share", .add = add_work_share},
    {NULL, "needs", ASPECT_SINGLE, write_needs},
    {"price", "price", ASPECT_SINGLE, write_price},
    {"room in price", NULL, ASPECT_SINGLE, write_price_to_win},
    {NULL, "price_to_win_against", ASPECT_SINGLE, .add = add_against},
    {" ..a node-hour", "price_to_win_usd_per_hour", ASPECT_SINGLE, .add = add_winning_rate},
    {" ..a GPU-hour", "price_to_win_usd_per_gpu_hour", ASPECT_SINGLE, .add = add_winning_gpu_rate},
    {" ..a system", "price_to_win_usd_per_system", ASPECT_SINGLE, .add = add_winning_system},
    {NULL, "price_to_win_factor", ASPECT_SINGLE, .add = add_winning_factor},
    {"v. option 1", NULL, ASPECT_SINGLE, write_price_to_be_first},
    {NULL, "price_to_beat_first_factor", ASPECT_SINGLE, .add = add_factor_to_be_first},
    {"80% range", NULL, ASPECT_SINGLE, write_range},
    {NULL, "p10_present_value_usd", ASPECT_SINGLE, .add = add_low},
    {NULL, "p90_present_value_usd", ASPECT_SINGLE, .add = add_high},
    {"all-in GPU-hour", "all_in_usd_per_gpu_hour", ASPECT_SINGLE, .add = add_all_in},
    {"first month", "first_month_cash_usd", ASPECT_SINGLE, .add = add_first_month},
    {"largest month", "largest_month_cash_usd", ASPECT_SINGLE, .add = add_largest_month},
    {"after horizon", "after_horizon_usd", ASPECT_SINGLE, .add = add_after_horizon},
    {"", "", ASPECT_CATEGORIES, .add = add_category},
    {"purchases", "purchases", ASPECT_SINGLE, write_purchases},
    {"v. the market", "against_market", ASPECT_SINGLE, write_market_place},
    {"machine", "machine", ASPECT_SINGLE, write_machine},
    {"region", "region", ASPECT_SINGLE, write_region},
    {"most GPUs held", "gpus", ASPECT_SINGLE, .add = add_gpus},
    {"workloads", "workloads", ASPECT_SINGLE, write_workloads},
    {"", "", ASPECT_TERMS, write_term},
    {"source", "source", ASPECT_SINGLE, write_source},
    {"warnings", "warnings", ASPECT_SINGLE, write_warnings},
    {NULL, "signed_usd", ASPECT_SINGLE, .add = add_signed},
    {NULL, "prepayment_usd", ASPECT_SINGLE, .add = add_prepayment},
    {NULL, "since_last_round", ASPECT_SINGLE, write_moves},
};
const size_t aspect_count = COUNT_OF(aspects);
