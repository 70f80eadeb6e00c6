#include "report/catalog/prediction_tables.h"

#include <math.h>

#include "report/catalog/prediction_error.h"

struct fact {
    const char *key;
    const char *title;
    double value;
};

enum { FACT_COUNT = 17, FACTS_ALWAYS_SHOWN = 3 };

struct facts {
    struct fact items[FACT_COUNT];
};

static struct facts facts_of(const struct model *m)
{
    const struct anatomy *a = &m->anatomy;
    return (struct facts){{
        {"total_params", "Parameters", model_total_params(m)},
        {"active_params", "  active for a token", model_active_params(m)},
        {"kv_bytes_per_token", "KV cache, bytes a token at 16 bits",
         2 * (a->full_cache_values + a->window_cache_values) + a->indexer_bytes},
        {"kv_bytes_per_token_past_window", "  once the window has filled",
         2 * a->full_cache_values + a->indexer_bytes},
        {"indexer_bytes_per_token", "  of which the sparse indexer's", a->indexer_bytes},
        {"window_tokens", "Window, tokens", m->sliding_window},
        {"state_bytes_per_sequence", "Recurrent state, bytes a sequence", a->state_bytes},
        {"layers", "Layers", m->layers},
        {"attention_layers", "  with attention", a->attention_layers},
        {"window_layers", "  with a window", m->window_layers},
        {"moe_layers", "  with experts", a->moe_layers},
        {"hidden", "Hidden size", m->hidden},
        {"heads", "Heads", m->heads},
        {"kv_heads", "  KV heads (1 for a latent cache)", model_cache_heads(m)},
        {"experts", "Experts", m->experts},
        {"active_experts", "  chosen for a token", m->active_experts},
        {"vocab", "Vocabulary", m->vocab},
    }};
}

struct table model_table(const struct model *model)
{
    struct facts facts = facts_of(model);
    struct table_column columns[FACT_COUNT + 2] = {TEXT_COLUMN("model"),
                                                   [FACT_COUNT + 1] = TEXT_COLUMN("source")};
    for (int i = 0; i < FACT_COUNT; i++)
        columns[i + 1] = (struct table_column)NUMBER_COLUMN(facts.items[i].key);
    struct table table = table_new("models", columns, COUNT_OF(columns));
    table_add(&table, model->name);
    for (int i = 0; i < FACT_COUNT; i++)
        table_add_number(&table, facts.items[i].value, 0);
    table_add(&table, model->source);
    return table;
}

void model_to_lines(const struct model *model, struct lines *out)
{
    struct facts facts = facts_of(model);
    lines_add(out, "%s: %s parameters, %s GB at 16 bits", model->name,
              number_compact(model_total_params(model)).text,
              number_rounded(2 * model_total_params(model) / BYTES_PER_GB).text);
    for (int i = 0; i < FACT_COUNT; i++) {
        const struct fact *fact = &facts.items[i];
        bool is_detail = fact->title[0] == ' ';
        if (i < FACTS_ALWAYS_SHOWN ||
            (fact->value != 0 && !(is_detail && fact->value == fact[-1].value)))
            lines_add(out, "  %-36s %17s", fact->title, number_grouped(fact->value, 0).text);
    }
    if (model->checkpoint.format != FORMAT_BLANK)
        lines_add(out, "  %-36s %17s", "Checkpoint's format",
                  format_names[model->checkpoint.format]);
}

/* Columns from an earlier prediction are replaced, not repeated. */
static bool is_carried(const char *name)
{
    bool is_ours = text_equal(name, "warning");
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        is_ours |= text_ends_with(name, metrics[metric].column) &&
                   (text_starts_with(name, "predicted_") || text_starts_with(name, "low_") ||
                    text_starts_with(name, "high_"));
    return name[0] && !is_ours;
}

static const struct column *numeric_column(const char *name)
{
    for (const struct column *c = run_record.columns;
         c < run_record.columns + run_record.column_count; c++)
        if (text_same_name(c->name, name) && c->type >= COLUMN_WHOLE && c->type <= COLUMN_SHARE)
            return c;
    return NULL;
}

static struct table predictions_columns(const struct grid_row *header, enum run_kind kind)
{
    static const char *const prefixes[] = {"predicted", "low", "high"};
    struct table table = {.name = "runs"};
    struct table_column *columns = arena_zeroed(
        &table.arena, header->count + COUNT_OF(prefixes) * METRIC_COUNT + 1, sizeof *columns);
    for (size_t i = 0; i < header->count; i++)
        if (is_carried(header->cells[i]))
            columns[table.column_count++] = (struct table_column){
                .name = header->cells[i], .is_number = numeric_column(header->cells[i]) != NULL};
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        for (size_t p = 0; run_kind_has_metric(kind, (enum metric)metric) && p < COUNT_OF(prefixes);
             p++)
            columns[table.column_count++] = (struct table_column)NUMBER_COLUMN(
                arena_printf(&table.arena, "%s_%s", prefixes[p], metrics[metric].column));
    columns[table.column_count++] = (struct table_column)TEXT_COLUMN("warning");
    table.columns = columns;
    return table;
}

