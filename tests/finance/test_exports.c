/* The book, its layouts and the export command. */
#include "app/plans/export.h"
#include "report/describe/describe.h"
#include "report/finance/budget_tables.h"
#include "report/finance/ledger_table.h"
#include "report/format/xlsx_write.h"
#include "tests/support/cells.h"
#include "tests/support/random_plans.h"
#include "tests/support/support.h"
#include <math.h>

#define OFFER_HEADER                                                                               \
    "provider,instance,chip,chips_per_instance,purchase,term_months,upfront_usd,usd_per_hour,"     \
    "prepay_share,payment_days,install_usd,power_kw,lead_time_weeks\n"
/* 2027 has 8,760 hours: $87,600 an instance, a quarter of it prepaid. */
#define RESERVED OFFER_HEADER "acme,n,h100,8,reserved,12,0,10,0.25,,,,\n"
#define OWNED OFFER_HEADER "acme,n,h100,8,owned,,300000,,,,60000,10,8\n"
#define WORK(name, gpus, more)                                                                     \
    "{'name': '" name "', 'kind': 'capacity', 'chip': 'h100', 'gpus': " #gpus more "}"

static void write_plan(const char *offers, const char *members, const char *workloads)
{
    write_file("offers.csv", offers);
    ck_assert_int_eq(gpuplan("import", "offers.csv").status, 0);
    write_file(
        "plan.json",
        json_of(keep("{'start': '2027-01', 'only': {'providers': ['acme']}, %s 'workloads': [%s]}",
                     members, workloads)));
}

static const struct grid *exported(const char *layout, const char *by)
{
    struct outcome run = gpuplan("export", "plan.json", "--layout", layout, "--by", by, "-o", "-");
    ck_assert_msg(run.status == 0, "%s", run.err);
    return parse_csv(run.out);
}

START_TEST(a_prepaid_year_by_fiscal_quarter)
{
    write_plan(RESERVED, "'horizon_months': 12, 'finance': {'fiscal_year_start': 4},",
               WORK("a", 8, ", 'months': 9"));
    const struct grid *statement = exported("statement", "quarter");
    /* January to March have 2,160 hours, April to June 2,184, and October to December 2,208. */
    assert_row(statement, "figure=cash|FY2027-Q4=38100.00|FY2028-Q1=16380.00|total=87600.00");
    assert_row(statement, "figure=expense|FY2027-Q4=21600.00|FY2028-Q1=21840.00|total=87600.00");
    assert_row(statement, "figure=prepaid|FY2027-Q4=16500.00|FY2028-Q3=0.00");
    assert_row(statement, "figure=owed|FY2027-Q4=49500.00|FY2028-Q2=16560.00|FY2028-Q3=0.00");
    assert_row(statement, "figure=unused|FY2028-Q2=0.00|FY2028-Q3=22080.00");
    assert_row(exported("contracts", "year"),
               "contract=1|lease_review=no|figure=owed|FY2027=49500.00|FY2028=0.00");
    assert_row(exported("demand", "quarter"), "period=FY2028-Q3|peak_gpus=0.0|committed_gpus=8");
    assert_row(exported("demand", "year"), "period=FY2027|peak_gpus=8.0|mean_gpus=8.0");
}
END_TEST

START_TEST(a_renewal_is_not_owed_until_it_is_signed)
{
    write_plan(RESERVED, "'horizon_months': 24, 'assumptions': {'renewals': 'quoted'},",
               WORK("a", 8, ""));
    /* 2028 has 8,784 hours, 744 of them in January; three quarters are paid as they go. */
    assert_row(exported("statement", "month"),
               "figure=owed|2027-11=5580.00|2027-12=0.00|2028-01=60300.00");
    const struct grid *orders = exported("orders", "year");
    assert_row(orders, "order_by=2027-01-01|last_day=2027-12-31|gpus=8|committed=87600.00");
    assert_row(orders, "order_by=2028-01-01|last_day=2028-12-31|committed=87840.00");
}
END_TEST

