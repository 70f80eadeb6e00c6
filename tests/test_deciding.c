/* Break-even, advice, trials, sensitivity, sweeps, the frontier, limits and assumptions. */
#include "planner/breakeven.h"
#include "planner/fields.h"
#include "planner/trials.h"
#include "tests/suites.h"

#define HEADER                                                                                     \
    "provider,chip,chips_per_instance,purchase,term_months,upfront_usd,usd_per_hour,install_usd,"  \
    "power_kw,lead_time_weeks\n"
#define ON_DEMAND(provider, usd) provider ",h100,8,on-demand,,," #usd ",,,\n"
#define RESERVED(provider, usd) provider ",h100,8,reserved,12,," #usd ",,,\n"
#define SERVER(weeks) "shop,h100,8,owned,,240000,,60000,10," #weeks "\n"
#define POOL "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}"
#define POOL_FOR(months) "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8, 'months': " #months "}"
#define SERVICE                                                                                    \
    "{'name': 'chat', 'kind': 'serving', 'model': 'qwen3-32b', 'peak_requests_per_s': 100}"
#define FLAT_MONEY "'assumptions': {'discount_rate': 0},"
/* A server then costs its $300,000 and nothing more. */
#define BARE_SERVER                                                                                \
    "'assumptions': {'discount_rate': 0, 'usd_per_kwh': 0, 'colo_usd_per_kw_month': 0, "           \
    "'support_share_per_year': 0, 'staff_usd_per_year': 0, 'resale_share': 0},"
enum { HOURS_IN_36_MONTHS = 8760 + 8784 + 8760 };

/* Also saved as s.json. `more` ends with a comma. */
static const char *plan_of(int months, const char *workloads, const char *more)
{
    const char *plan = keep("{'start': '2027-01', 'horizon_months': %d, %s 'only': {'providers': "
                            "['acme', 'bolt', 'core', 'shop']}, 'workloads': [%s]}",
                            months, more, workloads);
    write_file("s.json", json_of(plan));
    return plan;
}

static const struct grid *rows_of(struct outcome run)
{
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    return parse_csv(run.out);
}
#define table_of(...) rows_of(gpuplan(__VA_ARGS__, "--format", "csv"))
#define answer_of(...) parse_json(gpuplan(__VA_ARGS__, "--format", "json").out)

static double figure(const struct grid *rows, size_t row, const char *column)
{
    ck_assert_str_ne(csv_cell(rows, row, column), "");
    return strtod(csv_cell(rows, row, column), NULL);
}

static const struct option *ranked(const struct result *result, size_t rank)
{
    ck_assert_uint_le(rank, result->ranking.options.count);
    return &result->ranking.options.items[rank - 1];
}

static struct breakeven weigh(const struct result *result, const struct option *option,
                              const struct option *against)
{
    struct breakeven b;
    breakeven_of(&result->plan, option, against, &b);
    return b;
}

/* Break-even */

/* Rent passes $300,000 after 15,000 hours, which is in September 2028. */
START_TEST(owning_crosses_renting_when_the_rent_has_paid_for_it)
{
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 20));
    plan_of(36, POOL, BARE_SERVER);
    const cJSON *answer = answer_of("breakeven", "s.json");
    ck_assert_str_eq(text_at(answer, "crossing_month"), "2028-09");
    assert_near(number_at(answer, "break_even_utilisation"), 15000.0 / HOURS_IN_36_MONTHS, 1e-3);
    ck_assert_double_eq_tol(number_at(answer, "price_to_win_usd_per_system"),
                            20.0 * HOURS_IN_36_MONTHS - 60000, 0.02);
    const char *text = gpuplan("breakeven", "s.json").out;
    assert_contains(text, "They cross in 2028-09, month 21");
    assert_contains(text, "Owning (option 1) pays above 57% use");
    assert_contains(text, "* option 1   o option 2   # both   ^ they cross");
    const struct grid *months = table_of("breakeven", "s.json");
    assert_row(months,
               "month=2027-01|option_cumulative_usd=300000.00|against_cumulative_usd=14880.00");
    ck_assert_uint_eq(months->count, 1 + 36);
}
END_TEST

