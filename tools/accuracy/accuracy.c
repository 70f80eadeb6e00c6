/* Measures the speed models against published runs. Start it from the top of the repository.
 *
 *   accuracy report      The errors: with model-and-chip groups left out of the fit, with sources
 *                        left out, and as shipped.
 *   accuracy groups      Only the first of those.
 *   accuracy rows        Each run's and each service's predicted / measured, from the models alone.
 *   accuracy fit         The constants that fit all runs, as planner/perf/fitted.def holds them.
 *   accuracy published   The runs against the built-in constants, as published.def holds them. */
#include <math.h>
#include <stdlib.h>

#include "report/catalog/prediction_error.h"
#include "tools/accuracy/fitting.h"
#include "tools/accuracy/services.h"
#include "tools/accuracy/shipping.h"
#include "tools/accuracy/whole_runs.h"

enum { KINDS = 3 };

/* Slices from 0 are chip families. */
enum slice { SLICE_ALL = -4, SLICE_DENSE, SLICE_MOE, SLICE_DISAGGREGATED };

static bool is_in_slice(const struct benchmark *b, int slice)
{
    if (slice == SLICE_DENSE || slice == SLICE_MOE)
        return model_is_moe(b->model) == (slice == SLICE_MOE);
    return slice == SLICE_ALL || (slice == SLICE_DISAGGREGATED ? b->run->prefill_gpus > 0
                                                               : (int)b->chip->family == slice);
}

/* The Ultra-Scale sweeps try poor layouts on purpose, so only their memory is judged. */
static bool is_judged(const struct sample *sample, enum metric metric)
{
    return metric != METRIC_TRAINING_SPEED ||
           !text_equal(sample->benchmark.run->framework, "nanotron");
}

static void add_rows(const struct dataset *set, const struct prediction *predictions,
                     enum metric metric, int last_slice, struct table *table)
{
    static const char *const titles[] = {"", "dense", "MoE", "disaggregated"};
    for (int slice = SLICE_ALL; slice <= last_slice; slice++) {
        struct error_sample errors = {0};
        for (size_t i = 0; i < set->samples.count; i++) {
            const struct sample *sample = &set->samples.items[i];
            if (is_judged(sample, metric) && is_in_slice(&sample->benchmark, slice))
                error_sample_add(&errors, sample->benchmark.run, &predictions[i], metric);
        }
        struct label title =
            label_printf("  %s", slice < 0 ? titles[slice - SLICE_ALL] : family_names[slice]);
        error_sample_add_row(
            &errors, slice != SLICE_ALL ? title.text : metric_title(metric, set->file.kind), table);
    }
}

typedef struct prediction predictor(const struct fold_constants *constants,
                                    const struct dataset *set, const struct sample *sample);

static struct prediction without_its_group(const struct fold_constants *constants,
                                           const struct dataset *set, const struct sample *sample)
{
    (void)set;
    return benchmark_model(&constants->of_fold[sample->fold[BY_GROUP]], &sample->benchmark);
}

static struct prediction without_its_source(const struct fold_constants *constants,
                                            const struct dataset *set, const struct sample *sample)
{
    (void)set;
    return benchmark_model(&constants->of_fold[sample->fold[BY_SOURCE]], &sample->benchmark);
}

/* Pulled by the shipped runs, but for those of its own sweep, which differ from it only in load. */
static struct prediction without_its_sweep(const struct fold_constants *constants,
                                           const struct dataset *set, const struct sample *sample)
{
    struct prediction prediction = benchmark_model(constants->of_fold, &sample->benchmark);
    struct published_runs near = published_near(shipped_runs, &prediction.key);
    struct published_run *others = alloc_zeroed(near.count + 1, sizeof *others);
    size_t count = 0;
    for (size_t i = 0; i < near.count; i++) {
        bool is_other = false;
        for (int c = 0; c < RUN_CONDITIONS - (set->file.kind == RUN_SERVING); c++)
            is_other |=
                fabs(near.items[i].conditions.logs[c] - prediction.conditions.logs[c]) > 0.06;
        if (is_other)
            others[count++] = near.items[i];
    }
    prediction_pull(constants->of_fold, (struct published_runs){others, count}, &prediction);
    free(others);
    return prediction;
}

static void report(const struct dataset sets[KINDS], const struct fold_constants *constants,
                   predictor *predict, int last_slice, const char *title)
{
    struct table table = errors_table();
    struct lines lines = {0};
    printf("\n%s\n", title);
    for (const struct dataset *set = sets; set < sets + KINDS; set++) {
        struct prediction *predictions = alloc_zeroed(set->samples.count, sizeof *predictions);
        size_t doubted = 0;
        for (size_t i = 0; i < set->samples.count; i++) {
            predictions[i] = predict(constants, set, &set->samples.items[i]);
            doubted += predictions[i].warning.text[0] != '\0';
        }
        for (enum metric metric = METRIC_TRAINING_SPEED; metric < METRIC_COUNT; metric++)
            if (run_kind_has_metric(set->file.kind, metric))
                add_rows(set, predictions, metric, last_slice, &table);
        printf("Runs of %s that get a warning: %zu of %zu\n", run_kind_names[set->file.kind],
               doubted, set->samples.count);
        free(predictions);
    }
    table_to_lines(&table, 100, &lines);
    for (size_t i = 0; i < lines.count; i++)
        puts(lines.items[i]);
    lines_free(&lines);
    table_free(&table);
}

