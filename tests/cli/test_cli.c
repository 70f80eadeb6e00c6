/* The commands, as scripts see them. */
#include "scenarios/scenario_file.h"
#include "tests/support/support.h"

static const cJSON *option_at(const char *json, int index)
{
    return cJSON_GetArrayItem(json_member(parse_json(json), "options"), index);
}

static void assert_fits_80_columns(const char *text)
{
    for (size_t length; *text; text += length + 1) {
        length = strcspn(text, "\n");
        ck_assert_msg(text_width(keep("%.*s", (int)length, text)) <= 80, "too wide: %.*s",
                      (int)length, text);
    }
}

static int64_t column_cents(const struct grid *ledger, const char *column)
{
    int64_t cents = 0;
    for (size_t row = 1; row < ledger->count; row++)
        cents += llround(100 * strtod(csv_cell(ledger, row, column), NULL));
    return cents;
}

START_TEST(every_example_ranks_explains_and_exports)
{
    const char *name = example_files[_i].name;
    struct outcome text = gpuplan("rank", name);
    ck_assert(text.status == 0 && !text.err[0]);
    assert_fits_80_columns(text.out);
    assert_contains(text.out, "  on-demand ");
    ck_assert(strstr(text.out, "  owned NVL72 ") || strstr(text.out, " for 1 month "));
    int64_t cents = llround(
        100 * number_at(option_at(gpuplan("rank", name, "--format", "json").out, 1), "total_usd"));
    struct outcome explained = gpuplan("explain", name, "--option", "2");
    assert_fits_80_columns(explained.out);
    assert_contains(explained.out, keep("%s", money_cents_full(cents).text));
    ck_assert_int_eq(gpuplan("export", name, "--option=2", "-o", "plan.csv").status, 0);
    const struct grid *ledger = parse_csv(read_file("plan.csv"));
    ck_assert(column_cents(ledger, "cash_usd") == cents &&
              column_cents(ledger, "expense_usd") == cents);
    ck_assert_str_eq(gpuplan("export", name, "--option=2", "-o", "-").out, read_file("plan.csv"));
}
END_TEST

START_TEST(the_ledger_has_its_fixed_columns)
{
    const char *header = "month,workload,provider,region,item,purchase,category,class,quantity,"
                         "unit,unit_price_usd,cash_usd,"
                         "expense_usd,price_as_of,price_source\n2027-01,chat,";
    ck_assert(text_starts_with(gpuplan("export", "chat-70b", "-o", "-").out, header));
}
END_TEST