START_TEST(a_crossing_that_rests_on_resale_says_so)
{
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 10));
    plan_of(36, POOL, BARE_SERVER);
    assert_contains(gpuplan("breakeven", "s.json", "--set", "resale_share=0.5").out,
                    "They cross in 2029-12, month 36: from then on option 1 has paid less, but");
}
END_TEST

START_TEST(a_commitment_pays_above_the_ratio_of_the_rates)
{
    const struct result *result = rank_offers(HEADER RESERVED("bolt", 12) ON_DEMAND("acme", 20),
                                              plan_of(12, POOL_FOR(6), FLAT_MONEY));
    struct breakeven b = weigh(result, ranked(result, 2), ranked(result, 1));
    ck_assert_ptr_eq(b.committed, find_option(result, "bolt", PURCHASE_RESERVED));
    assert_near(b.use_to_pay_share, 12.0 / 20, 1e-6);
    assert_near(b.planned_use_share, 4344.0 / 8760, 1e-6);
    assert_near((double)b.price_to_win_micros, 20e6 * 4344 / 8760, 1e-6);
}
END_TEST

/* Each hour at work takes 10 kW x (0.8 - 0.2) x 1.35 x $0.10, and each hour owned a third of that.
 */
START_TEST(power_counts_toward_the_use_at_which_owning_pays)
{
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 20));
    plan_of(36, POOL, BARE_SERVER);
    assert_near(number_at(answer_of("breakeven", "s.json", "--set", "usd_per_kwh=0.1"),
                          "break_even_utilisation"),
                (300000.0 / HOURS_IN_36_MONTHS + 0.27) / (20 - 0.81), 1e-3);
}
END_TEST

START_TEST(use_decides_nothing_between_two_owned_options)
{
    const struct result *result = rank_offers(
        HEADER SERVER(0) "core,h100,8,owned,,200000,,60000,10,20\n" ON_DEMAND("acme", 20),
        plan_of(36, POOL, BARE_SERVER));
    ck_assert_ptr_null(weigh(result, find_option(result, "shop", PURCHASE_OWNED),
                             find_option(result, "core", PURCHASE_OWNED))
                           .committed);
}
END_TEST

/* Quotes a price a little over the price to win, and then a little under. */
static void assert_turns_at(const char *before, double usd, const char *after, const char *plan)
{
    for (int side = 0; side < 2; side++) {
        const struct result *result = rank_offers(
            keep(HEADER "%s%.4f%s\n", before, usd * (side ? 0.999 : 1.001), after), plan);
        ck_assert_int_eq(text_equal(ranked(result, 1)->lead->provider, "core"), side);
    }
}

START_TEST(a_quote_at_the_price_to_win_takes_first_place)
{
    const char *plan = plan_of(18, POOL, "");
    const struct result *result =
        rank_offers(HEADER "bolt,h100,8,reserved,12,30000,14,,,\n" ON_DEMAND("acme", 20), plan);
    struct breakeven b =
        weigh(result, find_option(result, "bolt", PURCHASE_RESERVED), ranked(result, 1));
    assert_turns_at("core,h100,8,reserved,12,30000,", (double)b.price_to_win_micros / 1e6, ",,,",
                    plan);
}
END_TEST

START_TEST(a_system_at_the_price_to_win_takes_first_place)
{
    const char *plan = plan_of(36, POOL, "'assumptions': {'financing': 'loan'},");
    const struct result *result = rank_offers(HEADER SERVER(8) ON_DEMAND("acme", 28), plan);
    struct breakeven b =
        weigh(result, find_option(result, "shop", PURCHASE_OWNED), ranked(result, 1));
    assert_turns_at("core,h100,8,owned,,", (double)b.price_to_win_micros / 1e6, ",,60000,10,8",
                    plan);
}
END_TEST

