#include "report/ranking/cases.h"

#include <math.h>

#include "base/text/money.h"
#include "planner/rank/cases.h"

static struct label amount(const struct case_cost *cost, int64_t cents,
                           struct label (*show)(int64_t))
{
    return cost->total_cents == BLANK ? (struct label){""} : show(cents);
}

void cases_to_sentence(const struct plan *plan, const struct option *option, struct buffer *out)
{
    int worst = 0;
    buffer_printf(out, "With the same orders before %s, it costs",
                  plan_month_label(plan, plan->scenario.assumptions.cases_known_month - 1).text);
    for (int i = 1; i < cases_count(plan); i++) {
        const struct case_cost *cost = &option->cases[i];
        buffer_printf(out, "%s %s in the %s case",
                      i == 1                      ? ""
                      : i + 1 < cases_count(plan) ? ","
                                                  : " and",
                      cost->total_cents == BLANK ? "more than is on offer"
                                                 : money_cents_compact(cost->total_cents).text,
                      cases_name(plan, i));
        worst = cost->regret_cents > option->cases[worst].regret_cents ? i : worst;
    }
    if (option->cases[worst].regret_cents > 0)
        buffer_printf(out, ". Hindsight would save at most %s, in the %s case",
                      money_cents_compact(option->cases[worst].regret_cents).text,
                      cases_name(plan, worst));
    buffer_printf(out, ".");
}

void cases_to_json(const struct plan *plan, const struct option *option, struct json_writer *json)
{
    json_put_literal(json, "expected_present_value_usd",
                     option->cases && option->expected_value_cents == BLANK
                         ? ""
                         : money_cents_plain(option->expected_value_cents).text);
    json_begin_array(json, "cases");
    for (int i = 0; option->cases && i < cases_count(plan); i++) {
        const struct case_cost *cost = &option->cases[i];
        json_begin_object(json, NULL);
        json_put_text(json, "name", cases_name(plan, i));
        json_put_number(json, "weight", cases_weight(plan, i), 6);
        json_put_literal(json, "total_usd",
                         amount(cost, cost->total_cents, money_cents_plain).text);
        json_put_literal(json, "present_value_usd",
                         amount(cost, cost->present_value_cents, money_cents_plain).text);
        json_put_literal(json, "regret_usd",
                         amount(cost, cost->regret_cents, money_cents_plain).text);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_cents(struct table *table, const struct case_cost *cost, int64_t cents)
{
    if (cost->total_cents == BLANK)
        table_add(table, "");
    else
        table_add_cents(table, cents);
}

static struct table ladder_to_read(const struct plan *plan, const struct ladder *ladder)
{
    struct table table = {.name = "commitments"};
    table_add_column(&table, (struct table_column)NUMBER_COLUMN("GPUs signed"));
    for (int i = 0; i < cases_count(plan); i++) {
        table_add_column(&table, (struct table_column)NUMBER_COLUMN(cases_name(plan, i)));
        table_add_column(&table, (struct table_column){"regret", true, .drop_order = i > 2});
    }
    table_add_column(&table, (struct table_column)NUMBER_COLUMN("mean"));
    for (const struct rung *rung = ladder->rungs; rung < ladder->rungs + ladder->count; rung++) {
        double mean_cents = 0;
        table_add_worded(&table, rung->chips, "%s%d", rung->is_chosen ? "chosen " : "",
                         rung->chips);
        for (int i = 0; i < cases_count(plan); i++) {
            const struct case_cost *cost = &rung->cases[i];
            add_cents(&table, cost, cost->total_cents);
            add_cents(&table, cost, cost->regret_cents);
            mean_cents += cost->total_cents == BLANK
                              ? (double)NAN
                              : cases_weight(plan, i) * (double)cost->total_cents;
        }
        table_add(&table, isnan(mean_cents) ? "" : money_cents_compact(llround(mean_cents)).text);
    }
    return table;
}

struct table ladder_table(const struct ranking *ranking, bool for_reading)
{
    static const struct table_column columns[] = {NUMBER_COLUMN("committed_gpus"),
                                                  TEXT_COLUMN("chosen"),
                                                  TEXT_COLUMN("case"),
                                                  NUMBER_COLUMN("weight"),
                                                  NUMBER_COLUMN("total_usd"),
                                                  NUMBER_COLUMN("present_value_usd"),
                                                  NUMBER_COLUMN("regret_usd")};
    const struct ladder *ladder = &ranking->ladder;
    if (for_reading)
        return ladder_to_read(ranking->plan, ladder);
    struct table table = table_new("commitments", columns, COUNT_OF(columns));
    for (const struct rung *rung = ladder->rungs; rung < ladder->rungs + ladder->count; rung++) {
        for (int i = 0; i < cases_count(ranking->plan); i++) {
            const struct case_cost *cost = &rung->cases[i];
            table_add_count(&table, rung->chips);
            table_add(&table, rung->is_chosen ? "yes" : "no");
            table_add(&table, cases_name(ranking->plan, i));
            table_add_number(&table, cases_weight(ranking->plan, i), 4);
            add_cents(&table, cost, cost->total_cents);
            add_cents(&table, cost, cost->present_value_cents);
            add_cents(&table, cost, cost->regret_cents);
        }
    }
    return table;
}
