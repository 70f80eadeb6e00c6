/* Rows for storage and egress. */
#include <math.h>

#include "planner/data_costs.h"
#include "planner/demand.h"
#include "planner/ledger_book.h"

/* Prices `gb` at the first there is of: the quote's rate, the scenario's, the one on file, and the
 * usual one. */
static void post_gb(struct book *book, struct ledger_row row, double gb, int64_t quoted_micros,
                    double given_usd, double usual_usd)
{
    if (quoted_micros != BLANK || !isnan(given_usd))
        row.rate = NULL;
    if (row.rate)
        row.unit = row.rate->unit;
    row.quantity_thousandths = llround(gb / data_gb_per_unit(row.rate) * THOUSANDTHS);
    row.unit_price_micros =
        row.rate ? row.rate->micros : money_from_usd(isnan(given_usd) ? usual_usd : given_usd);
    if (quoted_micros != BLANK) {
        row.unit_price_micros = quoted_micros;
        row.assumption = NULL;
    }
    book_post_priced(book, row);
}

static void post_storage(struct book *book, const struct assignment *a)
{
    const struct plan *plan = book->plan;
    double gb = data_storage_gb(plan, book->purchase, a->workload);
    if (gb <= 0)
        return;
    struct ledger_row row = {.workload = a->workload,
                             .category = CATEGORY_STORAGE,
                             .unit = "GB-month",
                             .rate = book->purchase->offer->facts.storage,
                             .assumption = "storage_usd_per_gb_month"};

    for (row.month = a->first_month; row.month < book->months; row.month++) {
        double hours = (double)demand_active_thousandths(plan, a, row.month) / THOUSANDTHS;
        if (hours > 0)
            post_gb(book, row, gb * hours / plan_hours(plan, row.month, 1),
                    book->purchase->offer->storage_micros_per_gb_month,
                    plan->scenario.assumptions.storage_usd_per_gb_month,
                    USUAL_STORAGE_USD_PER_GB_MONTH);
    }
}

/* Tiers go by the month's total, so each workload carries on from the one before. */
static void post_egress(struct book *book, int month)
{
    const struct plan *plan = book->plan;
    double sent_gb = 0;
    for (int i = 0; i < book->purchase->assignment_count; i++) {
        const struct assignment *a = &book->purchase->assignments[i];
        double end_gb = sent_gb + plan_workload(plan, a->workload)->egress_gb_per_month;
        while (sent_gb < end_gb && demand_active_thousandths(plan, a, month)) {
            double next_gb;
            struct ledger_row row = {.month = month,
                                     .workload = a->workload,
                                     .category = CATEGORY_EGRESS,
                                     .unit = "GB",
                                     .rate = data_egress_rate(plan->catalog,
                                                              book->purchase->offer->provider,
                                                              sent_gb, &next_gb),
                                     .assumption = "egress_usd_per_gb"};
            next_gb = lesser(next_gb, end_gb);
            post_gb(book, row, next_gb - sent_gb, book->purchase->offer->egress_micros_per_gb,
                    plan->scenario.assumptions.egress_usd_per_gb, USUAL_EGRESS_USD_PER_GB);
            sent_gb = next_gb;
        }
    }
}

void book_storage_and_egress(struct book *book)
{
    bool sends = false;
    for (int i = 0; i < book->purchase->assignment_count; i++) {
        const struct assignment *a = &book->purchase->assignments[i];
        post_storage(book, a);
        sends |= plan_workload(book->plan, a->workload)->egress_gb_per_month > 0;
    }
    for (int m = 0; sends && m < book->months; m++)
        post_egress(book, m);
}