START_TEST(json_has_its_fixed_keys)
{
    const char *json = gpuplan("rank", THREE_WORKLOADS, "--format", "json", "--top", "3", "--set",
                               "only.providers=nebius")
                           .out;
    const cJSON *option = option_at(json, 0);
    ck_assert(option_at(json, 2) && !option_at(json, 3));
    static const char *const numbers[] = {"rank",      "term_months",       "gpus",
                                          "total_usd", "present_value_usd", "after_horizon_usd"};
    static const char *const texts[] = {"provider", "region",   "instance",
                                        "chip",     "purchase", "price_as_of"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        ck_assert(number_at(option, numbers[i]) >= 0 && text_at(option, texts[i])[0]);
    ck_assert(cJSON_IsArray(json_member(option, "needs")) &&
              cJSON_IsArray(json_member(option, "warnings")));
    ck_assert_str_eq(text_at(json_member(option, "purchases")->child, "provider"),
                     text_at(option, "provider"));
    const cJSON *tune = json_member(option, "workloads")->child;
    ck_assert(number_at(tune, "days") <= 14 && number_at(tune, "memory_gib") > 0 &&
              number_at(json_member(tune, "layout"), "dp") >= 1);
    ck_assert(number_at(tune->next, "ttft_ms") <= 1000 && number_at(tune->next, "tpot_ms") <= 33);
    const cJSON *rejection = json_member(parse_json(json), "rejected")->child;
    ck_assert(text_at(rejection, "provider")[0] && text_at(rejection, "instance")[0] &&
              text_at(rejection, "purchase")[0] && text_at(rejection, "reason")[0]);
}
END_TEST

START_TEST(all_lists_more_and_option_follows_it)
{
    const struct grid *some = parse_csv(gpuplan("rank", "chat-70b", "--format", "csv").out);
    const struct grid *all = parse_csv(gpuplan("rank", "chat-70b", "--format", "csv", "--all").out);
    ck_assert_uint_gt(all->count, some->count);
    const cJSON *last = parse_json(gpuplan("explain", "chat-70b", "--all", "--format", "json",
                                           "--option", csv_cell(all, all->count - 1, "rank"))
                                       .out);
    ck_assert_double_eq(number_at(last, "total_usd"),
                        strtod(csv_cell(all, all->count - 1, "total_usd"), NULL));
}
END_TEST

START_TEST(with_no_terminal_the_planner_ranks)
{
    ck_assert_str_eq(gpuplan("lora-8b").out, gpuplan("rank", "lora-8b").out);
    ck_assert_str_eq(run_program(program_path()).out, gpuplan("rank", FIRST_EXAMPLE).out);
}
END_TEST

static const struct {
    const char *words[6];
    int status;
    const char *message;
} failures[] = {
    {{"rank"}, 2, "rank needs SCENARIO"},
    {{"rnak", "chat-70b"}, 2, "unknown command 'rnak'; did you mean 'rank'?"},
    {{"rank", "chat-70b", "--tpo", "3"}, 2, "unknown flag --tpo"},
    {{"rank", "chat-70b", "--top", "-3"}, 2, "--top: '-3' is not a whole number"},
    {{"rank", "chat-70b", "--top"}, 2, "--top needs a value"},
    {{"rank", "chat-70b", "--format", "xml"}, 2, "'xml' is not one of table, csv or json"},
    {{"prices", "--all"}, 2, "--all does not go with this command"},
    {{"export", "chat-70b"}, 2, "export needs -o"},
    {{"rank", "chat-7b"}, 1, "chat-7b: there is no such file or example"},
    {{"rank", "."}, 1, ".: cannot read"},
    {{"rank", "chat-70b", "--set", "peak_requests_per_s=-5"},
     1,
     "chat-70b: --set peak_requests_per_s: '-5' is not allowed"},
    {{"rank", "chat-70b", "--set", "model=lama-3.1-70b"}, 1, "did you mean 'llama-3.1-70b'?"},
    {{"rank", "chat-70b", "--today", "soon"}, 1, "--today: 'soon' is not a date"},
    {{"rank", "chat-70b", "--db", "/dev/null/store.db"}, 1, "/dev/null/store.db: cannot create"},
    {{"explain", "chat-70b", "--option", "9999"}, 1, "--option 9999: the ranking has only"},
    {{"export", "chat-70b", "-o", "missing/plan.csv"},
     1,
     "missing/plan.csv: cannot write: No such file"},
    {{"export", "chat-70b", "-o", "plan.doc"}, 1, "plan.doc: the extension picks the format"},
    {{"import", "missing.csv"}, 1, "missing.csv: cannot read"},
};

START_TEST(a_failure_is_one_message_and_its_exit_status)
{
    const char *const *words = failures[_i].words;
    struct outcome run = gpuplan(words[0], words[1], words[2], words[3], words[4]);
    ck_assert_int_eq(run.status, failures[_i].status);
    assert_contains(run.err, failures[_i].message);
    ck_assert(!run.out[0] && strchr(run.err, '\n') == run.err + strlen(run.err) - 1);
}
END_TEST

START_TEST(no_feasible_option_exits_3_with_the_reasons)
{
    struct outcome text = gpuplan("rank", "chat-70b", "--set", "tpot_ms=0.5");
    struct outcome json = gpuplan("rank", "chat-70b", "--set", "tpot_ms=0.5", "--format", "json");
    struct outcome export = gpuplan("export", "chat-70b", "--set", "tpot_ms=0.5", "-o", "plan.csv");
    ck_assert(text.status == 3 && json.status == 3 && export.status == 3);
    assert_contains(text.out, "No offer can carry this plan.");
    assert_contains(json.out, "raise tpot_ms");
    assert_contains(export.err, "no offer can carry this plan");
    ck_assert(!option_at(json.out, 0) && !file_exists("plan.csv"));
}
END_TEST

START_TEST(a_failed_export_leaves_the_old_file_whole)
{
    gpuplan("prices");
    write_file("plan.csv", "last year's plan\n");
    struct outcome run = run_program(
        "sh", "-c", "ulimit -f 1; exec \"$0\" export team-year -o plan.csv", program_path());
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "plan.csv: cannot write");
    ck_assert_str_eq(read_file("plan.csv"), "last year's plan\n");
    ck_assert_str_eq(run_program("ls").out, "plan.csv\nstore.db\n");
}
END_TEST

