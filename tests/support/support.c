#include "tests/support/support.h"

#include <fcntl.h>
#include <ftw.h>
#include <locale.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/prices/import.h"
#include "base/io/file.h"
#include "planner/rank/risks.h"
#include "scenarios/scenario_file.h"

/* What a test has been handed, until it ends. */
static struct {
    char project[PATH_BYTES];
    char program[PATH_BYTES * 2];
    char folder[PATH_BYTES];
    struct arena arena;
    struct app app;
    struct result *results[512];
    size_t result_count;
    cJSON *documents;
    struct grid grids[64];
    size_t grid_count;
} held;

void support_start(void)
{
    const char *program = getenv("GPUPLAN_PROGRAM");
    if (!getcwd(held.project, sizeof held.project))
        abort();
    program = program ? program : "build/gpuplan";
    snprintf(held.program, sizeof held.program, "%s/%s", program[0] == '/' ? "" : held.project,
             program);
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        setlocale(LC_CTYPE, "en_US.UTF-8");
}

void support_set_up(void)
{
    text_copy(held.folder, sizeof held.folder, "/tmp/gpuplan-test-XXXXXX");
    ck_assert(mkdtemp(held.folder) && chdir(held.folder) == 0);
    setenv("GPUPLAN_DB", keep("%s/store.db", held.folder), 1);
    setenv("GPUPLAN_TODAY", TEST_TODAY, 1);
    setenv("GPUPLAN_MIRROR", "http://127.0.0.1:1", 1); /* no key leads to the network */
    setenv("no_proxy", "*", 1);
    held.documents = cJSON_CreateArray();
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void close_app(void)
{
    while (held.result_count)
        result_free(held.results[--held.result_count]);
    app_close(&held.app);
}

void support_tear_down(void)
{
    close_app();
    while (held.grid_count)
        grid_free(&held.grids[--held.grid_count]);
    cJSON_Delete(held.documents);
    arena_free(&held.arena);
    ck_assert(chdir(held.project) == 0);
    nftw(held.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *keep(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *text = arena_vprintf(&held.arena, format, args);
    va_end(args);
    return text;
}

const char *keep_copy(const char *text)
{
    ck_assert_ptr_nonnull(text);
    return keep("%s", text);
}

const char *project_path(const char *relative)
{
    return keep("%s/%s", held.project, relative);
}

const char *sample_path(const char *relative)
{
    const char *path = project_path(keep("../shared/%s", relative));
    if (!file_exists(path))
        skip_without(keep("the sample %s", relative));
    return path;
}

const char *program_path(void)
{
    return held.program;
}

void write_bytes(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
}

void write_file(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

void write_scenario(const char *path, const struct scenario *scenario)
{
    char *text = scenario_text(scenario);
    write_file(path, text);
    free(text);
}

const char *read_file(const char *path)
{
    struct buffer text = {0};
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    char chunk[4096];
    for (size_t got; (got = fread(chunk, 1, sizeof chunk, file)) > 0;)
        buffer_add(&text, chunk, got);
    fclose(file);
    return buffer_finish(&text, &held.arena);
}

const char *json_of(const char *text)
{
    char *json = arena_text(&held.arena, text, strlen(text));
    for (char *quote = json; !strchr(text, '"') && (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

const cJSON *parse_json(const char *text)
{
    cJSON *document = cJSON_ParseWithOpts(text, NULL, true);
    ck_assert_msg(document, "not JSON: %.300s", text);
    cJSON_AddItemToArray(held.documents, document);
    return document;
}

double number_at(const cJSON *object, const char *key)
{
    ck_assert_msg(cJSON_IsNumber(json_member(object, key)), "%s is not a number", key);
    return json_member(object, key)->valuedouble;
}

const char *text_at(const cJSON *object, const char *key)
{
    ck_assert_msg(cJSON_IsString(json_member(object, key)), "%s is not text", key);
    return json_member(object, key)->valuestring;
}

const struct grid *parse_csv(const char *text)
{
    struct error err;
    ck_assert_uint_lt(held.grid_count, COUNT_OF(held.grids));
    struct grid *grid = &held.grids[held.grid_count++];
    ck_assert_msg(grid_parse(grid, text, strlen(text), ',', &err), "%s", err.cause);
    return grid;
}

const char *csv_cell(const struct grid *grid, size_t row, const char *column)
{
    ck_assert_uint_lt(row, grid->count);
    for (size_t i = 0; i < grid->items[0].count; i++)
        if (text_equal(grid->items[0].cells[i], column))
            return grid_cell(&grid->items[row], i);
    ck_abort_msg("no column %s", column);
    return "";
}

struct outcome run_in_child(child_task *task, const char *const *words)
{
    const char *out = keep("%s/.out", held.folder);
    const char *err = keep("%s/.err", held.folder);
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        dup2(open(out, O_WRONLY | O_CREAT | O_TRUNC, 0600), STDOUT_FILENO);
        dup2(open(err, O_WRONLY | O_CREAT | O_TRUNC, 0600), STDERR_FILENO);
        setenv("ASAN_OPTIONS", "exitcode=99", 1); /* so that a finding is never taken for exit 1 */
        setenv("UBSAN_OPTIONS", "exitcode=99", 1);
        _exit(task(words));
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            read_file(out), read_file(err)};
}

static int execute(const char *const *words)
{
    execvp(words[0], (char *const *)words);
    return 127;
}

struct outcome run_words(const char *const *words)
{
    struct outcome run = run_in_child(execute, words);
    ck_assert_msg(run.status < 99, "%s died with %d: %.1500s", words[0], run.status, run.err);
    return run;
}

const struct grid *previewed(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    return parse_csv(run.out);
}

static const char *first_mismatch(const struct grid *grid, size_t row, const char *pairs)
{
    for (size_t length; *pairs; pairs += length + (pairs[length] == '|')) {
        size_t name = strcspn(pairs, "=");
        length = strcspn(pairs, "|");
        const char *cell = csv_cell(grid, row, label_printf("%.*s", (int)name, pairs).text);
        if (strlen(cell) != length - name - 1 || strncmp(cell, pairs + name + 1, strlen(cell)) != 0)
            return keep("%.*s is '%s'", (int)name, pairs, cell);
    }
    return NULL;
}

size_t csv_find(const struct grid *grid, const char *pairs)
{
    size_t found = 0;
    for (size_t row = 1; row < grid->count; row++) {
        if (first_mismatch(grid, row, pairs))
            continue;
        ck_assert_msg(!found, "two rows have %s", pairs);
        found = row;
    }
    return found;
}

void assert_row(const struct grid *grid, const char *pairs)
{
    ck_assert_msg(csv_find(grid, pairs), "no row has %s; in the first, %s", pairs,
                  grid->count > 1 ? first_mismatch(grid, 1, pairs) : "there is nothing");
}

struct app *open_app(const char *offers_csv)
{
    struct error err;
    close_app();
    ck_assert_msg(app_open(&held.app, NULL, NULL, &err), "%s", error_describe(&err).text);
    if (!offers_csv)
        return &held.app;
    const char *path = "offers.csv";
    struct import_options options = {.as_of = held.app.today, .today = held.app.today};
    struct batch batch;
    int id;
    write_file(path, offers_csv);
    ck_assert_msg(app_read_prices(&held.app, &options, (struct texts){&path, 1}, &batch, &err) &&
                      app_store_batch(&held.app, &batch, "import", NULL, &id, &err),
                  "%s", error_describe(&err).text);
    ck_assert_msg(!batch.bad_rows.count, "%s", batch.bad_rows.count ? batch.bad_rows.items[0] : "");
    batch_free(&batch);
    return open_app(NULL);
}

const struct result *rank_with(const struct app *app, const char *scenario)
{
    struct error err;
    struct scenario *parsed = arena_zeroed(&held.arena, 1, sizeof *parsed);
    ck_assert_msg(scenario_parse("test.json", json_of(scenario), parsed, &err), "%s",
                  error_describe(&err).text);
    struct result *result = app_rank(app, parsed, RANK_BEST, &err);
    ck_assert_msg(result, "%s", error_describe(&err).text);
    ck_assert_uint_lt(held.result_count, COUNT_OF(held.results));
    return held.results[held.result_count++] = result;
}

const struct result *rank_offers(const char *offers_csv, const char *scenario)
{
    return rank_with(open_app(offers_csv), scenario);
}

const struct option *find_option(const struct result *result, const char *provider,
                                 enum purchase_kind purchase)
{
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        if (option->strategy == STRATEGY_SINGLE && text_equal(option->lead->provider, provider) &&
            option->lead->purchase == purchase)
            return option;
    }
    ck_abort_msg("no %s option from %s: %s", purchase_names[purchase], provider,
                 find_reason(result, provider));
    abort();
}

const struct option *find_strategy(const struct result *result, enum strategy strategy)
{
    for (size_t i = 0; i < result->ranking.options.count; i++)
        if (result->ranking.options.items[i].strategy == strategy)
            return &result->ranking.options.items[i];
    ck_abort_msg("no %s option", strategy_names[strategy]);
    abort();
}

const char *plan_warnings(const struct result *result)
{
    struct buffer text = {0};
    for (size_t i = 0; i < result->plan.warnings.count; i++)
        buffer_join(&text, "\n", result->plan.warnings.items[i]);
    return buffer_finish(&text, &held.arena);
}

const char *find_reason(const struct result *result, const char *provider)
{
    for (size_t i = 0; i < result->ranking.rejections.count; i++)
        if (text_equal(result->ranking.rejections.items[i].offer->provider, provider))
            return result->ranking.rejections.items[i].reason;
    ck_abort_msg("no offer from %s is left out", provider);
    return "";
}

const char *warnings_of(const struct result *result, const struct option *option)
{
    struct risks risks = {0};
    struct buffer text = {0};
    risks_of_option(&result->plan, option, &risks);
    for (size_t i = 0; i < risks.warnings.count; i++)
        buffer_join(&text, "\n", risks.warnings.items[i]);
    risks_free(&risks);
    return buffer_finish(&text, &held.arena);
}

struct summing_sink {
    struct ledger_sink sink;
    int horizon_months;
    struct sums sums;
};

static void add_row(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct sums *sums = &((struct summing_sink *)sink)->sums;
    sums->cash_by_month[row->month] += row->cash_cents;
    sums->expense_by_month[row->month] += row->expense_cents;
    sums->cash_by_category[row->category] += row->cash_cents;
    sums->cash += row->cash_cents;
    sums->expense += row->expense_cents;
    bool is_spread =
        row->category == CATEGORY_CREDIT || (row->category == CATEGORY_FEE && !row->cash_cents);
    if (row->month >= ((struct summing_sink *)sink)->horizon_months && !is_spread)
        sums->after_horizon += row->expense_cents;
}

struct sums sum_ledger(const struct result *result, const struct option *option)
{
    struct summing_sink sum = {.sink = {add_row}, .horizon_months = result->plan.horizon_months};
    ledger_write(&result->plan, option->purchases, option->purchase_count, &sum.sink);
    return sum.sums;
}

static uint32_t random_next(uint64_t *state)
{
    *state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
    return (uint32_t)(*state >> 32);
}

uint32_t random_below(uint64_t *state, uint32_t limit)
{
    return (uint32_t)((uint64_t)random_next(state) * limit >> 32);
}

double random_share(uint64_t *state)
{
    return (random_next(state) + 0.5) / 4294967296.0;
}

double csv_number(const struct grid *grid, size_t row, const char *column)
{
    ck_assert_str_ne(csv_cell(grid, row, column), "");
    return strtod(csv_cell(grid, row, column), NULL);
}

const struct grid *csv_printed(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    return parse_csv(run.out);
}
