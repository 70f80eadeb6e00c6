#include "report/ranking/breakeven.h"

#include <math.h>

#include "report/describe/describe.h"
#include "report/format/ascii_chart.h"
#include "report/ranking/ranking_data.h"

void breakeven_word_crossing(const struct plan *plan, const struct breakeven *b, struct buffer *out)
{
    int64_t difference = b->options[0]->totals.total_cents - b->options[1]->totals.total_cents;
    int lower = b->options[difference > 0]->rank;
    if (b->crossing_month == BLANK)
        buffer_printf(out, "They never cross: option %d has paid no more in any month.", lower);
    else
        buffer_printf(out, "They cross in %s, month %d: from then on option %d has paid less%s.",
                      plan_month_label(plan, b->crossing_month).text, b->crossing_month + 1, lower,
                      b->crosses_by_resale ? ", but only through the resale, which is a forecast"
                                           : "");
}

void breakeven_word_use(const struct breakeven *b, struct buffer *out)
{
    const char *verb = offer_is_owned(b->committed->lead) ? "Owning" : "Committing";
    if (b->use_to_pay_share > 1)
        buffer_printf(out, "%s (option %d) does not pay even at full use: it would take %.0f%%.",
                      verb, b->committed->rank, 100 * b->use_to_pay_share);
    else
        buffer_printf(out, "%s (option %d) pays above %.0f%% use of its hours.", verb,
                      b->committed->rank, 100 * b->use_to_pay_share);
    buffer_printf(out, " The plan uses %.0f%%.", 100 * b->planned_use_share);
}

struct label breakeven_offer_name(const struct offer *offer)
{
    return label_printf("%.*s%s%.20s %.20s", (int)text_fit(offer->provider, 12), offer->provider,
                        offer->chip[0] ? " " : "", offer->chip, describe_buy_as(offer).text);
}

static void word_level(const struct breakeven *b, struct buffer *out)
{
    const struct offer *lead = b->options[0]->lead;
    int64_t micros = b->price_to_win_micros;
    if (micros != BLANK && offer_is_owned(lead))
        buffer_printf(out, "$%s a system, ",
                      number_grouped(floor((double)micros / MICROS_PER_USD), 0).text);
    else if (micros != BLANK && lead->upfront_micros <= 0)
        buffer_printf(out, "$%.2f an instance-hour ($%.3f a GPU-hour), ",
                      floor((double)micros / MICROS_PER_CENT) / 100,
                      floor((double)micros / 1000 / lead->chips_per_instance) / 1000);
    buffer_printf(out, "%.1f%% %s its price%s", 100 * fabs(b->price_factor - 1),
                  b->price_factor < 1 ? "under" : "over",
                  lead->upfront_micros > 0 && !offer_is_owned(lead) ? ", upfront and hourly" : "");
    if (b->options[0]->purchase_count > 1 && !offer_is_owned(lead))
        buffer_printf(out, ", for %s", breakeven_offer_name(lead).text);
}

void breakeven_word_price(const struct breakeven *b, struct buffer *out)
{
    if (isnan(b->price_factor)) {
        buffer_printf(out, "No price from %s alone would bring option %d level with option %d.",
                      describe_provider(b->options[0]->lead->provider), b->options[0]->rank,
                      b->options[1]->rank);
        return;
    }
    buffer_printf(out, "Price to win: option %d is level with option %d at ", b->options[0]->rank,
                  b->options[1]->rank);
    word_level(b, out);
    buffer_printf(out, ".");
}

double breakeven_self_hosting_peak(const struct plan *plan, const struct option *service,
                                   double factor)
{
    for (const struct purchase *p = service->purchases;
         p < service->purchases + service->purchase_count; p++)
        if (p->offer == service->lead)
            return plan_workload(plan, p->assignments->workload)->peak_requests_per_s * factor;
    return 0;
}

void breakeven_word_self_hosting(double peak_requests_per_s, struct buffer *out)
{
    if (peak_requests_per_s == 0 || isinf(peak_requests_per_s))
        buffer_printf(
            out, "Running it yourself is %s at every traffic within a thousandfold of the plan's.",
            peak_requests_per_s == 0 ? "cheaper" : "dearer");
    else
        buffer_printf(out,
                      "With machines sized afresh, running it yourself first becomes cheaper above "
                      "a peak of %s req/s.",
                      number_rounded(peak_requests_per_s).text);
}

/* The other side of rent against buy is passed over if it is on chips that the team has not
 * accepted, or costs several times as much, as owning does for a short run. */
