/* What the catalog holds. With `for_people` the columns are few and the figures rounded; without,
 * they are all there and exact. */
#ifndef REPORT_CATALOG_CATALOG_TABLES_H
#define REPORT_CATALOG_CATALOG_TABLES_H

#include "planner/catalog/catalog.h"
#include "report/format/table.h"

/* Each is NULL for any, or names with commas between. */
struct price_filter {
    const char *provider;
    const char *instance;
    const char *chip;
    const char *region;
    const char *purchase;
};

bool price_filter_passes(const struct price_filter *filter, const struct offer *offer);

struct price_view {
    const struct catalog *catalog; /* resolved */
    struct date today;
    bool for_people;
    struct price_filter filter;
};

/* These offers, in this order. */
struct table offers_table(const struct price_view *view, const struct offer *const *offers,
                          size_t count);
/* The catalog's offers, the cheapest for a chip-hour first; owned and unpriced ones last. */
struct table prices_table(const struct price_view *view);
/* The same offers in the same order, in an array that the caller frees. */
const struct offer **prices_in_order(const struct price_view *view, size_t *count);
/* Adds what `stored` says that this product or quote has cost, oldest first, if it has changed. */
void price_history_words(const struct catalog *stored, const struct offer *offer,
                         struct buffer *out);
/* Every price in `stored`, whose first `retired` are withdrawn quotes, product by product. For
 * people it leaves out what has never changed. */
struct table price_history_table(const struct price_view *view, const struct catalog *stored,
                                 size_t retired);
/* A dash for NAN. */
void table_add_figure(struct table *table, double value, int decimals);
/* In dollars, to the cent. A dash for BLANK. */
void table_add_price(struct table *table, int64_t micros);
/* Seven cells: its id, name, GB, TB/s, and TFLOP/s in BF16, FP8 and FP4. */
void table_add_chip(struct table *table, const struct chip *chip);
struct table chips_table(const struct catalog *catalog, bool for_people);
/* Why a chip cannot be ranked as hardware, or nothing if it can. */
struct label chip_unranked_reason(const struct catalog *catalog, const struct chip *chip);
struct table models_table(const struct catalog *catalog, bool for_people);

#endif
