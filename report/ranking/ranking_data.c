#include "report/ranking/ranking_data.h"

#include <math.h>

#include "planner/procure/footprint.h"
#include "planner/rank/monte_carlo.h"
#include "planner/rank/risks.h"
#include "planner/rank/workload_costs.h"
#include "report/describe/describe.h"
#include "report/ranking/asks.h"
#include "report/ranking/cases.h"
#include "report/ranking/recommendation.h"
#include "report/workloads/workload_report.h"

static void put_cents(struct json_writer *json, const char *key, int64_t cents)
{
    json_put_literal(json, key, money_cents_plain(cents).text);
}

static void put_offer(struct json_writer *json, const struct offer *offer, const char *purchase)
{
    json_put_text(json, "provider", offer->provider);
    json_put_text(json, "region", offer->region);
    json_put_text(json, "instance", offer_item(offer));
    json_put_text(json, "chip", offer->chip);
    json_put_text(json, "purchase", purchase);
    json_put_whole(json, "term_months", int_max(0, offer->term_months));
    json_put_text(json, "name", offer->name);
    json_put_literal(json, "quote_id",
                     offer->id == BLANK ? "" : label_printf("%d", offer->id).text);
    json_put_text(json, "variant", offer->variant);
    json_put_text(json, "origin", origin_names[offer->origin]);
    json_put_text(json, "price_as_of", date_label(offer->as_of).text);
}

