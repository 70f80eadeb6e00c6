/* Rows for a per-token service. */
#include <math.h>

#include "planner/demand.h"
#include "planner/ledger_journal.h"
#include "planner/services.h"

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
