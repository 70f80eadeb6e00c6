/* Bills that are not in FOCUS, and Google's names for its chips. */
#include "tests/support/support.h"

#define FOCUS                                                                                      \
    "ProviderName,ServiceCategory,ChargeDescription,ChargePeriodStart,ChargePeriodEnd,BilledCost," \
    "EffectiveCost,BillingCurrency\n"
#define JANUARY "2027-01-01T00:00:00Z,2027-02-01T00:00:00Z"
#define GOOGLE(what, usd) "Google Cloud,Compute," what "," JANUARY "," #usd "," #usd ",USD\n"
#define CUR_2                                                                                      \
    "line_item_line_item_type,line_item_usage_start_date,line_item_usage_end_date,line_item_"      \
    "usage_type,"                                                                                  \
    "line_item_unblended_cost,savings_plan_savings_plan_a_r_n,savings_plan_savings_plan_"          \
    "effective_cost,"                                                                              \
    "savings_plan_total_commitment_to_date,savings_plan_used_commitment\n"

static const struct {
    const char *bill;
    const char *provider;
    const char *cash;
    const char *expense;
} bills[] = {
    {"lineItem/LineItemType,lineItem/UsageStartDate,lineItem/UsageEndDate,lineItem/"
     "UsageType,lineItem/CurrencyCode,lineItem/UnblendedCost\n"
     "Usage," JANUARY ",BoxUsage:p5.48xlarge,USD,40949.76\nUsage," JANUARY
     ",BoxUsage:m5.large,USD,70\nTax," JANUARY ",,USD,900\n",
     "aws", "40949.76", "40949.76"},
    /* A plan of $1,000 a month, of which $800 is used, all on accelerators. */
    {CUR_2 "SavingsPlanCoveredUsage," JANUARY
           ",BoxUsage:p5.48xlarge,2000,arn,800,,\nSavingsPlanNegation," JANUARY
           ",BoxUsage:p5.48xlarge,-2000,arn,,,\nSavingsPlanRecurringFee," JANUARY
           ",ComputeSP:1yrPartialUpfront,500,arn,,1000,800\n",
     "aws", "500.00", "1000.00"},
    {"Month,Vendor,Description,Amount\nJan "
     "2027,Nimbus,Rent,\"$186,880.00\"\n2027-01,Nimbus,Deposit,1000\n2027-01,Nimbus,VAT,"
     "37376\nTotal,,,225256\n",
     "Nimbus", "187880.00", "186880.00"},
    {FOCUS GOOGLE("TPU7x running in Americas", 35712.50)
         GOOGLE("DWS Defined Duration V6e running in Columbus", 4017.60),
     "gcp", "39730.10", "39730.10"},
    {FOCUS GOOGLE("RTX 6000 96GB running in Americas", 815.10)
         GOOGLE("G4 Instance Core running in Americas", 1746.70)
             GOOGLE("G4 Instance Ram running in Americas", 786.20),
     "gcp", "3348.00", "3348.00"},
};

static void approve(void)
{
    write_file("plan.json",
               json_of("{'start': '2027-01', 'horizon_months': 1, 'only': {'providers': ['aws'], "
                       "'purchase': ['on-demand']}, "
                       "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"));
    ck_assert_int_eq(gpuplan("approve", "plan.json", "--name", "p").status, 0);
}

START_TEST(a_bill_comes_to_its_spend_on_accelerators)
{
    approve();
    write_file("bill.csv", bills[_i].bill);
    assert_row(table_of("actuals", "p", "bill.csv"),
               keep("month=2027-01|provider=%s|actual=%s", bills[_i].provider, bills[_i].cash));
    assert_row(table_of("actuals", "p", "bill.csv", "--basis", "expense"),
               keep("month=2027-01|provider=%s|actual=%s", bills[_i].provider, bills[_i].expense));
}
END_TEST

START_TEST(a_chip_that_is_not_known_is_not_ignored)
{
    approve();
    write_file("bill.csv", FOCUS GOOGLE("TPU9z running in Americas", 5000));
    assert_contains(gpuplan("actuals", "p", "bill.csv").out, "unknown accelerator");
}
END_TEST

SUITE(bills)
{
    tcase_add_loop_test(tests, a_bill_comes_to_its_spend_on_accelerators, 0, (int)COUNT_OF(bills));
    tcase_add_test(tests, a_chip_that_is_not_known_is_not_ignored);
}