/* The server arrives for March, and the 1,416 hours until then are rented at the same rate. */
START_TEST(the_price_to_win_also_lowers_the_other_options_bridge)
{
    const struct result *result =
        rank_offers(HEADER SERVER(8) ON_DEMAND("acme", 20), plan_of(36, POOL, BARE_SERVER));
    struct breakeven b =
        weigh(result, find_option(result, "acme", PURCHASE_ON_DEMAND), ranked(result, 1));
    assert_near((double)b.price_to_win_micros, 300000e6 / (HOURS_IN_36_MONTHS - 1416), 1e-6);
}
END_TEST

START_TEST(there_is_no_price_to_win_if_even_free_hardware_loses)
{
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 2));
    plan_of(36, POOL, BARE_SERVER);
    assert_contains(gpuplan("breakeven", "s.json", "--option", "2").out, "No price from shop");
    ck_assert(cJSON_IsNull(cJSON_GetObjectItem(answer_of("breakeven", "s.json", "--option", "2"),
                                               "price_to_win_usd_per_system")));
}
END_TEST

START_TEST(each_usual_horizon_has_its_winner)
{
    static const struct {
        int months;
        double rent_usd;
        const char *winner;
        const char *unless;
    } expected[] = {{12, 20 * 8760, "on-demand", ""},
                    {24, 20 * 17544, "on-demand", "short-ownership"},
                    {36, 20 * 26304, "owned", ""},
                    {60, 20 * 43824, "owned", ""}};
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 20));
    plan_of(12, POOL, BARE_SERVER);
    const cJSON *rows = json_member(answer_of("breakeven", "s.json"), "horizons");
    for (int i = 0; i < 4; i++) {
        const cJSON *row = cJSON_GetArrayItem(rows, i);
        ck_assert_double_eq(number_at(row, "horizon_months"), expected[i].months);
        ck_assert_double_eq(number_at(row, "option_present_value_usd"), expected[i].rent_usd);
        ck_assert_double_eq(number_at(row, "against_present_value_usd"), 300000);
        assert_contains(text_at(row, "winner"), expected[i].winner);
        ck_assert_str_eq(text_at(row, "cheaper_if_accepted"), expected[i].unless);
    }
}
END_TEST

/* Advice */

static const char *nebius_plan(int gpus)
{
    const char *plan = keep("{'start': '2027-01', 'horizon_months': 12, 'only': {'providers': "
                            "['nebius', 'bolt'], 'purchase': ['on-demand', 'reserved']}, "
                            "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': %d}]}",
                            gpus);
    write_file("s.json", json_of(plan));
    return plan;
}

/* To beat a commitment of the same length, a quote has only to undercut its rate. */
START_TEST(a_provider_with_no_commitment_on_file_is_worth_asking)
{
    const struct result *result = rank_offers(HEADER RESERVED("bolt", 16.04), nebius_plan(8));
    ck_assert_int_eq(result->ranking.ask_count, 1);
    ck_assert_double_eq(result->ranking.asks->usd_per_gpu_hour, 2);
    for (size_t rank = 2; rank <= result->ranking.options.count; rank++)
        ck_assert_int_eq(ranked(result, rank)->lead->purchase, PURCHASE_ON_DEMAND);
    const char *text = gpuplan("rank", "s.json").out;
    assert_contains(text, "Ask Nebius for a 12-month quote on h100: it wins below $2.00");
    assert_contains(text, "$2.35 in March 2026");
}
END_TEST

START_TEST(where_on_demand_cannot_be_counted_on_a_dearer_quote_wins_too)
{
    const struct result *result = rank_offers(HEADER RESERVED("bolt", 40.04), nebius_plan(1024));
    const struct ask *ask = result->ranking.asks;
    ck_assert_int_eq(result->ranking.ask_count, 1);
    ck_assert_int_lt(ask->on_demand->hourly_micros / ask->on_demand->chips_per_instance, 5000000);
    ck_assert_double_eq(ask->usd_per_gpu_hour, 5);
}
END_TEST

