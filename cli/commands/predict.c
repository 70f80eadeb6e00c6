/* The commands about models and their speed. */
#include <stdlib.h>

#include "app/calibrate.h"
#include "cli/commands/handlers.h"
#include "report/catalog/prediction_tables.h"

static void print_model(const struct model *model, const struct lines *notes,
                        enum output_format format)
{
    struct table table = model_table(model);
    struct json_writer json = {.stream = stdout};
    struct lines lines = {0};
    if (format == OUTPUT_CSV) {
        table_write_csv(&table, stdout);
    } else if (format == OUTPUT_JSON) {
        json_begin_object(&json, NULL);
        table_write_json_members(&table, 0, &json);
        json_put_lines(&json, "warnings", notes);
        json_end_object(&json);
    } else {
        model_to_lines(model, &lines);
        print_lines(&lines, stdout);
    }
    table_free(&table);
}

enum exit_code run_model(struct app *app, const struct arguments *arguments)
{
    struct buffer name = {0}; /* a size may come as several words */
    for (size_t i = 0; i < arguments->operands.count; i++)
        buffer_join(&name, " ", arguments->operands.items[i]);
    struct lines notes = {0};
    struct model model;
    struct error err;
    bool ok = app_find_model(app, buffer_text(&name), &model, &notes, &err);
    if (ok) {
        print_notes(&notes);
        print_model(&model, &notes, arguments->format);
    }
    lines_free(&notes);
    buffer_free(&name);
    return ok ? EXIT_OK : print_error(&err);
}

static struct predicted_row predict_row(const struct app *app, struct runs_file *runs, size_t index)
{
    const struct run_row *row = &runs->rows[index];
    struct predicted_row out = {&runs->sheet.grid.items[index], &row->run, prediction_none()};
    struct benchmark benchmark = run_row_benchmark(row);
    out.fault = row->fault;
    if (row->fault)
        return out;
    benchmark.correction = calibration_for(&app->calibration, runs->kind, row->chip, &row->model);
    out.prediction = benchmark_predict(&default_constants, &benchmark);
    if (out.prediction.warning.text[0])
        lines_add(&runs->notes, "%s:%ld: %s", runs->sheet.file, out.cells->number,
                  out.prediction.warning.text);
    if (benchmark.correction.runs)
        lines_add_once(&runs->notes, "figures for %s are calibrated by your own runs",
                       row->chip->id);
    return out;
}

static void print_predictions(const struct runs_file *runs, const struct predicted_row *rows,
                              enum output_format format)
{
    struct table errors = predictions_errors(rows, runs->count);
    struct table table = format == OUTPUT_TABLE ? predictions_brief(rows, runs->count, runs->kind)
                                                : predictions_table(&runs->sheet.header, rows,
                                                                    runs->count, runs->kind);
    if (format == OUTPUT_JSON) {
        struct json_writer json = {.stream = stdout};
        json_begin_object(&json, NULL);
        table_write_json(&table, &json);
        table_write_json(&errors, &json);
        json_end_object(&json);
        table_free(&table);
    } else {
        struct lines lines = {0};
        print_table(&table, format);
        if (table_rows(&errors)) {
            lines_add(&lines, "Errors, as |predicted / measured - 1|:");
            table_to_lines(&errors, print_width(), &lines);
        }
        print_lines(&lines, format == OUTPUT_TABLE ? stdout : stderr);
    }
    table_free(&errors);
}

static bool open_runs(const struct app *app, const struct arguments *arguments,
                      struct runs_file *runs, struct error *err)
{
    static const char *const remarks[] = {"id",      "source",  "date",       "note", "publisher",
                                          "derated", "warning", "superseded", "slow", NULL};
    const struct words *sets = &arguments->repeats[FLAG_SET];
    struct runs_request request = {
        arguments->operands.items[0], arguments->flags[FLAG_MODELS], {sets->items, sets->count}};
    if (!runs_file_open(runs, &app->catalog, request, err))
        return false;
    if (!runs->is_from_tool)
        sheet_note_ignored(&runs->sheet, remarks);
    return true;
}

/* A row that cannot be modelled is written back without figures, and makes the command fail. */
enum exit_code run_predict(struct app *app, const struct arguments *arguments)
{
    struct runs_file runs = {0};
    struct error err;
    bool ok = open_runs(app, arguments, &runs, &err);
    if (ok) {
        struct predicted_row *rows = alloc_zeroed(runs.count, sizeof *rows);
        for (size_t i = 0; i < runs.count; i++)
            rows[i] = predict_row(app, &runs, i);
        print_notes(&runs.sheet.notes);
        print_notes(&runs.notes);
        print_predictions(&runs, rows, arguments->format);
        free(rows);
        ok = runs_file_check(&runs, &err);
    }
    runs_file_close(&runs);
    return ok ? EXIT_OK : print_error(&err);
}

static bool is_confirmed(const struct runs_file *runs, const struct arguments *arguments,
                         struct error *err)
{
    struct lines doubts = {0};
    app_doubt_runs(runs, &doubts);
    bool is_far = doubts.count > 0;
    print_notes(&doubts);
    lines_free(&doubts);
    return !is_far || arguments->flags[FLAG_CONFIRM] ||
           error_at(err, runs->sheet.file, 0,
                    "nothing is stored. Check the chips, the layout, and any limit on the "
                    "concurrency or "
                    "request_rate; if all is right, add --confirm");
}

static bool store_runs(struct app *app, const struct arguments *arguments, struct lines *said,
                       struct error *err)
{
    struct runs_file runs = {0};
    struct import_count count;
    bool ok = open_runs(app, arguments, &runs, err) && is_confirmed(&runs, arguments, err) &&
              app_calibrate(app, &runs, &count, err);
    if (ok) {
        print_notes(&runs.sheet.notes);
        print_notes(&runs.notes);
        lines_add(said, "%s: stored %s%s. `gpuplan calibrate --undo` takes back the last file.",
                  runs.sheet.file, number_of((double)count.added, "run").text,
                  count.repeated ? label_printf("; %zu already stored", count.repeated).text : "");
    }
    runs_file_close(&runs);
    return ok;
}

static bool undo_runs(struct app *app, struct lines *said, struct error *err)
{
    struct buffer undone = {0};
    bool ok = app_undo_calibration(app, &undone, err);
    if (ok)
        lines_add(said, "%s", undone.bytes);
    buffer_free(&undone);
    return ok;
}

enum exit_code run_calibrate(struct app *app, const struct arguments *arguments)
{
    bool undoes = arguments->flags[FLAG_UNDO];
    if (undoes && arguments->operands.count) {
        fputs("gpuplan: --undo takes no file; it removes the runs stored last\n", stderr);
        return EXIT_USAGE;
    }
    struct lines said = {0};
    struct error err;
    if (undoes || arguments->operands.count) {
        bool ok = undoes ? undo_runs(app, &said, &err) : store_runs(app, arguments, &said, &err);
        print_lines(&said, stderr);
        app_close(app);
        if (!ok || !app_open(app, arguments->flags[FLAG_DB], arguments->flags[FLAG_TODAY], &err))
            return print_error(&err);
    }
    struct table table = calibration_table(&app->calibration);
    print_table(&table, arguments->format);
    return EXIT_OK;
}
