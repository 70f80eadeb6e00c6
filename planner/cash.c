#include "planner/cash.h"

#include <math.h>

#include "planner/ledger.h"

struct counter {
    struct ledger_sink sink;
    const struct plan *plan;
    struct cash *cash;
    int64_t spent_cents[MOST_ENTRIES]; /* under each promise */
};

static bool falls_under(const struct workload *promise, const struct plan *plan,
                        const struct ledger_row *row)
{
    int first = promise->start_month - 1;
    const char *provider = row->purchase->offer->provider;
    return row->month >= first &&
           row->month <
               (promise->months == BLANK ? plan->horizon_months : first + promise->months) &&
           text_same_name(promise->provider, text_equal(provider, "bedrock") ? "aws" : provider);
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
    int first = 0;
    while (first < promises->count && !falls_under(&promises->items[first], counter->plan, row))
        first++;
    if (first < promises->count)
        counter->spent_cents[first] += row->cash_cents;
}

void cash_of(const struct plan *plan, const struct purchase *purchases, int count, struct cash *out)
{
    const struct entries *promises = &plan->scenario.promises;
    struct counter counter = {{count_row}, plan, out};
    *out = (struct cash){0};
    ledger_write(plan, purchases, count, &counter.sink);
    for (int i = 0; i < promises->count; i++)
        out->promised_cents += llround(
            greater(0, lesser((double)counter.spent_cents[i], promises->items[i].usd * 100)));
}
