/* Measures the speed models against published runs. Start it from the top of the repository.
 *
 *   accuracy report    The errors: with sources left out of the fit, with model-and-chip groups
 *                      left out, and as shipped.
 *   accuracy sources   Only the first of those.
 *   accuracy rows      Each run's predicted / measured, with its source left out.
 *   accuracy fit       The constants that fit all runs, as planner/perf/fitted.def holds them. */
#include <math.h>
#include <stdlib.h>

#include "app/app.h"
#include "app/runs_file.h"
#include "report/catalog/prediction_error.h"
#include "tools/accuracy/fitting.h"
#include "tools/accuracy/whole_runs.h"

struct dataset {
    struct runs_file file;
    LIST_OF(sample) samples;
    struct prediction *predictions;
};

enum fold { FOLD_NONE, FOLD_SOURCE, FOLD_GROUP };

static bool load(struct dataset *set, const struct catalog *catalog, const char *path,
                 struct error *err)
{
    if (!runs_file_open(&set->file, catalog, path, NULL, err) || !runs_file_check(&set->file, err))
        return false;
    const struct sheet *sheet = &set->file.sheet;
    for (size_t i = 0; i < set->file.count; i++) {
        const struct grid_row *row = &sheet->grid.items[i];
        struct sample sample = {run_row_benchmark(&set->file.rows[i]),
                                grid_cell(row, sheet_position(sheet, "id")),
                                grid_cell(row, sheet_position(sheet, "publisher")), false};
        if (!grid_cell(row,
                       sheet_position(sheet, "derated"))[0]) /* those are not the catalog's chips */
            LIST_APPEND(&set->samples, sample);
    }
    set->predictions = alloc_zeroed(set->samples.count, sizeof *set->predictions);
    return true;
}

static bool share_fold(const struct sample *a, const struct sample *b, enum fold fold)
{
    if (fold == FOLD_SOURCE)
        return text_equal(a->publisher, b->publisher);
    return fold == FOLD_GROUP && a->benchmark.chip == b->benchmark.chip &&
           text_equal(a->benchmark.model->name, b->benchmark.model->name);
}

/* Nothing about the runs left out reaches the fit. */
static void fit_without(struct dataset *set, const struct sample *left_out, enum fold fold,
                        struct constants *k)
{
    for (size_t i = 0; i < set->samples.count; i++)
        set->samples.items[i].is_left_out = share_fold(&set->samples.items[i], left_out, fold);
    fitting_fit(k, set->file.kind, set->samples.items, set->samples.count);
}

static void predict_all(struct dataset *set, enum fold fold)
{
    const struct sample *samples = set->samples.items;
    for (size_t i = 0; i < set->samples.count; i++) {
        size_t first = 0;
        while (first < i && !share_fold(&samples[first], &samples[i], fold))
            first++;
        if (first < i)
            continue;
        struct constants k = default_constants;
        if (fold != FOLD_NONE)
            fit_without(set, &samples[i], fold, &k);
        for (size_t j = i; j < set->samples.count; j++)
            if (j == i || share_fold(&samples[j], &samples[i], fold))
                set->predictions[j] = benchmark_predict(&k, &samples[j].benchmark);
    }
}

/* Slices from 0 are chip families. */
enum slice { SLICE_ALL = -4, SLICE_DENSE, SLICE_MOE, SLICE_DISAGGREGATED };

static bool is_in_slice(const struct benchmark *b, int slice)
{
    if (slice == SLICE_DENSE || slice == SLICE_MOE)
        return model_is_moe(b->model) == (slice == SLICE_MOE);
    return slice == SLICE_ALL || (slice == SLICE_DISAGGREGATED ? b->run->prefill_gpus > 0
                                                               : (int)b->chip->family == slice);
}

