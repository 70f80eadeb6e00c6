/* An approved portfolio under other prices. 2027 has 8,760 hours. */

#include "tests/support/stores.h"
#include "tests/support/support.h"

#define HOURS 8760.0
#define COLUMNS "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,max_instances\n"

static void approve(const char *offers, const char *scenario, const char *total)
{
    open_app(offers);
    write_file("plan.json", json_of(scenario));
    assert_contains(gpuplan("approve", "plan.json", "--name", "fy27").err, total);
}

/* Of 8 machines, 1 is held, 5 are reserved at $16 and 2 are rented elsewhere at $32. */
static void approve_portfolio(void)
{
    approve(COLUMNS "acme,h100,8,reserved,12,16,5\nbolt,h100,8,on-demand,,32,\n",
            "{'horizon_months': 12, 'only': {'providers': ['acme', 'bolt']}, "
            "'limits': {'budget_usd': '2M'}, 'holdings': [{'chip': 'h100', 'gpus': 8}], "
            "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 64, 'cluster': false}]}",
            "$1,261,440.00");
}

static void change(const char *quote, const char *assignment)
{
    struct outcome run = gpuplan("quotes", "change", quote, assignment);
    ck_assert_msg(run.status == 0, "%s", run.err);
}

static void rewrite_document(const char *from, const char *to)
{
    sql("DROP TRIGGER IF EXISTS approvals_stay");
    sql(keep("UPDATE approvals SET document = replace(document, '%s', '%s')", from, to));
}

static const cJSON *first_comparison(void)
{
    struct outcome run = gpuplan("diff", "fy27", "--format", "json");
    return cJSON_GetArrayItem(json_member(parse_json(run.out), "comparisons"), 0);
}

static void assert_repriced_by(double usd)
{
    const cJSON *found = first_comparison();
    ck_assert_str_eq(text_at(found, "comparison"), "same-choice");
    ck_assert_double_eq_tol(number_at(found, "price_usd"), usd, 0.004);
    ck_assert_double_eq_tol(number_at(found, "change_usd"), usd, 0.004);
}

static void assert_not_repriced(const char *note)
{
    const char *json = gpuplan("diff", "fy27", "--format", "json").out;
    assert_lacks(json, "same-choice");
    assert_contains(json, note);
}

START_TEST(orders_that_nobody_would_place_now_are_still_priced)
{
    approve_portfolio();
    assert_repriced_by(0);
    change("1", "usd_per_hour=40");
    change("2", "usd_per_hour=31");
    assert_repriced_by(HOURS * (5 * (40 - 16) + 2 * (31 - 32)));
    assert_contains(gpuplan("diff", "fy27", "--format", "json").out, "over limits.budget_usd");
}
END_TEST

START_TEST(a_rental_that_has_shrunk_gives_no_figure)
{
    approve_portfolio();
    change("2", "max_instances=1");
    assert_not_repriced("no longer have machines for all of the work");
}
END_TEST

START_TEST(one_quote_does_not_stand_for_two)
{
    approve(COLUMNS "acme,h100,8,reserved,12,16,1\nacme,h100,8,reserved,12,17,1\n",
            "{'horizon_months': 12, 'only': {'providers': ['acme']}, "
            "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 16}]}",
            "$289,080.00");
    ck_assert_int_eq(gpuplan("quotes", "remove", "2").status, 0);
    assert_not_repriced("Its offer has gone");
}
END_TEST

/* A request a second for January is 2,678.4M input tokens and 267.84M output tokens. */
START_TEST(a_per_token_quote_is_repriced_until_it_has_gone)
{
    approve("provider,model,usd_per_million_input_tokens,usd_per_million_output_tokens\n"
            "acme,Llama 3.1 8B,0.10,1.00\n",
            "{'horizon_months': 1, 'only': {'providers': ['acme']}, 'accept': ['api'], "
            "'workloads': [{'kind': 'serving', 'model': 'llama-3.1-8b', 'burstiness': 1, "
            "'peak_requests_per_s': 1, 'input_tokens': 1000, 'output_tokens': 100}]}",
            "$535.68");
    change("1", "usd_per_million_input_tokens=0.30");
    assert_repriced_by(2678.4 * 0.2);
    ck_assert_int_eq(gpuplan("quotes", "remove", "1").status, 0);
    assert_not_repriced("Llama 3.1 8B is no longer on file");
}
END_TEST

START_TEST(allotments_that_do_not_fit_the_scenario_are_damage)
{
    approve_portfolio();
    rewrite_document("[\"workload\",\"first_month\",\"hours\"",
                     "[\"hours\",\"first_month\",\"workload\"");
    struct outcome run = gpuplan("diff", "fy27");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "its orders do not fit its scenario");
}
END_TEST

/* It has two servers, and a tenth of tax. */
START_TEST(a_released_approval_is_repriced_only_if_its_total_comes_again)
{
    restore_dump("released/store-4.sql");
    change("1", "usd_per_hour=30");
    assert_repriced_by(2 * HOURS * (30 - 16) * 1.1);
    rewrite_document("\"27532000\"", "\"27632000\"");
    assert_not_repriced("approved by an earlier gpuplan");
    assert_not_repriced("was $16.00 an instance-hour; $2.00 a GPU-hour, and is $30.00");
}
END_TEST

SUITE(repricing)
{
    tcase_add_test(tests, orders_that_nobody_would_place_now_are_still_priced);
    tcase_add_test(tests, a_rental_that_has_shrunk_gives_no_figure);
    tcase_add_test(tests, one_quote_does_not_stand_for_two);
    tcase_add_test(tests, a_per_token_quote_is_repriced_until_it_has_gone);
    tcase_add_test(tests, allotments_that_do_not_fit_the_scenario_are_damage);
    tcase_add_test(tests, a_released_approval_is_repriced_only_if_its_total_comes_again);
}
