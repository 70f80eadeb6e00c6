#include "report/explain/parts.h"

struct cost_sink {
    struct ledger_sink sink;
    struct cost_parts parts;
};

static void add_cash(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct cost_parts *parts = &((struct cost_sink *)sink)->parts;
    parts->by_category_cents[row->category] += row->cash_cents;
    if (row->workload == NO_WORKLOAD)
        parts->shared_cents += row->cash_cents;
    else
        parts->by_workload_cents[row->workload] += row->cash_cents;
}

struct cost_parts cost_parts_of(const struct plan *plan, const struct option *option)
{
    struct cost_sink costs = {{add_cash}};
    ledger_write(plan, option->purchases, option->purchase_count, &costs.sink);
    return costs.parts;
}