START_TEST(an_unpaid_invoice_is_still_owed_and_a_long_term_is_flagged)
{
    write_plan(OFFER_HEADER "acme,n,h100,8,reserved,24,0,10,0,30,,,\n", "'horizon_months': 24,",
               WORK("a", 8, ""));
    assert_row(exported("contracts", "month"),
               "lease_review=yes|figure=owed|2027-01=175440.00|2028-12=7440.00|2029-01=0.00");
}
END_TEST

START_TEST(tax_contingency_accounts_and_currency)
{
    write_plan(RESERVED,
               "'horizon_months': 12, 'finance': {'tax_share': '20%', 'contingency_share': 0.05, "
               "'currency': 'eur=1.25', 'accounts': ['compute=6100', 'opex = 6000']},",
               WORK("a", 8, ""));
    const struct grid *budget = exported("budget", "year");
    assert_row(budget, "category=compute|account=6100|currency=EUR|total=52560.00");
    assert_row(budget, "category=tax|account=6000|total=14016.00");
    assert_row(budget, "category=contingency|total=3504.00");
    assert_row(budget, "row=requested|FY2027=87600.00"); /* 87,600 x 1.25 / 1.25 */
    assert_row(exported("ledger", "year"),
               "category=prepayment|cash_usd=21900.00|cash=17520.00|period=FY2027");
}
END_TEST

START_TEST(shared_costs_are_split_by_use)
{
    write_plan(
        OFFER_HEADER "acme,n,h100,8,reserved,12,12000,10,0,,,,\n", "'horizon_months': 12,",
        WORK("a", 6, ", 'cost_centre': 'Search'") "," WORK("b", 2, ", 'cost_centre': 'Ads'"));
    const struct grid *centres = exported("cost-centres", "year");
    assert_row(centres, "cost_centre=Search|total=74700.00");
    assert_row(centres, "cost_centre=Ads|total=24900.00");
    assert_row(exported("ledger", "month"),
               "category=upfront|cost_centre=Ads|share=0.25|quantity=0.250|cash_usd=3000.00");
}
END_TEST

START_TEST(a_prepayment_is_charged_to_whoever_uses_it)
{
    write_plan("provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,prepay_share,"
               "prepay_credited\nacme,h100,8,reserved,12,10,0.25,first\n",
               "'horizon_months': 12, 'finance': {'tax_share': 0.1},",
               WORK("a", 8, ", 'months': 3, 'cost_centre': 'Early'") "," WORK(
                   "b", 8, ", 'start_month': 4, 'cost_centre': 'Late'"));
    /* $21,900 pays for the first quarter's 2,160 hours, and 30 of the other 6,600. */
    const struct grid *ledger = exported("ledger", "month");
    assert_row(ledger, "category=prepayment|cost_centre=Early|cash_usd=21600.00");
    assert_row(ledger, "category=prepayment|cost_centre=Late|cash_usd=300.00");
    const struct grid *centres = exported("cost-centres", "year");
    assert_row(centres, "cost_centre=Early|total=23760.00");
    assert_row(centres, "cost_centre=Late|total=72600.00");
}
END_TEST

START_TEST(an_upfront_payment_is_unused_as_far_as_its_hours_are)
{
    write_plan(OFFER_HEADER "acme,n,h100,8,reserved,12,120000,0,0,,,,\n", "'horizon_months': 12,",
               WORK("a", 8, ", 'months': 9"));
    assert_row(exported("statement", "quarter"), "figure=unused|FY2027-Q3=0.00|total=30000.00");
    assert_row(exported("focus", "month"), "CommitmentDiscountStatus=Unused|EffectiveCost=10000.00|"
                                           "ChargePeriodStart=2027-12-01T00:00:00Z");
}
END_TEST

