/* Usage: growth PROGRAM [WORD]. Prints, as a Markdown table, how CPU time and peak memory grow with
 * each kind of input, or with those whose name has the word. The prices in them are made up. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/app.h"
#include "base/random.h"
#include "tools/bench/offer_file.h"
#include "tools/bench/usage.h"
#include "tools/fuzz/packing.h"

enum { RUNS = 3, SIZES = 3 };

#define INPUT "input"
#define QUOTE_HEADER "Vendor,GPU,GPUs per node,Term,Price per GPU-hour,Prepay,Valid until\n"
#define QUOTE "Vendor @,NVIDIA H100 SXM,8,2 years,$2.~5,20%,2099-01-31\n"
#define TEXT(text) "<c t='inlineStr'><is><t>" text "</t></is></c>"
#define SERVICE "\"kind\": \"serving\", \"model\": \"llama-3.1-70b\""

struct growth_job {
    const char *name;
    size_t usual;
    int factors[SIZES - 1]; /* the larger sizes, as multiples of the usual one */
    bool (*write)(struct pattern pattern);
    struct pattern pattern;
    const char *command[2];
    bool is_imported_first;
};

static bool write_text(struct pattern pattern)
{
    struct buffer text = {0};
    pattern_write(pattern, &text);
    bool ok = pack_plain(INPUT, text.bytes, text.length);
    buffer_free(&text);
    return ok;
}

static bool write_workbook(struct pattern pattern)
{
    struct buffer text = {0};
    pattern_write(pattern, &text);
    bool ok = pack_workbook(INPUT, (const char *const[WORKBOOK_PART_COUNT]){text.bytes}, true);
    buffer_free(&text);
    return ok;
}

static bool write_offer_file(struct pattern pattern)
{
    struct app app;
    struct error err;
    bool ok = app_open(&app, NULL, NULL, &err) &&
              offer_file_write(INPUT, &app.catalog, false, 1e6 * (double)pattern.times) > 0;
    app_close(&app);
    return ok;
}

static bool write_trace(struct pattern pattern)
{
    static const char scenario[] = "{\"workloads\": [{" SERVICE ", \"trace\": \"" INPUT "\"}]}";
    return pack_plain("scenario", scenario, strlen(scenario)) && write_text(pattern);
}

/* The first workload is in the head. */
static bool write_workloads(struct pattern pattern)
{
    pattern.times--;
    return write_text(pattern);
}

static bool write_horizon(struct pattern pattern)
{
    struct label months = label_printf("%zu}", pattern.times);
    return write_text((struct pattern){pattern.head, .tail = months.text});
}

