#include "tools/accuracy/services.h"

#include <math.h>
#include <stdlib.h>

#include "report/catalog/prediction_error.h"
#include "scenarios/scenario_file.h"

/* A measured frontier is a sample, and is trusted only where it is dense. */
#define WIDEST_GAP 1.6
enum { FEWEST_CONFIGURATIONS = 10 };
/* Two chips are clearly apart from this ratio on. */
#define CLEAR_RATIO 1.25

struct point {
    const char *group; /* the work, which points on other chips share */
    const char *chip;
    double measured;
    double sized;
};

struct points {
    struct point *items;
    size_t count;
    size_t capacity;
    struct arena arena;
};

static double number_in(const struct sheet *sheet, size_t row, const char *name)
{
    const char *text = cell_named(sheet, row, name);
    return text[0] ? strtod(text, NULL) : (double)NAN;
}

/* The most output tokens a second on a chip, for a service so large that rounding does not count.
 * `more` has further fields of the workload. NAN if nothing meets the targets. */
static double best_tokens_per_s(const struct app *app, const struct fold_constants *constants,
                                const struct sheet *sheet, size_t row, const char *more)
{
    const char *model = cell_named(sheet, row, "model");
    const char *engine = cell_named(sheet, row, "engine");
    const struct chip *chip = catalog_chip(&app->catalog, cell_named(sheet, row, "chip"));
    struct arena arena = {0};
    struct error ignored;
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    const char *text = arena_printf(
        &arena,
        "{\"assumptions\": {\"serving_load_share\": 1}, \"workloads\": [{\"kind\": \"serving\", "
        "\"model\": \"%s\", \"weights\": \"%s\", \"kv_cache\": \"fp8\", \"engine\": \"%s\", "
        "\"input_tokens\": %s, \"output_tokens\": %s, \"peak_requests_per_s\": 2000, %s}]}",
        model, cell_named(sheet, row, "weights"), engine, cell_named(sheet, row, "input_tokens"),
        cell_named(sheet, row, "output_tokens"), more);
    struct result *result = chip && scenario_parse("", text, scenario, &ignored)
                                ? app_prepare(app, scenario, &ignored)
                                : NULL;
    double best = NAN;
    if (result) {
        const struct workload *w = plan_workload(&result->plan, 0);
        struct hardware hardware = benchmark_hardware(
            &(struct benchmark){&(struct run){.gpus = 8, .scale_up_domain = BLANK}, .chip = chip});
        result->plan.constants =
            constants->of_fold[dataset_fold_of(constants->runs, model, chip->id)];
        struct frontier frontier = sizing_frontier(&result->plan, 0, &hardware, &arena);
        if (frontier.count)
            best =
                w->peak_requests_per_s * w->output_tokens / sizing_unrounded_chips(frontier.sizes);
    }
    result_free(result);
    arena_free(&arena);
    free(scenario);
    return best;
}

static void print_errors(const char *title, struct error_sample *errors)
{
    if (errors->count)
        printf("%s: %zu, off by %.1f%% / %.1f%%\n", title, errors->count,
               100 * quantile_of(errors->items, errors->count, 0.5),
               100 * quantile_of(errors->items, errors->count, 0.9));
    free(errors->items);
}

static void compare_chips(const struct points *points, bool lists_each)
{
    struct error_sample levels = {0};
    struct error_sample ratios = {0};
    int clear = 0;
    int reversed = 0;
    for (const struct point *a = points->items; a < points->items + points->count; a++) {
        double sized = isnan(a->sized) ? 0 : a->sized;
        LIST_APPEND(&levels, fabs(sized / a->measured - 1));
        for (const struct point *b = points->items; b < points->items + points->count; b++) {
            if (a == b || !text_equal(a->group, b->group))
                continue;
            clear += a->measured > CLEAR_RATIO * b->measured;
            reversed +=
                a->measured > CLEAR_RATIO * b->measured && !(sized > b->sized) && !isnan(b->sized);
            double ratio = sized / b->sized / (a->measured / b->measured);
            if (!text_equal(b->chip, "b200"))
                continue;
            LIST_APPEND(&ratios, isnan(ratio) ? 1 : fabs(ratio - 1));
            if (lists_each)
                printf("%s %s: %.2f (%.2f / %.2f)\n", a->group, a->chip, ratio, sized / a->measured,
                       b->sized / b->measured);
        }
    }
    print_errors("A chip's best throughput", &levels);
    print_errors("The same against a B200's", &ratios);
    printf("Clear pairs of chips in the wrong order: %d of %d\n", reversed, clear);
}

