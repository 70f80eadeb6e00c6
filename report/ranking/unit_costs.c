#include "report/ranking/unit_costs.h"

#include <math.h>

#include "base/text/number.h"
#include "planner/rank/workload_costs.h"
#include "report/describe/describe.h"

struct table unit_costs_table(const struct plan *plan, const struct option *option,
                              bool for_reading)
{
    const struct table_column columns[] = {
        {"workload", .min_width = 10},
        NUMBER_COLUMN(for_reading ? "cost" : "cost_usd"),
        NUMBER_COLUMN(for_reading ? "of it idle" : "idle_usd"),
        NUMBER_COLUMN(for_reading ? "$/1k requests" : "usd_per_thousand_requests"),
        NUMBER_COLUMN(for_reading ? "$/M tokens" : "usd_per_million_tokens"),
        NUMBER_COLUMN(for_reading ? "by the token" : "service_usd_per_million_tokens"),
        {for_reading ? "at" : "service", .min_width = 6}};
    struct table table = table_new("workloads", columns, COUNT_OF(columns));
    struct workload_costs costs = workload_costs_of(plan, option);
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        const struct workload_cost *cost = &costs.items[w];
        table_add(&table, plan_workload(plan, w)->name);
        table_add_cents(&table, cost->cents);
        table_add_cents(&table, cost->idle_cents);
        table_add_number_as(&table, cost->usd_per_thousand_requests, number_rounded);
        table_add_number_as(&table, cost->usd_per_million_tokens, number_rounded);
        table_add_number_as(&table, cost->service_usd_per_million_tokens, number_rounded);
        table_add(&table, cost->service_provider ? cost->service_provider : "");
    }
    return table;
}

void unit_costs_to_sentence(const struct plan *plan, const struct option *option,
                            struct buffer *out)
{
    enum { MOST_TOLD = 4 };
    struct workload_costs costs = workload_costs_of(plan, option);
    int told = 0;
    for (int w = 0; w < plan->scenario.workload_count && told < MOST_TOLD; w++) {
        const struct workload_cost *cost = &costs.items[w];
        if (isnan(cost->requests) || isnan(cost->usd_per_million_tokens))
            continue;
        buffer_printf(out, "%s $%s for %s", told++ ? ";" : "A million tokens cost",
                      number_rounded(cost->usd_per_million_tokens).text,
                      plan_workload(plan, w)->name);
        if (cost->service_provider)
            buffer_printf(out, " (%s charges $%s)", describe_provider(cost->service_provider),
                          number_rounded(cost->service_usd_per_million_tokens).text);
    }
    buffer_printf(out, "%s", told ? "." : "");
}
