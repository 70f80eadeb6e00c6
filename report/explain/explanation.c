#include "report/explain/explanation.h"

#include <math.h>
#include <string.h>

#include "planner/procure/footprint.h"
#include "planner/rank/risks.h"
#include "planner/rank/workload_costs.h"

enum { SECTION, ITEM, VALUE, BASIS };
enum { ITEM_AND_VALUE_WIDTH = 36 };

static void explain_outlook(struct explanation *e, const struct plan *plan,
                            const struct option *option)
{
    const struct chances *chances = option->chances;
    struct footprint footprint = footprint_of(plan, option);
    if (plan->scenario.promises.count)
        explain_item(e, "added cost", money_cents_full(option_added_cents(plan, option)),
                     "the total, less spend that is promised anyway");
    if (chances)
        explain_item(e, "80% range",
                     label_printf("%.12s to %.12s", money_cents_compact(chances->low_cents).text,
                                  money_cents_compact(chances->high_cents).text),
                     "of the present value; the cheapest in %.0f%% of %d trials",
                     100 * chances->win_share, plan->scenario.assumptions.trials);
    if (chances)
        explain_uses(e, "trials demand_spread price_spread spot_price_spread resale_spread");
    if (!isnan(footprint.usd_per_used_gpu_hour))
        explain_item(e, "all-in, a GPU-hour", label_printf("$%.2f", footprint.usd_per_gpu_hour),
                     "present value / discounted hours paid for; $%.2f for each hour at work",
                     footprint.usd_per_used_gpu_hour);
    if (footprint.mwh > 0)
        explain_item(
            e, "energy", label_printf("%s MWh", number_rounded(footprint.mwh).text),
            "up to %s kW, and %s tonnes of CO2e at the grid's mean; a rental's power is estimated",
            number_rounded(footprint.kw).text, number_rounded(footprint.tonnes_co2).text);
}

static void explain_summary(struct explanation *e, const struct plan *plan,
                            const struct option *option)
{
    const struct totals *totals = &option->totals;
    struct buffer summary = {0};
    describe_option(plan, option, &summary);
    explain_section(e, "Option %d: %s", option->rank, summary.bytes);
    buffer_free(&summary);
    explain_item(e, "total", money_cents_full(totals->total_cents),
                 "the sum of the ledger's cash, for %s from %s",
                 number_of(plan->horizon_months, "month").text, month_label(plan->start).text);
    explain_item(e, "present value", money_cents_full(totals->present_value_cents),
                 "cash in month m / %g^(m/12); this sets the order",
                 1 + plan->scenario.assumptions.discount_rate);
    explain_uses(e, "discount_rate");
    if (totals->after_horizon_cents)
        explain_item(e, "after the horizon", money_cents_full(totals->after_horizon_cents),
                     "part of the total");
    if (!isnan(option->gap_share))
        explain_item(e, "proof", (struct label){""},
                     "it is %s, among options that need no more accepted",
                     describe_proof(option).text);
    explain_outlook(e, plan, option);
    for (int need = 0; need < NEED_COUNT; need++)
        if (option->needs & 1U << need)
            explain_item(e, "needs", label_printf("%s", need_names[need]), "you would accept %s",
                         need_meanings[need]);
    struct risks risks = {0};
    risks_of_option(plan, option, &risks);
    for (size_t i = 0; i < risks.warnings.count; i++)
        explain_item(e, "warning", (struct label){""}, "%s", risks.warnings.items[i]);
    risks_free(&risks);
}

static unsigned topics_of(const struct plan *plan, const struct option *option)
{
    unsigned topics = 0;
    for (int i = 0; i < plan->scenario.workload_count; i++)
        topics |= 1U << plan_workload(plan, i)->kind;
    for (int i = 0; i < option->purchase_count; i++) {
        topics |= offer_is_owned(option->purchases[i].offer) ? FOR_OWNED : 0;
        topics |= offer_is_spot(option->purchases[i].offer) ? FOR_SPOT : 0;
    }
    return topics | (topics & FOR_OWNED && plan->scenario.assumptions.financing != FINANCING_CASH
                         ? FOR_FINANCED
                         : 0);
}

bool explain_bears_on(const struct plan *plan, const struct option *option,
                      const struct field *field)
{
    return field->section == SECTION_ASSUMPTIONS &&
           (field_given(field, &plan->scenario, NULL) || field->kinds & topics_of(plan, option));
}

static void explain_assumptions(struct explanation *e, const struct plan *plan,
                                const struct option *option)
{
    explain_section(e, "Assumptions (change one with --set NAME=VALUE)");
    e->heading->name = "Assumptions";
    for (size_t i = 0; i < field_count; i++) {
        const struct field *field = &fields[i];
        if (!explain_bears_on(plan, option, field))
            continue;
        struct buffer value = {0};
        struct buffer source = {0};
        explain_field(plan, field, NULL, &value, &source);
        explain_item(e, field->name, label_printf("%s", buffer_text(&value)), "%s",
                     buffer_text(&source));
        buffer_free(&value);
        buffer_free(&source);
    }
}