START_TEST(users_text_stays_text)
{
    write_file("in.csv", "provider,instance,chip,chips_per_instance,purchase,usd_per_hour\n=1+1,"
                         "\"x'); DROP TABLE offers;--\033[2J\",b200,8,on-demand,10\n");
    ck_assert_int_eq(gpuplan("import", "in.csv").status, 0);
    assert_contains(gpuplan("export", "chat-70b", "-o", "-").out, ",'=1+1,");
    assert_lacks(gpuplan("explain", "chat-70b").out, "\033");
    assert_lacks(gpuplan("prices").out, "\033");
    assert_lacks(gpuplan("rank", "chat-70b", "--format", "csv").out, "\033");
    ck_assert_str_eq(
        text_at(option_at(gpuplan("rank", "chat-70b", "--format", "json").out, 0), "instance"),
        "x'); DROP TABLE offers;--\033[2J");
}
END_TEST

START_TEST(the_store_defaults_to_the_data_folder)
{
    unsetenv("GPUPLAN_DB");
    setenv("XDG_DATA_HOME", keep("%s/data", strtok((char *)run_program("pwd").out, "\n")), 1);
    ck_assert_int_eq(gpuplan("models").status, 0);
    ck_assert(file_exists("data/gpuplan/gpuplan.db"));
}
END_TEST

START_TEST(listings_and_help_fit_80_columns)
{
    static const char *const commands[] = {"prices", "chips", "models", "examples", "--help"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome run = gpuplan(commands[i]);
        ck_assert(run.status == 0 && run.out[0]);
        assert_fits_80_columns(run.out);
    }
}
END_TEST

START_TEST(the_reference_pages_are_current)
{
    ck_assert_msg(text_equal(gpuplan("help", "fields").out,
                             read_file(project_path("docs/scenario-fields.md"))),
                  "run `make docs`");
    ck_assert_msg(
        text_equal(gpuplan("help", "offers").out, read_file(project_path("docs/offer-columns.md"))),
        "run `make docs`");
}
END_TEST

START_TEST(a_long_list_of_quotes_is_still_set_against_list_prices)
{
    struct buffer sheet = {0};
    buffer_printf(&sheet, "provider,name,instance,purchase,usd_per_hour\n");
    for (int i = 0; i < 1001; i++)
        buffer_printf(&sheet, "aws,deal %d,p5.48xlarge,on-demand,27.52\n", i);
    write_file("quotes.csv", sheet.bytes);
    buffer_free(&sheet);
    ck_assert_int_eq(gpuplan("import", "quotes.csv").status, 0);
    assert_contains(gpuplan("quotes").out, " -50%"); /* of $55.04 */
}
END_TEST

SUITE(cli)
{
    tcase_add_test(tests, a_long_list_of_quotes_is_still_set_against_list_prices);
    tcase_add_loop_test(tests, every_example_ranks_explains_and_exports, 0, 6);
    tcase_add_test(tests, the_ledger_has_its_fixed_columns);
    tcase_add_test(tests, json_has_its_fixed_keys);
    tcase_add_test(tests, all_lists_more_and_option_follows_it);
    tcase_add_test(tests, with_no_terminal_the_planner_ranks);
    tcase_add_loop_test(tests, a_failure_is_one_message_and_its_exit_status, 0, COUNT_OF(failures));
    tcase_add_test(tests, no_feasible_option_exits_3_with_the_reasons);
    tcase_add_test(tests, a_failed_export_leaves_the_old_file_whole);
    tcase_add_test(tests, users_text_stays_text);
    tcase_add_test(tests, the_store_defaults_to_the_data_folder);
    tcase_add_test(tests, listings_and_help_fit_80_columns);
    tcase_add_test(tests, the_reference_pages_are_current);
}
