#include "planner/rank/workload_costs.h"

#include <math.h>

#include "base/text/money.h"
#include "planner/sizing/token_services.h"

struct sharing_sink {
    struct ledger_sink sink;
    const struct option *option;
    double cents[MAX_WORKLOADS];
    double idle_cents[MAX_WORKLOADS];
};

/* Adds each workload's weight on a purchase, and returns their sum. */
static double add_weights(const struct purchase *purchase, double *weights)
{
    double sum = 0;
    for (int i = 0; i < purchase->assignment_count; i++) {
        weights[purchase->assignments[i].workload] += purchase->assignments[i].weight;
        sum += purchase->assignments[i].weight;
    }
    return sum;
}

/* A holding that nothing uses is shared by all the work. */
static void share_row(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct sharing_sink *s = (struct sharing_sink *)sink;
    double weights[MAX_WORKLOADS] = {0};
    if (row->workload != NO_WORKLOAD) {
        s->cents[row->workload] += (double)row->expense_cents;
        return;
    }
    double sum = add_weights(row->purchase, weights);
    for (int i = 0, count = sum > 0 ? 0 : s->option->purchase_count; i < count; i++)
        sum += add_weights(&s->option->purchases[i], weights);
    for (int w = 0; sum > 0 && w < MAX_WORKLOADS; w++) {
        double cents = (double)row->expense_cents * weights[w] / sum;
        s->cents[w] += cents;
        s->idle_cents[w] += row->category == CATEGORY_UNUSED ? cents : 0;
    }
}

static void find_service(const struct plan *plan, int w, struct workload_cost *cost)
{
    const struct workload *workload = plan_workload(plan, w);
    struct arena arena = {0};
    struct service_offers offers = service_offers_of_model(plan, w, &arena);
    cost->service_usd_per_million_tokens = NAN;
    for (const struct offer *offer = offers.items; offer && offer < offers.items + offers.count;
         offer++) {
        const struct service *service = offer->facts.service;
        double cached = service_cached_share(service, workload);
        double input_micros = (1 - cached) * (double)service->input->micros +
                              (cached > 0 ? cached * (double)service->cached_input->micros : 0);
        double usd = (input_micros * workload->input_tokens +
                      (double)service->output->micros * workload->output_tokens) /
                     (workload->input_tokens + workload->output_tokens) / MICROS_PER_USD;
        if (!cost->service_provider || usd < cost->service_usd_per_million_tokens) {
            cost->service_usd_per_million_tokens = usd;
            cost->service_provider = offer->provider;
        }
    }
    arena_free(&arena);
}

static double tokens_of(const struct plan *plan, int w, double requests)
{
    const struct workload *workload = plan_workload(plan, w);
    const struct job *job = &plan->jobs.items[w];
    if (!kind_has_model(workload->kind))
        return NAN;
    return plan_is_run(plan, w) ? workload->tokens * job->runs_each * (job->repeats + 1)
                                : requests * (workload->input_tokens + workload->output_tokens);
}

struct workload_costs workload_costs_of(const struct plan *plan, const struct option *option)
{
    struct sharing_sink sink = {{share_row}, option};
    struct workload_costs costs = {0};
    double sum_cents = 0;
    ledger_write(plan, option->purchases, option->purchase_count, &sink.sink);
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++)
        for (int i = 0; i < p->assignment_count; i++)
            costs.items[p->assignments[i].workload].requests += p->assignments[i].requests;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        int w = plan->workload_order[i];
        struct workload_cost *cost = &costs.items[w];
        cost->cents = llround(sum_cents + sink.cents[w]) - llround(sum_cents);
        sum_cents += sink.cents[w];
        cost->idle_cents = llround(sink.idle_cents[w]);
        cost->requests = cost->requests > 0 ? cost->requests : (double)NAN;
        cost->usd_per_thousand_requests = sink.cents[w] / 100 / cost->requests * 1e3;
        cost->usd_per_million_tokens =
            sink.cents[w] / 100 / tokens_of(plan, w, cost->requests) * 1e6;
        find_service(plan, w, cost);
    }
    return costs;
}
