/* What the catalog holds. With `for_people` the columns are few and the figures rounded; without,
 * they are all there and exact. */
#ifndef REPORT_CATALOG_TABLES_H
#define REPORT_CATALOG_TABLES_H

#include "planner/catalog.h"
#include "report/table.h"

/* Each is NULL for any, or names with commas between. */
struct price_filter {
    const char *provider;
    const char *instance;
    const char *chip;
    const char *region;
    const char *purchase;
};

/* The cheapest for a chip-hour first; owned and unpriced offers last. */
struct table prices_table(const struct catalog *catalog, const struct price_filter *filter,
                          struct date today, bool for_people);
struct table chips_table(const struct catalog *catalog, bool for_people);
/* Why a chip cannot be ranked as hardware, or nothing if it can. */
struct label chip_unranked_reason(const struct catalog *catalog, const struct chip *chip);
struct table models_table(const struct catalog *catalog, bool for_people);

#endif
