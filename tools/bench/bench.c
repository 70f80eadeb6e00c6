/* Usage: bench PROGRAM [WORD]
 *
 * Measures each case of docs/speed.md, or those with the word in their names, and says whether it
 * meets its target. Start it from the top of the repository. Each case has a new store and a fixed
 * date. With BENCH_KEEP set, the last case's store and made-up files are kept, for a profiler. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/app.h"
#include "base/random.h"
#include "planner/perf/training_layouts.h"
#include "tools/bench/bill_file.h"
#include "tools/bench/edit_timing.h"
#include "tools/bench/made_up.h"
#include "tools/bench/offer_file.h"
#include "tools/bench/usage.h"

/* A command is run MAX_RUNS times, or until that has taken ENOUGH_MS. */
enum { MAX_RUNS = 7, ENOUGH_MS = 10000, TIME_LIMIT_S = 60 };
enum { LAYOUT_ROUNDS = 2000, BILL_ROWS = 3000000 };

#define OFFER_FILE_BYTES 2e9
#define TODAY "2026-12-25"
#define NINE_WORKLOADS "tools/bench/plans/nine-workloads.json"
#define FOUR_GROWING "tools/bench/plans/four-growing.json"

struct bench {
    const char *program;
    const char *folder; /* for the store and the made-up files */
    const struct catalog *built_in;
};

/* Each is 0 where there is none. */
struct target {
    double ms;
    double mb;
    double per_s; /* layouts or MB */
};

struct bench_case {
    const char *name;
    /* Prints the figures and the verdict. False if it could not measure. */
    bool (*measure)(const struct bench *bench, const struct bench_case *c);
    const char *subject; /* an example, a plan's file, a model or a file's format */
    struct target target;
    int workloads; /* with `months`, of a made-up plan that takes the subject's place */
    int months;
    double growth_per_month;
    int quotes; /* these and the list prices are imported first */
    int list_prices;
};

static struct label scratch_path(const struct bench *bench, const char *name)
{
    return label_printf("%s/%s", bench->folder, name);
}

static struct usage run(const struct bench *bench, const char *command, const char *operand,
                        const char *more)
{
    return usage_of((const char *const[]){bench->program, command, operand, more, NULL},
                    NO_TIME_LIMIT);
}

static void print_verdict(struct target target, struct usage used, double per_s)
{
    struct buffer wanted = {0};
    if (target.ms > 0)
        buffer_join(&wanted, ", ", label_printf("%s ms", number_grouped(target.ms, 0).text).text);
    if (target.per_s > 0)
        buffer_join(&wanted, ", ",
                    label_printf("%s a second", number_grouped(target.per_s, 0).text).text);
    if (target.mb > 0)
        buffer_join(&wanted, ", ", label_printf("%.0f MB", target.mb).text);
    bool is_met = !used.was_stopped && (target.ms == 0 || used.wall_ms <= target.ms) &&
                  (target.mb == 0 || used.peak_mb <= target.mb) && per_s >= target.per_s;
    if (wanted.length)
        printf("; %s: %s", is_met ? "met" : "MISSED", buffer_text(&wanted));
    buffer_free(&wanted);
}

/* The whole process, trials included: the median times, and the most memory. */
static bool time_command(const struct bench *bench, const struct bench_case *c, const char *command,
                         const char *plan, const char *format)
{
    const char *const words[] = {bench->program, command, plan, "--format", format, NULL};
    double wall_ms[MAX_RUNS];
    double cpu_ms[MAX_RUNS];
    struct usage all = {0};
    int runs = 0;
    for (double spent_ms = 0; runs < MAX_RUNS && spent_ms < ENOUGH_MS; runs++) {
        struct usage used = usage_of(words, TIME_LIMIT_S);
        wall_ms[runs] = used.wall_ms;
        cpu_ms[runs] = used.cpu_ms;
        all.peak_mb = double_max(all.peak_mb, used.peak_mb);
        all.was_stopped = used.was_stopped;
        spent_ms += used.wall_ms;
    }
    all.wall_ms = random_quantile(wall_ms, runs, 0.5);
    all.cpu_ms = random_quantile(cpu_ms, runs, 0.5);
    if (all.was_stopped)
        printf("not finished in %d s", TIME_LIMIT_S);
    else
        printf("%s ms (%s of CPU), %.0f MB", number_grouped(all.wall_ms, 0).text,
               number_grouped(all.cpu_ms, 0).text, all.peak_mb);
    print_verdict(c->target, all, 0);
    return true;
}

static bool time_rank(const struct bench *bench, const struct bench_case *c)
{
    return time_command(bench, c, "rank", c->subject, "table");
}

