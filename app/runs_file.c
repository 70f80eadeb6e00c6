#include "app/runs_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/tool_results.h"
#include "base/io/bounds.h"
#include "base/io/file.h"
#include "base/io/json.h"
#include "scenarios/model_source.h"

/* A table of shapes often gives a window without the layers that use it. These families mix. */
static int usual_window_layers(const struct model *model)
{
    static const struct {
        const char *prefix;
        int period; /* one layer in so many sees the whole context */
    } families[] = {{"gpt-oss", 2}, {"gemma-2", 2}, {"gemma-3", 6},
                    {"gemma-4", 6}, {"olmo-3", 4},  {"llama-4", 4}};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (text_starts_with(model->name, families[i].prefix))
            return model->layers - model->layers / families[i].period;
    return model->layers;
}

static bool check_rows(const struct sheet *sheet, const char *things, size_t max, struct error *err)
{
    return sheet->grid.count <= max ||
           error_at(err, sheet->file, 0, "%s", bound_on_count(things, max).text);
}

static bool read_shapes(struct runs_file *file, const char *path, struct error *err)
{
    struct sheet *sheet = &file->shapes_sheet;
    if (!sheet_open(sheet, path, &model_record, err) ||
        !check_rows(sheet, "models", MAX_RUN_MODELS, err))
        return false;
    file->shapes = alloc_zeroed(sheet->grid.count, sizeof *file->shapes);
    for (size_t i = 0; i < sheet->grid.count; i++) {
        struct model *model = &file->shapes[i];
        if (!sheet_read(sheet, i, model, err))
            return false;
        if (model->window_layers == BLANK)
            model->window_layers = usual_window_layers(model);
        if (!model_derive(model, err)) {
            error_locate(err, path, sheet->grid.items[i].number, model->name);
            return false;
        }
    }
    return true;
}

static bool has_any(const struct sheet *sheet, const char *const *names)
{
    while (*names && sheet_position(sheet, *names) == SHEET_NO_COLUMN)
        names++;
    return *names != NULL;
}

static bool find_kind(struct runs_file *file, struct error *err)
{
    static const char *const training[] = {"seq_len", "tokens_per_s_per_gpu", NULL};
    static const char *const serving[] = {"input_tokens", "output_tokens", "concurrency", "engine",
                                          NULL};
    bool is_training = has_any(&file->sheet, training);
    file->kind = is_training ? RUN_TRAINING : RUN_SERVING;
    if (sheet_position(&file->sheet, "rollouts_per_step") != SHEET_NO_COLUMN)
        file->kind = RUN_RL;
    else if (is_training == has_any(&file->sheet, serving))
        return error_at(err, file->sheet.file, file->sheet.header.number,
                        "the header should have seq_len for training runs or input_tokens for "
                        "serving runs, and not both");
    return file->sheet.grid.count ||
           error_at(err, file->sheet.file, file->sheet.header.number, "has a header but no runs");
}

static bool find_model(struct runs_file *file, const struct catalog *catalog, struct run_row *row,
                       struct error *err)
{
    for (size_t i = 0; file->shapes && i < file->shapes_sheet.grid.count; i++)
        if (text_same_name(file->shapes[i].name, row->run.model))
            row->shape = &file->shapes[i];
    struct model_query query = {catalog, row->run.model, file->sheet.file, &file->notes};
    if (row->shape)
        row->model = *row->shape;
    return row->shape || model_find(&query, &row->model, err);
}

/* A model is looked up once, for the first row that names it. */
static bool identify(struct runs_file *file, const struct catalog *catalog, struct run_row *row,
                     struct error *err)
{
    struct key name = {0};
    key_add_text(&name, row->run.model);
    const struct run_row *first =
        &file->rows[index_intern(&file->first_rows, &name, (size_t)(row - file->rows))];
    key_free(&name);
    row->shape = first->shape;
    row->model = first->model;
    row->has_model = first == row ? find_model(file, catalog, row, err) : first->has_model;
    if (!row->has_model)
        return first == row ? false : error_set(err, "%s", first->fault);
    if (file->is_from_tool && row->run.weights == FORMAT_BLANK)
        row->run.weights = model_weights(&row->model);
    if (file->is_from_tool && !row->model.config_text)
        row->run.model = row->model.name;
    if (!(row->chip = catalog_chip(catalog, row->run.chip)))
        return catalog_unknown_chip(catalog, row->run.chip, err);
    struct benchmark benchmark = run_row_benchmark(row);
    return benchmark_check(&benchmark, err);
}

/* A date is only a remark, so one that cannot be read is passed over. */
static int month_in(const char *text)
{
    struct date date;
    struct error ignored;
    return date_parse(label_printf("%.7s-01", text).text, DATE_ORDER_UNKNOWN, &date, &ignored)
               ? month_of(date).index
               : 0;
}