START_TEST(no_one_is_asked_who_has_quoted_or_could_not_win)
{
    const char *const offers[] = {HEADER RESERVED("nebius", 24), HEADER RESERVED("bolt", 4)};
    ck_assert_int_eq(rank_offers(offers[_i], nebius_plan(8))->ranking.ask_count, 0);
}
END_TEST

/* Trials */

START_TEST(the_same_seed_gives_the_same_trials)
{
    const char *first = gpuplan("rank", "chat-70b", "--format", "csv").out;
    ck_assert(text_equal(first, gpuplan("rank", "chat-70b", "--format", "csv").out));
    ck_assert(
        !text_equal(first, gpuplan("rank", "chat-70b", "--format", "csv", "--set", "seed=2").out));
}
END_TEST

START_TEST(shares_sum_to_one_and_percentiles_are_in_order)
{
    static const char *const examples[] = {"chat-70b", "finetune-70b", "team-year",
                                           "serve-deepseek"};
    const cJSON *option;
    double shares = 0;
    cJSON_ArrayForEach (option, json_member(answer_of("rank", examples[_i]), "options")) {
        double usd = number_at(option, "present_value_usd");
        ck_assert_double_gt(number_at(option, "p10_present_value_usd"), 0);
        ck_assert_double_le(number_at(option, "p10_present_value_usd"), usd);
        ck_assert_double_ge(number_at(option, "p90_present_value_usd"), usd);
        if (!cJSON_GetArraySize(json_member(option, "needs")))
            shares += number_at(option, "win_share");
    }
    assert_near(shares, 1, 1e-9);
}
END_TEST

/* The year's months are 1 to 12 months from today, so 6.5 on average. A commitment at $21 wins when
 * prices have risen 5%. */
START_TEST(unsigned_prices_move_as_their_spread_says)
{
    const struct result *result =
        rank_offers(HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 21),
                    plan_of(12, POOL, "'assumptions': {'discount_rate': 0, 'trials': 5000},"));
    const struct chances *rented = ranked(result, 1)->chances;
    const struct chances *signed_for = ranked(result, 2)->chances;
    double spread = pow(1.25, 6.5 / 12);
    assert_near((double)rented->high_cents, 2000 * 8760 * spread, 0.007);
    assert_near((double)rented->low_cents, 2000 * 8760 / spread, 0.007);
    ck_assert(signed_for->low_cents == 2100L * 8760 && signed_for->high_cents == 2100L * 8760);
    ck_assert_double_eq_tol(signed_for->win_share,
                            erfc(log(1.05) / (log(spread) / 1.28155) / sqrt(2)) / 2, 0.015);
    assert_near(result->ranking.swings[DOUBT_PRICES].turns_at, pow(1.05, 12 / 6.5), 0.012);
}
END_TEST

START_TEST(less_traffic_saves_nothing_on_a_commitment_and_more_is_rented)
{
    const struct result *result =
        rank_offers(HEADER RESERVED("bolt", 16) ON_DEMAND("acme", 20), plan_of(12, SERVICE, ""));
    const struct option *reserved = find_option(result, "bolt", PURCHASE_RESERVED);
    const struct option *rented = find_option(result, "acme", PURCHASE_ON_DEMAND);
    ck_assert_int_eq(reserved->chances->low_cents, reserved->totals.present_value_cents);
    ck_assert(reserved->chances->high_cents > reserved->totals.present_value_cents * 5 / 4);
    ck_assert(rented->chances->low_cents < reserved->chances->low_cents);
    ck_assert_double_gt(rented->chances->win_share, 0.1);
}
END_TEST

START_TEST(errors_that_options_share_move_together)
{
    const struct result *result =
        rank_offers(HEADER ON_DEMAND("acme", 20) ON_DEMAND("bolt", 20.2), plan_of(12, SERVICE, ""));
    ck_assert(ranked(result, 1)->chances->high_cents > ranked(result, 2)->chances->low_cents * 2);
    ck_assert_double_eq(ranked(result, 1)->chances->win_share, 1);
    ck_assert_ptr_null(trials_tie(&result->ranking));
}
END_TEST