START_TEST(resale_is_a_forecast_and_is_not_requested)
{
    write_plan(
        OWNED,
        "'horizon_months': 38, 'finance': {'tax_share': 0.1}, 'assumptions': {'resale_share': 0.4, "
        "'usd_per_kwh': 0, 'colo_usd_per_kw_month': 0, 'support_share_per_year': 0, "
        "'staff_usd_per_year': 12000},",
        WORK("a", 8, ", 'start_month': 3"));
    const struct grid *statement = exported("statement", "year");
    assert_row(statement, "figure=capex|FY2027=396000.00|total=396000.00");
    assert_row(statement, "figure=opex|FY2027=10000.00|total=36000.00"); /* staff bear no tax */
    assert_row(statement, "figure=requested|total=432000.00");
    assert_row(statement, "figure=resale-forecast|FY2030=-120000.00");
    assert_row(statement,
               "figure=expense|FY2028=91200.00|total=312000.00"); /* 396,000 / 5 + staff */
    assert_row(statement, "figure=book-value|FY2027=300000.00|FY2030=0.00");
    assert_row(exported("ledger", "month"),
               "section=resale-forecast|class=capex|forecast=yes|cash_usd=-120000.00");
    assert_row(exported("orders", "month"),
               "order_by=2027-01-04|start=2027-03-01|committed=360000.00");
}
END_TEST

START_TEST(hostile_names_stay_text_and_negative_amounts_stay_numbers)
{
    write_plan(OWNED,
               "'horizon_months': 38, 'finance': {'accounts': ['capex=@1.5']}, 'assumptions': "
               "{'resale_share': 0.4},",
               WORK("=1+1", 8, ", 'start_month': 3, 'cost_centre': '-2.5;x\\u001b'"));
    const char *plain =
        gpuplan("export", "plan.json", "--layout", "budget", "--by", "year", "-o", "-").out;
    assert_contains(plain, ",'=1+1,'@1.5,");
    assert_contains(plain, ",\"'-2.5;x");
    assert_contains(plain, ",-120000.00,-120000.00\n");
    assert_lacks(plain, "\033");
    ck_assert_int_eq(gpuplan("export", "plan.json", "--layout", "budget", "--by", "year", "--csv",
                             "excel-europe", "-o", "eu.csv")
                         .status,
                     0);
    const char *european = run_program("cat", "eu.csv").out;
    ck_assert(text_starts_with(european, "\uFEFFrow;section;"));
    assert_contains(european, ";'=1+1;'@1.5;");
    assert_contains(european, ";-120000,00;-120000,00\r\n");
}
END_TEST

START_TEST(the_ranking_and_the_comparison_are_those_of_their_commands)
{
    ck_assert_str_eq(
        gpuplan("export", "lora-8b", "--layout", "ranking", "--top", "3", "-o", "-").out,
        gpuplan("rank", "lora-8b", "--top", "3", "--format", "csv").out);
    const char *compared =
        gpuplan("export", "lora-8b", "--layout", "comparison", "--options", "2,5", "-o", "-").out;
    ck_assert_str_eq(compared,
                     gpuplan("compare", "lora-8b", "--options", "2,5", "--format", "csv").out);
    ck_assert_str_eq(csv_cell(parse_csv(compared), 2, "rank"), "5");
}
END_TEST

static const struct {
    const char *flag;
    const char *value;
    int status;
    const char *message;
} mistakes[] = {
    {"--by", "week", 2, "--by: 'week' is not one of month, quarter or year"},
    {"--layout", "budgie", 2, "--layout: 'budgie' is not one of ledger, budget"},
    {"--options", "1,2", 1, "--options goes with --layout comparison"},
    {"--csv", "lotus", 2, "--csv: 'lotus' is not one of plain"},
    {"--set", "currency=EUR", 1, "finance.currency: 'EUR' needs a three-letter code"},
    {"--set", "currency=EUR=0", 1, "is not a rate"},
    {"--set", "currency=USD=2", 1, "that of USD is 1"},
    {"--set", "finance.accounts=computer=1", 1, "finance.accounts: 'computer' is not one of"},
    {"--set", "accounts=tax=1,tax=2", 1, "give tax one code"},
    {"--set", "accounts=6100", 1, "needs a category and a code"},
};

