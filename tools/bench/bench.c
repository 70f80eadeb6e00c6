/* Usage: bench PROGRAM [bill]. Measures the speed targets, or only the reading of a bill, and says
 * which are met. */
#include <stdlib.h>
#include <unistd.h>

#include "app/plans/approvals.h"
#include "app/plans/plans.h"
#include "base/io/file.h"
#include "planner/perf/training_layouts.h"
#include "report/catalog/prediction_error.h"
#include "scenarios/scenario_file.h"
#include "tools/bench/bill_file.h"
#include "tools/bench/edit_timing.h"
#include "tools/bench/offer_file.h"
#include "tools/bench/usage.h"

enum { RUNS = 7, MANY_OFFERS = 100000, LAYOUT_ROUNDS = 2000, BILL_ROWS = 3000000 };

#define OFFER_FILE_BYTES 2e9

struct measure {
    double ms;
    double mb;
};

static struct measure run_with(const char *program, const char *command, const char *operand,
                               const char *more)
{
    struct usage used = usage_of((const char *const[]){program, command, operand, more, NULL});
    return (struct measure){used.wall_ms, used.peak_mb};
}

static struct measure run_once(const char *program, const char *command, const char *operand,
                               const char *format)
{
    return run_with(program, command, operand, label_printf("--format=%s", format).text);
}

static void time_rank(const char *program, const char *plan, const char *format,
                      struct measure target)
{
    double ms[RUNS];
    double mb = 0;
    for (int i = 0; i < RUNS; i++) {
        struct measure measure = run_once(program, "rank", plan, format);
        ms[i] = measure.ms;
        mb = double_max(mb, measure.mb);
    }
    double median_ms = quantile_of(ms, RUNS, 0.5);
    const char *verdict =
        median_ms <= target.ms && (target.mb == 0 || mb <= target.mb) ? "met" : "MISSED";
    printf("  %-15s %-5s %6.0f ms %5.0f MB  %s\n", file_base_name(plan), format, median_ms, mb,
           target.ms > 0 ? verdict : "");
}

/* Time and memory of every layout, with no pruning. */
static void time_layouts(const struct catalog *catalog, const char *model)
{
    struct hardware hardware =
        hardware_describe(catalog_chip(catalog, "h100"), 8, 8, 400, FABRIC_INFINIBAND);
    struct training_job job = {.model = catalog_model(catalog, model),
                               .precision = FORMAT_FP8,
                               .seq_len = 8192,
                               .global_batch = 2304};
    struct trainer trainer = trainer_new(&default_constants, &hardware, &job);
    struct layout_list list = layouts_of_one_replica(&trainer);
    volatile double kept = 0;
    double start_s = now_s();
    for (int round = 0; round < LAYOUT_ROUNDS; round++) {
        for (size_t i = 0; i < list.count; i++) {
            struct training_layout layout = list.items[i];
            layout.gpus *= 8 << round % 4;
            layout.zero = 1 + round % 3;
            struct memory_use use = memory_for_training(&default_constants, &job, &layout);
            kept = kept + training_step(&trainer, &layout).total_s + memory_total_bytes(&use);
        }
    }
    double per_s = (double)list.count * LAYOUT_ROUNDS / (now_s() - start_s);
    printf("  %-15s %11s a second  %s\n", model, number_grouped(per_s, 0).text,
           per_s >= 1e6 ? "met" : "MISSED");
    free(list.items);
}

/* The built-in rentals over again as quotes, which are all listed, in made-up regions and prices.
 */
static bool write_many_offers(const struct catalog *catalog, const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("provider,instance,region,purchase,term_months,usd_per_hour\n", file);
    for (size_t i = 0, written = 0; written < MANY_OFFERS; i++) {
        const struct offer *offer = &catalog->offers.items[i % catalog->offers.count];
        if (offer->purchase == PURCHASE_OWNED)
            continue;
        fprintf(file, "%s,%s,%s_%zu,%s,%d,%s\n", offer->provider, offer->instance, offer->region,
                i / catalog->offers.count, purchase_names[offer->purchase],
                int_max(0, offer->term_months),
                money_micros_plain(
                    money_scale(offer->hourly_micros, (int64_t)(800 + i * 7919 % 400), 1000))
                    .text);
        written++;
    }
    return fclose(file) == 0;
}

static void time_examples(const char *program, struct measure one_workload, struct measure several)
{
    for (const struct embedded_file *example = example_files; example->name; example++)
        time_rank(program, example->name, "table",
                  text_equal(example->name, "team-year") ? several : one_workload);
}

/* The first example's service, with a different load in each hour of the week. */
static bool time_own_week(const char *program, struct label path, double growth_per_month)
{
    FILE *file = fopen(path.text, "w");
    if (!file)
        return false;
    fprintf(file,
            "{\"horizon_months\": 24, \"workloads\": [{\"kind\": \"serving\", \"model\": "
            "\"llama-3.1-70b\", \"weights\": \"fp8\", \"peak_requests_per_s\": 50, "
            "\"input_tokens\": 2048, \"output_tokens\": 512, \"ttft_ms\": 1000, \"tpot_ms\": 33, "
            "\"growth_per_month\": %g, \"hourly_traffic\": [",
            growth_per_month);
    for (int hour = 0; hour < HOURS_PER_WEEK; hour++)
        fprintf(file, "%s%d", hour ? ", " : "", 100 + hour * 379 % 900);
    fputs("]}]}\n", file);
    bool ok = fclose(file) == 0;
    if (ok)
        time_rank(program, path.text, "table", (struct measure){100, 50});
    remove(path.text);
    return ok;
}

