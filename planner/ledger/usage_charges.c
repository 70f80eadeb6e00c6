/* Rows for a per-token service. */
#include <math.h>

#include "planner/ledger/journal.h"
#include "planner/sizing/data_costs.h"
#include "planner/sizing/load_curve.h"
#include "planner/sizing/token_services.h"

static void post_tokens(struct journal *journal, struct ledger_row row, const struct rate *rate,
                        double tokens)
{
    row.rate = rate;
    row.unit = rate->unit;
    row.unit_price_micros = rate->micros;
    row.quantity_thousandths = llround(tokens / 1e6 * THOUSANDTHS);
    journal_post_priced(journal, &row);
}

void journal_tokens(struct journal *journal)
{
    const struct service *service = journal->purchase->offer->facts.service;
    const struct assignment *a = journal->purchase->assignments;
    const struct workload *workload = plan_workload(journal->plan, a->workload);
    for (int m = a->first_month; m < journal->months; m++) {
        double requests = service_requests(journal->plan, a, m);
        post_tokens(journal, (struct ledger_row){m, a->workload, .category = CATEGORY_INPUT_TOKENS},
                    service->input, requests * workload->input_tokens);
        post_tokens(journal,
                    (struct ledger_row){m, a->workload, .category = CATEGORY_OUTPUT_TOKENS},
                    service->output, requests * workload->output_tokens);
    }
}

/* Rows for storage and egress. */

/* Gives the row the first price there is of: the quote's, the scenario's, the rate on file, and the
 * usual one. Returns the GB in its unit. */
static double set_price(struct ledger_row *row, int64_t quoted_micros, double given_usd,
                        double usual_usd)
{
    if (quoted_micros != BLANK || !isnan(given_usd))
        row->rate = NULL;
    if (row->rate)
        row->unit = row->rate->unit;
    row->unit_price_micros =
        row->rate ? row->rate->micros : money_from_usd(isnan(given_usd) ? usual_usd : given_usd);
    if (quoted_micros != BLANK) {
        row->unit_price_micros = quoted_micros;
        row->assumption = NULL;
    }
    return data_gb_per_unit(row->rate);
}

static void post_units(struct journal *journal, struct ledger_row *row, double units)
{
    row->quantity_thousandths = (int64_t)(units * THOUSANDTHS + 0.5);
    journal_post_priced(journal, row);
}

static void post_storage(struct journal *journal, const struct assignment *a)
{
    const struct plan *plan = journal->plan;
    double gb = data_storage_gb(plan, journal->purchase, a->workload);
    if (gb <= 0)
        return;
    struct ledger_row row = {.workload = a->workload,
                             .category = CATEGORY_STORAGE,
                             .unit = "GB-month",
                             .rate = journal->purchase->offer->facts.storage,
                             .assumption = "storage_usd_per_gb_month"};
    double gb_per_unit = set_price(&row, journal->purchase->offer->storage_micros_per_gb_month,
                                   plan->scenario.assumptions.storage_usd_per_gb_month,
                                   USUAL_STORAGE_USD_PER_GB_MONTH);
    for (row.month = a->first_month; row.month < journal->work_months; row.month++) {
        double hours = (double)demand_active_thousandths(plan, a, row.month) / THOUSANDTHS;
        if (hours > 0)
            post_units(journal, &row, gb * hours / plan_hours(plan, row.month, 1) / gb_per_unit);
    }
}

/* Tiers go by the month's total, so each workload carries on from the one before. */
static void post_egress(struct journal *journal, int month)
{
    const struct plan *plan = journal->plan;
    double sent_gb = 0;
    for (int i = 0; i < journal->purchase->assignment_count; i++) {
        const struct assignment *a = &journal->purchase->assignments[i];
        double end_gb = sent_gb + plan_workload(plan, a->workload)->egress_gb_per_month;
        while (sent_gb < end_gb && demand_active_thousandths(plan, a, month)) {
            double next_gb;
            struct ledger_row row = {.month = month,
                                     .workload = a->workload,
                                     .category = CATEGORY_EGRESS,
                                     .unit = "GB",
                                     .rate = data_egress_rate(plan->catalog,
                                                              journal->purchase->offer->provider,
                                                              sent_gb, &next_gb),
                                     .assumption = "egress_usd_per_gb"};
            next_gb = double_min(next_gb, end_gb);
            double gb_per_unit =
                set_price(&row, journal->purchase->offer->egress_micros_per_gb,
                          plan->scenario.assumptions.egress_usd_per_gb, USUAL_EGRESS_USD_PER_GB);
            post_units(journal, &row, (next_gb - sent_gb) / gb_per_unit);
            sent_gb = next_gb;
        }
    }
}

void journal_storage_and_egress(struct journal *journal)
{
    bool sends = false;
    for (int i = 0; i < journal->purchase->assignment_count; i++) {
        const struct assignment *a = &journal->purchase->assignments[i];
        post_storage(journal, a);
        sends |= plan_workload(journal->plan, a->workload)->egress_gb_per_month > 0;
    }
    for (int m = 0; sends && m < journal->work_months; m++)
        post_egress(journal, m);
}