START_TEST(used_hardware_fetches_no_more_than_new)
{
    const struct result *result =
        rank_offers(HEADER SERVER(0),
                    plan_of(12, POOL, "'assumptions': {'discount_rate': 0, 'resale_share': 0.9},"));
    const struct option *option = ranked(result, 1);
    ck_assert_int_eq(option->totals.present_value_cents - option->chances->low_cents, 2400000);
}
END_TEST

START_TEST(with_no_trials_there_is_no_range)
{
    const struct result *result = rank_offers(HEADER ON_DEMAND("acme", 20),
                                              plan_of(12, POOL, "'assumptions': {'trials': 0},"));
    ck_assert_ptr_null(ranked(result, 1)->chances);
    assert_lacks(gpuplan("rank", "s.json").out, "of trials");
}
END_TEST

/* The recommendation */

START_TEST(it_is_a_tie_when_the_gap_is_within_the_error)
{
    static const struct {
        const char *offers;
        const char *words;
    } cases[] = {{HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 20.2), "a tie with option 2"},
                 {HEADER ON_DEMAND("acme", 20) ON_DEMAND("bolt", 20.01), "a tie with option 2"},
                 {HEADER ON_DEMAND("acme", 20) ON_DEMAND("core", 20.1) RESERVED("bolt", 20.2),
                  "a tie with option 3"},
                 {HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 25), "20% under the next option"}};
    open_app(cases[_i].offers);
    plan_of(12, POOL, "");
    assert_contains(text_at(answer_of("rank", "s.json"), "recommendation"), cases[_i].words);
}
END_TEST

START_TEST(it_says_what_is_saved_and_what_would_change_the_answer)
{
    open_app(HEADER RESERVED("bolt", 18) RESERVED("core", 19) ON_DEMAND("acme", 20));
    plan_of(12, POOL, FLAT_MONEY);
    const cJSON *reasons = json_member(answer_of("rank", "s.json"), "reasons");
    assert_contains(cJSON_GetArrayItem(reasons, 0)->valuestring, "saves $8,760 over option 2");
    assert_contains(cJSON_GetArrayItem(reasons, 0)->valuestring,
                    "$17.5k over plain on-demand (option 3)");
    /* 0.9^(12 / 6.5) = 0.823 */
    assert_contains(cJSON_GetArrayItem(reasons, 2)->valuestring,
                    "lose to option 3 if future prices fall 18% a year");
}
END_TEST

/* Sensitivity and sweeps */

static const char *winner_with(const char *field, double value)
{
    return csv_cell(table_of("rank", "s.json", "--set", keep("%s=%g", field, value)), 1,
                    "provider");
}

START_TEST(the_winner_changes_where_sensitivity_says)
{
    static const char *const inputs[] = {"staff_usd_per_year", "colo_usd_per_kw_month",
                                         "discount_rate", "usd_per_kwh"};
    open_app(HEADER SERVER(0) ON_DEMAND("acme", 31));
    plan_of(36, POOL, "");
    const struct grid *rows = table_of("sensitivity", "s.json");
    size_t row = csv_find(rows, keep("input=%s", inputs[_i]));
    double turns_at = figure(rows, row, "turns_at");
    ck_assert_double_eq(figure(rows, row, "high"), 4 * figure(rows, row, "low"));
    assert_contains(csv_cell(rows, row, "to"), "acme");
    ck_assert_str_eq(winner_with(inputs[_i], turns_at), "acme");
    ck_assert_str_eq(winner_with(inputs[_i], turns_at * 0.96), "shop");
}
END_TEST