/* Numbers are written as they were read: "1,5" as 1.5. */
static void add_carried(struct table *table, const struct predicted_row *row, const char *name,
                        const char *cell)
{
    const struct column *column = numeric_column(name);
    if (column)
        table_add_member(table, column, row->run);
    else
        table_add(table, cell);
}

struct table predictions_table(const struct grid_row *header, const struct predicted_row *rows,
                               size_t count, enum run_kind kind)
{
    struct table table = predictions_columns(header, kind);
    for (const struct predicted_row *row = rows; row < rows + count; row++) {
        for (size_t i = 0; i < header->count; i++)
            if (is_carried(header->cells[i]))
                add_carried(&table, row, header->cells[i], grid_cell(row->cells, i));
        for (int metric = 0; metric < METRIC_COUNT; metric++) {
            double value = row->prediction.value[metric];
            const double figures[] = {value, value / row->prediction.spread[metric],
                                      value * row->prediction.spread[metric]};
            for (size_t i = 0;
                 run_kind_has_metric(kind, (enum metric)metric) && i < COUNT_OF(figures); i++)
                table_add_significant(&table, figures[i], 6);
        }
        table_add(&table, row->fault ? row->fault : row->prediction.warning.text);
    }
    return table;
}

struct table predictions_brief(const struct predicted_row *rows, size_t count, enum run_kind kind)
{
    bool is_training = kind != RUN_SERVING;
    enum metric speed = is_training ? METRIC_TRAINING_SPEED : METRIC_SERVING_SPEED;
    const struct table_column columns[] = {
        NUMBER_COLUMN("Row"),
        {"Model", .min_width = 12},
        {"Chip", .min_width = 8},
        NUMBER_COLUMN("GPUs"),
        NUMBER_COLUMN("Tok/s/GPU"),
        {"80% range", .is_number = true, .drop_order = 2},
        {"Measured", .is_number = true, .drop_order = 1},
        NUMBER_COLUMN(is_training ? "GiB" : "TTFT ms"),
        {"TPOT ms", .is_number = true, .drop_order = is_training},
        {"Warning", .min_width = 7, .drop_order = 3}};
    struct table table = table_new("runs", columns, COUNT_OF(columns));
    for (const struct predicted_row *row = rows; row < rows + count; row++) {
        const struct prediction *p = &row->prediction;
        table_add_count(&table, row->cells->number);
        table_add(&table, row->run->model);
        table_add(&table, row->run->chip);
        table_add_count(&table, row->run->gpus);
        table_add_number_as(&table, p->value[speed], number_rounded);
        table_add(&table,
                  isfinite(p->value[speed])
                      ? label_printf("%s-%s",
                                     number_compact(p->value[speed] / p->spread[speed]).text,
                                     number_compact(p->value[speed] * p->spread[speed]).text)
                            .text
                      : "");
        table_add_number_as(&table, row->run->measured[speed], number_rounded);
        table_add_number_as(&table, p->value[is_training ? METRIC_MEMORY : METRIC_TTFT],
                            number_rounded);
        table_add_number_as(&table, p->value[METRIC_TPOT], number_rounded);
        table_add(&table, row->fault ? row->fault : p->warning.text);
    }
    return table;
}

struct table predictions_errors(const struct predicted_row *rows, size_t count)
{
    struct table table = errors_table();
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        struct error_sample sample = {0};
        for (size_t i = 0; i < count; i++)
            error_sample_add(&sample, rows[i].run, &rows[i].prediction, (enum metric)metric);
        error_sample_add_row(
            &sample, count ? metric_title((enum metric)metric, rows->run->kind) : "", &table);
    }
    return table;
}

struct table calibration_table(const struct calibration *calibration)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("chip"), TEXT_COLUMN("work"), NUMBER_COLUMN("runs"),
        NUMBER_COLUMN("speed_factor"), NUMBER_COLUMN("memory_factor")};
    struct table table = table_new("calibration", columns, COUNT_OF(columns));
    for (size_t i = 0; i < calibration->count; i++) {
        const struct calibration_point *point = &calibration->items[i];
        struct calibration earlier = {calibration->items, i, 0};
        if (calibration_for(&earlier, point->kind, point->chip, NULL).runs)
            continue;
        struct correction correction = calibration_for(calibration, point->kind, point->chip, NULL);
        table_add(&table, point->chip->id);
        table_add(&table, run_kind_names[point->kind]);
        table_add_count(&table, correction.runs);
        table_add_number(&table, 1 / (1 + correction.time_excess), 3);
        table_add_number(&table, 1 + correction.memory_excess, 3);
    }
    return table;
}