START_TEST(a_mistake_is_explained)
{
    struct outcome run =
        gpuplan("export", "lora-8b", mistakes[_i].flag, mistakes[_i].value, "-o", "-");
    assert_contains(run.err, mistakes[_i].message);
    ck_assert_int_eq(run.status, mistakes[_i].status);
}
END_TEST

START_TEST(each_writer_formats_a_cell_for_its_reader)
{
    static const struct table_column columns[] = {NUMBER_COLUMN("usd"), NUMBER_COLUMN("share"),
                                                  NUMBER_COLUMN("gpus"), NUMBER_COLUMN("blank"),
                                                  NUMBER_COLUMN("words")};
    struct table table = table_new("rows", columns, COUNT_OF(columns));
    struct lines lines = {0};
    struct error err;
    table_add_cents(&table, -241234567);
    table_add_share(&table, 0.16, 0);
    table_add_grouped(&table, 1024, 0);
    table_add_number(&table, NAN, 2);
    table_add_worded(&table, 2.5, "+2.5 or so");

    table_to_lines(&table, 80, &lines);
    ck_assert_str_eq(lines.items[1], "-$2.41M    16%  1,024         +2.5 or so");
    lines_free(&lines);

    table.dialect = CSV_EXCEL_EUROPE;
    ck_assert(table_save_csv(&table, "rows.csv", &err));
    assert_contains(read_file("rows.csv"), "\n-2412345,67;0,16;1024;;'+2.5 or so\r\n");

    struct json_writer json = {.stream = fopen("rows.json", "w")};
    json_begin_object(&json, NULL);
    table_write_json_members(&table, 0, &json);
    json_end_object(&json);
    ck_assert_int_eq(fclose(json.stream), 0);
    assert_contains(read_file("rows.json"), "\"usd\": -2412345.67,");
    assert_contains(read_file("rows.json"), "\"blank\": null,");
    ck_assert_str_eq(text_at(parse_json(read_file("rows.json")), "words"), "+2.5 or so");

    ck_assert(xlsx_write(&table, 1, "rows.xlsx", &err));
    struct cells cells = cells_read("rows.xlsx");
    ck_assert_double_eq(cells_at(&cells, "rows", 1, 0)->number, -2412345.67);
    cells_free(&cells);
    table_free(&table);
}
END_TEST

static int64_t cents_at(const struct table *table, size_t row, size_t column)
{
    struct table_value value = table_value(table, row, column);
    if (value.type != TABLE_CENTS) /* an assertion is slow over so many cells */
        ck_abort_msg("%s holds no money", table->columns[column].name);
    return value.whole;
}

static size_t column_of(const struct table *table, const char *name)
{
    size_t column = 0;
    while (column < table->column_count && !text_equal(table->columns[column].name, name))
        column++;
    return column;
}

/* Sums the period cells of the rows that have one of `wanted` under `key`, and frees the table. */
static int64_t sum_across(struct table table, const char *key, const char *wanted)
{
    int64_t sum = 0;
    for (size_t row = 0; row < table_rows(&table); row++) {
        int64_t line = 0;
        if (!strstr(wanted, table_cell(&table, row, column_of(&table, key))))
            continue;
        for (size_t c = column_of(&table, "currency") + 1; c + 1 < table.column_count; c++)
            line += cents_at(&table, row, c);
        ck_assert_int_eq(line, cents_at(&table, row, table.column_count - 1));
        sum += line;
    }
    table_free(&table);
    return sum;
}

static int64_t sum_ledger_column(const struct book *book, const char *name)
{
    struct table table = ledger_table(book, BY_YEAR);
    size_t column = column_of(&table, name);
    int64_t sum = 0;
    for (size_t row = 0; row < table_rows(&table); row++)
        sum += cents_at(&table, row, column);
    table_free(&table);
    return sum;
}

