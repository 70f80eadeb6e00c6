/* What the commands and the screen say of portfolios and of quotes. 2027 has 8,760 hours. */

#include "app/analysis/what_if.h"
#include "report/describe/describe.h"
#include "tests/support/screen.h"
#include "tests/support/support.h"

#define COLUMNS "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,max_instances\n"
#define PLAN                                                                                       \
    "{'horizon_months': 12, 'only': {'providers': ['acme', 'bolt', 'dear', 'rent']}, "             \
    "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 64, 'cluster': false}]}"

/* For the 8 machines, in dollars an hour: acme's 7 and a rented one are 7 x 16 + 32 = 144, bolt's 8
 * are 160, and the least of dear's is 40 + 7 x 32 = 264. Best is acme's 7 and one of bolt's: 132.
 */
static const struct app *enter_quotes(void)
{
    write_file("plan.json", json_of(PLAN));
    return open_app(COLUMNS "acme,h100,8,reserved,12,16,7\nbolt,h100,8,reserved,12,20,\n"
                            "dear,h100,8,reserved,12,40,\nrent,h100,8,on-demand,,32,\n");
}

/* As one line, with single spaces. */
static const char *flowed(const char *text)
{
    struct buffer out = {0};
    for (; *text; text++)
        if (!strchr(" \n", *text) || (out.length && out.bytes[out.length - 1] != ' '))
            buffer_add(&out, *text == '\n' ? " " : text, 1);
    const char *kept = keep("%s", buffer_text(&out));
    buffer_free(&out);
    return kept;
}

START_TEST(each_quote_is_told_by_its_best_use_and_its_share)
{
    enter_quotes();
    const char *text = flowed(gpuplan("rank", "plan.json").out);
    assert_contains(text, "Reserve 56 H100 at acme for 12 months (quote 1), and reserve 8 H100 at "
                          "bolt for 12 months (quote 2).");
    assert_contains(text, "$1.16M for 12 months. Sign $1.16M now, with acme and bolt.");
    assert_contains(text, "It is proven the best possible.");
    assert_contains(text, "$1.26M with 88% of the work on it; it carries 88% in option 1");
    assert_contains(text, "$2.31M with 12% of the work on it");
    assert_contains(text, "on-demand $2.24M");
}
END_TEST

START_TEST(the_screen_marks_what_compare_takes)
{
    enter_quotes();
    const struct grid *taken = parse_csv(gpuplan("compare", "plan.json", "--format", "csv").out);
    assert_row(taken, "rank=2|total_usd=1261440.00|work_share=0.8750|over_cheapest_usd=0.00");
    assert_row(taken, "rank=3|total_usd=1401600.00|work_share=1.0000");
    open_screen("C.UTF-8", "plan.json");
    type("6", "Tab", "/", "acme", "Enter", "Space", "/", "bolt", "Enter", "Space");
    expect_both("88%    2 $1.26M", "100%    3 $1.40M");
    type("3");
    const char *screen = expect_both("$1,261,440", "$1,401,600");
    expect_no("Nothing is marked");
    ck_assert_int_eq(place_on_screen(screen, "the cheapest").column,
                     place_on_screen(screen, "2. *acme").column);
}
END_TEST

START_TEST(a_quote_that_is_typed_in_is_told_with_its_share)
{
    open_app(COLUMNS "rent,h100,8,on-demand,,32,\n");
    write_file("plan.json", json_of(PLAN));
    open_screen("C.UTF-8", "plan.json");
    type("6", "a", "dear", "Enter", "h100", "Enter", "1 year", "Enter", "5", "Enter", "Enter", "s");
    expect("Saved quote 2: it ranks 2, carrying 12% of the work.");
}
END_TEST