static bool time_json(const struct bench *bench, const struct bench_case *c)
{
    return time_command(bench, c, "rank", c->subject, "json");
}

static bool time_sensitivity(const struct bench *bench, const struct bench_case *c)
{
    return time_command(bench, c, "sensitivity", c->subject, "table");
}

static bool time_savings(const struct bench *bench, const struct bench_case *c)
{
    return time_command(bench, c, "savings", c->subject, "table");
}

static bool time_made_up_plan(const struct bench *bench, const struct bench_case *c)
{
    struct label path = scratch_path(bench, "plan.json");
    return made_up_plan(path.text, c->workloads, c->months) &&
           time_command(bench, c, "rank", path.text, "table");
}

static bool time_own_week(const struct bench *bench, const struct bench_case *c)
{
    struct label path = scratch_path(bench, "plan.json");
    return made_up_week(path.text, c->growth_per_month) &&
           time_command(bench, c, "rank", path.text, "table");
}

/* The time and memory of every training layout of a model, with no pruning. */
static bool time_layouts(const struct bench *bench, const struct bench_case *c)
{
    struct hardware hardware =
        hardware_describe(catalog_chip(bench->built_in, "h100"), 8, 8, 400, FABRIC_INFINIBAND);
    struct training_job job = {.model = catalog_model(bench->built_in, c->subject),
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
    printf("%s a second", number_grouped(per_s, 0).text);
    print_verdict(c->target, (struct usage){0}, per_s);
    free(list.items);
    return true;
}

static bool time_edit(const struct bench *bench, const struct bench_case *c)
{
    struct edit_timing timing;
    if (!edit_timing_measure(bench->program, c->subject, &timing))
        return false;
    printf("%.0f ms, at worst %.0f; %.0f wakes in an idle second", timing.median_ms,
           timing.slowest_ms, timing.idle_wakes);
    print_verdict(c->target, (struct usage){.wall_ms = timing.median_ms}, 0);
    return true;
}

static bool time_keys(const struct bench *bench, const struct bench_case *c)
{
    struct key_timing timing;
    if (!key_timing_measure(bench->program, c->subject, &timing))
        return false;
    struct label keys = label_printf("%s", timing.slowest_keys);
    text_make_printable(keys.text);
    printf("%.0f ms, at worst %.0f (at the keys '%s')", timing.median_ms, timing.slowest_ms,
           keys.text);
    return true;
}

static void print_reading(struct target target, double bytes, struct usage used)
{
    double mb_per_s = bytes / 1e6 / used.wall_ms * 1000;
    printf("%.1f GB in %.1f s, %.0f MB a second, %.0f MB", bytes / 1e9, used.wall_ms / 1000,
           mb_per_s, used.peak_mb);
    print_verdict(target, used, mb_per_s);
}

static bool time_feed(const struct bench *bench, const struct bench_case *c)
{
    struct label path = scratch_path(bench, "index");
    double bytes = offer_file_write(path.text, bench->built_in, text_equal(c->subject, "csv"),
                                    OFFER_FILE_BYTES);
    if (bytes > 0)
        print_reading(c->target, bytes, run(bench, "import", path.text, NULL));
    return bytes > 0;
}

static bool time_log(const struct bench *bench, const struct bench_case *c)
{
    const int requests = 100000000;
    struct label path = scratch_path(bench, "log.csv");
    struct stat status;
    if (!made_up_log(path.text, requests) || stat(path.text, &status) != 0)
        return false;
    print_reading(c->target, (double)status.st_size,
                  run(bench, "rank", c->subject, label_printf("--set=trace=%s", path.text).text));
    return true;
}

static bool time_bill(const struct bench *bench, const struct bench_case *c)
{
    struct label path = scratch_path(bench, "bill.csv");
    struct date start = date_from_parts(2027, 1, 1); /* the month after TODAY */
    run(bench, "approve", c->subject, "--name=tracked");
    double bytes = bill_file_write(path.text, start, BILL_ROWS);
    if (bytes > 0)
        print_reading(c->target, bytes, run(bench, "actuals", "tracked", path.text));
    return bytes > 0;
}

/* clang-format off */
#define ONE_WORKLOAD {.ms = 100, .mb = 50}
#define FULL_STORE .quotes = 300, .list_prices = 20000

static const struct bench_case cases[] = {
    {"layouts llama-3.1-70b", time_layouts, "llama-3.1-70b", {.per_s = 1e6}},
    {"layouts deepseek-v3", time_layouts, "deepseek-v3", {.per_s = 1e6}},

    {"rank example chat-70b", time_rank, "chat-70b", ONE_WORKLOAD},
    {"rank example finetune-70b", time_rank, "finetune-70b", ONE_WORKLOAD},
    {"rank example lora-8b", time_rank, "lora-8b", ONE_WORKLOAD},
    {"rank example pretrain-405b", time_rank, "pretrain-405b", ONE_WORKLOAD},
    {"rank example serve-deepseek", time_rank, "serve-deepseek", ONE_WORKLOAD},
    {"rank example team-year", time_rank, "team-year", {.ms = 2000}},
    {"rank own-week", time_own_week, .target = ONE_WORKLOAD},
    {"rank own-week with growth", time_own_week, .target = ONE_WORKLOAD, .growth_per_month = 0.05},
    {"rank nine-workloads", time_rank, NINE_WORKLOADS, {.ms = 1000}},
    {"rank four-growing", time_rank, FOUR_GROWING, {.ms = 500}},
    {"rank eight-growing", time_made_up_plan, .target = {.ms = 2000}, .workloads = 8, .months = 36},
    {"rank 32-workloads, 200 quotes", time_made_up_plan, .target = {.ms = 15000}, .workloads = 32,
     .months = 36, .quotes = 200},
    {"sensitivity of the 9 workloads", time_sensitivity, NINE_WORKLOADS, {.ms = 15000}},
    {"savings of team-year", time_savings, "team-year", {.ms = 15000}},

    {"full-store rank chat-70b", time_rank, "chat-70b", {.ms = 1000}, FULL_STORE},
    {"full-store rank team-year", time_rank, "team-year", FULL_STORE},
    {"full-store rank as JSON", time_json, "chat-70b", FULL_STORE},
    {"full-store rank largest plan", time_made_up_plan, .workloads = 32, .months = 60, FULL_STORE},
    {"full-store keys", time_keys, "chat-70b", FULL_STORE},

    {"edit chat-70b", time_edit, "chat-70b", {.ms = 50}},
    {"edit finetune-70b", time_edit, "finetune-70b", {.ms = 50}},
    {"edit lora-8b", time_edit, "lora-8b", {.ms = 50}},
    {"edit pretrain-405b", time_edit, "pretrain-405b", {.ms = 50}},
    {"edit serve-deepseek", time_edit, "serve-deepseek", {.ms = 50}},

    {"feed of AWS offers, JSON", time_feed, "json", {.per_s = 150, .mb = 64}},
    {"feed of AWS offers, CSV", time_feed, "csv", {.mb = 64}},
    {"log of 100,000,000 requests", time_log, "chat-70b", {.mb = 100}},
    {"bill of 3,000,000 rows", time_bill, "team-year", {.mb = 64}},
};
/* clang-format on */

static void empty_folder(const struct bench *bench)
{
    glob_t found;
    if (glob(scratch_path(bench, "*").text, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        remove(found.gl_pathv[i]);
    globfree(&found);
}

static bool make_store(const struct bench *bench, const struct bench_case *c)
{
    struct label list_prices = scratch_path(bench, "list-prices.csv");
    struct label quotes = scratch_path(bench, "quotes.csv");
    empty_folder(bench);
    if (!made_up_list_prices(list_prices.text, bench->built_in, c->list_prices) ||
        !made_up_quotes(quotes.text, c->quotes))
        return false;
    run(bench, "imports", "--format=csv", NULL);
    if (c->list_prices)
        run(bench, "import", list_prices.text, NULL);
    if (c->quotes)
        run(bench, "import", quotes.text, NULL);
    return true;
}

static bool run_cases(const struct bench *bench, const char *word)
{
    int chosen = 0;
    for (const struct bench_case *c = cases; c < cases + COUNT_OF(cases); c++) {
        if (!strstr(c->name, word))
            continue;
        chosen++;
        printf("%-32s", c->name);
        fflush(stdout);
        if (!make_store(bench, c) || !c->measure(bench, c)) {
            puts("could not be measured");
            return false;
        }
        putchar('\n');
    }
    if (!chosen)
        fprintf(stderr, "No case has '%s' in its name\n", word);
    return chosen > 0;
}

int main(int argc, char **argv)
{
    char folder[] = "/tmp/gpuplan-bench-XXXXXX";
    if (argc < 2 || argc > 3 || !mkdtemp(folder))
        return EXIT_FAILURE;
    struct app app;
    struct error err;
    struct bench bench = {argv[1], folder, &app.catalog};
    setenv("GPUPLAN_DB", scratch_path(&bench, "store.db").text, 1);
    setenv("GPUPLAN_TODAY", TODAY, 1);
    bool ok = app_open(&app, NULL, NULL, &err) && run_cases(&bench, argc > 2 ? argv[2] : "");
    app_close(&app);
    if (getenv("BENCH_KEEP")) {
        printf("Kept %s\n", folder);
    } else {
        empty_folder(&bench);
        remove(folder);
    }
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