static void add_rows(const struct dataset *set, enum metric metric, int last_slice,
                     struct table *table)
{
    static const char *const titles[] = {"", "dense", "MoE", "disaggregated"};
    for (int slice = SLICE_ALL; slice <= last_slice; slice++) {
        struct error_sample sample = {0};
        for (size_t i = 0; i < set->samples.count; i++)
            if (is_in_slice(&set->samples.items[i].benchmark, slice))
                error_sample_add(&sample, set->samples.items[i].benchmark.run, &set->predictions[i],
                                 metric);
        struct label title =
            label_printf("  %s", slice < 0 ? titles[slice - SLICE_ALL] : family_names[slice]);
        error_sample_add_row(&sample, slice == SLICE_ALL ? metrics[metric].title : title.text,
                             table);
    }
}

static void report(struct dataset sets[2], enum fold fold, const char *title)
{
    struct table table = errors_table();
    struct lines lines = {0};
    predict_all(&sets[RUN_TRAINING], fold);
    predict_all(&sets[RUN_SERVING], fold);
    for (int metric = 0; metric < METRIC_COUNT; metric++)
        add_rows(&sets[metrics[metric].kind], (enum metric)metric,
                 fold == FOLD_SOURCE ? FAMILY_OTHER : SLICE_MOE, &table);
    table_to_lines(&table, 100, &lines);
    printf("%s\n", title);
    for (size_t i = 0; i < lines.count; i++)
        puts(lines.items[i]);
    for (int kind = RUN_TRAINING; kind <= RUN_SERVING; kind++) {
        size_t doubted = 0;
        for (size_t i = 0; i < sets[kind].samples.count; i++)
            doubted += sets[kind].predictions[i].warning != NULL;
        printf("%s runs thought not to fit: %zu of %zu\n",
               kind == RUN_TRAINING ? "Training" : "Serving", doubted, sets[kind].samples.count);
    }
    puts("");
    lines_free(&lines);
    table_free(&table);
}

static void print_rows(struct dataset *set)
{
    predict_all(set, FOLD_SOURCE);
    for (size_t i = 0; i < set->samples.count; i++) {
        const struct sample *sample = &set->samples.items[i];
        printf("%s", sample->id);
        for (int metric = 0; metric < METRIC_COUNT; metric++)
            printf(",%.3f",
                   set->predictions[i].value[metric] / sample->benchmark.run->measured[metric]);
        printf(",%s\n", set->predictions[i].warning ? "too large" : "");
    }
}

static bool run(const struct app *app, struct dataset sets[2], const char *mode, struct error *err)
{
    if (text_equal(mode, "fit")) {
        struct constants k = default_constants;
        fit_without(&sets[RUN_TRAINING], NULL, FOLD_NONE, &k);
        fit_without(&sets[RUN_SERVING], NULL, FOLD_NONE, &k);
        fitting_write(&k, stdout);
        return true;
    }
    if (text_equal(mode, "rows")) {
        print_rows(&sets[RUN_TRAINING]);
        print_rows(&sets[RUN_SERVING]);
        return true;
    }
    if (!text_equal(mode, "report") && !text_equal(mode, "sources"))
        return error_set(err, "usage: accuracy report|sources|rows|fit");
    report(sets, FOLD_SOURCE, "With each source left out of the fit");
    if (text_equal(mode, "sources"))
        return true;
    report(sets, FOLD_GROUP, "With each model-and-chip group left out of the fit");
    report(sets, FOLD_NONE, "With the shipped constants, which were fitted to these runs");
    return whole_runs_report(app, "tools/accuracy/whole-runs.csv", err);
}

int main(int argc, char **argv)
{
    struct app app;
    struct dataset sets[2] = {0};
    struct error err;
    bool ok = app_open(&app, ":memory:", NULL, &err) &&
              load(&sets[RUN_TRAINING], &app.catalog, "tools/accuracy/training-runs.csv", &err) &&
              load(&sets[RUN_SERVING], &app.catalog, "tools/accuracy/serving-runs.csv", &err) &&
              run(&app, sets, argc == 2 ? argv[1] : "", &err);
    if (!ok)
        fprintf(stderr, "%s\n", error_describe(&err).text);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        runs_file_close(&sets[i].file);
        free(sets[i].samples.items);
        free(sets[i].predictions);
    }
    app_close(&app);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