/* Six quotes for one machine each, at $10 to $15, and two rented at $32: 139 x 8,760. */
START_TEST(a_long_headline_keeps_its_cost_on_a_small_screen)
{
    struct buffer sheet = {0};
    buffer_printf(&sheet, "name," COLUMNS ",rent,h100,8,on-demand,,32,\n");
    for (int i = 0; i < 6; i++)
        buffer_printf(&sheet, "The offer of week %d,acme,h100,8,reserved,12,%d,1\n", i, 10 + i);
    open_app(sheet.bytes);
    buffer_free(&sheet);
    write_file("plan.json", json_of(PLAN));
    assert_contains(flowed(open_screen("C.UTF-8", "plan.json")), "$1.22M for 12 months");
    type("2");
    assert_contains(flowed(screen_text()), "other sources: $1.22M");
}
END_TEST

/* The second provider saves 4 x 8,760 x $0.01 of $2.24M. */
START_TEST(a_provider_that_saves_too_little_is_explained)
{
    open_app(COLUMNS "acme,h100,8,on-demand,,31.99,4\nrent,h100,8,on-demand,,32,\n");
    write_file("plan.json", json_of(PLAN));
    const char *text = flowed(gpuplan("rank", "plan.json", "--set", "discount_rate=0").out);
    assert_contains(text, "It is proven the best possible with one provider.");
    assert_contains(text, "saves $350 with 2 providers, but a further provider has to save 2%");
    assert_lacks(text, "plain on-demand");
}
END_TEST

START_TEST(rentals_at_one_provider_share_a_clause)
{
    write_file("plan.json",
               json_of("{'only': {'providers': ['crusoe']}, 'workloads': [{'name': 'lab', 'kind': "
                       "'capacity', 'chip': 'h100', 'gpus': 8}, {'name': 'pilot', 'kind': "
                       "'capacity', 'chip': 'h200', 'gpus': 4}]}"));
    const char *text = flowed(gpuplan("rank", "plan.json").out);
    assert_contains(text, "Rent 8 H100 for lab and 4 H200 for pilot, both at Crusoe on demand");
    assert_lacks(text, "plain on-demand");
}
END_TEST

START_TEST(a_gap_is_rounded_up_and_a_missing_one_is_said)
{
    struct option option = {.gap_share = 0.00101, .gap_providers = BLANK};
    ck_assert_str_eq(describe_proof(&option).text, "within 0.2% of the best possible");
    option.gap_share = NAN;
    assert_contains(describe_proof(&option).text, "not proven");
}
END_TEST

struct recorder {
    struct watcher watcher;
    double share;
    int count;
};

static void record(struct watcher *watcher, double share_done)
{
    struct recorder *recorder = (struct recorder *)watcher;
    ck_assert(share_done >= recorder->share && share_done <= 1);
    recorder->share = share_done;
    recorder->count++;
}

START_TEST(progress_only_rises_and_stays_out_of_a_pipe)
{
    struct app app = *enter_quotes();
    struct recorder recorder = {{record}};
    const struct result *result = rank_with(&app, PLAN);
    app.watcher = &recorder.watcher;
    struct table table = what_if_sensitivity(&(struct question){&app, result});
    table_free(&table);
    ck_assert_int_gt(recorder.count, 5);
    ck_assert_double_gt(recorder.share, 0.8);
    ck_assert_str_eq(gpuplan("sensitivity", "plan.json").err, "");
}
END_TEST

SUITE(wording)
{
    use_screen_buffer(tests);
    tcase_add_test(tests, each_quote_is_told_by_its_best_use_and_its_share);
    tcase_add_test(tests, the_screen_marks_what_compare_takes);
    tcase_add_test(tests, a_quote_that_is_typed_in_is_told_with_its_share);
    tcase_add_test(tests, a_long_headline_keeps_its_cost_on_a_small_screen);
    tcase_add_test(tests, a_provider_that_saves_too_little_is_explained);
    tcase_add_test(tests, rentals_at_one_provider_share_a_clause);
    tcase_add_test(tests, a_gap_is_rounded_up_and_a_missing_one_is_said);
    tcase_add_test(tests, progress_only_rises_and_stays_out_of_a_pipe);
}
