#include "report/ranking/headline.h"

#include <ctype.h>
#include <math.h>

#include "base/text/money.h"
#include "base/text/number.h"
#include "planner/ledger/signing.h"
#include "planner/plan/places.h"
#include "planner/rank/monte_carlo.h"
#include "report/describe/describe.h"

/* The cash that has to be asked for comes first, since a resale is only a guess. The trials' range
 * is of the present value, and moves the total by as much. */
static void word_total(const struct plan *plan, const struct option *option, struct buffer *out)
{
    const struct totals *totals = &option->totals;
    int64_t cents = totals->total_cents + totals->resale_cents;
    double scale = totals->present_value_cents > 0
                       ? (double)totals->total_cents / (double)totals->present_value_cents
                       : 1;
    buffer_printf(out, "%s for %s", money_cents_compact(cents).text,
                  number_of(plan->horizon_months - plan->first_live_month, "month").text);
    if (option->chances) {
        struct label low = money_cents_compact(llround(scale * (double)option->chances->low_cents) +
                                               totals->resale_cents);
        struct label high = money_cents_compact(
            llround(scale * (double)option->chances->high_cents) + totals->resale_cents);
        if (!text_equal(low.text, high.text))
            buffer_printf(out, " (%s to %s)", low.text, high.text);
    }
    if (totals->resale_cents > 0)
        buffer_printf(out, ", or %s after a guessed resale",
                      money_cents_compact(totals->total_cents).text);
    buffer_printf(out, ". ");
}

static void word_signing(const struct plan *plan, const struct option *option, struct buffer *out)
{
    struct lines sellers = {0};
    int64_t cents[2] = {0}; /* at prices on file, and at estimates */
    bool has_credits = false;
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++) {
        int64_t owed_cents = signing_of(plan, p).owed_cents;
        cents[offer_is_estimated(p->offer)] += owed_cents;
        has_credits |= owed_cents && p->credit_cents;
        if (owed_cents && !offer_is_estimated(p->offer))
            lines_add_once(&sellers, "%s", describe_provider(p->offer->provider));
    }
    if (sellers.count)
        buffer_printf(out, "Sign %s now%s, with ", money_cents_compact(cents[0]).text,
                      has_credits ? " (before credits)" : "");
    if (sellers.count > 2)
        buffer_printf(out, "%zu vendors.", sellers.count);
    else if (sellers.count)
        buffer_printf(out, "%s%s%s.", sellers.items[0], sellers.count > 1 ? " and " : "",
                      sellers.count > 1 ? sellers.items[1] : "");
    if (cents[1])
        buffer_printf(out, "%sGet quotes for an estimated %s.", sellers.count ? " " : "",
                      money_cents_compact(cents[1]).text);
    else if (!sellers.count)
        buffer_printf(out, "Nothing to sign now.");
    lines_free(&sellers);
}

static bool buys_from(const struct option *option, const char *provider)
{
    for (int i = 0; i < option->purchase_count; i++)
        if (!option->purchases[i].offer->facts.is_held &&
            text_same_name(option->purchases[i].offer->provider, provider) &&
            (option->purchases[i].order_count || !i))
            return true;
    return false;
}

/* The market is no vendor, so an estimate is set against the next option of any kind. */
static void word_margin(const struct ranking *ranking, struct buffer *out)
{
    const struct option *best = ranking->options.items;
    const struct option *end = best + ranking->options.count;
    const struct option *rival = best + 1;
    const struct option *tied = monte_carlo_tie(ranking);
    while (rival < end && !offer_is_estimated(best->lead) &&
           (buys_from(rival, best->lead->provider) || offer_is_estimated(rival->lead)))
        rival++;
    bool is_vendor =
        rival < end && !offer_is_estimated(best->lead) && !rival->needs == !best->needs;
    rival = is_vendor ? rival : best + 1;
    if (rival == end || !rival->needs != !best->needs || rival->expected_value_cents <= 0)
        return;
    double percent = 100 * (double)(rival->expected_added_cents - best->expected_added_cents) /
                     (double)rival->expected_value_cents;
    if (tied)
        buffer_printf(out, "; a tie with option %d within the estimate's error", tied->rank);
    else
        buffer_printf(out, "; %s under the %s",
                      percent < 0.5 ? "just" : label_printf("%.0f%%", percent).text,
                      is_vendor ? "best other vendor" : "next option");
}