/* The sweeps ignore the time to the first token, and had a prefill pool only where they say so. */
static void add_frontier_point(const struct app *app, const struct fold_constants *constants,
                               const struct sheet *sheet, size_t row, struct points *points)
{
    const char *speculation = cell_named(sheet, row, "speculative");
    double user_per_s = number_in(sheet, row, "tokens_per_s_per_user");
    const char *more = arena_printf(
        &points->arena,
        "\"ttft_ms\": 60000, \"tpot_ms\": %g, \"speculative\": \"%s\", \"disaggregate\": \"%s\"",
        1000 / user_per_s, speculation, cell_named(sheet, row, "disaggregation_tried"));
    struct point point = {
        arena_printf(&points->arena, "%s %s %s/%s %s at %g", cell_named(sheet, row, "model"),
                     cell_named(sheet, row, "weights"), cell_named(sheet, row, "input_tokens"),
                     cell_named(sheet, row, "output_tokens"), speculation, user_per_s),
        cell_named(sheet, row, "chip"), number_in(sheet, row, "interpolated_tokens_per_s_per_gpu"),
        best_tokens_per_s(app, constants, sheet, row, more)};
    LIST_APPEND(points, point);
}

bool frontier_report(const struct app *app, const struct fold_constants *constants, bool lists_each,
                     struct error *err)
{
    static const struct column columns[] = {{"model", 0, COLUMN_TEXT}, {"chip", 0, COLUMN_TEXT}};
    static const struct record_type type = {"points", columns, COUNT_OF(columns)};
    struct sheet sheet;
    struct points points = {0};
    bool ok = sheet_open(&sheet, "tools/accuracy/frontier.csv", &type, err);
    for (size_t row = 0; ok && row < sheet.grid.count; row++)
        if (number_in(&sheet, row, "gap") <= WIDEST_GAP &&
            number_in(&sheet, row, "configurations") >= FEWEST_CONFIGURATIONS)
            add_frontier_point(app, constants, &sheet, row, &points);
    if (ok)
        compare_chips(&points, lists_each);
    free(points.items);
    arena_free(&points.arena);
    sheet_close(&sheet);
    return ok;
}

/* Each row is the best submission of its kind. Only one of more than a node may have a prefill
 * pool. MLPerf limits the 99th percentile of the time per token and we the mean, so the measured
 * mean is the target. */
bool arrivals_report(const struct app *app, const struct fold_constants *constants, bool lists_each,
                     struct error *err)
{
    struct sheet sheet;
    struct error_sample errors = {0};
    size_t too_hopeful = 0;
    bool ok = sheet_open(&sheet, "tools/accuracy/arrival-runs.csv", &run_record, err);
    for (size_t row = 0; ok && row < sheet.grid.count; row++) {
        struct label more =
            label_printf("\"ttft_ms\": %g, \"tpot_ms\": %g, \"ttft_percentile\": 99%s",
                         number_in(&sheet, row, "ttft_limit_ms"), number_in(&sheet, row, "tpot_ms"),
                         number_in(&sheet, row, "gpus") <= 8 ? ", \"disaggregate\": false" : "");
        double ratio = best_tokens_per_s(app, constants, &sheet, row, more.text) /
                       number_in(&sheet, row, "output_tokens_per_s_per_gpu");
        LIST_APPEND(&errors, isnan(ratio) ? 1 : fabs(ratio - 1));
        too_hopeful += ratio > CLEAR_RATIO;
        if (lists_each)
            printf("%s %s x%s at %s ms: %.2f\n", cell_named(&sheet, row, "model"),
                   cell_named(&sheet, row, "chip"), cell_named(&sheet, row, "gpus"),
                   cell_named(&sheet, row, "tpot_limit_ms"), ratio);
    }
    print_errors("The rate of random arrivals within both limits", &errors);
    printf("Of those, sized over a quarter too high: %zu\n", too_hopeful);
    sheet_close(&sheet);
    return ok;
}
