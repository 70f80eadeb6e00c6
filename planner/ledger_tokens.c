/* Rows for a per-token service. */
#include <math.h>

#include "planner/demand.h"
#include "planner/ledger_book.h"
#include "planner/services.h"

static void post_tokens(struct book *book, struct ledger_row row, const struct rate *rate,
                        double tokens)
{
    row.rate = rate;
    row.unit = rate->unit;
    row.unit_price_micros = rate->micros;
    row.quantity_thousandths = llround(tokens / 1e6 * THOUSANDTHS);
    book_post_priced(book, row);
}

void book_tokens(struct book *book)
{
    const struct service *service = book->purchase->offer->facts.service;
    const struct assignment *a = book->purchase->assignments;
    const struct workload *workload = plan_workload(book->plan, a->workload);
    for (int m = a->first_month; m < book->months; m++) {
        double requests = service_requests(book->plan, a, m);
        post_tokens(book, (struct ledger_row){m, a->workload, .category = CATEGORY_INPUT_TOKENS},
                    service->input, requests * workload->input_tokens);
        post_tokens(book, (struct ledger_row){m, a->workload, .category = CATEGORY_OUTPUT_TOKENS},
                    service->output, requests * workload->output_tokens);
    }
}
