#include "report/finance/plan_tables.h"

#include <math.h>

#include "planner/plan/fields.h"
#include "report/describe/describe.h"
#include "report/ranking/ranking_text.h"
#include "report/workloads/workload_report.h"

void workload_in_words(const struct workload *workload, struct buffer *out)
{
    if (kind_is_work(workload->kind)) {
        workload_reports[workload->kind].summary(workload, out);
    } else if (workload->kind == WORKLOAD_PROMISE) {
        buffer_printf(out, "$%s owed to %s", number_count(workload->usd).text, workload->provider);
    } else {
        buffer_printf(out, "already have %d %s", workload->gpus, workload->chip);
        if (workload->months > 0)
            buffer_printf(out, " for %s", number_of(workload->months, "month").text);
    }
}

void workloads_in_words(const struct scenario *scenario, struct buffer *out)
{
    for (int i = 0; i < scenario->workload_count; i++) {
        buffer_printf(out, "%s", i ? "; " : "");
        workload_in_words(&scenario->workloads[i], out);
    }
}

struct pairing {
    const struct scenario *const *plans;
    const struct workload *workloads[SIDES]; /* NULL for the fields outside workloads */
};

static void add_value(struct table *table, const struct field *field, const char *value)
{
    if (value[0])
        table_addf(table, "%s%s%s", value, field->unit ? " " : "",
                   field_unit_after(field, value).text);
    else
        table_add(table, "(not set)");
}

static void add_field(struct table *table, const struct pairing *pair, const struct field *field)
{
    struct buffer values[SIDES] = {{0}};
    for (int side = 0; side < SIDES; side++)
        field_format(field, pair->plans[side], pair->workloads[side], &values[side]);
    if (!text_equal(buffer_text(&values[0]), buffer_text(&values[1]))) {
        const char *owner =
            pair->workloads[0] ? pair->workloads[0]->name : section_names[field->section];
        if (field->section == SECTION_PLAN)
            table_add(table, field->label);
        else
            table_addf(table, "%s: %s", owner, field->label);
        for (int side = 0; side < SIDES; side++)
            add_value(table, field, buffer_text(&values[side]));
    }
    for (int side = 0; side < SIDES; side++)
        buffer_free(&values[side]);
}

static void add_fields(struct table *table, const struct pairing *pair, enum section section)
{
    for (size_t i = 0; i < field_count; i++)
        if (fields[i].section == section && field_applies(&fields[i], pair->workloads[0]))
            add_field(table, pair, &fields[i]);
}

static void add_lone(struct table *table, const struct workload *workload, int own_side)
{
    struct buffer words = {0};
    workload_in_words(workload, &words);
    table_add(table, workload->name);
    for (int side = 0; side < SIDES; side++)
        table_add(table, side == own_side ? words.bytes : "(not in this plan)");
    buffer_free(&words);
}

struct workload_list {
    const struct workload *items;
    int count;
};

static struct workload_list entries_of(const struct scenario *scenario, enum workload_kind kind)
{
    const struct entries *entries = scenario_entries(scenario, kind);
    return (struct workload_list){entries->items, entries->count};
}

/* Pairs the items of two lists, first by name and then by kind, and adds how each pair differs. */
static void add_lists(struct table *table, const struct scenario *const plans[SIDES],
                      struct workload_list a, struct workload_list b)
{
    const struct workload *twins[MAX_WORKLOADS] = {0};
    bool is_taken[MAX_WORKLOADS] = {0};
    for (int by_name = 1; by_name >= 0; by_name--) {
        for (int i = 0; i < a.count; i++) {
            for (int j = 0; j < b.count && !twins[i]; j++) {
                if (is_taken[j] || a.items[i].kind != b.items[j].kind ||
                    (by_name && !text_equal(a.items[i].name, b.items[j].name)))
                    continue;
                twins[i] = &b.items[j];
                is_taken[j] = true;
            }
        }
    }
    for (int i = 0; i < a.count; i++) {
        if (twins[i])
            add_fields(table, &(struct pairing){plans, {&a.items[i], twins[i]}}, SECTION_WORKLOAD);
        else
            add_lone(table, &a.items[i], 0);
    }
    for (int j = 0; j < b.count; j++)
        if (!is_taken[j])
            add_lone(table, &b.items[j], 1);
}