/* No column is required of the file, as a setting may stand for it. */
static bool open_sheet(struct runs_file *file, const char *path, struct error *err)
{
    struct arena *arena = &file->notes.arena;
    struct column *columns =
        arena_copy(arena, run_record.columns, run_record.column_count, sizeof *columns);
    struct record_type *type = arena_copy(arena, &run_record, 1, sizeof *type);
    for (size_t i = 0; i < type->column_count; i++)
        columns[i].required = false;
    type->columns = columns;
    struct buffer text = {0};
    struct buffer csv = {0};
    struct error not_text;
    bool ok = !file_is_regular(path) || !file_read_text(path, JSON_MAX_BYTES, &text, &not_text) ||
              tool_results_read(path, buffer_text(&text), &csv, err);
    file->is_from_tool = csv.length > 0;
    ok = ok && (csv.length ? sheet_open_text(&file->sheet, path, csv.bytes, type, err)
                           : sheet_open(&file->sheet, path, type, err));
    buffer_free(&text);
    buffer_free(&csv);
    return ok;
}

/* A tool knows the model only by the name that it was served under, so a setting replaces that. */
static bool apply_setting(const struct runs_file *file, const char *setting, struct run *run,
                          struct error *err)
{
    size_t length = strcspn(setting, "=");
    struct label name = label_printf("%.*s", (int)length, setting);
    const struct column *column = record_column(&run_record, name.text);
    struct value value;
    if (!column || !setting[length])
        return error_set(err,
                         "--set %s: write it as COLUMN=VALUE, with a column of a table of runs "
                         "such as chip or gpus",
                         name.text);
    if (!record_parse(column, setting + length + 1, (struct notation){DECIMAL_LIKELY_POINT}, &value,
                      err)) {
        error_locate(err, "", 0, label_printf("--set %.80s", name.text).text);
        return false;
    }
    if (file->is_from_tool || record_get(column, run).is_blank)
        record_set(column, run, value);
    return true;
}

static bool read_run(const struct runs_file *file, size_t index, struct texts settings,
                     struct run *run, struct error *err)
{
    const struct sheet *sheet = &file->sheet;
    const struct grid_row *cells = &sheet->grid.items[index];
    if (!sheet_read(sheet, index, run, err))
        return false;
    for (size_t i = 0; i < settings.count; i++)
        if (!apply_setting(file, settings.items[i], run, err))
            return false;
    struct buffer missing = {0};
    for (const struct column *c = run_record.columns;
         c < run_record.columns + run_record.column_count; c++)
        if (c->required && record_get(c, run).is_blank)
            buffer_printf(&missing, " --set %s=...", c->name);
    /* A tool's run always had some limit on its load, and what it measured means nothing without.
     */
    if (file->is_from_tool && isnan(run->concurrency) && isnan(run->request_rate))
        buffer_printf(&missing, " --set concurrency=... (or request_rate)");
    bool ok =
        !missing.length || error_at(err, sheet->file, file->is_from_tool ? 0 : cells->number,
                                    "does not say all that a run needs; add%s", missing.bytes);
    buffer_free(&missing);
    const char *total = grid_cell(cells, sheet_position(sheet, TOTAL_SPEED_COLUMN));
    if (ok && file->is_from_tool && total[0])
        run->measured[METRIC_SERVING_SPEED] = strtod(total, NULL) / run->gpus;
    return ok;
}

bool runs_file_open(struct runs_file *file, const struct catalog *catalog,
                    struct runs_request request, struct error *err)
{
    if ((request.shapes_path && !read_shapes(file, request.shapes_path, err)) ||
        !open_sheet(file, request.path, err) ||
        !check_rows(&file->sheet, "runs", MAX_RUN_ROWS, err) || !find_kind(file, err))
        return false;
    file->count = file->sheet.grid.count;
    file->rows = alloc_zeroed(file->count, sizeof *file->rows);
    for (size_t i = 0; i < file->count; i++) {
        struct run_row *row = &file->rows[i];
        struct error fault;
        if (!read_run(file, i, request.settings, &row->run, err))
            return false;
        row->run.kind = file->kind;
        row->month =
            month_in(grid_cell(&file->sheet.grid.items[i], sheet_position(&file->sheet, "date")));
        if (!identify(file, catalog, row, &fault))
            row->fault = arena_printf(&file->notes.arena, "%s", error_describe(&fault).text);
        if (file->first_rows.count > MAX_RUN_MODELS)
            return error_at(err, file->sheet.file, file->sheet.grid.items[i].number, "%s",
                            bound_on_count("models", MAX_RUN_MODELS).text);
    }
    return true;
}

void runs_file_close(struct runs_file *file)
{
    sheet_close(&file->sheet);
    sheet_close(&file->shapes_sheet);
    free(file->shapes);
    free(file->rows);
    index_free(&file->first_rows);
    lines_free(&file->notes);
}

struct benchmark run_row_benchmark(const struct run_row *row)
{
    return (struct benchmark){
        .run = &row->run, .model = &row->model, .chip = row->chip, .month = row->month};
}

bool runs_file_check(const struct runs_file *file, struct error *err)
{
    for (size_t i = 0; i < file->count; i++)
        if (file->rows[i].fault)
            return error_at(err, file->sheet.file, file->sheet.grid.items[i].number, "%s",
                            file->rows[i].fault);
    return true;
}
