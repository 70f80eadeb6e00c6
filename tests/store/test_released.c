/* What users have stored with a release, and the names that their programs read, in every later
 * version. The files in tests/data/released* are never edited: a new release adds its own. */
#include "tests/support/stores.h"
#include "tests/support/support.h"

enum { MAX_WORDS = 12 };

/* Two servers for 8,760 hours at $16, less $5,000 of credits. */
#define RESEARCH_USD 275320.0

static const char *release = "released"; /* the folder that a test reads */

static const char *released(const char *name)
{
    return project_path(keep("tests/data/%s/%s", release, name));
}

/* Columns may be added. */
static void assert_same_cells(struct outcome run, const char *name)
{
    ck_assert_msg(run.status == 0, "%s", run.err);
    const struct grid *then = parse_csv(read_file(released(name)));
    const struct grid *now = parse_csv(run.out);
    ck_assert_uint_eq(now->count, then->count);
    for (size_t row = 1; row < then->count; row++)
        for (size_t i = 0; i < then->items[0].count; i++) {
            const char *column = then->items[0].cells[i];
            ck_assert_str_eq(csv_cell(now, row, column), csv_cell(then, row, column));
        }
}

static const cJSON *first_option(const char *plan)
{
    struct outcome run = gpuplan("rank", plan, "--format", "json");
    ck_assert_msg(run.status == 0, "%s", run.err);
    return cJSON_GetArrayItem(json_member(parse_json(run.out), "options"), 0);
}

START_TEST(a_released_store_opens_whole)
{
    restore_dump("released/store-4.sql");
    if (_i) /* as a program with newer prices finds it */
        sql("UPDATE settings SET value = 0 WHERE name = 'catalog_hash'");
    assert_same_cells(gpuplan("quotes", "--format", "csv"), "quotes.csv");
    assert_same_cells(gpuplan("export", "fy27", "-o", "-", "--today", "2031-05-05"),
                      "approved-ledger.csv");
    assert_same_cells(
        gpuplan("export", "fy27", "--layout", "statement", "--by", "quarter", "-o", "-"),
        "approved-statement.csv");
    ck_assert_int_eq(gpuplan("export", "fy27", "-o", "memo.md").status, 0);
    assert_contains(read_file("memo.md"), "$302,852.00"); /* with a tenth of tax */
    ck_assert_double_eq(number_at(first_option("research"), "total_usd"), RESEARCH_USD);
    ck_assert_str_eq(text_at(first_option("everything"), "provider"), "cirrus");
    ck_assert_int_eq(gpuplan("undo").status, 0);
    assert_contains(gpuplan("quotes").out, "cumulus"); /* it had been removed */
    ck_assert_int_eq(gpuplan("check").status, 0);
}
END_TEST

static size_t count_values(const cJSON *value)
{
    size_t count = !cJSON_IsArray(value) && !cJSON_IsObject(value);
    for (const cJSON *member = value->child; member; member = member->next)
        count += count_values(member);
    return count;
}

START_TEST(a_released_scenario_keeps_every_field)
{
    struct outcome run = gpuplan("plans", "save", released("scenario.json"), "mine");
    ck_assert_msg(run.status == 0, "%s", run.err);
    const cJSON *saved = parse_json(gpuplan("plans", "show", "mine").out);
    ck_assert_uint_eq(count_values(saved),
                      count_values(parse_json(read_file(released("scenario.json")))));
    ck_assert_double_eq(number_at(json_member(saved, "assumptions"), "loan_rate"), 0.09);
    ck_assert_str_eq(text_at(first_option(released("scenario.json")), "provider"), "aws");
}
END_TEST

START_TEST(a_released_pack_ranks_and_unpacks)
{
    ck_assert_double_eq(number_at(first_option(released("plan.gpuplan")), "total_usd"),
                        RESEARCH_USD);
    ck_assert_int_eq(gpuplan("plans", "unpack", released("plan.gpuplan"), "theirs").status, 0);
    ck_assert_double_eq(number_at(first_option("theirs"), "total_usd"), RESEARCH_USD);
}
END_TEST

/* Cuts the text at the next separator. NULL at its end. */
static char *next_part(char **rest, const char *separator)
{
    return *rest && **rest ? strsep(rest, separator) : NULL;
}

