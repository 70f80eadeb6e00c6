#include "report/catalog/quote_tables.h"

#include <math.h>
#include <stdlib.h>

#include "planner/rank/risks.h"
#include "report/describe/describe.h"
#include "report/describe/offer_terms.h"

static double usd_per_chip_hour(const struct offer *offer)
{
    return (double)offer_effective_hourly_micros(offer) / MICROS_PER_USD /
           offer->chips_per_instance;
}

/* The same terms count most, then on-demand, then the same region and machine. 0 is no match. */
static int likeness(const struct offer *quote, const struct offer *listed)
{
    bool same_terms = listed->purchase == quote->purchase &&
                      int_max(0, listed->term_months) == int_max(0, quote->term_months);
    if (!text_equal(listed->chip, quote->chip) || !text_equal(listed->provider, quote->provider) ||
        offer_effective_hourly_micros(listed) == BLANK || (!same_terms && offer_is_spot(listed)))
        return 0;
    bool same_length = offer_is_commitment(listed) && listed->term_months == quote->term_months;
    return 1 + 32 * same_terms + 16 * same_length + 8 * (offer_is_on_demand(listed)) +
           4 * text_equal(listed->region, quote->region) +
           2 * text_equal(listed->instance, quote->instance) +
           (listed->chips_per_instance == quote->chips_per_instance);
}

struct list_prices {
    const struct offer **items;
    size_t count;
    size_t capacity;
};

/* Gathered once, so that no quote is compared with every other. The caller frees the items. */
static struct list_prices list_prices_of(const struct catalog *catalog)
{
    struct list_prices prices = {0};
    for (size_t i = 0; i < catalog->offers.count; i++)
        if (catalog->offers.items[i].origin != ORIGIN_QUOTE)
            LIST_APPEND(&prices, &catalog->offers.items[i]);
    return prices;
}

/* The provider's nearest list price, and of those the cheapest. NULL if there is none. */
static const struct offer *list_price_beside(const struct list_prices *prices,
                                             const struct offer *quote)
{
    const struct offer *best = NULL;
    int max = 1;
    for (size_t i = 0; offer_effective_hourly_micros(quote) != BLANK && i < prices->count; i++) {
        const struct offer *listed = prices->items[i];
        int like = likeness(quote, listed);
        if (like > max ||
            (like == max && (!best || usd_per_chip_hour(listed) < usd_per_chip_hour(best)))) {
            best = listed;
            max = like;
        }
    }
    return best;
}

static double percent_over(const struct offer *quote, const struct offer *listed)
{
    return round(100 * (usd_per_chip_hour(quote) / usd_per_chip_hour(listed) - 1));
}

static void add_rate(struct table *table, const struct offer *quote)
{
    if (offer_is_discount(quote))
        table_add_worded(table, quote->discount_share, "%.4g%% off", 100 * quote->discount_share);
    else if (!offer_is_priced(quote))
        table_add(table, "unpriced");
    else if (offer_is_per_token(quote))
        table_add_worded(table, (double)quote->input_micros_per_million / MICROS_PER_USD,
                         "%s a MTok", describe_token_prices(quote).text);
    else if (offer_is_owned(quote))
        table_add_cents(table, quote->upfront_micros / MICROS_PER_CENT);
    else
        table_add_grouped(table, usd_per_chip_hour(quote), 2);
}