/* Eight months' rent, 5,832 hours at $20, is under a year at $14; nine months' is over. */
START_TEST(sensitivity_lists_what_matters_most_first_and_nothing_idle)
{
    open_app(HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 14));
    plan_of(6, POOL, FLAT_MONEY);
    const struct grid *rows = table_of("sensitivity", "s.json");
    assert_row(rows, "input=horizon_months|low=3|low_present_value_usd=43200.00|high=12|"
                     "high_present_value_usd=122640.00|turns_at=9");
    ck_assert_uint_eq(csv_find(rows, "input=usd_per_kwh"), 0);
    double last = INFINITY;
    for (size_t row = 1; row < rows->count; row++) {
        double width = fabs(figure(rows, row, "high_present_value_usd") -
                            figure(rows, row, "low_present_value_usd"));
        ck_assert_double_le(width, last);
        last = width;
    }
}
END_TEST

START_TEST(a_split_that_turns_from_renting_to_owning_is_a_new_winner)
{
    const struct grid *rows = table_of("sweep", "team-year", "horizon_months=24,36");
    assert_contains(csv_cell(rows, 1, "winner"), "split: lambda b200, on-demand");
    assert_contains(csv_cell(rows, 2, "winner"), "split: own");
}
END_TEST

START_TEST(a_sweep_lists_the_winner_at_each_value)
{
    open_app(HEADER ON_DEMAND("acme", 20) RESERVED("bolt", 14));
    plan_of(6, POOL, FLAT_MONEY);
    const struct grid *rows = table_of("sweep", "s.json", "horizon_months=8..10:3");
    ck_assert_uint_eq(rows->count, 1 + 3);
    assert_row(rows, "value=8|total_usd=116640.00");
    assert_row(rows, "value=9|total_usd=122640.00");
    assert_contains(csv_cell(rows, 1, "winner"), "acme");
    assert_contains(csv_cell(rows, 2, "winner"), "bolt");
    rows = table_of("sweep", "s.json", "budget_usd=80000,90000");
    assert_row(rows, "value=80000|winner=none is feasible|total_usd=");
    assert_row(rows, "value=90000|total_usd=86880.00");
}
END_TEST

START_TEST(a_wide_range_goes_by_equal_ratios_in_round_figures)
{
    open_app(HEADER ON_DEMAND("acme", 20));
    plan_of(6, POOL, "");
    const struct grid *rows = table_of("sweep", "s.json", "budget_usd=1B..100B:4");
    ck_assert_str_eq(csv_cell(rows, 2, "value"), "4.64B");
    ck_assert_str_eq(csv_cell(rows, 3, "value"), "21.5B");
    ck_assert_str_eq(csv_cell(rows, 4, "value"), "100B");
}
END_TEST

START_TEST(a_bad_sweep_is_an_error_with_no_rows)
{
    static const char *const cases[][2] = {{"gpsu=1,2", "unknown field"},
                                           {"pue", "FIELD=A,B,C"},
                                           {"pue=1..2:1", "from 2 to 200 steps"},
                                           {"pue=1..2:3x", "from 2 to 200 steps"},
                                           {"pue=1.2,high", "high"}};
    struct outcome run = gpuplan("sweep", "lora-8b", cases[_i][0]);
    ck_assert_int_eq(run.status, 1);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, cases[_i][1]);
}
END_TEST

/* The frontier */

START_TEST(each_step_of_the_frontier_is_faster_and_dearer_up_to_ten_times)
{
    const struct grid *rows = table_of("frontier", "finetune-70b");
    ck_assert_uint_gt(rows->count, 5);
    ck_assert_str_eq(csv_cell(rows, 1, "total_usd"),
                     csv_cell(table_of("rank", "finetune-70b"), 1, "total_usd"));
    for (size_t row = 2; row < rows->count; row++) {
        double usd = figure(rows, row, "present_value_usd");
        ck_assert_double_lt(figure(rows, row, "days"), figure(rows, row - 1, "days"));
        ck_assert_double_gt(usd, figure(rows, row - 1, "present_value_usd"));
        ck_assert_double_le(usd, 10 * figure(rows, 1, "present_value_usd"));
    }
}
END_TEST