static void check_layouts(const struct book *book, enum interval by, int64_t total, int64_t expense)
{
    ck_assert_int_eq(sum_across(cash_lines_table(book, by), "row", "line forecast"), total);
    ck_assert_int_eq(sum_across(cash_lines_table(book, by), "row", "requested forecast"), total);
    ck_assert_int_eq(sum_across(expense_lines_table(book, by), "row", "line forecast"), expense);
    ck_assert_int_eq(sum_across(cost_centres_table(book, by), "row", "line forecast"), total);
    ck_assert_int_eq(sum_across(cost_centres_table(book, by), "row", "total"), total);
    ck_assert_int_eq(
        sum_across(statement_table(book, by), "figure", "opex capex financing resale-forecast"),
        total);
    ck_assert_int_eq(sum_across(statement_table(book, by), "figure", "expense"), expense);
    ck_assert_int_eq(sum_across(contracts_table(book, by), "figure", "cash"), total);
    ck_assert_int_eq(sum_across(contracts_table(book, by), "figure", "expense"), expense);
}

/* Tax and contingency are rounded across workloads, so they are left out. */
static void check_cost_centres(const struct book *book)
{
    const struct book_row *rows = book->rows.items;
    struct lines centres = {0};
    for (size_t i = 0; i < book->rows.count; i++)
        if (rows[i].cost_centre[0])
            lines_add_once(&centres, "%s", rows[i].cost_centre);
    for (size_t c = 0; c < centres.count; c++) {
        int64_t unexpensed = 0;
        for (size_t i = 0; i < book->rows.count; i++)
            if (text_equal(rows[i].cost_centre, centres.items[c]) &&
                !strstr("tax contingency", rows[i].category))
                unexpensed += rows[i].cash_cents - rows[i].expense_cents;
        ck_assert_int_eq(unexpensed, 0);
    }
    lines_free(&centres);
}

static void check_book(const struct book *book, const struct option *option)
{
    int64_t usd = sum_ledger_column(book, "cash_usd");
    int64_t total = sum_ledger_column(book, "cash");
    int64_t ranked = 0;
    int64_t expense_usd = usd;
    int64_t expense = total;
    for (const struct book_row *row = book->rows.items; row < book->rows.items + book->rows.count;
         row++) {
        ranked += strstr("tax contingency", row->category) ? 0 : row->cash_cents;
        expense_usd -= text_equal(row->category, "contingency") ? row->cash_cents : 0;
        expense -= text_equal(row->category, "contingency") ? row->reported_cash_cents : 0;
    }
    ck_assert_int_eq(ranked, option->totals.total_cents);
    ck_assert_int_eq(sum_ledger_column(book, "expense_usd"), expense_usd);
    ck_assert_int_eq(sum_ledger_column(book, "expense"), expense);
    ck_assert_double_eq_tol((double)total, (double)usd / book->head.usd_rate, 0.51);
    for (enum interval by = 0; by < INTERVAL_COUNT; by++)
        check_layouts(book, by, total, expense);
    check_cost_centres(book);
    for (size_t i = 0; i < book->balances.count; i++) {
        const struct book_balance *balance = &book->balances.items[i];
        ck_assert_int_ge(balance->owed_cents, 0);
        ck_assert_int_lt(book_month_index(book, balance->month), book_month_count(book) - 1);
    }
}

START_TEST(every_layout_and_period_has_the_same_total)
{
    uint64_t seed = 2028;
    const struct app *app = open_app(random_offers(&seed));
    int checked = 0;
    for (int trial = 0; trial < 12; trial++) {
        const struct result *result = rank_with(app, random_plan(&seed, trial));
        for (size_t i = 0; i < result->ranking.options.count; i++, checked++) {
            struct book book = option_book(&result->plan, &result->ranking.options.items[i]);
            check_book(&book, &result->ranking.options.items[i]);
            book_free(&book);
        }
    }
    ck_assert_int_gt(checked, 80);
}
END_TEST