/* clang-format off */
static const struct growth_job jobs[] = {
    {"Import of quotes, CSV rows", 1000, {10, 30}, write_text, {QUOTE_HEADER, QUOTE}, {"import", INPUT}},
    {"Import of quotes, JSON rows", 1000, {10, 30}, write_text,
     {"[", "{\"provider\": \"Vendor @\", \"chip\": \"h100\", \"chips_per_instance\": 8, "
           "\"term_months\": 24, \"usd_per_hour\": 20.~5},\n", .tail = "{}]"}, {"import", INPUT}},
    {"Import of quotes, workbook rows", 1000, {10, 30}, write_workbook,
     {"<worksheet><row>" TEXT("Vendor") TEXT("GPU") TEXT("Term") TEXT("$/GPU/hr") "</row>",
      "<row>" TEXT("Vendor @") TEXT("H100") "<c><v>24</v></c><c><v>2.~5</v></c></row>",
      .tail = "</worksheet>"}, {"import", INPUT}},
    {"Import of an AWS offer file, MB", 10, {10, 30}, write_offer_file, {0}, {"import", INPUT}},
    {"Import of Azure's feed, pages of one price", 200, {10, 100}, write_text,
     {"", "{\"Items\": [{\"armSkuName\": \"Standard_ND96isr_H100_v5\", \"armRegionName\": \"r@\", "
          "\"unitOfMeasure\": \"1 Hour\", \"type\": \"Consumption\", \"retailPrice\": 90.~}], "
          "\"NextPageLink\": \"/prices?$skip=@\"}\n"}, {"import", INPUT}},
    {"Ranking with a trace, requests", 20000, {10, 100}, write_trace,
     {"arrival_s,input_tokens,output_tokens\n", "@.~,2~,2~\n"}, {"rank", "scenario"}},
    {"Prediction, runs", 100, {10, 100}, write_text,
     {"model,chip,gpus,seq_len,global_batch,tp,pp\n", "llama-3.1-70b,h100,64,8192,256,4,4\n"},
     {"predict", INPUT}},
    {"Ranking, quotes in the store", 100, {10, 100}, write_text, {QUOTE_HEADER, QUOTE},
     {"rank", "chat-70b"}, true},
    {"Ranking, services in the scenario", 1, {10, 32}, write_workloads,
     {"{\"workloads\": [{" SERVICE ", \"peak_requests_per_s\": 20}",
      ", {\"name\": \"s@\", " SERVICE ", \"peak_requests_per_s\": 2~}", .tail = "]}"}, {"rank", INPUT}},
    {"Ranking a growing service, months of horizon", 12, {3, 10}, write_horizon,
     {"{\"workloads\": [{" SERVICE ", \"peak_requests_per_s\": 50, \"growth_per_month\": 0.02}], "
      "\"horizon_months\": "}, {"rank", INPUT}},
};
/* clang-format on */

/* In a process of its own, since a child's peak memory starts from its parent's. */
static bool write_aside(const struct growth_job *job, size_t size)
{
    struct pattern pattern = job->pattern;
    int status = 1;
    pattern.times = size;
    pid_t child = fork();
    if (child == 0)
        _exit(!job->write(pattern));
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

/* Each run has a new store, which is made before the clock starts. */
static void measure(const char *program, const struct growth_job *job, size_t size)
{
    double ms[RUNS];
    double mb = 0;
    for (int i = 0; i < RUNS; i++) {
        remove(getenv("GPUPLAN_DB"));
        usage_of((const char *const[]){program, job->is_imported_first ? "import" : "imports",
                                       job->is_imported_first ? INPUT : "--format=csv", NULL},
                 NO_TIME_LIMIT);
        struct usage used = usage_of(
            (const char *const[]){program, job->command[0], job->command[1], NULL}, NO_TIME_LIMIT);
        ms[i] = used.cpu_ms;
        mb = double_max(mb, used.peak_mb);
    }
    printf(" %s: %s ms, %.0f MB |", number_grouped((double)size, 0).text,
           number_grouped(random_quantile(ms, RUNS, 0.5), 0).text, mb);
}

static bool print_row(const char *program, const struct growth_job *job)
{
    printf("| %s |", job->name);
    for (int i = 0; i < SIZES; i++) {
        size_t size = job->usual * (size_t)(i ? job->factors[i - 1] : 1);
        if (!write_aside(job, size))
            return false;
        measure(program, job, size);
    }
    putchar('\n');
    return fflush(stdout) == 0;
}

int main(int argc, char **argv)
{
    char folder[] = "/tmp/gpuplan-growth-XXXXXX";
    char *program = argc > 1 ? realpath(argv[1], NULL) : NULL;
    bool is_inside = program && mkdtemp(folder) && chdir(folder) == 0;
    bool ok = is_inside;
    setenv("GPUPLAN_DB", "store.db", 1);
    puts("| Job | Usual | Larger | Largest |\n|---|---|---|---|");
    for (size_t i = 0; ok && i < COUNT_OF(jobs); i++)
        ok = (argc > 2 && !strstr(jobs[i].name, argv[2])) || print_row(program, &jobs[i]);
    for (const char *const *made =
             (const char *const[]){INPUT, "scenario", "store.db", folder, NULL};
         is_inside && *made; made++)
        remove(*made);
    free(program);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