struct table plan_differences(const struct scenario *const plans[SIDES])
{
    static const struct table_column columns[] = {TEXT_COLUMN("field"), TEXT_COLUMN("first"),
                                                  TEXT_COLUMN("second")};
    struct table table = table_new("differences", columns, COUNT_OF(columns));
    struct pairing whole = {plans, {NULL}};
    add_fields(&table, &whole, SECTION_PLAN);
    add_lists(&table, plans, (struct workload_list){plans[0]->workloads, plans[0]->workload_count},
              (struct workload_list){plans[1]->workloads, plans[1]->workload_count});
    for (enum workload_kind kind = WORKLOAD_HOLDING; kind <= WORKLOAD_PROMISE; kind++)
        add_lists(&table, plans, entries_of(plans[0], kind), entries_of(plans[1], kind));
    for (enum section section = SECTION_ONLY; section <= SECTION_ASSUMPTIONS; section++)
        add_fields(&table, &whole, section);
    return table;
}

static void add_money(struct table *table, const char *name, const struct option *const best[SIDES],
                      const int64_t cents[SIDES])
{
    table_add(table, name);
    for (int side = 0; side < SIDES; side++)
        if (best[side])
            table_add_cents_as(table, cents[side], money_cents_full);
        else
            table_add(table, "");
    int64_t change = cents[1] - cents[0];
    if (best[0] && best[1] && change)
        table_add_worded(table, (double)change / 100, "%s%s", change > 0 ? "+" : "",
                         money_cents_compact(change).text);
    else
        table_add(table, "");
}

struct table plan_outcomes(const struct ranking *const rankings[SIDES])
{
    static const struct table_column columns[] = {TEXT_COLUMN("item"), TEXT_COLUMN("first"),
                                                  TEXT_COLUMN("second"), TEXT_COLUMN("change")};
    struct table table = table_new("outcomes", columns, COUNT_OF(columns));
    const struct option *best[SIDES] = {NULL};
    struct totals totals[SIDES] = {{0}};
    for (int side = 0; side < SIDES; side++) {
        if (rankings[side] && rankings[side]->options.count) {
            best[side] = &rankings[side]->options.items[0];
            totals[side] = best[side]->totals;
        }
    }
    add_money(&table, "Total", best, (int64_t[]){totals[0].total_cents, totals[1].total_cents});
    add_money(&table, "Present value", best,
              (int64_t[]){totals[0].present_value_cents, totals[1].present_value_cents});
    if (totals[0].after_horizon_cents || totals[1].after_horizon_cents)
        add_money(&table, "Past the horizon", best,
                  (int64_t[]){totals[0].after_horizon_cents, totals[1].after_horizon_cents});
    table_add(&table, "Covers");
    for (int side = 0; side < SIDES; side++) {
        const struct plan *plan = rankings[side] ? rankings[side]->plan : NULL;
        if (plan)
            table_addf(&table, "%s from %s", number_of(plan->horizon_months, "month").text,
                       month_label(plan->start).text);
        else
            table_add(&table, "");
    }
    table_add(&table, "");
    return table;
}

static void add_best(struct table *table, const struct option *option)
{
    if (!option) {
        table_add(table, "none");
        return;
    }
    table_addf(table, "%s, %s%s%s", money_cents_compact(option->totals.total_cents).text,
               describe_product(option).text, option->needs ? ", if you accept " : "",
               describe_needs(option->needs).text);
}

struct table plan_kinds(const struct ranking *const rankings[SIDES])
{
    static const struct table_column columns[] = {TEXT_COLUMN("kind"), TEXT_COLUMN("first"),
                                                  TEXT_COLUMN("second")};
    struct table table = table_new("kinds", columns, COUNT_OF(columns));
    struct kind_best best[SIDES][KIND_COUNT];
    for (int side = 0; side < SIDES; side++)
        ranking_best_by_kind(rankings[side], best[side]);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (!best[0][kind].option && !best[1][kind].option)
            continue;
        table_add(&table, best[0][kind].kind);
        for (int side = 0; side < SIDES; side++)
            add_best(&table, best[side][kind].option);
    }
    return table;
}
