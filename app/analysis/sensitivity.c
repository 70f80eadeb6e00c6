/* A tornado table: how far the cost moves with each input, and where another option wins.
 *
 * An input that is known when planning is halved and doubled, and the plan is made afresh. One that
 * is only learnt after signing is moved across its 80% range, with the commitments as planned. */
#include <math.h>
#include <stdlib.h>

#include "app/analysis/what_if.h"
#include "planner/plan/fields.h"
#include "report/describe/describe.h"
#include "report/ranking/recommendation.h"

enum { HALVINGS = 5, MAX_WORKLOADS_TRIED = 4 };

static const char *const input_names[] = {"horizon_months",
                                          "peak_requests_per_s",
                                          "growth_per_month",
                                          "output_tokens",
                                          "tpot_ms",
                                          "tokens",
                                          "deadline_days",
                                          "gpus",
                                          "discount_rate",
                                          "whole_run_share",
                                          "serving_load_share",
                                          "usd_per_kwh",
                                          "colo_usd_per_kw_month",
                                          "staff_usd_per_year",
                                          NULL};

struct row {
    struct label input;
    bool is_replanned;
    double values[2]; /* the low and the high */
    int64_t cents[2]; /* BLANK where nothing is feasible */
    double turns_at;  /* 0 if the winner does not change */
    struct label then_wins;
};

struct rows {
    struct row *items;
    size_t count;
    size_t capacity;
};

struct input {
    const struct question *q;
    const struct field *field;
    struct label path;
    double value;
};

static double allowed(const struct field *field, double value)
{
    return double_min(field->max,
                      double_max(field->min, field->type == FIELD_WHOLE ? round(value) : value));
}

static double halfway(const struct field *field, double a, double b)
{
    return allowed(field, what_if_round((a + b) / 2, 3));
}

/* Whether another option wins at that value. If so, `winner` gets its name. */
static bool turns(const struct input *input, double value, int64_t *cents, struct label *winner)
{
    struct error err;
    struct result *result =
        what_if(input->q, input->path.text, field_word_number(input->field, value).text,
                RANK_FIRST_ONLY, &err);
    const struct option *best = what_if_winner(result);
    bool is_other = best && !option_same_product(best, input->q->result->ranking.options.items);
    *cents = best ? best->totals.present_value_cents : BLANK;
    if (is_other)
        *winner = describe_product(best);
    result_free(result);
    return is_other;
}

static void try_side(const struct input *input, int side, struct row *row)
{
    double same = input->value;
    double other = row->values[side] = allowed(input->field, side ? same * 2 : same / 2);
    struct label winner = {""};
    int64_t cents;
    if (!turns(input, other, &row->cents[side], &winner))
        return;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = halfway(input->field, same, other);
        if (middle != same && middle != other)
            *(turns(input, middle, &cents, &winner) ? &other : &same) = middle;
    }
    if (row->turns_at == 0 ||
        fabs(log(other / input->value)) < fabs(log(row->turns_at / input->value))) {
        row->turns_at = other;
        row->then_wins = winner;
    }
}

static void add_input(const struct question *q, const struct field *field,
                      const struct workload *workload, struct rows *rows)
{
    const struct plan *plan = &q->result->plan;
    struct input input = {q, field, field_path(field, &plan->scenario, workload),
                          field_number(field, &plan->scenario, workload)};
    if (isnan(input.value))
        input.value = text_equal(field->name, "horizon_months") ? plan->horizon_months : 0;
    struct row row = {
        label_printf("%.40s%s%s", workload ? workload->name : "", workload ? "." : "", field->name),
        true};
    if (input.value == 0)
        return;
    try_side(&input, 0, &row);
    try_side(&input, 1, &row);
    LIST_APPEND(rows, row);
}

static void add_inputs(const struct question *q, struct rows *rows)
{
    const struct scenario *scenario = &q->result->plan.scenario;
    for (const char *const *name = input_names; *name; name++) {
        what_if_tell(q, (size_t)(name - input_names), COUNT_OF(input_names) - 1);
        const struct field *field = field_find(SECTION_ANY, *name);
        if (field) {
            add_input(q, field, NULL, rows);
            continue;
        }
        field = field_find(SECTION_WORKLOAD, *name);
        for (int w = 0, tried = 0; w < scenario->workload_count && tried < MAX_WORKLOADS_TRIED;
             w++) {
            if (field_applies(field, &scenario->workloads[w])) {
                add_input(q, field, &scenario->workloads[w], rows);
                tried++;
            }
        }
    }
}

static void add_uncertainties(const struct ranking *ranking, struct rows *rows)
{
    for (enum uncertainty uncertainty = UNCERTAINTY_SPEED; uncertainty < UNCERTAINTY_COUNT;
         uncertainty++) {
        const struct tornado_bar *bar = &ranking->tornado[uncertainty];
        if (bar->spread <= 1)
            continue;
        struct row row = {label_printf("%s, once signed", uncertainty_name(uncertainty)),
                          false,
                          {1 / bar->spread, bar->spread},
                          {bar->low_cents, bar->high_cents},
                          bar->turns_at};
        if (bar->winner_rank)
            row.then_wins = describe_product(&ranking->options.items[bar->winner_rank - 1]);
        LIST_APPEND(rows, row);
    }
}

static int64_t width_cents(const struct row *row)
{
    return row->cents[0] == BLANK || row->cents[1] == BLANK ? 1
                                                            : llabs(row->cents[1] - row->cents[0]);
}

static int wider_first(const void *left, const void *right)
{
    return order_of(width_cents(right), width_cents(left));
}

static void add_value(const struct question *q, struct table *table, const struct row *row,
                      double value)
{
    if (value == 0)
        table_add(table, "");
    else if (row->is_replanned)
        table_add_number_as(table, value, number_count);
    else if (q->for_reading)
        table_add_worded(table, value, "x%.2f", value);
    else
        table_add_number(table, value, 2);
}

static void add_row(const struct question *q, struct table *table, const struct row *row)
{
    table_add(table, row->input.text);
    for (int side = 0; side < 2; side++) {
        add_value(q, table, row, row->values[side]);
        if (row->cents[side] == BLANK)
            table_add(table, "");
        else
            table_add_cents(table, row->cents[side]);
    }
    add_value(q, table, row, row->turns_at);
    table_add(table, row->then_wins.text);
}

struct table what_if_sensitivity(const struct question *q)
{
    const struct table_column columns[] = {
        {"input", .min_width = 20},
        NUMBER_COLUMN("low"),
        NUMBER_COLUMN(q->for_reading ? "cost" : "low_present_value_usd"),
        NUMBER_COLUMN("high"),
        NUMBER_COLUMN(q->for_reading ? "cost" : "high_present_value_usd"),
        NUMBER_COLUMN(q->for_reading ? "turns" : "turns_at"),
        {"to", .min_width = 12}};
    struct table table = table_new("sensitivity", columns, COUNT_OF(columns));
    struct rows rows = {0};
    add_inputs(q, &rows);
    add_uncertainties(&q->result->ranking, &rows);
    if (rows.count)
        qsort(rows.items, rows.count, sizeof *rows.items, wider_first);
    for (size_t i = 0; i < rows.count; i++)
        if (width_cents(&rows.items[i]) || rows.items[i].turns_at != 0)
            add_row(q, &table, &rows.items[i]);
    free(rows.items);
    return table;
}