static void time_screen(const char *program)
{
    puts("An edit on the screen, ranked and drawn; the target for one workload is 50 ms");
    for (const struct embedded_file *example = example_files; example->name; example++) {
        struct edit_timing timing;
        fflush(stdout);
        if (!edit_timing_measure(program, example->name, &timing)) {
            fprintf(stderr, "%s %s did not draw\n", program, example->name);
            exit(EXIT_FAILURE);
        }
        const char *verdict = timing.median_ms <= 50 ? "met" : "MISSED";
        printf("  %-15s %4.0f ms, at worst %4.0f; %.0f wakes in an idle second  %s\n",
               example->name, timing.median_ms, timing.slowest_ms, timing.idle_wakes,
               text_equal(example->name, "team-year") ? "" : verdict);
    }
}

static bool time_long_lists(const char *program)
{
    struct key_timing timing;
    struct buffer keys = {0};
    puts("Keys on the screen with those offers, each with a full redraw after it");
    fflush(stdout);
    if (!key_timing_measure(program, FIRST_EXAMPLE, &timing))
        return false;
    buffer_printf(&keys, "%s", timing.slowest_keys);
    text_make_printable(keys.bytes);
    printf("  %.0f ms, at worst %.0f (at the keys '%s')\n", timing.median_ms, timing.slowest_ms,
           keys.bytes);
    buffer_free(&keys);
    return true;
}

static bool time_import(const char *program, const struct catalog *catalog, const char *path,
                        bool as_csv)
{
    double file_mb = offer_file_write(path, catalog, as_csv, OFFER_FILE_BYTES) / 1e6;
    if (file_mb > 0) {
        fflush(stdout);
        struct measure measure = run_once(program, "import", path, "table");
        double mb_per_s = file_mb / measure.ms * 1000;
        printf("  %-5s %5.0f MB at %4.0f MB/s, in %3.0f MB  %s\n", as_csv ? "CSV" : "JSON", file_mb,
               mb_per_s, measure.mb,
               measure.mb < 64 && (as_csv || mb_per_s >= 150) ? "met" : "MISSED");
        run_once(program, "undo", "--format=table", "table");
    }
    remove(path);
    return file_mb > 0;
}

static bool time_bill(const char *program, const struct app *app, const char *folder)
{
    struct label path = label_printf("%s/bill.csv", folder);
    struct scenario scenario;
    struct plan_location location = {0};
    struct error err;
    struct result *result = NULL;
    bool ok = plans_load(app, "team-year", &scenario, &location, &err) &&
              (result = app_rank(app, &scenario, RANK_BEST, &err)) &&
              approvals_add(app, result, &result->ranking.options.items[0], "tracked", &err);
    double file_mb =
        ok ? bill_file_write(path.text, month_first_day(result->plan.start), BILL_ROWS) / 1e6 : 0;
    result_free(result);
    if (file_mb > 0) {
        puts("Plan against actual, on a synthetic bill; the target is 64 MB");
        fflush(stdout);
        struct measure measure = run_with(program, "actuals", "tracked", path.text);
        printf("  %s rows and %.0f MB in %.1f s, at %.0f MB/s, in %.0f MB  %s\n",
               number_grouped(BILL_ROWS, 0).text, file_mb, measure.ms / 1000,
               file_mb / measure.ms * 1000, measure.mb, measure.mb < 64 ? "met" : "MISSED");
    }
    remove(path.text);
    return file_mb > 0;
}

int main(int argc, char **argv)
{
    char folder[] = "/tmp/gpuplan-bench-XXXXXX";
    bool is_bill_only = argc == 3 && text_equal(argv[2], "bill");
    if ((argc != 2 && !is_bill_only) || !mkdtemp(folder))
        return EXIT_FAILURE;
    struct label store = label_printf("%s/store.db", folder);
    struct label offers = label_printf("%s/offers.csv", folder);
    struct app app;
    struct error err;
    setenv("GPUPLAN_DB", store.text, 1);
    bool ok = app_open(&app, NULL, NULL, &err) && write_many_offers(&app.catalog, offers.text) &&
              time_bill(argv[1], &app, folder);
    if (ok && !is_bill_only) {
        puts("Training layouts on one core; the target is 1,000,000 a second");
        time_layouts(&app.catalog, "llama-3.1-70b");
        time_layouts(&app.catalog, "deepseek-v3");
        printf("A whole rank with trials, the median of %d; the target for one workload is 100 ms "
               "and 50 MB, and for team-year 500 ms\n",
               RUNS);
        time_examples(argv[1], (struct measure){100, 50}, (struct measure){500, 0});
        ok = time_own_week(argv[1], label_printf("%s/own-week", folder), 0) &&
             time_own_week(argv[1], label_printf("%s/growing-week", folder), 0.05);
        time_screen(argv[1]);
        puts("Importing a synthetic AWS offer file; the target is 64 MB, and 150 MB/s for JSON");
        struct label feed = label_printf("%s/index", folder);
        ok = ok && time_import(argv[1], &app.catalog, feed.text, false) &&
             time_import(argv[1], &app.catalog, feed.text, true);
        fflush(stdout);
        run_once(argv[1], "import", offers.text, "table");
        puts("With 100,000 more offers; the target for one workload is 1 s");
        time_examples(argv[1], (struct measure){1000, 0}, (struct measure){0});
        puts("And writing them all out");
        time_rank(argv[1], FIRST_EXAMPLE, "json", (struct measure){0});
        ok = ok && time_long_lists(argv[1]);
    }
    app_close(&app);
    remove(store.text);
    remove(offers.text);
    remove(label_printf("%.50s.drafts-%lu", store.text, (unsigned long)getuid()).text);
    remove(folder);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
