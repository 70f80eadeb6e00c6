/* Approved plans: what is frozen, and that it stays so. */
#include <sqlite3.h>
#include <unistd.h>

#include "app/plans/approvals.h"
#include "app/plans/export.h"
#include "tests/support/support.h"

/* 8 chips at $16 an hour, for January 2027's 744 hours, cost $11,904. */
static void approve_team_plan(void)
{
    open_app("provider,chip,chips_per_instance,purchase,usd_per_hour\nacme,h100,8,on-demand,16\n");
    write_file("team.json",
               json_of("{'horizon_months': 1, 'only': {'providers': ['acme']}, "
                       "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
    assert_contains(gpuplan("approve", "team.json", "--name", "fy27").err, "$11,904.00");
}

static int run_sql(const char *sql)
{
    sqlite3 *db;
    ck_assert_int_eq(sqlite3_open(getenv("GPUPLAN_DB"), &db), SQLITE_OK);
    int result = sqlite3_exec(db, sql, NULL, NULL, NULL);
    sqlite3_close(db);
    return result;
}

static void rewrite_document(const char *from, const char *to)
{
    ck_assert_int_eq(run_sql(keep("DROP TRIGGER IF EXISTS approvals_stay; UPDATE approvals SET "
                                  "document = replace(document, '%s', '%s')",
                                  from, to)),
                     SQLITE_OK);
}

static const char *ledger_of(const char *name)
{
    struct outcome run = gpuplan("export", name, "-o", "-");
    ck_assert_msg(run.status == 0, "%s", run.err);
    return run.out;
}

static void export_all(const char *scenario, const char *stem, const char *today)
{
    for (const struct export_layout *layout = export_layouts; layout->name; layout++) {
        const char *path = keep("%s-%s%s", stem, layout->name, layout->extension);
        if (!layout->of_ranking)
            ck_assert_int_eq(gpuplan("export", scenario, "--layout", layout->name, "--by",
                                     "quarter", "-o", path, "--today", today)
                                 .status,
                             0);
    }
}

START_TEST(every_layout_is_the_same_a_year_and_an_undo_later)
{
    open_app(
        "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,prepay_share,name\n"
        "acme,h100,8,reserved,12,11.37,0.2,\"=1+1 \"\"é\\\"\n");
    write_file("plan.json",
               json_of("{'name': 'R&D <b>', 'horizon_months': 14, 'only': {'providers': ['acme', "
                       "'aws']}, 'finance': {'tax_share': 0.07, 'currency': 'EUR=1.10'}, "
                       "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 13, "
                       "'cost_centre': 'a'}, {'kind': 'capacity', 'chip': 'h100', 'gpus': 6}]}"));
    export_all("plan.json", "then", TEST_TODAY);
    ck_assert_int_eq(gpuplan("approve", "plan.json", "--name", "fy27").status, 0);
    const char *before = ledger_of("plan.json");
    assert_contains(before, "acme");
    ck_assert_int_eq(gpuplan("undo").status, 0);
    assert_lacks(ledger_of("plan.json"), "acme");
    unlink("plan.json");
    export_all("fy27", "now", "2028-03-01");
    for (const struct export_layout *layout = export_layouts; layout->name; layout++) {
        const char *end = keep("%s%s", layout->name, layout->extension);
        ck_assert_msg(layout->of_ranking ||
                          !run_program("cmp", keep("then-%s", end), keep("now-%s", end)).status,
                      "%s differs", end);
    }
}
END_TEST

START_TEST(it_is_never_changed_and_goes_only_when_withdrawn)
{
    approve_team_plan();
    const char *before = ledger_of("fy27");
    ck_assert_int_eq(gpuplan("plans", "save", "lora-8b", "mine").status, 0);
    const struct outcome refused[] = {gpuplan("approve", "lora-8b", "--name", "fy27"),
                                      gpuplan("plans", "save", "lora-8b", "fy27", "--replace"),
                                      gpuplan("plans", "rename", "mine", "fy27"),
                                      gpuplan("plans", "rename", "fy27", "other"),
                                      gpuplan("plans", "delete", "fy27")};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        ck_assert_int_eq(refused[i].status, 1);
        assert_contains(refused[i].err, "is an approved plan");
    }
    ck_assert_int_eq(run_sql("UPDATE approvals SET title = 'x'"), SQLITE_CONSTRAINT);
    ck_assert_str_eq(ledger_of("fy27"), before);
    assert_row(parse_csv(gpuplan("plans", "--format", "csv").out),
               "name=fy27|status=approved|saved_on=" TEST_TODAY "|approved_usd=11904.00");
    ck_assert_int_eq(gpuplan("plans", "withdraw", "mine").status, 1);
    ck_assert_int_eq(gpuplan("plans", "withdraw", "fy27").status, 0);
    ck_assert_int_eq(gpuplan("export", "fy27", "-o", "-").status, 1);
}
END_TEST

START_TEST(what_is_approved_is_the_request_and_the_options_compared_are_kept)
{
    open_app("provider,chip,chips_per_instance,purchase,upfront_usd,usd_per_hour,install_usd,"
             "power_kw,lead_time_weeks\nacme,h100,8,owned,300000,,60000,10,0\n"
             "bolt,h100,8,on-demand,,20,,,\n");
    write_file("plan.json",
               json_of("{'horizon_months': 36, 'only': {'providers': ['acme', 'bolt']}, "
                       "'assumptions': {'resale_share': 0.4, 'usd_per_kwh': 0, "
                       "'colo_usd_per_kw_month': 0, 'support_share_per_year': 0, "
                       "'staff_usd_per_year': 0}, "
                       "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
    assert_contains(gpuplan("approve", "plan.json", "--name", "fy27").err,
                    "$360,000.00 requested, or $240,000.00 after the resale forecast");
    assert_row(parse_csv(gpuplan("plans", "--format", "csv").out), "approved_usd=360000.00");
    const char *diff = gpuplan("diff", "fy27", "--set", "tax_share=0.1").out;
    assert_contains(diff, "fy27 as changed, option 1: $276,000.00");
    assert_contains(diff, "Amounts are after resale");
    assert_contains(diff, "different rates of tax");
    ck_assert_int_eq(gpuplan("export", "fy27", "--layout", "focus", "-o", "bill.csv").status, 0);
    assert_contains(gpuplan("actuals", "fy27", "bill.csv", "--format", "json").out,
                    "$240,000.00 planned, both after the resale forecast");
    ck_assert_int_eq(gpuplan("undo").status, 0);
    static const char *const layouts[] = {"ranking", "comparison"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const struct grid *options =
            parse_csv(gpuplan("export", "fy27", "--layout", layouts[i], "-o", "-").out);
        assert_row(options, "rank=1|total_usd=240000.00|resale_usd=-120000.00");
        assert_row(options, "rank=2|gpus=8|total_usd=526080.00"); /* 26,304 hours */
    }
}
END_TEST

START_TEST(what_cannot_be_done_with_it_is_explained)
{
    approve_team_plan();
    ck_assert_int_eq(gpuplan("approve", "team.json").status, 2);
    assert_contains(gpuplan("approve", "team.json", "--name", "lora-8b").err, "example's name");
    assert_contains(gpuplan("export", "fy27", "--set", "gpus=16", "-o", "-").err, "frozen");
    ck_assert_int_eq(gpuplan("export", "fy27", "--option", "2", "-o", "-").status, 2);
    assert_contains(gpuplan("rank", "fy27").err, "not the figures that were approved");
    assert_contains(gpuplan("export", "fy28", "-o", "-").err, "did you mean 'fy27'");
}
END_TEST

START_TEST(defaults_are_frozen_and_outlast_a_change_of_default)
{
    approve_team_plan();
    const struct app *app = open_app(NULL);
    struct approval approval;
    struct error err;
    static struct scenario scenario;
    ck_assert(approvals_load(app, "fy27", &approval, &err));
    ck_assert_int_eq(approval.offers.items[0].hourly_micros, 16000000);
    struct field_value *rate = approval.plan.values.items;
    while (!text_equal(rate->field, "discount_rate"))
        rate++;
    ck_assert_str_eq(rate->value, "0.08");
    ck_assert_int_eq(rate->given, ANSWER_NO);
    rate->value = rate->usual = "0.05";
    ck_assert(approval_scenario(app, &approval, &scenario, &err));
    ck_assert_double_eq(scenario.assumptions.discount_rate, 0.05);
    ck_assert_str_eq(month_label(scenario.start).text, "2027-01");
    approval_free(&approval);
}
END_TEST

START_TEST(added_members_are_passed_over_but_damage_and_a_newer_format_are_not)
{
    approve_team_plan();
    const char *before = ledger_of("fy27");
    rewrite_document("\"written_by\"", "\"signers\": [1], \"written_by\"");
    rewrite_document("\"present_value_cents\"", "\"a_later_column\"");
    ck_assert_str_eq(ledger_of("fy27"), before);
    rewrite_document("\"book_contracts\"", "\"lost\"");
    assert_contains(gpuplan("export", "fy27", "-o", "-").err, "damaged");
    rewrite_document("\"gpuplan_approval\": 2", "\"gpuplan_approval\": 3");
    assert_contains(gpuplan("export", "fy27", "-o", "-").err, "newer gpuplan");
    assert_contains(gpuplan("plans", "--format", "csv").out, "cannot be read");
}
END_TEST

SUITE(approvals)
{
    tcase_add_test(tests, every_layout_is_the_same_a_year_and_an_undo_later);
    tcase_add_test(tests, it_is_never_changed_and_goes_only_when_withdrawn);
    tcase_add_test(tests, what_is_approved_is_the_request_and_the_options_compared_are_kept);
    tcase_add_test(tests, what_cannot_be_done_with_it_is_explained);
    tcase_add_test(tests, defaults_are_frozen_and_outlast_a_change_of_default);
    tcase_add_test(tests, added_members_are_passed_over_but_damage_and_a_newer_format_are_not);
}