void headline_of(const struct ranking *ranking, struct lines *out)
{
    const struct option *best = ranking->options.items;
    struct buffer text = {0};
    if (!ranking->options.count) {
        lines_add(out, "%s", ranking->is_pending ? WORDS_PENDING : "No offer can carry this plan.");
        return;
    }
    word_total(ranking->plan, best, &text);
    word_signing(ranking->plan, best, &text);
    lines_add(out, "%s", text.bytes);
    text.length = 0;
    buffer_printf(&text, "%s",
                  best->strategy == STRATEGY_HELD ? "your holdings carry it all"
                  : isnan(best->gap_share)        ? "not proven the best possible"
                                                  : describe_proof(best).text);
    text.bytes[0] = (char)toupper(text.bytes[0]);
    word_margin(ranking, &text);
    buffer_printf(&text, ".");
    if (best->needs)
        buffer_printf(&text, " It holds only if you accept %s.", describe_needs(best->needs).text);
    describe_doubtful_prices(ranking, &text);
    describe_omissions(ranking->plan, &text);
    lines_add(out, "%s", text.bytes);
    buffer_free(&text);
}

static void word_purchase(const struct plan *plan, const struct purchase *purchase,
                          struct buffer *out)
{
    const struct offer *offer = purchase->offer;
    const char *seller =
        offer_is_estimated(offer) ? "Estimate:" : describe_provider(offer->provider);
    if (offer->facts.is_held)
        buffer_printf(out, "Held: %s %s", offer->name, describe_chip(offer).text);
    else if (offer->facts.service)
        buffer_printf(out, "%s, by the token", seller);
    else if (offer_is_commitment(offer))
        buffer_printf(out, "%s %s, %d mo%s", seller, describe_chip(offer).text, offer->term_months,
                      purchase_types[offer->purchase].can_hold_machines ? "" : " savings plan");
    else
        buffer_printf(out, "%s %s, %s", seller, describe_chip(offer).text,
                      purchase->role == ROLE_FILL_IN ? "spot's gaps" : describe_buy_as(offer).text);
    for (int p = 0; plan->places.count > 1 && offer->region[0] && p < plan->places.count; p++)
        if (places_of_region(plan, offer->region) == 1U << p)
            buffer_printf(out, ", %s", plan->places.names[p]);
}

/* Of the hours that it holds within the horizon. NAN for what is paid by the hour. */
static double used_share(const struct plan *plan, const struct option *option,
                         const struct purchase *purchase)
{
    const struct supply *supply = portfolio_supply(&option->portfolio, purchase->offer);
    double held_hours = 0;
    double used_hours = 0;
    for (int i = 0; supply && i < supply->order_count; i++)
        for (int m = 0; m < plan->horizon_months; m++)
            held_hours +=
                supply->orders[i].instances *
                plan_hours_in(plan, supply->orders[i].first_month, supply->orders[i].hours, m);
    for (int i = 0; i < purchase->use_count; i++)
        used_hours += purchase->uses[i].chip_hours;
    return held_hours > 0 ? used_hours / purchase->offer->chips_per_instance / held_hours
                          : (double)NAN;
}

struct table purchases_table(const struct plan *plan, const struct option *option, int most_rows)
{
    const struct label title = option->rank == 1 ? label_printf("What to buy")
                                                 : label_printf("Option %d buys", option->rank);
    struct table table = {.name = "purchases"};
    const struct table_column columns[] = {{title.text, .min_width = 20},
                                           NUMBER_COLUMN("GPUs"),
                                           {"From", .drop_order = 1},
                                           NUMBER_COLUMN("Cost"),
                                           NUMBER_COLUMN("Used")};
    int count = option->purchase_count <= most_rows ? option->purchase_count : most_rows - 1;
    int64_t rest_cents = option->totals.total_cents;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        table_add_column(&table, columns[i]);
    for (const struct purchase *p = option->purchases; p < option->purchases + count; p++) {
        struct buffer name = {0};
        word_purchase(plan, p, &name);
        table_add(&table, name.bytes);
        table_add_grouped(&table, p->offer->facts.service ? (double)NAN : purchase_gpus(p), 0);
        table_add_month(&table, month_plus(plan->start, p->first_month));
        table_add_cents(&table, p->total_cents);
        table_add_share(&table, used_share(plan, option, p), 0);
        rest_cents -= p->total_cents;
        buffer_free(&name);
    }
    if (count < option->purchase_count) {
        table_addf(&table, "and %d more", option->purchase_count - count);
        table_add(&table, "");
        table_add(&table, "");
        table_add_cents(&table, rest_cents);
        table_add(&table, "");
    }
    return table;
}