struct table quotes_list(const struct quote_view *view)
{
    static const struct table_column columns[] = {NUMBER_COLUMN("#"),
                                                  {"Provider", .min_width = 9},
                                                  {"Name", .min_width = 8, .drop_order = 1},
                                                  {"Machine", .min_width = 9},
                                                  {"Region", .min_width = 9, .drop_order = 5},
                                                  TEXT_COLUMN("Buy as"),
                                                  NUMBER_COLUMN("$/GPU-h"),
                                                  {"v. list", true, .drop_order = 3},
                                                  {"Valid until", .drop_order = 4},
                                                  {"Watch", .min_width = 7, .drop_order = 2}};
    struct table table = table_new("quotes", columns, COUNT_OF(columns));
    struct list_prices prices = list_prices_of(view->catalog);
    for (size_t i = 0; i < view->count; i++) {
        const struct offer *quote = view->quotes[i];
        const struct offer *listed = list_price_beside(&prices, quote);
        struct risks risks = {0};
        risks_of_price(view->catalog, quote, view->today, &risks);
        table_add_count(&table, quote->id);
        table_add(&table, quote->provider);
        table_add(&table, quote->name);
        table_add(&table, describe_machine(quote).text);
        table_add(&table, quote->region);
        table_add(&table, describe_buy_as(quote).text);
        add_rate(&table, quote);
        table_add_change(&table, listed ? percent_over(quote, listed) / 100 + 0.0 : (double)NAN, 0);
        table_add_date(&table, quote->valid_until);
        table_add_joined(&table, &risks.marks, " ");
        risks_free(&risks);
    }
    free(prices.items);
    return table;
}

static bool is_shown(const struct quote_view *view, const struct term *term)
{
    struct buffer text = {0};
    for (size_t i = 0; i < view->count; i++)
        term_write(term, view->quotes[i], &text);
    bool any = text.length > 0;
    buffer_free(&text);
    return any || term->is_asked_for;
}

static void add_stated(struct table *table, struct buffer *text)
{
    table_add(table, text->length ? text->bytes : NOT_STATED);
    buffer_free(text);
}

static void add_compared(struct table *table, const struct quote_view *view,
                         const struct offer *quote, const struct offer *listed, const bool *shown)
{
    struct buffer text = {0};
    struct risks risks = {0};
    table_addf(table, "#%d %s%s%s", quote->id, quote->provider, quote->name[0] ? " " : "",
               quote->name);
    table_add(table, describe_machine(quote).text);
    table_add(table, quote->region[0] ? quote->region : NOT_STATED);
    table_add(table, describe_buy_as(quote).text);
    describe_price(quote, &text);
    add_stated(table, &text);
    if (listed)
        table_addf(table, "$%.2f a GPU-hour, %s; the quote is %.0f%% %s", usd_per_chip_hour(listed),
                   describe_buy_as(listed).text, fabs(percent_over(quote, listed)),
                   percent_over(quote, listed) > 0 ? "over" : "under");
    else
        table_add(table, "none to compare");
    for (size_t t = 0; t < term_count; t++) {
        if (shown[t]) {
            term_write(&terms[t], quote, &text);
            add_stated(table, &text);
        }
    }
    table_addf(table, "%s, %s", quote->source, date_label(quote->as_of).text);
    risks_of_price(view->catalog, quote, view->today, &risks);
    if (!risks.warnings.count)
        lines_add(&risks.warnings, "none");
    table_add_joined(table, &risks.warnings, "; ");
    risks_free(&risks);
}

struct table quotes_comparison(const struct quote_view *view)
{
    static const char *const first[] = {"quote",  "machine", "region",
                                        "buy as", "price",   "list price"};
    LIST_OF(table_column) columns = {0};
    bool *shown = alloc_zeroed(term_count, sizeof *shown);
    for (size_t i = 0; i < COUNT_OF(first); i++)
        LIST_APPEND(&columns, (struct table_column)TEXT_COLUMN(first[i]));
    for (size_t t = 0; t < term_count; t++)
        if ((shown[t] = is_shown(view, &terms[t])))
            LIST_APPEND(&columns, (struct table_column)TEXT_COLUMN(terms[t].title));
    LIST_APPEND(&columns, (struct table_column)TEXT_COLUMN("source"));
    LIST_APPEND(&columns, (struct table_column)TEXT_COLUMN("warnings"));
    struct table table = table_new("quotes", columns.items, columns.count);
    struct list_prices prices = list_prices_of(view->catalog);
    for (size_t i = 0; i < view->count; i++)
        add_compared(&table, view, view->quotes[i], list_price_beside(&prices, view->quotes[i]),
                     shown);
    free(prices.items);
    free(columns.items);
    free(shown);
    return table;
}
