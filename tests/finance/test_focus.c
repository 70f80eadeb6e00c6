/* The FOCUS export, against the specification's rules and read back as a bill. */
#include "app/plans/tracking.h"
#include "report/describe/describe.h"
#include "report/finance/focus.h"
#include "tests/support/random_plans.h"
#include "tests/support/support.h"

struct row {
    const struct table *table;
    size_t index;
};

static size_t column_of(struct row row, const char *column)
{
    for (size_t c = 0; c < row.table->column_count; c++)
        if (text_equal(row.table->columns[c].name, column))
            return c;
    ck_abort_msg("no column %s", column);
}

static const char *at(struct row row, const char *column)
{
    return table_cell(row.table, row.index, column_of(row, column));
}

static bool is(struct row row, const char *column, const char *values)
{
    return strstr(label_printf("|%s|", values).text, label_printf("|%s|", at(row, column)).text);
}

static int64_t cents_at(struct row row, const char *column)
{
    return llround(100 * table_number(row.table, row.index, column_of(row, column)));
}

/* Check's assertions write to a file even when they pass, which is slow over so many cells. */
#define RULE(condition)                                                                            \
    if (!(condition))                                                                              \
    ck_abort_msg("%s fails for %s", #condition, at(row, "ChargeDescription"))

static void check_columns(struct row row)
{
    static const char *const never_null[] = {
        "BilledCost",        "EffectiveCost",   "ListCost",           "ContractedCost",
        "BillingAccountId",  "BillingCurrency", "BillingPeriodStart", "BillingPeriodEnd",
        "ChargePeriodStart", "ChargePeriodEnd", "InvoiceIssuerName",  "ProviderName",
        "PublisherName",     "ServiceName"};
    for (size_t i = 0; i < COUNT_OF(never_null); i++)
        RULE(at(row, never_null[i])[0]);
    RULE(text_equal(at(row, "ChargePeriodStart") + 7, "-01T00:00:00Z"));
    RULE(strcmp(at(row, "ChargePeriodStart"), at(row, "ChargePeriodEnd")) < 0);
    RULE(is(row, "ChargeCategory", "Usage|Purchase|Tax|Credit|Adjustment"));
    RULE(is(row, "ChargeClass", ""));
    RULE(is(row, "ChargeFrequency", "One-Time|Recurring|Usage-Based"));
    RULE(is(row, "ServiceCategory", "Compute|AI and Machine Learning|Storage|Networking|Other"));
    bool is_priced = is(row, "ChargeCategory", "Usage|Purchase");
    RULE(is(row, "PricingCategory", is_priced ? "Standard|Dynamic|Committed|Other" : ""));
    RULE(is_priced == !is(row, "PricingQuantity", ""));
    RULE(is_priced == (at(row, "PricingUnit")[0] != '\0'));
}

static double number_in(struct row row, const char *column)
{
    return table_number(row.table, row.index, column_of(row, column));
}

static void check_prices(struct row row)
{
    bool is_priced = is(row, "ChargeCategory", "Usage|Purchase");
    RULE(is_priced == (at(row, "SkuPriceId")[0] != '\0'));
    RULE(is_priced == (number_in(row, "ListUnitPrice") >= 0));
    RULE(is_priced == (number_in(row, "ContractedUnitPrice") >= 0));
    RULE(!is_priced || fabs(number_in(row, "ListUnitPrice") * number_in(row, "PricingQuantity") -
                            number_in(row, "ListCost")) < 0.005);
    RULE(!is(row, "ChargeCategory", "Purchase") || !cents_at(row, "EffectiveCost"));
    RULE(!is(row, "ChargeCategory", "Credit") ||
         cents_at(row, "EffectiveCost") == cents_at(row, "BilledCost"));
    RULE(!is(row, FOCUS_CATEGORY_COLUMN, "contingency"));
    RULE(is(row, "InvoiceId", "") && at(row, "ServiceSubcategory")[0]);
}

static void check_commitment(struct row row)
{
    bool has_id = !is(row, "CommitmentDiscountId", "");
    bool is_usage = is(row, "ChargeCategory", "Usage");
    RULE(!has_id || text_equal(at(row, "ResourceId"), at(row, "CommitmentDiscountId")));
    RULE(has_id == (number_in(row, "CommitmentDiscountQuantity") > 0));
    RULE(has_id == !is(row, "CommitmentDiscountUnit", ""));
    RULE(is(row, "CommitmentDiscountCategory", has_id ? "Spend|Usage" : ""));
    RULE(is(row, "CommitmentDiscountStatus", has_id && is_usage ? "Used|Unused" : ""));
    RULE(is(row, "PricingCategory", "Committed") == (has_id && is_usage));
    RULE(!(has_id && is_usage) || !cents_at(row, "BilledCost"));
    RULE(is_usage || !is(row, "ChargeFrequency", "Usage-Based"));
    RULE(!is(row, FOCUS_CATEGORY_COLUMN, "prepayment") ||
         (is(row, "ChargeCategory", "Purchase") && !cents_at(row, "EffectiveCost")));
}

static void check_sums(const struct table *table, const struct book *book)
{
    int64_t billed = 0;
    int64_t effective = 0;
    int64_t unamortised[32] = {0};
    for (struct row row = {table}; row.index < table_rows(table); row.index++) {
        check_columns(row);
        check_prices(row);
        check_commitment(row);
        billed += cents_at(row, "BilledCost");
        effective += cents_at(row, "EffectiveCost");
        const char *id = strrchr(at(row, "CommitmentDiscountId"), '-');
        if (id)
            unamortised[strtol(id + 1, NULL, 10)] += is(row, "ChargeCategory", "Purchase")
                                                         ? cents_at(row, "BilledCost")
                                                         : -cents_at(row, "EffectiveCost");
    }
    ck_assert_int_eq(billed, book_totals(book).total_cents - book_totals(book).contingency_cents);
    ck_assert_int_eq(effective, billed);
    for (size_t i = 0; i < COUNT_OF(unamortised); i++)
        ck_assert_int_eq(unamortised[i], 0);
    for (size_t c = 1; c < table->column_count; c++)
        ck_assert(!text_starts_with(table->columns[c - 1].name, "x_") ||
                  text_starts_with(table->columns[c].name, "x_"));
}

static void check_read_back(const struct app *app, struct table *table, const struct book *book)
{
    struct import_options options = {0};
    struct bill_request request = {&app->catalog, book, &options,
                                   .paths = {(const char *[]){"focus.csv"}, 1}};
    struct spend spend;
    struct error err;
    ck_assert(table_save_csv(table, "focus.csv", &err));
    ck_assert_msg(bills_read(&request, &spend, &err), "%s", err.cause);
    for (enum measure basis = 0; basis <= MEASURE_EXPENSE; basis++) {
        struct variance variance;
        ck_assert(variance_build(book, &spend, basis, false, &variance, &err));
        for (size_t i = 0; i < variance.lines.count; i++) {
            const struct variance_line *line = &variance.lines.items[i];
            ck_assert_int_eq(line->coverage, COVERAGE_WHOLE);
            ck_assert_int_eq(line->amounts.actual_cents, line->amounts.plan_cents);
        }
        ck_assert_int_eq(variance.total.actual_cents + variance.uncompared_cents,
                         book_totals(book).total_cents -
                             (basis == MEASURE_EXPENSE ? book_totals(book).contingency_cents : 0));
        variance_free(&variance);
    }
    spend_free(&spend);
}

START_TEST(random_plans_follow_the_rules_and_read_back_with_no_variance)
{
    uint64_t seed = 1200;
    const struct app *app = open_app(random_offers(&seed));
    int checked = 0;
    for (int trial = 0; trial < 8; trial++) {
        const struct result *result = rank_with(app, random_plan(&seed, trial));
        for (size_t i = 0; i < result->ranking.options.count; i++, checked++) {
            const struct option *option = &result->ranking.options.items[i];
            struct book book = option_book(&result->plan, option);
            struct table table = focus_table(&book, BY_MONTH);
            table.dialect = (enum csv_dialect)(checked % CSV_DIALECT_COUNT);
            check_sums(&table, &book);
            check_read_back(app, &table, &book);
            table_free(&table);
            book_free(&book);
        }
    }
    ck_assert_int_gt(checked, 50);
}
END_TEST

START_TEST(an_upfront_payment_is_amortised_as_used_and_unused)
{
    write_file("offers.csv",
               "provider,instance,chip,chips_per_instance,purchase,term_months,upfront_usd,"
               "usd_per_hour\n=acme,n,h100,8,reserved,12,12000,10\n");
    ck_assert_int_eq(gpuplan("import", "offers.csv").status, 0);
    write_file("plan.json", json_of("{'start': '2027-01', 'only': {'providers': ['=acme']}, "
                                    "'workloads': [{'name': 'a', 'kind': 'capacity', 'chip': "
                                    "'h100', 'gpus': 8, 'months': 9}]}"));
    const char *text = gpuplan("export", "plan.json", "--layout", "focus", "-o", "-").out;
    const struct grid *focus = parse_csv(text);
    assert_contains(text, ",'=acme,");
    assert_row(focus, "ChargeFrequency=One-Time|ChargeCategory=Purchase|BilledCost=12000.00|"
                      "EffectiveCost=0.00|PricingCategory=Standard");
    assert_row(focus, "ChargePeriodEnd=2027-03-01T00:00:00Z|CommitmentDiscountStatus=Used|"
                      "EffectiveCost=6720.00|ConsumedQuantity=672.000|ConsumedUnit=Hours|"
                      "Tags={\"workload\":\"a\"}");
    assert_row(focus, "ChargePeriodStart=2027-12-01T00:00:00Z|x_GpuplanCategory=upfront|"
                      "CommitmentDiscountStatus=Unused|EffectiveCost=1000.00");
}
END_TEST

SUITE(focus)
{
    tcase_add_test(tests, random_plans_follow_the_rules_and_read_back_with_no_variance);
    tcase_add_test(tests, an_upfront_payment_is_amortised_as_used_and_unused);
}
