/* What is signed, when a deposit falls, and the journal. */
#include "finance/entries.h"
#include "report/describe/describe.h"
#include "tests/support/cells.h"
#include "tests/support/random_plans.h"
#include "tests/support/support.h"

/* Four bids for 96 H100 from 2027-02 and 32 more from 2027-08, over 30 months, in a fiscal year
 * that starts with February. Nimbus wins: 128 GPUs for 1,096 days at $1.55 are $5,218,713.60. */
#define PLAN project_path("tests/data/bids/plan.json")

static void import_bids(void)
{
    ck_assert_int_eq(gpuplan("import", project_path("tests/data/bids/quotes.csv")).status, 0);
}

#define exported(layout, ...)                                                                      \
    csv_printed(gpuplan("export", PLAN, "--layout", layout, "-o", "-", __VA_ARGS__))

/* Of the rows that have that value in that column. */
static double sum_where(const struct grid *grid, const char *column, const char *value,
                        const char *summed)
{
    double sum = 0;
    for (size_t row = 1; row < grid->count; row++)
        sum += text_equal(csv_cell(grid, row, column), value) ? csv_number(grid, row, summed) : 0;
    return sum;
}

START_TEST(the_memo_has_the_terms_and_every_bid)
{
    static const char *const parts[] = {
        "$1,304,678.40, due by 2027-01-15", /* a quarter, by the day that the quote lapses */
        "$876,134.40 of rent is for 6 months after the plan ends", /* 184 days */
        "36 months, from 2027-02-01 to 2030-01-31",
        "| Payment days | net 45 |",
        "| Credits | $100,000.00 |",
        "| Minimum | 16 nodes (128 GPUs) |",
        "| Service level (SLA) | 99.5% |",
        "| Exit rights | None |",
        "| Offer expires | 2027-01-15 |",
        "Up to $1.30M paid ahead",
        "Stratus S-1",
        "Left out: month 1 needs 12 instances, and its ramp holds 8 by then.",
        "The runner-up is option 2 (Cirrus C-1",
        "| $6.21M |", /* 96 GPUs of Stratus for two years, and the rest from Cirrus */
        "network transit, freight, duties, insurance",
        "Should we wait?"};
    import_bids();
    ck_assert_int_eq(gpuplan("export", PLAN, "-o", "memo.md").status, 0);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(read_file("memo.md"), parts[i]);
    ck_assert_int_eq(gpuplan("approve", PLAN, "--name", "fy28").status, 0);
    ck_assert_int_eq(gpuplan("export", "fy28", "-o", "later.md", "--today", "2028-01-01").status,
                     0);
    ck_assert_str_eq(read_file("later.md"), read_file("memo.md"));
}
END_TEST

/* 96 GPUs for 8,760 hours at $2.05. */
START_TEST(renewals_are_not_committed)
{
    import_bids();
    const cJSON *options =
        json_member(answer_of("rank", PLAN, "--set", "providers=cirrus"), "options");
    ck_assert_double_eq(number_at(options->child, "signed_usd"), 1723968);
    const struct grid *orders = exported("orders", "--set", "providers=cirrus");
    ck_assert_double_eq(sum_where(orders, "signed_now", "yes", "committed"), 1723968);
    ck_assert_double_gt(sum_where(orders, "signed_now", "no", "committed"), 4e6);
    ck_assert_int_eq(gpuplan("export", PLAN, "--set", "providers=cirrus", "-o", "memo.md").status,
                     0);
    assert_contains(read_file("memo.md"), "| **$1.72M** |");
}
END_TEST

START_TEST(a_deposit_falls_in_its_own_month_and_fiscal_year)
{
    import_bids();
    const struct grid *ledger = exported("ledger", "--by", "year");
    ck_assert_double_eq_tol(sum_where(ledger, "category", "prepayment", "cash_usd"), 1304678.40,
                            0.001);
    for (size_t row = 1; row < ledger->count; row++)
        if (text_equal(csv_cell(ledger, row, "category"), "prepayment"))
            ck_assert_str_eq(keep("%s %s %s", csv_cell(ledger, row, "month"),
                                  csv_cell(ledger, row, "period"),
                                  csv_cell(ledger, row, "account")),
                             "2027-01 FY2027 1400");
    /* With 3% of support on it, and then 8% of tax and 5% of contingency. */
    const struct grid *years = exported("statement", "--by", "year");
    ck_assert_double_eq_tol(sum_where(years, "figure", "cash", "FY2027"), 1304678.40 * 1.03 * 1.13,
                            0.02);
    ck_assert_double_eq(sum_where(years, "figure", "expense", "FY2027"), 0);
    ck_assert_double_eq_tol(sum_where(years, "figure", "prepaid", "FY2027"), 1304678.40 * 1.03,
                            0.01);
    ck_assert_double_eq_tol(sum_where(years, "figure", "unused", "FY2030"), 876134.40, 0.001);
}
END_TEST

