#include <stdlib.h>
#include <string.h>

#include "planner/catalog/regions.h"
#include "planner/rank/risks.h"
#include "report/catalog/catalog_tables.h"
#include "report/describe/describe.h"

static bool any_matches(const char *names, const char *text,
                        bool (*matches)(const char *, const char *))
{
    for (size_t length; names && *names; names += length + (names[length] == ',')) {
        length = strcspn(names, ",");
        if (matches(label_printf("%.*s", (int)length, names).text, text))
            return true;
    }
    return !names;
}

bool price_filter_passes(const struct price_filter *filter, const struct offer *offer)
{
    return any_matches(filter->provider, offer->provider, text_same_name) &&
           any_matches(filter->instance, offer->instance, text_same_name) &&
           any_matches(filter->chip, offer->chip, text_same_name) &&
           any_matches(filter->region, offer->region, region_matches) &&
           any_matches(filter->purchase,
                       offer->purchase == PURCHASE_BLANK ? "" : purchase_names[offer->purchase],
                       text_same_name);
}

struct priced {
    const struct offer *offer;
    int64_t hourly_micros;   /* effective, or BLANK */
    int64_t per_chip_micros; /* BLANK if that is */
};

static int cheaper_first(const void *left, const void *right)
{
    const struct priced *a = left;
    const struct priced *b = right;
    int order = order_of(a->hourly_micros == BLANK, b->hourly_micros == BLANK);
    order = order ? order : order_of(a->per_chip_micros, b->per_chip_micros);
    return order ? order : (a->offer > b->offer) - (a->offer < b->offer);
}

static void add_for_people(struct table *table, const struct priced *p, const struct risks *risks)
{
    const struct offer *offer = p->offer;
    table_add(table, describe_seller(offer).text);
    table_add(table, offer_item(offer));
    if (offer->model[0])
        table_add(table, "1M tokens");
    else
        table_add_worded(table, offer->chips_per_instance, "%dx %s", offer->chips_per_instance,
                         offer->chip);
    table_add(table, offer->region);
    table_add(table, describe_buy_as(offer).text);
    table_add(table, offer->variant);
    if (!offer_is_priced(offer))
        table_add(table, "unpriced");
    else if (offer_is_per_token(offer))
        table_add(table, describe_token_prices(offer).text);
    else if (p->hourly_micros == BLANK)
        table_add_worded(table, (double)offer->upfront_micros / MICROS_PER_USD, "%s once",
                         money_cents_compact(offer->upfront_micros / MICROS_PER_CENT).text);
    else
        table_add_price(table, p->hourly_micros);
    table_add_price(table, p->per_chip_micros);
    table_addf(table, "%s%s", date_label(offer->as_of).text, risks->marks.count ? "!" : "");
    table_add(table, offer->facts.band ? offer->facts.band->band : "");
    table_add_joined(table, &risks->marks, " ");
}

static void add_exact(struct table *table, const struct priced *p, const struct risks *risks)
{
    table_add_record(table, &offer_record, p->offer->as_listed ? p->offer->as_listed : p->offer);
    table_add_micros(table, p->hourly_micros);
    table_add_micros(table, p->per_chip_micros);
    table_add_joined(table, &risks->warnings, " | ");
    table_add(table, p->offer->facts.band ? p->offer->facts.band->band : "");
}

static struct priced priced_of(const struct offer *offer)
{
    int64_t hourly = offer_effective_hourly_micros(offer);
    return (struct priced){
        offer, hourly,
        hourly == BLANK ? BLANK : money_scale(hourly, 1, int_max(1, offer->chips_per_instance))};
}

static struct table table_of(const struct price_view *view, const struct priced *rows, size_t count)
{
    static const struct table_column brief[] = {
        {"Provider", .min_width = 8}, {"Instance", .min_width = 10},
        {"Chips", .min_width = 9},    {"Region", .min_width = 9},
        TEXT_COLUMN("Buy as"),        {"Variant", .min_width = 12, .drop_order = 4},
        NUMBER_COLUMN("$/hour"),      NUMBER_COLUMN("$/GPU"),
        {"As of", .drop_order = 1},   {"Lost/month", .drop_order = 3},
        {"Watch", .drop_order = 2}};
    static const struct table_column derived[] = {
        NUMBER_COLUMN("effective_usd_per_hour"), NUMBER_COLUMN("usd_per_gpu_hour"),
        TEXT_COLUMN("warnings"), TEXT_COLUMN("interruptions_per_month")};
    struct table table = view->for_people
                             ? table_new("offers", brief, COUNT_OF(brief))
                             : table_for_records(&offer_record, derived, COUNT_OF(derived));
    for (size_t i = 0; i < count; i++) {
        struct risks risks = {0};
        risks_of_price(view->catalog, rows[i].offer, view->today, &risks);
        (view->for_people ? add_for_people : add_exact)(&table, &rows[i], &risks);
        risks_free(&risks);
    }
    return table;
}

struct table offers_table(const struct price_view *view, const struct offer *const *offers,
                          size_t count)
{
    struct priced *rows = alloc_zeroed(count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = priced_of(offers[i]);
    struct table table = table_of(view, rows, count);
    free(rows);
    return table;
}

const struct offer **prices_in_order(const struct price_view *view, size_t *count)
{
    const struct catalog *catalog = view->catalog;
    struct priced *rows = alloc_zeroed(catalog->offers.count, sizeof *rows);
    const struct offer **offers = alloc_zeroed(catalog->offers.count, sizeof(const struct offer *));
    *count = 0;
    for (size_t i = 0; i < catalog->offers.count; i++)
        if (price_filter_passes(&view->filter, &catalog->offers.items[i]))
            rows[(*count)++] = priced_of(&catalog->offers.items[i]);
    qsort(rows, *count, sizeof *rows, cheaper_first);
    for (size_t i = 0; i < *count; i++)
        offers[i] = rows[i].offer;
    free(rows);
    return offers;
}

struct table prices_table(const struct price_view *view)
{
    size_t count;
    const struct offer **offers = prices_in_order(view, &count);
    struct table table = offers_table(view, offers, count);
    free(offers);
    return table;
}