START_TEST(the_last_step_is_the_fastest_within_the_budget)
{
    const char *budget = _i ? "budget_usd=100000000" : "budget_usd=25000";
    const struct grid *rows = table_of("frontier", "finetune-70b", "--set", budget);
    double days = figure(rows, rows->count - 1, "days");
    double usd = figure(rows, rows->count - 1, "total_usd");
    ck_assert(usd <= (_i ? 1e8 : 25000) && usd > (_i ? 1e6 : 20000));
    const struct grid *sooner =
        table_of("sweep", "finetune-70b", "--set", budget, keep("deadline_days=%.4f", 0.95 * days));
    ck_assert(csv_cell(sooner, 1, "needs")[0] || !csv_cell(sooner, 1, "total_usd")[0]);
}
END_TEST

START_TEST(a_frontier_needs_a_run_that_can_be_done)
{
    assert_contains(gpuplan("frontier", "chat-70b").err, "it has no training run");
    assert_contains(gpuplan("frontier", "team-year", "chat").err, "no training run named chat");
    ck_assert_int_eq(gpuplan("frontier", "finetune-70b", "--set", "budget_usd=100").status, 3);
}
END_TEST

/* Limits and assumptions */

/* A month's colocation is $1,000, and half of the server's price comes back. */
START_TEST(each_limit_allows_its_figure_and_no_more)
{
    static const struct {
        const char *field;
        int figure;
        const char *reason;
    } cases[] = {
        {"budget_usd", 336000, "before resale it costs $336k, over limits.budget_usd"},
        {"monthly_cash_usd", 301000, "in 2027-01 it takes $301k, over limits.monthly_cash_usd"},
        {"capex_usd", 300000, "its capex is $300k, over limits.capex_usd"},
        {"power_kw", 10, "over limits.power_kw of 9"}};
    const struct app *app = open_app(HEADER SERVER(0));
    for (int under = 0; under < 2; under++) {
        const struct result *result = rank_with(
            app, plan_of(36, POOL,
                         keep("'assumptions': {'usd_per_kwh': 0, 'colo_usd_per_kw_month': 100, "
                              "'support_share_per_year': 0, 'staff_usd_per_year': 0, "
                              "'resale_share': 0.5}, 'limits': {'%s': %d},",
                              cases[_i].field, cases[_i].figure - under)));
        ck_assert_int_eq((int)result->ranking.options.count, !under);
        if (under)
            assert_contains(find_reason(result, "shop"), cases[_i].reason);
    }
}
END_TEST

START_TEST(a_loan_eases_the_monthly_cap_but_not_the_capex_cap)
{
    open_app(HEADER SERVER(0));
    plan_of(36, POOL, "'assumptions': {'financing': 'loan'},");
    ck_assert_int_eq(gpuplan("rank", "s.json", "--set", "monthly_cash_usd=100000").status, 0);
    ck_assert_int_eq(gpuplan("rank", "s.json", "--set", "capex_usd=100000").status, 3);
}
END_TEST

START_TEST(limits_on_terms_and_spot_leave_those_offers_out)
{
    const struct app *app = open_app(
        HEADER RESERVED("bolt", 10) ON_DEMAND("acme", 20) "acme,h100,8,spot,,,5,,,\n" SERVER(0));
    const struct result *result =
        rank_with(app, plan_of(36, POOL, "'limits': {'longest_term_months': 11, 'spot': false},"));
    ck_assert_uint_eq(result->ranking.options.count, 1);
    assert_contains(find_reason(result, "acme"), "limits.spot is false");
    assert_contains(find_reason(result, "bolt"), "it binds for 12 months");
    assert_contains(find_reason(result, "shop"), "over limits.longest_term_months");
    result = rank_with(app, plan_of(36, POOL, "'limits': {'longest_term_months': 12},"));
    ck_assert_str_eq(ranked(result, 1)->lead->provider, "bolt");
}
END_TEST