START_TEST(the_workbook_keeps_its_curves_in_their_months_after_a_deposit)
{
    import_bids();
    ck_assert_int_eq(gpuplan("export", PLAN, "-o", "plan.xlsx").status, 0);
    struct cells cells = cells_read("plan.xlsx");
    int january = cells_find(&cells, "Months", "Month")->row + 1;
    ck_assert_double_eq_tol(cells_at(&cells, "Months", january, 1)->number,
                            1304678.40 * 1.03 * 1.13, 0.02);
    ck_assert_double_eq(cells_at(&cells, "Months", january, 2)->number, 0);
    ck_assert_double_eq_tol(cells_at(&cells, "Months", january + 1, 2)->number, 1304678.40 * 1.03,
                            0.01);
    cells_free(&cells);
}
END_TEST

START_TEST(credits_that_only_a_deposit_can_use_go_with_it)
{
    write_file("bid.csv",
               "vendor,gpu,gpus per node,term,price per gpu-hour,prepay,credits,valid until\n"
               "Acme,H100,8,12 months,2.50,50% at signing,30000,2027-01-10\n");
    write_file("plan.json",
               json_of("{'start': '2027-03', 'only': {'providers': ['acme']}, 'workloads': "
                       "[{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
    ck_assert_int_eq(gpuplan("import", "bid.csv").status, 0);
    const struct grid *cash =
        csv_printed(gpuplan("export", "plan.json", "--layout", "statement", "-o", "-"));
    /* Half of 8,784 hours at $20, less what March's 744 hours at $10 leave of the credits. */
    assert_row(cash, "figure=cash|2027-01=65280.00|2027-02=0.00|2027-03=0.00|2027-04=7200.00");
}
END_TEST

START_TEST(credits_that_each_line_of_a_quote_repeats_count_once)
{
    write_file("bid.csv",
               "vendor,name,gpu,gpus per node,term,price per gpu-hour,credits\n"
               "Acme,Q-7,H100,8,12 months,2.50,10000\nAcme,Q-7,B200,8,12 months,5.00,10000\n");
    write_file("plan.json",
               json_of("{'start': '2027-01', 'only': {'providers': ['acme']}, 'workloads': "
                       "[{'name': 'a', 'kind': 'capacity', 'chip': 'h100', 'gpus': 8}, "
                       "{'name': 'b', 'kind': 'capacity', 'chip': 'b200', 'gpus': 8}]}"));
    ck_assert_int_eq(gpuplan("import", "bid.csv").status, 0);
    ck_assert_double_eq(csv_number(table_of("rank", "plan.json"), 1, "total_usd"),
                        8760 * 60 - 10000);
    assert_lacks(gpuplan("rank", "plan.json").out, "never used");
}
END_TEST

START_TEST(credits_and_a_set_up_fee_are_spread_over_the_term)
{
    import_bids();
    const struct grid *expense = exported("expense", "--by", "month");
    ck_assert_double_eq_tol(sum_where(expense, "category", "fee", "2027-02"), 25000.0 / 36, 0.02);
    ck_assert_double_eq_tol(sum_where(expense, "category", "fee", "2030-01"), 25000.0 / 36, 0.36);
    ck_assert_double_eq_tol(sum_where(expense, "category", "credit", "2030-01"),
                            -100000.0 * 31 / 1096, 1);
    ck_assert_double_eq_tol(sum_where(expense, "category", "credit", "total"), -100000, 0.001);
    ck_assert_double_eq(sum_where(expense, "category", "contingency", "total"), 0);
}
END_TEST

START_TEST(each_account_is_of_its_own_kind)
{
    write_file(
        "offers.csv",
        "provider,instance,chip,chips_per_instance,purchase,upfront_usd,install_usd,"
        "power_kw,lead_time_weeks,payment_days\nacme,box,h100,8,owned,300000,60000,10,0,30\n");
    write_file(
        "plan.json",
        json_of("{'start': '2027-01', 'horizon_months': 36, 'only': {'providers': ['acme']}, "
                "'assumptions': {'resale_share': 0.4}, 'finance': {'accounts': ['opex=6000', "
                "'capex=1500', 'cash=1000', 'accumulated-depreciation=1590']}, 'workloads': "
                "[{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
    ck_assert_int_eq(gpuplan("import", "offers.csv").status, 0);
    const struct grid *journal =
        csv_printed(gpuplan("export", "plan.json", "--layout", "journal", "-o", "-"));
    assert_row(
        journal,
        "month=2027-01|account=1500|account_name=hardware|account_kind=asset|debit=300000.00");
    assert_row(
        journal,
        "month=2027-01|account=|account_name=payable|account_kind=liability|credit=360000.00");
    assert_row(
        journal,
        "month=2028-05|account=6000|account_name=depreciation|account_kind=expense|debit=6000.00");
    assert_row(journal, "month=2028-05|account=1590|credit=6000.00");
    /* 36 of 60 months leave $144,000, which is sold for $120,000. */
    assert_row(
        journal,
        "month=2029-12|account=6000|account_name=resale|account_kind=expense|debit=24000.00");
    assert_row(journal, "month=2029-12|account_name=hardware|credit=300000.00");

    const struct grid *ledger = csv_printed(gpuplan("export", "plan.json", "-o", "-"));
    assert_row(ledger, "month=2028-05|category=depreciation|account=6000");
    assert_row(ledger, "category=resale|account=6000");
    assert_row(ledger, "month=2027-02|category=payable|account=");
}
END_TEST

static int64_t balance_of(const struct book_entries *entries, const char *account,
                          enum account_kind kind)
{
    int64_t cents = 0;
    for (size_t i = 0; i < entries->count; i++)
        if (entries->items[i].kind == kind &&
            (!account || text_equal(entries->items[i].account, account)))
            cents += entries->items[i].debit_cents;
    return cents;
}

static void check_journal(const struct book *book)
{
    struct book_entries entries = book_entries_of(book);
    struct book_totals totals = book_totals(book);
    int64_t spent_cents = totals.total_cents - totals.contingency_cents;
    int64_t month_cents = 0;
    for (size_t i = 0; i < entries.count; i++) {
        const struct book_entry *entry = &entries.items[i];
        month_cents += entry->debit_cents;
        if (month_cents && (i + 1 == entries.count || entry[1].month.day != entry->month.day))
            ck_abort_msg("%s is out by %lld cents", date_label(entry->month).text,
                         (long long)month_cents);
    }
    ck_assert_int_eq(balance_of(&entries, "cash", ACCOUNT_ASSET), -spent_cents);
    ck_assert_int_eq(balance_of(&entries, "hardware", ACCOUNT_ASSET), 0);
    ck_assert_int_eq(balance_of(&entries, "accumulated-depreciation", ACCOUNT_ASSET), 0);
    /* Another currency's rounding can leave cents between accounts. */
    int64_t slack = book_is_in_dollars(book) ? 0 : 100;
    ck_assert_int_le(llabs(balance_of(&entries, NULL, ACCOUNT_EXPENSE) - spent_cents), slack);
    ck_assert_int_le(llabs(balance_of(&entries, NULL, ACCOUNT_LIABILITY)), slack);
    ck_assert_int_le(llabs(balance_of(&entries, "prepayment", ACCOUNT_ASSET)), slack);
    free(entries.items);
}

START_TEST(debits_equal_credits_in_every_month_and_balances_end_at_nothing)
{
    uint64_t seed = 2030;
    const struct app *app = open_app(random_offers(&seed));
    int checked = 0;
    for (int trial = 0; trial < 12; trial++) {
        const struct result *result = rank_with(app, random_plan(&seed, trial));
        for (size_t i = 0; i < result->ranking.options.count; i++, checked++) {
            struct book book = option_book(&result->plan, &result->ranking.options.items[i]);
            check_journal(&book);
            book_free(&book);
        }
    }
    ck_assert_int_gt(checked, 60);
}
END_TEST

SUITE(books)
{
    tcase_add_test(tests, the_memo_has_the_terms_and_every_bid);
    tcase_add_test(tests, renewals_are_not_committed);
    tcase_add_test(tests, a_deposit_falls_in_its_own_month_and_fiscal_year);
    tcase_add_test(tests, the_workbook_keeps_its_curves_in_their_months_after_a_deposit);
    tcase_add_test(tests, credits_that_only_a_deposit_can_use_go_with_it);
    tcase_add_test(tests, credits_that_each_line_of_a_quote_repeats_count_once);
    tcase_add_test(tests, credits_and_a_set_up_fee_are_spread_over_the_term);
    tcase_add_test(tests, each_account_is_of_its_own_kind);
    tcase_add_test(tests, debits_equal_credits_in_every_month_and_balances_end_at_nothing);
}
