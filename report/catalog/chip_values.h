/* What each chip gives for its price, and what it can do for a plan. */
#ifndef REPORT_CATALOG_CHIP_VALUES_H
#define REPORT_CATALOG_CHIP_VALUES_H

#include "planner/rank/ranking.h"
#include "report/format/table.h"

/* Which kinds of rental a chip's price may come from. RENTAL_FIRM is any but spot. */
enum rental { RENTAL_FIRM, RENTAL_ON_DEMAND, RENTAL_COMMITTED, RENTAL_SPOT, RENTAL_COUNT };
extern const char *const rental_names[RENTAL_COUNT];

/* Dollars are for an hour. Each is NAN where the price or the specification is missing. */
struct chip_value {
    const struct offer *offer; /* the cheapest that is on sale, in date and plausible; or NULL */
    double usd_per_chip;
    double usd_per_pflops; /* dense BF16 */
    double usd_per_tb;     /* of memory */
    double usd_per_tb_s;
    const struct option *option; /* the first that is built around the chip, or NULL */
};

/* One for each of the catalog's chips. The caller frees the array. */
struct chip_value *chip_values_of(const struct ranking *ranking, enum rental rental);

/* A row for each of the catalog's chips. The first cell has the chips that the largest model runs
 * on, "no", or nothing if the plan has no model. Then comes a sentence for each workload. It sizes
 * every workload on every machine, so it is slow. */
struct table chips_fit_table(const struct plan *plan);

#endif
