#include "tools/bench/bill_file.h"

#include <stdio.h>

enum { HOURS = 28 * HOURS_PER_DAY, SKUS = 3000, RESOURCES = 50000 };

static const char header[] =
    "AvailabilityZone,BilledCost,BillingAccountId,BillingAccountName,BillingCurrency,"
    "BillingPeriodEnd,BillingPeriodStart,ChargeCategory,ChargeClass,ChargeDescription,"
    "ChargeFrequency,ChargePeriodEnd,ChargePeriodStart,CommitmentDiscountCategory,"
    "CommitmentDiscountId,CommitmentDiscountName,CommitmentDiscountStatus,CommitmentDiscountType,"
    "ConsumedQuantity,ConsumedUnit,ContractedCost,ContractedUnitPrice,EffectiveCost,"
    "InvoiceIssuerName,ListCost,ListUnitPrice,PricingCategory,PricingQuantity,PricingUnit,"
    "ProviderName,PublisherName,RegionId,RegionName,ResourceId,ResourceName,ResourceType,"
    "ServiceCategory,ServiceName,SkuId,SkuPriceId,SubAccountId,SubAccountName,Tags\n";

static struct label time_of(struct date start, int hour)
{
    return label_printf("%sT%02d:00:00Z",
                        date_label((struct date){start.day + hour / HOURS_PER_DAY}).text,
                        hour % HOURS_PER_DAY);
}

/* The hours are shuffled, as they are in real exports. */
static void write_row(FILE *file, struct date start, int row)
{
    static const char *const machines[] = {"p5.48xlarge", "m5.large", "c7g.xlarge", "r6i.4xlarge",
                                           "t3.micro"};
    int hour = (int)((int64_t)row * 7919 % HOURS);
    int sku = row % SKUS;
    double cost = (row % 9973) / 997.0;
    fprintf(file,
            "us-east-1a,%.10f,1234567890123,Synthetic,USD,%s,%s,Usage,NULL,\"$%d.00 per On Demand "
            "Linux %s Instance Hour\",Usage-Based,%s,%s,NULL,NULL,NULL,NULL,NULL,1.000000000000000,"
            "Hours,%.10f,%.10f,%.10f,\"Amazon Web Services, Inc.\",%.10f,%.10f,Standard,"
            "1.00000000000,Hours,AWS,\"Amazon Web Services, Inc.\",us-east-1,US East (N. Virginia),"
            "i-%017d,NULL,instance,Compute,Amazon Elastic Compute Cloud,%016d,%016d.JRTCKXETXF."
            "6YS6EN2CT7,11353890204,Research,\"{\"\"application\"\": \"\"app-%d\"\", "
            "\"\"environment\"\": \"\"prod\"\", \"\"business_unit\"\": \"\"Platform\"\"}\"\n",
            cost, time_of(start, HOURS).text, time_of(start, 0).text, sku,
            machines[(size_t)sku % COUNT_OF(machines)], time_of(start, hour + 1).text,
            time_of(start, hour).text, cost, cost, cost, cost, cost, row % RESOURCES, sku, sku,
            sku);
}

double bill_file_write(const char *path, struct date start, int rows)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return 0;
    fputs(header, file);
    for (int row = 0; row < rows; row++)
        write_row(file, start, row);
    double bytes = ferror(file) ? 0 : (double)ftell(file);
    return fclose(file) == 0 ? bytes : 0;
}