const struct option *breakeven_rival(const struct ranking *ranking, const struct option *option)
{
    enum { MAX_TIMES = 3 };
    const struct option *first = ranking->options.items;
    if (option != first)
        return first;
    for (const struct option *other = first; other < first + ranking->options.count; other++)
        if (offer_is_owned(other->lead) != offer_is_owned(first->lead) &&
            !(other->needs & ~(first->needs | 1U << NEED_SHORT_OWNERSHIP)) &&
            other->totals.present_value_cents < MAX_TIMES * first->totals.present_value_cents)
            return other;
    return ranking->options.count > 1 ? first + 1 : NULL;
}

static void add_paragraph(struct buffer *text, const char *lead, int width, struct lines *out)
{
    lines_wrap(out, lead, buffer_text(text), width);
    text->length = 0;
}

void breakeven_to_lines(const struct plan *plan, const struct breakeven *b, int width,
                        struct lines *out)
{
    struct buffer text = {0};
    struct label names[2];
    for (int side = 0; side < 2; side++) {
        const struct option *option = b->options[side];
        names[side] = label_printf("option %d", option->rank);
        describe_option(plan, option, &text);
        buffer_printf(&text, ": %s, or %s in present value%s%s.",
                      money_cents_compact(option->totals.total_cents).text,
                      money_cents_compact(option->totals.present_value_cents).text,
                      option->needs ? "; needs " : "", describe_needs(option->needs).text);
        add_paragraph(&text, label_printf("Option %d: ", option->rank).text, width, out);
    }
    lines_add(out, "%s", "");
    lines_add(out, "Cash paid so far");
    chart_to_lines(&(struct chart){{b->cumulative_cents[0], b->cumulative_cents[1]},
                                   {names[0].text, names[1].text},
                                   b->months,
                                   plan->start,
                                   b->crossing_month},
                   width, out);
    lines_add(out, "%s", "");
    breakeven_word_crossing(plan, b, &text);
    add_paragraph(&text, "- ", width, out);
    if (b->committed) {
        breakeven_word_use(b, &text);
        add_paragraph(&text, "- ", width, out);
    }
    breakeven_word_price(b, &text);
    add_paragraph(&text, "- ", width, out);
    buffer_free(&text);
}

struct table breakeven_table(const struct plan *plan, const struct breakeven *b)
{
    static const struct table_column columns[] = {TEXT_COLUMN("month"),
                                                  NUMBER_COLUMN("option_cumulative_usd"),
                                                  NUMBER_COLUMN("against_cumulative_usd")};
    struct table table = table_new("months", columns, COUNT_OF(columns));
    for (int m = 0; m < b->months; m++) {
        table_add_month(&table, month_plus(plan->start, m));
        table_add_cents(&table, b->cumulative_cents[0][m]);
        table_add_cents(&table, b->cumulative_cents[1][m]);
    }
    return table;
}

void breakeven_write_json(const struct plan *plan, const struct breakeven *b,
                          struct json_writer *json)
{
    static const char *const keys[] = {"option", "against"};
    const struct offer *lead = b->options[0]->lead;
    bool is_owned = offer_is_owned(lead);
    double usd = b->price_to_win_micros == BLANK ? (double)NAN
                                                 : (double)b->price_to_win_micros / MICROS_PER_USD;
    json_put_number(json, "price_to_win_usd_per_hour", is_owned ? (double)NAN : usd, 6);
    json_put_number(json, "price_to_win_usd_per_gpu_hour",
                    is_owned ? (double)NAN : usd / lead->chips_per_instance, 6);
    json_put_number(json, "price_to_win_usd_per_system", is_owned ? usd : (double)NAN, 2);
    json_put_number(json, "price_to_win_factor", b->price_factor, 6);
    if (b->crossing_month == BLANK)
        json_put_literal(json, "crossing_month", "");
    else
        json_put_text(json, "crossing_month", plan_month_label(plan, b->crossing_month).text);
    json_put_number(json, "break_even_utilisation",
                    b->committed ? b->use_to_pay_share : (double)NAN, 4);
    json_put_number(json, "planned_utilisation", b->planned_use_share, 4);
    for (size_t side = 0; side < COUNT_OF(keys); side++) {
        json_begin_object(json, keys[side]);
        option_write_json(plan, b->options[side], json);
        json_end_object(json);
    }
    struct table months = breakeven_table(plan, b);
    table_write_json(&months, json);
    table_free(&months);
}