static void put_purchase(struct json_writer *json, const struct plan *plan,
                         const struct purchase *purchase)
{
    json_begin_object(json, NULL);
    put_offer(json, purchase->offer, purchase_names[purchase->offer->purchase]);
    json_put_text(json, "role", role_names[purchase->role]);
    json_put_whole(json, "instances", purchase->instances);
    json_put_whole(json, "gpus", purchase_gpus(purchase));
    put_cents(json, "total_usd", purchase->total_cents);
    json_begin_array(json, "carries");
    for (const struct assignment *a = purchase->assignments;
         a < purchase->assignments + purchase->assignment_count; a++) {
        json_begin_object(json, NULL);
        json_put_text(json, "workload", plan_workload(plan, a->workload)->name);
        json_put_text(json, "from", plan_month_label(plan, a->first_month).text);
        json_put_whole(json, "gpus", placement_max_gpus((struct placement){purchase, a}));
        json_put_number(json, "share", a->work_share, 4);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "orders");
    for (int i = 0; i < purchase->order_count; i++) {
        json_begin_object(json, NULL);
        json_put_text(json, "start", plan_month_label(plan, purchase->orders[i].first_month).text);
        json_put_whole(json, "instances", purchase->orders[i].instances);
        json_put_whole(json, "days", purchase->orders[i].hours / HOURS_PER_DAY);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_rate(struct json_writer *json, const char *key, double usd)
{
    if (!isnan(usd))
        json_put_literal(json, key, label_printf("%.6g", usd).text);
}

static void put_workload(struct json_writer *json, const struct plan *plan, struct placement at,
                         const struct workload_cost *cost)
{
    const struct workload *workload = plan_workload(plan, at.assignment->workload);
    const struct size *size = at.assignment->size;
    json_begin_object(json, NULL);
    json_put_text(json, "name", workload->name);
    json_put_text(json, "kind", workload_kind_names[workload->kind]);
    json_put_text(json, "chip", at.purchase->offer->chip);
    json_put_whole(json, "gpus", size->gpus);
    put_cents(json, "cost_usd", cost->cents);
    put_cents(json, "idle_usd", cost->idle_cents);
    put_rate(json, "usd_per_million_tokens", cost->usd_per_million_tokens);
    put_rate(json,
             kind_has_model(workload->kind) ? "usd_per_thousand_requests"
                                            : "usd_per_thousand_units",
             cost->usd_per_thousand_requests);
    put_rate(json, "service_usd_per_million_tokens", cost->service_usd_per_million_tokens);
    workload_reports[workload->kind].write_json(plan, at, json);
    json_end_object(json);
}

#define FIGURE_COLUMNS                                                                             \
    NUMBER_COLUMN("added_usd"), NUMBER_COLUMN("p10_present_value_usd"),                            \
        NUMBER_COLUMN("p90_present_value_usd"), NUMBER_COLUMN("win_share"),                        \
        NUMBER_COLUMN("all_in_usd_per_gpu_hour"), NUMBER_COLUMN("committed_utilisation"),          \
        NUMBER_COLUMN("kw"), NUMBER_COLUMN("mwh"), NUMBER_COLUMN("tonnes_co2")

static void add_figures(struct table *table, const struct plan *plan, const struct option *option)
{
    const struct chances *chances = option->chances;
    struct footprint footprint = footprint_of(plan, option);
    table_add_cents(table, option_added_cents(plan, option));
    if (chances) {
        table_add_cents(table, chances->low_cents);
        table_add_cents(table, chances->high_cents);
    } else {
        table_add(table, "");
        table_add(table, "");
    }
    table_add_number(table, chances ? chances->win_share : (double)NAN, 4);
    table_add_number(table, footprint.usd_per_gpu_hour, 4);
    table_add_number(table, footprint.committed_use_share, 4);
    table_add_number(table, footprint.kw, 1);
    table_add_number(table, footprint.mwh, 3);
    table_add_number(table, footprint.tonnes_co2, 3);
}

static void put_figures(struct json_writer *json, const struct plan *plan,
                        const struct option *option)
{
    static const struct table_column columns[] = {FIGURE_COLUMNS};
    struct table table = table_new("figures", columns, COUNT_OF(columns));
    add_figures(&table, plan, option);
    table_write_json_members(&table, 0, json);
    table_free(&table);
}

void option_write_json(const struct plan *plan, const struct option *option,
                       struct json_writer *json)
{
    json_put_whole(json, "rank", option->rank);
    put_offer(json, option->lead, option_purchase_name(option));
    json_put_text(json, "strategy", strategy_names[option->strategy]);
    json_put_whole(json, "gpus", option_gpus(plan, option));
    put_cents(json, "total_usd", option->totals.total_cents);
    put_cents(json, "present_value_usd", option->totals.present_value_cents);
    put_cents(json, "after_horizon_usd", option->totals.after_horizon_cents);
    put_cents(json, "added_present_value_usd", option->added_value_cents);
    put_cents(json, "signed_usd", option_signed_cents(plan, option));
    cases_to_json(plan, option, json);
    json_put_number(json, "gap_share", ceil(option->gap_share * 1e6) / 1e6, 6);
    json_put_number(json, "work_share", option_work_share(plan, option, option->lead), 4);
    json_put_whole(json, "providers", option->provider_count);
    put_figures(json, plan, option);
    json_put_literal(json, "list_price_rank",
                     option->list_rank ? label_printf("%d", option->list_rank).text : "");
    json_begin_array(json, "needs");
    for (int need = 0; need < NEED_COUNT; need++)
        if (option->needs & 1U << need)
            json_put_text(json, NULL, need_names[need]);
    json_end_array(json);
    struct risks risks = {0};
    risks_of_option(plan, option, &risks);
    json_put_lines(json, "warnings", &risks.warnings);
    risks_free(&risks);
    json_begin_array(json, "purchases");
    for (int i = 0; i < option->purchase_count; i++)
        put_purchase(json, plan, &option->purchases[i]);
    json_end_array(json);
    struct workload_costs costs = workload_costs_of(plan, option);
    json_begin_array(json, "workloads");
    for (int i = 0; i < plan->scenario.workload_count; i++)
        put_workload(json, plan, option_placement(option, i), &costs.items[i]);
    json_end_array(json);
}

static void put_decision(struct json_writer *json, const struct ranking *ranking)
{
    struct lines reasons = {0};
    if (ranking->options.count)
        recommendation_reasons(ranking, &reasons);
    json_put_lines(json, "reasons", &reasons);
    lines_free(&reasons);
    json_put_literal(json, "tie", monte_carlo_tie(ranking) ? "true" : "false");
    asks_to_json(ranking, json);
}

void ranking_write_json(const struct ranking *ranking, size_t top, FILE *stream)
{
    const struct plan *plan = ranking->plan;
    struct json_writer json = {.stream = stream};
    struct buffer recommendation = {0};
    describe_recommendation(ranking, &recommendation);
    json_begin_object(&json, NULL);
    json_put_text(&json, "recommendation", recommendation.bytes);
    buffer_free(&recommendation);
    put_decision(&json, ranking);
    json_put_text(&json, "start", month_label(plan->start).text);
    json_put_whole(&json, "horizon_months", plan->horizon_months);
    json_put_lines(&json, "warnings", &plan->warnings);
    json_put_lines(&json, "omissions", &plan->omissions);
    json_begin_array(&json, "options");
    for (size_t i = 0; i < ranking->options.count && i < top; i++) {
        json_begin_object(&json, NULL);
        option_write_json(plan, &ranking->options.items[i], &json);
        json_end_object(&json);
    }
    json_end_array(&json);
    struct table rejected = rejections_table(ranking);
    table_write_json(&rejected, &json);
    table_free(&rejected);
    json_end_object(&json);
}

#define OFFER_COLUMNS                                                                              \
    TEXT_COLUMN("provider"), TEXT_COLUMN("region"), TEXT_COLUMN("instance"), TEXT_COLUMN("chip"),  \
        TEXT_COLUMN("purchase"), NUMBER_COLUMN("term_months"), TEXT_COLUMN("name")

static void add_offer(struct table *table, const struct offer *offer, const char *purchase)
{
    table_add(table, offer->provider);
    table_add(table, offer->region);
    table_add(table, offer_item(offer));
    table_add(table, offer->chip);
    table_add(table, purchase);
    table_add_count(table, int_max(0, offer->term_months));
    table_add(table, offer->name);
}

struct table ranking_table(const struct ranking *ranking, size_t top)
{
    static const struct table_column columns[] = {NUMBER_COLUMN("rank"),
                                                  OFFER_COLUMNS,
                                                  NUMBER_COLUMN("gpus"),
                                                  NUMBER_COLUMN("total_usd"),
                                                  NUMBER_COLUMN("present_value_usd"),
                                                  NUMBER_COLUMN("after_horizon_usd"),
                                                  TEXT_COLUMN("price_as_of"),
                                                  TEXT_COLUMN("origin"),
                                                  TEXT_COLUMN("needs"),
                                                  TEXT_COLUMN("warnings"),
                                                  TEXT_COLUMN("summary"),
                                                  FIGURE_COLUMNS};
    struct table table = table_new("options", columns, COUNT_OF(columns));
    for (size_t i = 0; i < ranking->options.count && i < top; i++) {
        const struct option *option = &ranking->options.items[i];
        struct risks risks = {0};
        struct buffer summary = {0};
        risks_of_option(ranking->plan, option, &risks);
        describe_option(ranking->plan, option, &summary);
        table_add_count(&table, option->rank);
        add_offer(&table, option->lead, option_purchase_name(option));
        table_add_count(&table, option_gpus(ranking->plan, option));
        table_add_cents(&table, option->totals.total_cents);
        table_add_cents(&table, option->totals.present_value_cents);
        table_add_cents(&table, option->totals.after_horizon_cents);
        table_add_date(&table, option->lead->as_of);
        table_add(&table, origin_names[option->lead->origin]);
        table_add(&table, describe_needs(option->needs).text);
        table_add_joined(&table, &risks.warnings, " | ");
        table_add(&table, summary.bytes);
        add_figures(&table, ranking->plan, option);
        buffer_free(&summary);
        risks_free(&risks);
    }
    return table;
}

struct table rejections_table(const struct ranking *ranking)
{
    static const struct table_column columns[] = {OFFER_COLUMNS, TEXT_COLUMN("reason")};
    struct table table = table_new("rejected", columns, COUNT_OF(columns));
    for (size_t i = 0; i < ranking->rejections.count; i++) {
        const struct offer *offer = ranking->rejections.items[i].offer;
        add_offer(&table, offer, purchase_names[offer->purchase]);
        table_add(&table, ranking->rejections.items[i].reason);
    }
    return table;
}