static void assert_names(char *command, char *names)
{
    const char *title = keep("%s", command);
    const char *words[MAX_WORDS] = {program_path()};
    for (int i = 1; i < MAX_WORDS - 1; i++)
        words[i] = next_part(&command, " ");
    struct outcome run = run_words(words);
    ck_assert_msg(run.status == 0, "%s: %s", title, run.err);
    const char *edge = strstr(title, "json") ? "\"" : strstr(title, "--help") ? " " : ",";
    const char *given =
        edge[0] == ',' ? keep(",%.*s,", (int)strcspn(run.out, "\n"), run.out) : run.out;
    for (const char *name; (name = next_part(&names, ","));)
        ck_assert_msg(strstr(given, keep("%s%s%s", edge, name, edge)), "%s lost %s", title, name);
}

/* A line has a command, a bar, and the columns, keys or flags that it gave. */
START_TEST(released_columns_keys_and_flags_are_still_there)
{
    release = _i ? "released-0.2" : "released";
    restore_dump(keep("%s/store-%d.sql", release, 4 + _i));
    ck_assert_int_eq(gpuplan("export", "fy27", "--layout", "focus", "-o", "bill.csv").status, 0);
    char *text = strdup(read_file(released("names.txt")));
    int count = 0;
    for (char *rest = text, *line; (line = next_part(&rest, "\n")); count++) {
        char *command = next_part(&line, "|");
        assert_names(command, line);
    }
    free(text);
    ck_assert_int_gt(count, 60);
}
END_TEST

/* Its store was made with the first release, and has that one's approval as well as its own. */
START_TEST(what_was_stored_with_the_second_release_opens_whole)
{
    restore_dump("released-0.2/store-5.sql");
    assert_same_cells(gpuplan("export", "fy27", "-o", "-"), "approved-ledger.csv");
    release = "released-0.2";
    assert_same_cells(gpuplan("quotes", "--format", "csv"), "quotes.csv");
    static const char *const layouts[] = {"ledger", "budget", "journal", "orders"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        assert_same_cells(gpuplan("export", "fy28", "--layout", layouts[i], "--by", "year", "-o",
                                  "-", "--today", "2031-05-05"),
                          keep("approved-%s.csv", layouts[i]));
    ck_assert_int_eq(gpuplan("export", "fy28", "-o", "memo.md").status, 0);
    assert_contains(read_file("memo.md"), "$1,304,678.40, due by 2027-01-15");
    ck_assert_str_eq(text_at(first_option(released("plan.gpuplan")), "provider"), "Nimbus");
    ck_assert_int_eq(gpuplan("plans", "save", released("scenario.json"), "mine").status, 0);
    ck_assert_uint_eq(count_values(parse_json(gpuplan("plans", "show", "mine").out)),
                      count_values(parse_json(read_file(released("scenario.json")))));
    ck_assert_int_eq(gpuplan("check").status, 0);
}
END_TEST

START_TEST(an_approval_of_the_first_release_has_a_journal)
{
    restore_dump("released/store-4.sql");
    const struct grid *journal =
        csv_printed(gpuplan("export", "fy27", "--layout", "journal", "-o", "-"));
    double paid_usd = 0;
    for (size_t row = 1; row < journal->count; row++)
        if (text_equal(csv_cell(journal, row, "account_name"), "cash"))
            paid_usd += csv_number(journal, row, "credit") - csv_number(journal, row, "debit");
    ck_assert_double_eq_tol(paid_usd, 1.1 * RESEARCH_USD, 0.001);
    assert_row(csv_printed(gpuplan("export", "fy27", "--layout", "orders", "-o", "-")),
               "signed_now=yes");
}
END_TEST

START_TEST(a_released_store_takes_the_new_built_in_rows)
{
    restore_dump("released/store-4.sql");
    assert_row(table_of("prices", "--provider", "aws", "--purchase", "capacity-block"),
               "instance=p5.48xlarge|region=us-east-1|usd_per_hour=47.76|max_instances=256");
    ck_assert_int_eq(
        sql("SELECT count(*) FROM rates WHERE provider = 'groq' AND item LIKE 'llama%'"), 0);
    ck_assert_int_eq(sql("SELECT max(unreserved_chips) FROM rules WHERE provider = 'lambda'"), 64);
}
END_TEST

SUITE(released)
{
    tcase_add_test(tests, a_released_store_takes_the_new_built_in_rows);
    tcase_add_loop_test(tests, a_released_store_opens_whole, 0, 2);
    tcase_add_test(tests, a_released_scenario_keeps_every_field);
    tcase_add_test(tests, a_released_pack_ranks_and_unpacks);
    tcase_add_loop_test(tests, released_columns_keys_and_flags_are_still_there, 0, 2);
    tcase_add_test(tests, what_was_stored_with_the_second_release_opens_whole);
    tcase_add_test(tests, an_approval_of_the_first_release_has_a_journal);
}