/* In the outline, the purchases go under the total. */
static void explain_purchases(struct explanation *e, const struct option *option)
{
    struct branch *end = e->last;
    e->last = e->first->next;
    e->section_depth = 1;
    explain_cost(e, e->plan, option);
    e->last = end;
    e->section_depth = 0;
}

static void explain_workload_costs(struct explanation *e, const struct option *option)
{
    struct workload_costs costs = workload_costs_of(e->plan, option);
    if (e->plan->scenario.workload_count == 1 && isnan(costs.items->usd_per_million_tokens))
        return;
    explain_section(e, "Each workload's share");
    for (int w = 0; w < e->plan->scenario.workload_count; w++) {
        const struct workload_cost *cost = &costs.items[w];
        struct buffer basis = {0};
        if (!isnan(cost->usd_per_million_tokens))
            buffer_printf(&basis, "$%s a million tokens",
                          number_rounded(cost->usd_per_million_tokens).text);
        if (cost->service_provider)
            buffer_printf(&basis, ", against $%s at %s",
                          number_rounded(cost->service_usd_per_million_tokens).text,
                          describe_provider(cost->service_provider));
        if (cost->idle_cents > 0)
            buffer_join(
                &basis, "; ",
                label_printf("with %s of idle hours", money_cents_compact(cost->idle_cents).text)
                    .text);
        explain_item(e, plan_workload(e->plan, w)->name, money_cents_full(cost->cents), "%s",
                     buffer_text(&basis));
        buffer_free(&basis);
    }
}

struct explanation explanation_of(const struct plan *plan, const struct option *option)
{
    static const struct table_column columns[] = {TEXT_COLUMN("section"), TEXT_COLUMN("item"),
                                                  TEXT_COLUMN("value"), TEXT_COLUMN("basis")};
    struct explanation e = {.table = table_new("explanation", columns, COUNT_OF(columns)),
                            .plan = plan,
                            .section_depth = -1};
    struct placement at;
    explain_summary(&e, plan, option);
    explain_purchases(&e, option);
    explain_workload_costs(&e, option);
    for (int i = 0; i < placements_of(option, i, &at); i++)
        explain_size(&e, plan, at);
    explain_assumptions(&e, plan, option);
    return e;
}

/* A basis that does not fit beside its value goes under it. */
static void add_item(const struct table *table, size_t row, int width, struct lines *out)
{
    const char *item = table_cell(table, row, ITEM);
    const char *value = table_cell(table, row, VALUE);
    const char *basis = table_cell(table, row, BASIS);
    struct buffer lead = {0};
    if (value[0])
        buffer_printf(&lead, "  %s %*s%s  ", item,
                      int_max(0, ITEM_AND_VALUE_WIDTH - text_width(item) - text_width(value)), "",
                      value);
    else
        buffer_printf(&lead, "  %s: ", item);
    bool goes_under =
        (value[0] || text_width(item) > 14) && text_width(lead.bytes) + text_width(basis) > width;
    if (goes_under)
        lines_add(out, "%s", lead.bytes);
    lines_wrap(out, goes_under ? "      " : lead.bytes, basis, width);
    buffer_free(&lead);
}

void explanation_to_lines(const struct explanation *explanation, int width, struct lines *out)
{
    const struct table *table = &explanation->table;
    for (size_t row = 0; row < table_rows(table); row++) {
        const char *section = table_cell(table, row, SECTION);
        if (row == 0 || !text_equal(section, table_cell(table, row - 1, SECTION))) {
            if (row)
                lines_add(out, "%s", "");
            lines_wrap(out, "", section, width);
        }
        add_item(table, row, width, out);
    }
}

struct table explanation_outline(const struct plan *plan, const struct option *option)
{
    static const struct table_column columns[] = {[OUTLINE_DEPTH] = NUMBER_COLUMN("depth"),
                                                  [OUTLINE_NAME] = TEXT_COLUMN("item"),
                                                  [OUTLINE_VALUE] = TEXT_COLUMN("value"),
                                                  [OUTLINE_BASIS] = TEXT_COLUMN("basis")};
    struct explanation e = explanation_of(plan, option);
    struct table table = table_new("outline", columns, COUNT_OF(columns));
    for (const struct branch *branch = e.first->next; branch; branch = branch->next) {
        table_add_count(&table, branch->depth);
        table_add(&table, branch->name);
        table_add(&table, branch->value);
        table_add(&table, branch->basis);
    }
    table_free(&e.table);
    return table;
}
