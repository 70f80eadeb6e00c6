/* Rows that go by what the work consumes: tokens, storage and egress. Each purchase is charged for
 * the share of a workload that it carries. */
#include <math.h>

#include "planner/ledger/forecast.h"
#include "planner/ledger/journal.h"
#include "planner/sizing/data_costs.h"
#include "planner/sizing/token_services.h"

static void post_tokens(struct journal *journal, struct ledger_row row, const struct rate *rate,
                        double tokens)
{
    struct forecast forecast =
        forecast_of_rental(journal->plan, journal->purchase->offer, row.month);
    row.assumption = forecast_assumption(forecast, rate->micros);
    row.rate = row.assumption ? NULL : rate;
    row.unit = rate->unit;
    row.unit_price_micros = forecast_micros(forecast, rate->micros);
    row.quantity_thousandths = llround(tokens / 1e6 * THOUSANDTHS);
    journal_post_priced(journal, &row);
}

void journal_tokens(struct journal *journal)
{
    const struct purchase *purchase = journal->purchase;
    const struct service *service = purchase->offer->facts.service;
    for (int i = 0; i < purchase->use_count; i++) {
        const struct use *use = &purchase->uses[i];
        int w = use->allotment->workload;
        const struct workload *workload = plan_workload(journal->plan, w);
        double input_tokens = use->requests * workload->input_tokens;
        double cached_share = service_cached_share(service, workload);
        post_tokens(journal, (struct ledger_row){use->month, w, .category = CATEGORY_INPUT_TOKENS},
                    service->input, input_tokens * (1 - cached_share));
        if (cached_share > 0)
            post_tokens(journal,
                        (struct ledger_row){use->month, w, .category = CATEGORY_CACHED_TOKENS},
                        service->cached_input, input_tokens * cached_share);
        post_tokens(journal, (struct ledger_row){use->month, w, .category = CATEGORY_OUTPUT_TOKENS},
                    service->output, use->requests * workload->output_tokens);
    }
}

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

static void post_storage(struct journal *journal, const struct use *use, double gb)
{
    const struct plan *plan = journal->plan;
    const struct offer *offer = journal->purchase->offer;
    struct ledger_row row = {.month = use->month,
                             .workload = use->allotment->workload,
                             .category = CATEGORY_STORAGE,
                             .unit = "GB-month",
                             .rate = offer->facts.storage,
                             .assumption = "storage_usd_per_gb_month"};
    double gb_per_unit = set_price(&row, offer->storage_micros_per_gb_month,
                                   plan->scenario.assumptions.storage_usd_per_gb_month,
                                   USUAL_STORAGE_USD_PER_GB_MONTH);
    post_units(journal, &row,
               gb * use->share * use->hours / plan_hours(plan, use->month, 1) / gb_per_unit);
}

static double egress_gb(const struct plan *plan, const struct use *use)
{
    return use->share * plan_workload(plan, use->allotment->workload)->egress_gb_per_month;
}

/* Tiers go by a provider's total in a month, so each use carries on from those before it. */
static double egress_before_gb(const struct journal *journal, const struct use *own)
{
    double gb = 0;
    for (const struct purchase *p = journal->first; p <= journal->purchase; p++) {
        struct month_uses uses = purchase_uses_in(p, own->month);
        if (!p->offer->facts.service &&
            text_equal(p->offer->provider, journal->purchase->offer->provider))
            for (const struct use *use = uses.first; use != uses.end && use != own; use++)
                gb += egress_gb(journal->plan, use);
    }
    return gb;
}

static void post_egress(struct journal *journal, const struct use *use)
{
    const struct plan *plan = journal->plan;
    const struct offer *offer = journal->purchase->offer;
    double sent_gb = egress_before_gb(journal, use);
    double end_gb = sent_gb + egress_gb(plan, use);
    while (sent_gb < end_gb) {
        double next_gb;
        struct ledger_row row = {
            .month = use->month,
            .workload = use->allotment->workload,
            .category = CATEGORY_EGRESS,
            .unit = "GB",
            .rate = data_egress_rate(plan->catalog, offer->provider, sent_gb, &next_gb),
            .assumption = "egress_usd_per_gb"};
        next_gb = double_min(next_gb, end_gb);
        double gb_per_unit =
            set_price(&row, offer->egress_micros_per_gb,
                      plan->scenario.assumptions.egress_usd_per_gb, USUAL_EGRESS_USD_PER_GB);
        post_units(journal, &row, (next_gb - sent_gb) / gb_per_unit);
        sent_gb = next_gb;
    }
}

void journal_storage_and_egress(struct journal *journal)
{
    const struct purchase *purchase = journal->purchase;
    double stored_gb[MAX_WORKLOADS];
    uint32_t known = 0;
    for (int i = 0; i < purchase->use_count; i++) {
        const struct use *use = &purchase->uses[i];
        int w = use->allotment->workload;
        if (!(known >> w & 1))
            stored_gb[w] = data_storage_gb(journal->plan, purchase->offer, w);
        known |= 1U << w;
        if (stored_gb[w] > 0)
            post_storage(journal, use, stored_gb[w]);
        if (egress_gb(journal->plan, use) > 0)
            post_egress(journal, use);
    }
}
