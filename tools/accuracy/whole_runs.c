#include "tools/accuracy/whole_runs.h"

#include <math.h>
#include <stdlib.h>

#include "base/sheet/sheet.h"
#include "report/catalog/prediction_error.h"
#include "scenarios/scenario_file.h"

enum { USUAL_DAYS = 60, MAX_RUNS = 100 };

struct whole_run {
    const char *model;
    const char *chip;
    double tokens;
    double gpus;
    double gpu_hours;
    double days;
    int assumed_seq_len;
};

static const struct column columns[] = {
    {COLUMN(whole_run, model, COLUMN_TEXT), .required = true},
    {COLUMN(whole_run, chip, COLUMN_TEXT), .required = true},
    {COLUMN(whole_run, tokens, COLUMN_NUMBER), .required = true},
    {COLUMN(whole_run, gpus, COLUMN_NUMBER)},
    {COLUMN(whole_run, gpu_hours, COLUMN_NUMBER)},
    {COLUMN(whole_run, days, COLUMN_NUMBER)},
    {COLUMN(whole_run, assumed_seq_len, COLUMN_WHOLE), .required = true},
};
static const struct record_type whole_run_record = {"whole runs", columns, COUNT_OF(columns),
                                                    sizeof(struct whole_run)};

/* The fewest chip-hours in which the planner would do the run in its real time, on 8-chip nodes. */
static double planned_gpu_hours(const struct app *app, const struct whole_run *run, double days,
                                struct error *err)
{
    const struct chip *chip = catalog_chip(&app->catalog, run->chip);
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    struct arena arena = {0};
    const char *text = arena_printf(
        &arena,
        "{\"assumptions\": {\"whole_run_share\": 1, \"deadline_confidence\": 0.5}, \"only\": "
        "{\"purchase\": [\"api\"]}, "
        "\"workloads\": [{\"kind\": \"training\", "
        "\"model\": \"%s\", \"tokens\": %.0f, \"seq_len\": %d, \"deadline_days\": %.2f}]}",
        run->model, run->tokens, run->assumed_seq_len, days);
    struct result *result = chip && scenario_parse("", text, scenario, err)
                                ? app_rank(app, scenario, RANK_ORDER_ONLY, err)
                                : NULL;
    double min = INFINITY;
    if (result) {
        struct hardware hardware = hardware_describe(
            chip, 8, 8, chip->family == FAMILY_AMPERE ? 200 : 400, FABRIC_INFINIBAND);
        struct frontier frontier = sizing_frontier(&result->plan, 0, &hardware, &arena);
        for (int i = 0; i < frontier.count; i++)
            min = double_min(min, frontier.sizes[i].hours * frontier.sizes[i].gpus);
    }
    result_free(result);
    arena_free(&arena);
    free(scenario);
    return min;
}

bool whole_runs_report(const struct app *app, const char *path, struct error *err)
{
    struct sheet sheet;
    double shares[MAX_RUNS];
    size_t count = 0;
    bool ok = sheet_open(&sheet, path, &whole_run_record, err);
    puts("Whole runs' speed, against the planner's benchmark speed");
    for (size_t i = 0; ok && i < sheet.grid.count && i < MAX_RUNS; i++) {
        struct whole_run run;
        if (!(ok = sheet_read(&sheet, i, &run, err)))
            break;
        double gpu_hours =
            isnan(run.gpu_hours) ? run.gpus * run.days * HOURS_PER_DAY : run.gpu_hours;
        double share =
            planned_gpu_hours(app, &run,
                              isnan(run.gpus) ? USUAL_DAYS : gpu_hours / run.gpus / HOURS_PER_DAY,
                              err) /
            gpu_hours;
        printf("  %-18s %-8s %s\n", run.model, run.chip,
               isfinite(share) ? label_printf("%.2f", share).text : "not modelled");
        if (isfinite(share))
            shares[count++] = share;
    }
    if (count)
        printf("Median of %zu: %.2f; 10th to 90th percentile: %.2f to %.2f\n", count,
               quantile_of(shares, count, 0.5), quantile_of(shares, count, 0.1),
               quantile_of(shares, count, 0.9));
    sheet_close(&sheet);
    return ok;
}