START_TEST(every_assumption_is_listed_with_its_source)
{
    const struct grid *rows = table_of("assumptions");
    for (const struct field *field = fields; field < fields + field_count; field++) {
        if (field->section != SECTION_ASSUMPTIONS)
            continue;
        size_t row = csv_find(rows, keep("name=%s", field->name));
        ck_assert_msg(row && csv_cell(rows, row, "value")[0] && csv_cell(rows, row, "source")[0],
                      "%s lacks a value or a source", field->name);
    }
    assert_row(table_of("assumptions", "chat-70b", "--set", "pue=1.2"),
               "name=pue|value=1.2|default=1.35");
}
END_TEST

void add_deciding_suite(SRunner *runner)
{
    TCase *tests = suite_begin(runner, "deciding");
    tcase_add_test(tests, owning_crosses_renting_when_the_rent_has_paid_for_it);
    tcase_add_test(tests, a_crossing_that_rests_on_resale_says_so);
    tcase_add_test(tests, a_commitment_pays_above_the_ratio_of_the_rates);
    tcase_add_test(tests, power_counts_toward_the_use_at_which_owning_pays);
    tcase_add_test(tests, use_decides_nothing_between_two_owned_options);
    tcase_add_test(tests, a_quote_at_the_price_to_win_takes_first_place);
    tcase_add_test(tests, a_system_at_the_price_to_win_takes_first_place);
    tcase_add_test(tests, the_price_to_win_also_lowers_the_other_options_bridge);
    tcase_add_test(tests, there_is_no_price_to_win_if_even_free_hardware_loses);
    tcase_add_test(tests, each_usual_horizon_has_its_winner);
    tcase_add_test(tests, a_provider_with_no_commitment_on_file_is_worth_asking);
    tcase_add_test(tests, where_on_demand_cannot_be_counted_on_a_dearer_quote_wins_too);
    tcase_add_loop_test(tests, no_one_is_asked_who_has_quoted_or_could_not_win, 0, 2);
    tcase_add_test(tests, the_same_seed_gives_the_same_trials);
    tcase_add_loop_test(tests, shares_sum_to_one_and_percentiles_are_in_order, 0, 4);
    tcase_add_test(tests, unsigned_prices_move_as_their_spread_says);
    tcase_add_test(tests, less_traffic_saves_nothing_on_a_commitment_and_more_is_rented);
    tcase_add_test(tests, errors_that_options_share_move_together);
    tcase_add_test(tests, used_hardware_fetches_no_more_than_new);
    tcase_add_test(tests, with_no_trials_there_is_no_range);
    tcase_add_loop_test(tests, it_is_a_tie_when_the_gap_is_within_the_error, 0, 4);
    tcase_add_test(tests, it_says_what_is_saved_and_what_would_change_the_answer);
    tcase_add_loop_test(tests, the_winner_changes_where_sensitivity_says, 0, 4);
    tcase_add_test(tests, sensitivity_lists_what_matters_most_first_and_nothing_idle);
    tcase_add_test(tests, a_split_that_turns_from_renting_to_owning_is_a_new_winner);
    tcase_add_test(tests, a_sweep_lists_the_winner_at_each_value);
    tcase_add_test(tests, a_wide_range_goes_by_equal_ratios_in_round_figures);
    tcase_add_loop_test(tests, a_bad_sweep_is_an_error_with_no_rows, 0, 5);
    tcase_add_test(tests, each_step_of_the_frontier_is_faster_and_dearer_up_to_ten_times);
    tcase_add_loop_test(tests, the_last_step_is_the_fastest_within_the_budget, 0, 2);
    tcase_add_test(tests, a_frontier_needs_a_run_that_can_be_done);
    tcase_add_loop_test(tests, each_limit_allows_its_figure_and_no_more, 0, 4);
    tcase_add_test(tests, a_loan_eases_the_monthly_cap_but_not_the_capex_cap);
    tcase_add_test(tests, limits_on_terms_and_spot_leave_those_offers_out);
    tcase_add_test(tests, every_assumption_is_listed_with_its_source);
}
