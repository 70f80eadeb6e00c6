#include "planner/ledger/cash.h"

#include <math.h>
#include <string.h>

#include "planner/ledger/ledger.h"

struct counter {
    struct ledger_sink sink;
    const struct plan *plan;
    struct cash *cash;
    /* By month, under the first promise to each provider. */
    int64_t spent_cents[MAX_ENTRIES][MAX_LEDGER_MONTHS];
};

/* The count, if there is none. */
static int first_promise_to(const struct entries *promises, const char *provider)
{
    int first = 0;
    while (first < promises->count && !text_same_name(promises->items[first].provider, provider))
        first++;
    return first;
}

static void count_row(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct counter *counter = (struct counter *)sink;
    struct cash *cash = counter->cash;
    cash->cents[row->month] += row->cash_cents;
    cash->months = int_max(cash->months, row->month + 1);
    if (row->category == CATEGORY_RESALE)
        cash->resale_cents -= row->cash_cents;
    else if (categories[row->category].is_capex && row->category != CATEGORY_LOAN)
        cash->capex_cents += row->cash_cents;
    const struct entries *promises = &counter->plan->scenario.promises;
    int first = first_promise_to(promises, provider_payee(row->purchase->offer->provider));
    if (first < promises->count && !ledger_row_is_held(row))
        counter->spent_cents[first][row->month] += row->cash_cents;
}

static int end_month(const struct plan *plan, const struct workload *promise)
{
    return promise->months == BLANK ? plan->horizon_months
                                    : promise->start_month - 1 + promise->months;
}

/* Takes the earliest spend in its months that no other promise has taken. */
static void meet_promise(struct counter *counter, const struct workload *promise)
{
    int64_t *spent_cents =
        counter
            ->spent_cents[first_promise_to(&counter->plan->scenario.promises, promise->provider)];
    int64_t left_cents = llround(promise->usd * 100);
    int end = int_min(counter->cash->months, end_month(counter->plan, promise));
    for (int m = promise->start_month - 1; m < end; m++) {
        int64_t cents = spent_cents[m] < left_cents ? spent_cents[m] : left_cents;
        cents = cents > 0 ? cents : 0;
        spent_cents[m] -= cents;
        left_cents -= cents;
        counter->cash->promised_cents += cents;
        counter->cash->promised_value_cents += (double)cents * counter->plan->discount[m];
    }
}

void cash_of(const struct plan *plan, const struct purchase *purchases, int count, struct cash *out)
{
    const struct entries *promises = &plan->scenario.promises;
    struct counter counter;
    counter.sink = (struct ledger_sink){count_row};
    counter.plan = plan;
    counter.cash = out;
    memset(counter.spent_cents, 0, (size_t)promises->count * sizeof *counter.spent_cents);
    *out = (struct cash){0};
    ledger_write(plan, purchases, count, &counter.sink);
    /* The one that ends soonest goes first, which meets the most in all. */
    for (int end = 1; promises->count && end <= 2 * MAX_HORIZON_MONTHS; end++)
        for (int i = 0; i < promises->count; i++)
            if (end_month(plan, &promises->items[i]) == end)
                meet_promise(&counter, &promises->items[i]);
}
