/* One product in 8 is a known accelerator instance, and one in 6 of each is plain Linux. They are
 * spread over 30 regions, and each has an on-demand price and 12 reserved terms. */
#include "tools/bench/offer_file.h"

#include <stdio.h>

enum {
    TERMS = 12,
    FILLER_ATTRIBUTES = 24,
    JSON_BYTES_A_PRODUCT = 13500,
    CSV_BYTES_A_PRODUCT = 8000
};

struct product {
    struct label sku;
    struct label type;
    struct label region;
    const char *system;
};

static struct product nth_product(const struct catalog *catalog, size_t n)
{
    static const char *const systems[] = {"Linux", "Windows", "RHEL", "SUSE", "Ubuntu Pro", "NA"};
    size_t known = 0;
    while (text_equal(catalog->instances.items[known].provider, "aws"))
        known++;
    size_t machine = n / 6 / 30;
    return (struct product){
        label_printf("%016zX", n * 0x9E3779B97F4A7C15U),
        machine % 8 || !known
            ? label_printf("m%zu.large", machine)
            : label_printf("%s", catalog->instances.items[machine / 8 % known].instance),
        label_printf("xx-north-%zu", n / 6 % 30), systems[n % 6]};
}

static const char *payment_of(int term)
{
    static const char *const payments[] = {"No Upfront", "Partial Upfront", "All Upfront"};
    return payments[term % 3];
}

static void write_product(FILE *file, const struct product *p)
{
    fprintf(
        file,
        "    \"%s\" : {\n      \"sku\" : \"%s\",\n      \"productFamily\" : \"Compute Instance\",\n"
        "      \"attributes\" : {\n        \"instanceType\" : \"%s\",\n        \"operatingSystem\" "
        ": \"%s\",\n",
        p->sku.text, p->sku.text, p->type.text, p->system);
    for (int i = 0; i < FILLER_ATTRIBUTES; i++)
        fprintf(file, "        \"someAttribute%d\" : \"Some value\",\n", i);
    fprintf(file,
            "        \"tenancy\" : \"Shared\",\n        \"regionCode\" : \"%s\"\n      }\n    }",
            p->region.text);
}

static void write_dimension(FILE *file, const struct product *p, const char *unit, const char *usd)
{
    fprintf(
        file,
        "            \"%s.TERMCODE00.%s\" : {\n              \"rateCode\" : \"%s.TERMCODE00.%s\",\n"
        "              \"description\" : \"Linux/UNIX (Amazon VPC), reserved instance applied\",\n"
        "              \"unit\" : \"%s\",\n              \"pricePerUnit\" : {\n                "
        "\"USD\" : \"%s\"\n"
        "              },\n              \"appliesTo\" : [ ]\n            }",
        p->sku.text, unit, p->sku.text, unit, unit, usd);
}

static void write_terms(FILE *file, const struct product *p, bool is_reserved)
{
    fprintf(file, "      \"%s\" : {\n", p->sku.text);
    for (int t = 0; t < (is_reserved ? TERMS : 1); t++) {
        fprintf(
            file,
            "%s        \"%s.TERMCODE%02d\" : {\n          \"offerTermCode\" : \"TERMCODE%02d\",\n"
            "          \"effectiveDate\" : \"2026-01-01T00:00:00Z\",\n          "
            "\"priceDimensions\" : {\n",
            t ? ",\n" : "", p->sku.text, t, t);
        write_dimension(file, p, "Hrs", "12.3400000000");
        if (is_reserved) {
            fputs(",\n", file);
            write_dimension(file, p, "Quantity", "1000");
        }
        fprintf(file,
                "\n          },\n          \"termAttributes\" : {\n            "
                "\"LeaseContractLength\" : \"%dyr\",\n"
                "            \"OfferingClass\" : \"%s\",\n            \"PurchaseOption\" : "
                "\"%s\"\n          }\n        }",
                t < 6 ? 1 : 3, t % 6 < 3 ? "standard" : "convertible", payment_of(t));
    }
    fputs("\n      }", file);
}

static void write_json(FILE *file, const struct catalog *catalog, size_t count)
{
    static const char *const openings[] = {
        "{\n  \"offerCode\" : \"AmazonEC2\",\n  \"products\" : {\n",
        "\n  },\n  \"terms\" : {\n    \"OnDemand\" : {\n", "\n    },\n    \"Reserved\" : {\n"};
    for (size_t part = 0; part < COUNT_OF(openings); part++) {
        for (size_t n = 0; n < count; n++) {
            struct product product = nth_product(catalog, n);
            fputs(n ? ",\n" : openings[part], file);
            if (part)
                write_terms(file, &product, part == 2);
            else
                write_product(file, &product);
        }
    }
    fputs("\n    }\n  }\n}\n", file);
}

static void write_csv(FILE *file, const struct catalog *catalog, size_t count)
{
    struct buffer filler = {0};
    for (int i = 0; i < FILLER_ATTRIBUTES; i++)
        buffer_printf(&filler, ",\"%s\"", i % 2 ? "" : "Some value here");
    fprintf(file,
            "SKU,OfferTermCode,TermType,Unit,PricePerUnit,LeaseContractLength,OfferingClass,"
            "PurchaseOption,"
            "Instance Type,Operating System,Tenancy,Region Code%s,End\n",
            filler.bytes);
    for (size_t n = 0; n < count; n++) {
        struct product p = nth_product(catalog, n);
        for (int row = 0; row <= 2 * TERMS; row++)
            fprintf(file,
                    "\"%s\",\"TERMCODE%02d\",\"%s\",\"%s\",\"12.34\",\"%dyr\",\"%s\",\"%s\",\"%s\","
                    "\"%s\",\"Shared\",\"%s\"%s,\n",
                    p.sku.text, row / 2, row < 2 * TERMS ? "Reserved" : "OnDemand",
                    row % 2 ? "Quantity" : "Hrs", row < TERMS ? 1 : 3,
                    row / 2 % 6 < 3 ? "standard" : "convertible", payment_of(row / 2), p.type.text,
                    p.system, p.region.text, filler.bytes);
    }
    buffer_free(&filler);
}

double offer_file_write(const char *path, const struct catalog *catalog, bool as_csv, double bytes)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return 0;
    (as_csv ? write_csv : write_json)(
        file, catalog, (size_t)(bytes / (as_csv ? CSV_BYTES_A_PRODUCT : JSON_BYTES_A_PRODUCT)));
    double written = (double)ftello(file);
    return fclose(file) == 0 ? written : 0;
}