static struct fold_constants as_shipped(const struct dataset sets[KINDS], double pull_share)
{
    struct fold_constants constants = {&sets[RUN_SERVING]};
    for (int fold = 0; fold < FOLDS; fold++) {
        constants.of_fold[fold] = default_constants;
        constants.of_fold[fold].pull_share = pull_share;
    }
    return constants;
}

/* A group's shipped runs are left out with it, so none pulls. */
static struct fold_constants fit_folds(const struct dataset sets[KINDS], enum folding folding)
{
    struct fold_constants constants = as_shipped(sets, 0);
    for (int fold = 0; fold < FOLDS; fold++)
        for (const struct dataset *set = sets; set < sets + KINDS; set++)
            fitting_fit(&constants.of_fold[fold], set, folding, fold);
    return constants;
}

static bool report_services(const struct app *app, const struct fold_constants *constants,
                            bool lists_each, struct error *err)
{
    return frontier_report(app, constants, lists_each, err) &&
           arrivals_report(app, constants, lists_each, err);
}

static bool report_all(const struct app *app, const struct dataset sets[KINDS], bool only_groups,
                       struct error *err)
{
    struct fold_constants constants = fit_folds(sets, BY_GROUP);
    report(sets, &constants, without_its_group, FAMILY_OTHER,
           "With model-and-chip groups left out");
    bool ok = report_services(app, &constants, false, err);
    if (!ok || only_groups)
        return ok;
    constants = fit_folds(sets, BY_SOURCE);
    report(sets, &constants, without_its_source, SLICE_MOE, "With sources left out");
    constants = as_shipped(sets, default_constants.pull_share);
    report(sets, &constants, without_its_sweep, SLICE_MOE,
           "As shipped, but with no pull from a run's own sweep");
    return report_services(app, &constants, false, err) &&
           whole_runs_report(app, "tools/accuracy/whole-runs.csv", err);
}

static bool print_rows(const struct app *app, const struct dataset sets[KINDS], struct error *err)
{
    struct fold_constants constants = as_shipped(sets, 0);
    for (const struct dataset *set = sets; set < sets + KINDS; set++) {
        for (const struct sample *s = set->samples.items;
             s < set->samples.items + set->samples.count; s++) {
            struct prediction prediction = benchmark_model(&default_constants, &s->benchmark);
            printf("%s", s->id);
            for (int metric = 0; metric < METRIC_COUNT; metric++)
                printf(",%.3f", prediction.value[metric] / s->benchmark.run->measured[metric]);
            printf(",%s\n", prediction.warning.text);
        }
    }
    report(sets, &constants, without_its_group, SLICE_MOE,
           "The models alone, on the runs that they were fitted to");
    bool ok = report_services(app, &constants, true, err);
    constants = as_shipped(sets, default_constants.pull_share);
    report(sets, &constants, without_its_sweep, SLICE_ALL, "With the pull of other sweeps");
    return ok && report_services(app, &constants, false, err);
}

static bool run(const struct app *app, const struct dataset sets[KINDS], const char *mode,
                struct error *err)
{
    if (text_equal(mode, "fit")) {
        struct constants k = default_constants;
        for (const struct dataset *set = sets; set < sets + KINDS; set++)
            fitting_fit(&k, set, BY_GROUP, BLANK);
        fitting_write(&k, stdout);
        return true;
    }
    if (text_equal(mode, "published")) {
        puts("/* Written by `make fit` from the runs in tools/accuracy/. Each is a struct "
             "published_run. */");
        for (const struct dataset *set = sets; set < sets + RUN_RL; set++)
            shipping_write(&default_constants, set, stdout);
        return true;
    }
    if (text_equal(mode, "rows"))
        return print_rows(app, sets, err);
    if (text_equal(mode, "report") || text_equal(mode, "groups"))
        return report_all(app, sets, text_equal(mode, "groups"), err);
    return error_set(err, "usage: accuracy report|groups|rows|fit|published");
}

int main(int argc, char **argv)
{
    struct app app;
    struct dataset sets[KINDS] = {0};
    struct error err;
    bool ok =
        app_open(&app, ":memory:", NULL, &err) &&
        dataset_load(&sets[RUN_TRAINING], &app.catalog, "tools/accuracy/training-runs.csv", &err) &&
        dataset_load(&sets[RUN_SERVING], &app.catalog, "tools/accuracy/serving-runs.csv", &err) &&
        dataset_load(&sets[RUN_RL], &app.catalog, "tools/accuracy/rl-runs.csv", &err) &&
        run(&app, sets, argc == 2 ? argv[1] : "", &err);
    if (!ok)
        fprintf(stderr, "%s\n", error_describe(&err).text);
    for (size_t i = 0; i < KINDS; i++)
        dataset_close(&sets[i]);
    app_close(&app);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
