/* What the suites share. Each test runs in a process and an empty folder of its own, with
 * GPUPLAN_DB and GPUPLAN_TODAY set. Whatever these functions return lasts until the test ends. */
#ifndef TESTS_SUPPORT_SUPPORT_H
#define TESTS_SUPPORT_SUPPORT_H

#include <check.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/app.h"
#include "base/io/json.h"
#include "base/sheet/grid.h"
#include "tests/support/runner.h"

#define TEST_TODAY "2026-12-25"

/* `text` is often a run of the program, or a temporary, so it is evaluated once and copied. */
#define assert_presence(text, part, is_wanted)                                                     \
    do {                                                                                           \
        const char *const searched = keep_copy(text);                                              \
        ck_assert_msg((strstr(searched, part) != NULL) == (is_wanted), "'%s' is %sin: %.6000s",    \
                      part, (is_wanted) ? "not " : "", searched);                                  \
    } while (0)
#define assert_contains(text, part) assert_presence(text, part, true)
#define assert_lacks(text, part) assert_presence(text, part, false)
/* Within a share of the expected value. */
#define assert_near(value, expected, share)                                                        \
    ck_assert_double_eq_tol(value, expected, fabs((double)(expected)) * (share))

/* For the runner: once, then before and after each test. */
void support_start(void);
void support_set_up(void);
void support_tear_down(void);

const char *keep(const char *format, ...) PRINTF_LIKE(1, 2);
/* Fails the test on NULL. */
const char *keep_copy(const char *text);
/* A path from the top of the repository. */
const char *project_path(const char *relative);
/* Other people's files are kept outside the repository. The test is skipped if this one is absent.
 */
const char *sample_path(const char *relative);
const char *program_path(void);
/* A plan with a training run, a service and a pool, which ranks quickly. */
#define THREE_WORKLOADS project_path("tests/data/three-workloads.json")
void write_bytes(const char *path, const char *bytes, size_t length);
void write_file(const char *path, const char *text);
void write_scenario(const char *path, const struct scenario *scenario);
const char *read_file(const char *path);
/* JSON with ' for ", which is easier to read in C. Text with a " stays as it is. */
const char *json_of(const char *text);
const cJSON *parse_json(const char *text);
double number_at(const cJSON *object, const char *key);
const char *text_at(const cJSON *object, const char *key);

const struct grid *parse_csv(const char *text);
/* The cell under that header, in a row counted from 1. */
const char *csv_cell(const struct grid *grid, size_t row, const char *column);
/* Fails the test if the cell is blank. */
double csv_number(const struct grid *grid, size_t row, const char *column);

struct outcome {
    int status;
    const char *out;
    const char *err;
};
/* Runs the task in a process of its own. After a signal, the status is 128 more than its number. */
typedef int child_task(const char *const *words);
struct outcome run_in_child(child_task *task, const char *const *words);
/* Runs a program found on PATH. The list ends with NULL. */
struct outcome run_words(const char *const *words);
#define run_program(...) run_words((const char *const[]){__VA_ARGS__, NULL})
#define gpuplan(...) run_program(program_path(), __VA_ARGS__)
/* The CSV that a run printed. Fails the test if the run failed. */
const struct grid *csv_printed(struct outcome run);
#define table_of(...) csv_printed(gpuplan(__VA_ARGS__, "--format", "csv"))
#define answer_of(...) parse_json(gpuplan(__VA_ARGS__, "--format", "json").out)

/* The offers that `import --dry-run` finds, given these files and flags. It must succeed. */
#define preview(...) previewed(gpuplan("import", "--dry-run", "--format", "csv", __VA_ARGS__))
const struct grid *previewed(struct outcome run);
/* The only row, counted from 1, whose cells hold all of "column=value" with '|' between; or 0. */
size_t csv_find(const struct grid *grid, const char *pairs);
/* Fails the test unless there is exactly one such row. */
void assert_row(const struct grid *grid, const char *pairs);

/* The app, on the test's store, after importing `offers_csv` if that is not NULL. */
struct app *open_app(const char *offers_csv);
/* Ranks a scenario written for json_of. */
const struct result *rank_with(const struct app *app, const char *scenario);
const struct result *rank_offers(const char *offers_csv, const char *scenario);
/* Each fails the test if there is none. */
const struct option *find_option(const struct result *result, const char *provider,
                                 enum purchase_kind purchase);
const struct option *find_strategy(const struct result *result, enum strategy strategy);
const char *find_reason(const struct result *result, const char *provider);
const char *warnings_of(const struct result *result, const struct option *option);
/* The warnings about the scenario itself, one a line. */
const char *plan_warnings(const struct result *result);

/* An option's ledger, summed. */
struct sums {
    int64_t cash_by_month[MAX_LEDGER_MONTHS];
    int64_t expense_by_month[MAX_LEDGER_MONTHS];
    int64_t cash_by_category[CATEGORY_COUNT];
    int64_t cash;
    int64_t expense;
    int64_t after_horizon; /* the expense then, but for what is only spread over a term */
};
struct sums sum_ledger(const struct result *result, const struct option *option);

/* Seeded, and the same on every machine. */
uint32_t random_below(uint64_t *state, uint32_t limit);
double random_share(uint64_t *state); /* above 0 and below 1 */

#endif
