#include "app/runs_file.h"

#include <stdlib.h>

#include "base/io/bounds.h"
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
    if (is_training == has_any(&file->sheet, serving))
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
    if (!(row->chip = catalog_chip(catalog, row->run.chip)))
        return catalog_unknown_chip(catalog, row->run.chip, err);
    struct benchmark benchmark = run_row_benchmark(row);
    return benchmark_check(&benchmark, err);
}

bool runs_file_open(struct runs_file *file, const struct catalog *catalog, const char *path,
                    const char *shapes_path, struct error *err)
{
    if ((shapes_path && !read_shapes(file, shapes_path, err)) ||
        !sheet_open(&file->sheet, path, &run_record, err) ||
        !check_rows(&file->sheet, "runs", MAX_RUN_ROWS, err) || !find_kind(file, err))
        return false;
    file->count = file->sheet.grid.count;
    file->rows = alloc_zeroed(file->count, sizeof *file->rows);
    for (size_t i = 0; i < file->count; i++) {
        struct run_row *row = &file->rows[i];
        struct error fault;
        if (!sheet_read(&file->sheet, i, &row->run, err))
            return false;
        row->run.kind = file->kind;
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
    return (struct benchmark){.run = &row->run, .model = &row->model, .chip = row->chip};
}

bool runs_file_check(const struct runs_file *file, struct error *err)
{
    for (size_t i = 0; i < file->count; i++)
        if (file->rows[i].fault)
            return error_at(err, file->sheet.file, file->sheet.grid.items[i].number, "%s",
                            file->rows[i].fault);
    return true;
}