/* Through the text that a file would hold, into `arena`. */
static void *reread(const struct record_type *type, const void *records, size_t count,
                    struct arena *arena)
{
    char *copies = arena_zeroed(arena, count + 1, type->size);
    for (size_t i = 0; i < count * type->column_count; i++) {
        const struct column *column = &type->columns[i % type->column_count];
        size_t offset = i / type->column_count * type->size;
        struct label scratch;
        struct value value;
        struct error err;
        const char *text = arena_printf(
            arena, "%s", record_format(column, (const char *)records + offset, &scratch));
        ck_assert_msg(record_parse(column, text, (struct notation){DECIMAL_POINT}, &value, &err),
                      "%s: %s", column->name, err.cause);
        record_set(column, copies + offset, value);
    }
    return copies;
}

static const char *all_layouts(const struct book *book)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    for (const struct export_layout *layout = export_layouts; layout->name; layout++) {
        if (!layout->of_book)
            continue;
        struct table table = layout->of_book(book, BY_QUARTER);
        table_write_csv(&table, stream);
        table_free(&table);
    }
    ck_assert_int_eq(fclose(stream), 0);
    const char *kept = keep("%s", text);
    free(text);
    return kept;
}

START_TEST(a_book_read_back_from_its_records_exports_the_same)
{
    const struct result *result = rank_offers(
        OWNED, "{'horizon_months': 38, 'only': {'providers': ['acme']}, 'assumptions': "
               "{'financing': 'loan'}, "
               "'finance': {'currency': 'GBP=1.27', 'tax_share': 0.2, 'fiscal_year_start': 7}, "
               "'workloads': [" WORK("a", 5, ", 'start_month': 3, 'cost_centre': 'x'") "," WORK(
                   "b", 6, ", 'start_month': 4") "]}");
    struct book book = option_book(&result->plan, find_option(result, "acme", PURCHASE_OWNED));
    struct arena arena = {0};
    struct book copy = {*(struct book_head *)reread(&book_head_record, &book.head, 1, &arena)};
#define REREAD(list, type)                                                                         \
    (copy.list.count = book.list.count,                                                            \
     copy.list.items = reread(&(type), book.list.items, book.list.count, &arena))
    REREAD(rows, book_row_record);
    REREAD(contracts, book_contract_record);
    REREAD(orders, book_order_record);
    REREAD(balances, book_balance_record);
    REREAD(demand, book_demand_record);
    const char *before = all_layouts(&book);
    book_free(&book);
    assert_contains(before, "FY2027-Q3");
    ck_assert(text_equal(all_layouts(&copy), before));
    arena_free(&arena);
}
END_TEST

SUITE(exports)
{
    tcase_add_test(tests, a_prepaid_year_by_fiscal_quarter);
    tcase_add_test(tests, a_renewal_is_not_owed_until_it_is_signed);
    tcase_add_test(tests, an_unpaid_invoice_is_still_owed_and_a_long_term_is_flagged);
    tcase_add_test(tests, tax_contingency_accounts_and_currency);
    tcase_add_test(tests, shared_costs_are_split_by_use);
    tcase_add_test(tests, a_prepayment_is_charged_to_whoever_uses_it);
    tcase_add_test(tests, an_upfront_payment_is_unused_as_far_as_its_hours_are);
    tcase_add_test(tests, resale_is_a_forecast_and_is_not_requested);
    tcase_add_test(tests, hostile_names_stay_text_and_negative_amounts_stay_numbers);
    tcase_add_test(tests, each_writer_formats_a_cell_for_its_reader);
    tcase_add_test(tests, the_ranking_and_the_comparison_are_those_of_their_commands);
    tcase_add_loop_test(tests, a_mistake_is_explained, 0, COUNT_OF(mistakes));
    tcase_add_test(tests, every_layout_and_period_has_the_same_total);
    tcase_add_test(tests, a_book_read_back_from_its_records_exports_the_same);
}
