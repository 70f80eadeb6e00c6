#include "app/calibrate.h"

#include "db/history.h"
#include "scenarios/hf/config.h"
#include "scenarios/model_source.h"

static bool store_run(struct app *app, const struct runs_file *runs, size_t index,
                      struct import_count *count, struct error *err)
{
    const struct run_row *row = &runs->rows[index];
    struct benchmark benchmark = run_row_benchmark(row);
    struct calibration_point point = calibration_point_of(&benchmark);
    if (!calibration_check(&point, err)) {
        error_locate(err, runs->sheet.file, runs->sheet.grid.items[index].number, NULL);
        return false;
    }
    const struct model *known = catalog_model(&app->catalog, row->run.model);
    if (row->shape && known && model_total_params(known) != model_total_params(row->shape))
        return error_at(
            err, runs->shapes_sheet.file, 0,
            "%s differs from the model of that name in the catalog; give yours another name",
            known->name);
    struct run run = row->run;
    run.chip = row->chip->id;
    run.model_config = row->model.config_text ? row->model.config_text : "";
    bool added;
    if (row->shape && !known &&
        !store_add(app->store, PART_MODELS, row->shape, record_hash(&model_record, row->shape),
                   &added, err))
        return false;
    if (!store_add(app->store, PART_RUNS, &run, record_hash(&run_record, &run), &added, err))
        return false;
    ++*(added ? &count->added : &count->repeated);
    return true;
}

void app_doubt_runs(const struct runs_file *runs, struct lines *out)
{
    struct error ignored;
    for (size_t i = 0; i < runs->count; i++) {
        struct benchmark benchmark = run_row_benchmark(&runs->rows[i]);
        if (runs->rows[i].fault)
            continue;
        struct calibration_point point = calibration_point_of(&benchmark);
        double ratio = point.time_ratio;
        if (calibration_check(&point, &ignored) && calibration_is_surprising(&point))
            lines_add(out,
                      "%s:%ld: this run is %s times %s than the estimate, and would scale every "
                      "plan on %s by as much",
                      runs->sheet.file, runs->sheet.grid.items[i].number - runs->is_from_tool,
                      number_rounded(double_max(ratio, 1 / ratio)).text,
                      ratio < 1 ? "faster" : "slower", point.chip->id);
    }
}

bool app_calibrate(struct app *app, const struct runs_file *runs, struct import_count *count,
                   struct error *err)
{
    *count = (struct import_count){0};
    bool ok = runs_file_check(runs, err) && store_begin(app->store, err) &&
              history_start(app->store, "calibrate", runs->sheet.file, app->today, err);
    for (size_t i = 0; ok && i < runs->count; i++)
        ok = store_run(app, runs, i, count, err);
    return store_end(app->store, ok, count->added > 0, err);
}

bool app_undo_calibration(struct app *app, struct buffer *undone, struct error *err)
{
    int id;
    return history_latest_with(app->store, PART_RUNS, &id, err) &&
           (id || error_set(err, "there is no calibration to undo")) &&
           app_undo(app, id, undone, err);
}

bool app_load_calibration(struct app *app, struct error *err)
{
    const struct catalog *catalog = &app->catalog;
    struct lines notes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < catalog->runs.count; i++) {
        const struct run *run = &catalog->runs.items[i];
        struct model model;
        struct model_query query = {catalog, run->model, "", &notes};
        struct benchmark benchmark = {
            .run = run, .model = &model, .chip = catalog_chip(catalog, run->chip)};
        ok = run->model_config[0]
                 ? hf_config_read(run->model, run->model_config, &notes, &model, err)
                 : model_find(&query, &model, err);
        ok = ok && (benchmark.chip || catalog_unknown_chip(catalog, run->chip, err)) &&
             benchmark_check(&benchmark, err);
        if (ok)
            LIST_APPEND(&app->calibration, calibration_point_of(&benchmark));
        else
            error_locate(err, "", 0, "a calibration run in the store");
    }
    lines_free(&notes);
    return ok;
}
