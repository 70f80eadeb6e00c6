#include "report/ranking/asks.h"

#include <math.h>

#include "planner/catalog/estimates.h"
#include "planner/rank/advice.h"
#include "report/describe/describe.h"
#include "report/ranking/recommendation.h"

/* A walk-away price is rounded down, so that what is said of it stays true. */
static double whole_cents(double usd)
{
    return floor(100 * usd + SLIVER) / 100;
}

static struct label price_of(const struct offer *offer, double usd)
{
    return offer_is_owned(offer) ? label_printf("$%s", number_compact(usd).text)
                                 : label_printf("$%.2f", usd);
}

static void word_sellers(const struct plan *plan, const struct offer *offer, struct buffer *out)
{
    const struct offer *sellers[MAX_SELLERS];
    int count = advice_sellers(plan, offer, sellers);
    for (int i = 0; i < count; i++)
        buffer_printf(out, "%s%s",
                      !i              ? ""
                      : i + 1 < count ? ", "
                                      : " and ",
                      describe_provider(sellers[i]->provider));
    if (!count)
        buffer_printf(out, "sellers in your regions");
}

static void word_request(const struct plan *plan, const struct purchase *purchase,
                         struct buffer *out)
{
    const struct offer *offer = purchase->offer;
    int instances = purchase->orders->instances;
    buffer_printf(out, "Ask ");
    if (offer_is_owned(offer)) {
        buffer_printf(out, "system makers for %d %s, in service in %s", instances, offer->instance,
                      plan_month_label(plan, purchase->first_month).text);
    } else {
        word_sellers(plan, offer, out);
        buffer_printf(out, " for %s for %s from %s",
                      describe_chips(instances * offer->chips_per_instance, offer).text,
                      number_of(offer->term_months, "month").text,
                      plan_month_label(plan, purchase->first_month).text);
    }
    if (plan->places.count > 1 && offer->region[0])
        buffer_printf(out, " in %s", offer->region);
    if (instances < purchase->instances)
        buffer_printf(out, ", rising to %s", describe_chips(purchase_gpus(purchase), offer).text);
    if (offer_is_commitment(offer) && purchase_renews(plan, purchase)) {
        const struct order *last = &purchase->orders[purchase->order_count - 1];
        int end_month = plan_end_month(plan, last->first_month, last->hours);
        buffer_printf(out, ", with a right to renew through %s",
                      plan_month_label(plan, end_month - 1).text);
    }
    buffer_printf(out, ".");
}

static void word_expected(const struct offer *offer, struct asking_prices prices,
                          struct buffer *out)
{
    buffer_printf(out, " Expect %s a %s", price_of(offer, prices.expected).text,
                  offer_is_owned(offer) ? "system" : "GPU-hour");
    if (offer->facts.estimate)
        buffer_printf(out, " (%s).", describe_against_market(offer).text);
    else if (prices.high > 0)
        buffer_printf(out, " (an estimate of %s; prices seen reach %s).",
                      date_label(offer->as_of).text, price_of(offer, prices.high).text);
    else
        buffer_printf(out, " (an estimate).");
}

static void word_walk_away(const struct asks *asks, const struct offer *offer,
                           struct asking_prices prices, struct buffer *out)
{
    if (isnan(prices.walk_away))
        return;
    if (prices.walk_away <= 0) {
        buffer_printf(out, " At no price is it a safer buy than option %d.", asks->rival->rank);
        return;
    }
    buffer_printf(out, " Walk away above %s", price_of(offer, whole_cents(prices.walk_away)).text);
    if (prices.is_at_high_end)
        buffer_printf(out, ", the top of the market, and ask another seller.");
    else if (asks->safe_factor > asks->tie_factor - 1e-4)
        buffer_printf(out, ", where it ties with option %d%s.", asks->rival->rank,
                      isnan(asks->margin_cents) ? "; with no trials, that allows nothing for risk"
                                                : "");
    else
        buffer_printf(
            out, ", and take option %d: they tie at %s, but it should pay even if %s %s.%s",
            asks->rival->rank, price_of(offer, prices.tie).text, uncertainty_name(asks->setback),
            uncertainty_change(asks->setback, asks->setback_factor).text,
            prices.walk_away < prices.expected ? " So it takes a better quote than most." : "");
}

void asks_to_sentences(const struct ranking *ranking, struct lines *out)
{
    const struct asks *asks = &ranking->asks;
    for (int i = 0; i < asks->count; i++) {
        const struct offer *offer = asks->purchases[i]->offer;
        struct asking_prices prices = advice_prices(asks, offer);
        struct buffer text = {0};
        if (asks->option->rank > 1)
            buffer_printf(&text, "For option %d: ", asks->option->rank);
        word_request(ranking->plan, asks->purchases[i], &text);
        word_expected(offer, prices, &text);
        word_walk_away(asks, offer, prices, &text);
        lines_add(out, "%s", text.bytes);
        buffer_free(&text);
    }
}

static void put_prices(struct json_writer *json, struct asking_prices prices, const char *unit)
{
    const struct {
        const char *name;
        double usd;
    } members[] = {{"expected", prices.expected},
                   {"low", prices.low},
                   {"high", prices.high},
                   {"wins_below", whole_cents(prices.tie)},
                   {"walk_away", whole_cents(prices.walk_away)}};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        json_put_number(json, label_printf("%s_usd_per_%s", members[i].name, unit).text,
                        members[i].usd, 2);
}

static void put_ask(struct json_writer *json, const struct ranking *ranking,
                    const struct purchase *purchase, const struct offer *seller)
{
    const struct offer *offer = purchase->offer;
    json_begin_object(json, NULL);
    json_put_text(json, "provider", seller->provider);
    json_put_text(json, "instance", seller->instance);
    json_put_text(json, "chip", offer->chip);
    json_put_whole(json, "option", ranking->asks.option->rank);
    json_put_whole(json, "gpus", (int64_t)purchase->orders->instances * offer->chips_per_instance);
    json_put_text(json, "start", plan_month_label(ranking->plan, purchase->first_month).text);
    if (offer->facts.estimate) {
        json_put_whole(json, "term_months", offer->term_months);
        json_put_text(json, "evidence", strength_names[offer->facts.estimate->strength]);
    }
    put_prices(json, advice_prices(&ranking->asks, offer),
               offer_is_owned(offer) ? "system" : "gpu_hour");
    json_end_object(json);
}

void asks_to_json(const struct ranking *ranking, struct json_writer *json)
{
    const struct asks *asks = &ranking->asks;
    bool are_systems = asks->count && offer_is_owned(asks->purchases[0]->offer);
    json_begin_array(json, "quotes_to_ask_for");
    for (int i = 0; !are_systems && i < asks->count; i++) {
        const struct offer *sellers[MAX_SELLERS];
        int count = advice_sellers(ranking->plan, asks->purchases[i]->offer, sellers);
        for (int s = 0; s < count; s++)
            put_ask(json, ranking, asks->purchases[i], sellers[s]);
    }
    json_end_array(json);
    json_begin_array(json, "systems_to_ask_for");
    for (int i = 0; are_systems && i < asks->count; i++)
        put_ask(json, ranking, asks->purchases[i], asks->purchases[i]->offer);
    json_end_array(json);
}
