/* How each product's price, and each quote, has changed. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/catalog/supersede.h"
#include "planner/rank/risks.h"
#include "report/catalog/catalog_tables.h"
#include "report/describe/describe.h"

struct price_entry {
    const struct offer *offer;
    const char *status;
};

static int series_order(const struct offer *a, const struct offer *b)
{
    int order = strcmp(a->provider, b->provider);
    order = order ? order : order_of(a->id, b->id);
    if (order || a->id != BLANK)
        return order;
    order = strcmp(a->instance, b->instance);
    order = order ? order : strcmp(a->region, b->region);
    order = order ? order : order_of(a->purchase, b->purchase);
    order = order ? order : order_of(a->term_months, b->term_months);
    return order ? order : strcmp(a->variant, b->variant);
}

static int oldest_first(const void *left, const void *right)
{
    const struct offer *a = ((const struct price_entry *)left)->offer;
    const struct offer *b = ((const struct price_entry *)right)->offer;
    int order = series_order(a, b);
    order = order || a->id != BLANK ? order : order_of(a->as_of.day, b->as_of.day);
    return order ? order : (a > b) - (a < b);
}

static int64_t price_micros(const struct offer *offer)
{
    if (offer_is_owned(offer))
        return offer_is_priced(offer) ? offer->upfront_micros : BLANK;
    return offer_effective_hourly_micros(offer);
}

static struct table empty_history(bool for_people)
{
    static const struct table_column brief[] = {{"Provider", .min_width = 8},
                                                {"Instance", .min_width = 12},
                                                {"Region", .min_width = 9},
                                                TEXT_COLUMN("Buy as"),
                                                {"Variant", .min_width = 8, .drop_order = 2},
                                                TEXT_COLUMN("As of"),
                                                NUMBER_COLUMN("$/hour"),
                                                NUMBER_COLUMN("Change"),
                                                {"Status", .drop_order = 1}};
    static const struct table_column derived[] = {NUMBER_COLUMN("effective_usd_per_hour"),
                                                  NUMBER_COLUMN("change_share"),
                                                  TEXT_COLUMN("status"), TEXT_COLUMN("warnings")};
    struct table table = for_people ? table_new("history", brief, COUNT_OF(brief))
                                    : table_for_records(&offer_record, derived, COUNT_OF(derived));
    table.name = "history";
    return table;
}

static void add_entry(struct table *table, const struct price_entry *s, double change,
                      const struct risks *risks, bool for_people)
{
    const struct offer *offer = s->offer;
    int64_t hourly = offer_effective_hourly_micros(offer);
    if (!for_people) {
        table_add_record(table, &offer_record, offer);
        table_add_micros(table, hourly);
        table_add_number(table, change, 6);
        table_add(table, s->status);
        table_add_joined(table, &risks->warnings, " | ");
        return;
    }
    table_add(table, describe_seller(offer).text);
    table_add(table, offer_item(offer));
    table_add(table, offer->region);
    table_add(table, describe_buy_as(offer).text);
    table_add(table, offer->variant);
    table_addf(table, "%s%s", date_label(offer->as_of).text, risks->marks.count ? "!" : "");
    if (offer_is_per_token(offer) && offer_is_priced(offer))
        table_addf(table, "%s a MTok", describe_token_prices(offer).text);
    else
        table_add_price(table, price_micros(offer));
    table_add_change(table, change, 1);
    table_add(table, s->status);
}

struct table price_history_table(const struct price_view *view, const struct catalog *stored,
                                 size_t retired)
{
    size_t total = stored->offers.count;
    struct price_entry *rows = alloc_zeroed(total, sizeof *rows);
    bool *is_current = alloc_zeroed(total, sizeof *is_current);
    struct table table = empty_history(view->for_people);
    size_t count = 0;
    supersede_mark(stored->offers.items, total, is_current);
    for (size_t i = 0; i < total; i++) {
        const char *status = is_current[i] ? "current" : "superseded";
        if (price_filter_passes(&view->filter, &stored->offers.items[i]))
            rows[count++] =
                (struct price_entry){&stored->offers.items[i], i < retired ? "withdrawn" : status};
    }
    qsort(rows, count, sizeof *rows, oldest_first);
    for (size_t i = 0; i < count; i++) {
        const struct offer *offer = rows[i].offer;
        bool follows = i && series_order(rows[i - 1].offer, offer) == 0;
        bool leads = i + 1 < count && series_order(offer, rows[i + 1].offer) == 0;
        int64_t before = follows ? price_micros(rows[i - 1].offer) : BLANK;
        int64_t now = price_micros(offer);
        bool is_dull = follows ? leads && before == now
                               : !leads && offer->origin == ORIGIN_BUILT_IN &&
                                     rows[i].status[0] == 'c' && !view->filter.instance;
        struct risks risks = {0};
        risks_of_price(view->catalog, offer, view->today, &risks);
        if (!is_dull || !view->for_people)
            add_entry(&table, &rows[i],
                      before > 0 && now > 0 ? (double)now / (double)before - 1 : (double)NAN,
                      &risks, view->for_people);
        risks_free(&risks);
    }
    free(rows);
    free(is_current);
    return table;
}

void price_history_words(const struct catalog *stored, const struct offer *offer,
                         struct buffer *out)
{
    LIST_OF(price_entry) seen = {0};
    for (size_t i = 0; i < stored->offers.count; i++) {
        const struct offer *past = &stored->offers.items[i];
        if (series_order(past, offer) == 0 && price_micros(past) > 0)
            LIST_APPEND(&seen, (struct price_entry){past});
    }
    if (seen.count > 1)
        qsort(seen.items, seen.count, sizeof *seen.items, oldest_first);
    for (size_t i = 0; seen.count > 1 && i < seen.count; i++) {
        int64_t now = price_micros(seen.items[i].offer);
        int64_t before = i ? price_micros(seen.items[i - 1].offer) : now;
        if (i && before == now && i + 1 < seen.count)
            continue;
        buffer_printf(out, "%s$%s on %s", i ? ", " : "",
                      number_grouped((double)now / MICROS_PER_USD, 2).text,
                      date_label(seen.items[i].offer->as_of).text);
        if (before != now)
            buffer_printf(out, " (%+.1f%%)", 100 * ((double)now / (double)before - 1));
    }
    free(seen.items);
}
