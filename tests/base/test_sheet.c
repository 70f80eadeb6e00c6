/* The one reader of tables. */
#include "base/io/file.h"
#include "base/sheet/sheet.h"
#include "tests/support/support.h"

#define HEADER "provider,usd_per_hour,upfront_usd,as_of"

static const char *const savings[] = {
    HEADER "\nZürich,2.49,1500,2027-01-31\n",
    "\xEF\xBB\xBF\"provider\",usd_per_hour,upfront_usd,as_of\r\nZürich,2.49,1500,2027-01-31",
    HEADER "\rZ\xFCrich,2.49,1500,2027-01-31\r",
    "sep=;\nProvider;USD per hour;Upfront USD;As of\nZürich;2,49;1.500;31.01.2027\n",
    "provider\tusd_per_hour\tupfront_usd\tas_of\n Zürich \t$2.49\t\"1,500\"\t1/31/2027\n",
    "Quotes,,,\n,,,\n" HEADER
    ",,\n\nZürich,2.49,1500,\"Jan 31, 2027\",,\n,,,\nPrices exclude tax,,,\n",
    "as_of,upfront_usd,usd_per_hour,provider,notes\n46418,1.5e3,2.490,Zürich,\"two\nlines\"\n",
};

static struct offer read_only_row(struct sheet *sheet)
{
    struct offer offer;
    struct error err;
    ck_assert_msg(sheet_open(sheet, "in.csv", &offer_record, &err) &&
                      sheet_read(sheet, 0, &offer, &err),
                  "%s", error_describe(&err).text);
    ck_assert_uint_eq(sheet->grid.count, 1);
    return offer;
}

START_TEST(an_ordinary_file_reads_like_a_clean_one)
{
    struct sheet sheet;
    write_file("in.csv", savings[_i]);
    struct offer offer = read_only_row(&sheet);
    ck_assert_str_eq(offer.provider, "Zürich");
    ck_assert_int_eq(offer.hourly_micros, 2490000);
    ck_assert_int_eq(offer.upfront_micros, 1500000000);
    ck_assert_int_eq(offer.as_of.day, date_from_parts(2027, 1, 31).day);
    ck_assert(offer.term_months == BLANK && isnan(offer.prepay_share));
    sheet_close(&sheet);
}
END_TEST

static const struct {
    const char *text;
    const char *message;
} faults[] = {
    {"", "in.csv: is empty"},
    {HEADER "\n\n\na,call us,,\n", "in.csv:4: usd_per_hour: 'call us' is not a number"},
    {HEADER "\na,-2,,\n", "in.csv:2: usd_per_hour: '-2' is not between 0 and"},
    {HEADER "\na,\"2.49,,\nb,1,,\n", "in.csv:2: cell 2 opens a quote that is never closed"},
    {HEADER "\n19\" rack,2,,\n", "in.csv:2: cell 1 has a stray"},
    {HEADER "\na,2,49,0,2027-01-01\n", "in.csv:2: has 5 cells where the header has 4"},
    {HEADER "\na,2,,01/02/2027\n", "in.csv:2: as_of: '01/02/2027' could be"},
    {"provider;usd_per_hour\na;1.234\n",
     "in.csv:2: usd_per_hour: '1.234' could be a fraction or thousands"},
    {"provider,prepay_share\na,20\n", "in.csv:2: prepay_share: '20' is not a share"},
    {"provider,term_months\na,1.5\n", "in.csv:2: term_months: '1.5' is not a whole number"},
    {"provider,chip,Chip\na,b,c\n", "in.csv:1: the header has two columns named 'chip'"},
    {"PK\3\4", "in.csv: is a workbook"},
};

START_TEST(a_fault_names_its_file_row_and_cause)
{
    struct sheet sheet;
    struct offer offer;
    struct error err;
    write_file("in.csv", faults[_i].text);
    ck_assert(!sheet_open(&sheet, "in.csv", &offer_record, &err) ||
              !sheet_read(&sheet, 0, &offer, &err));
    assert_contains(keep("%s", error_describe(&err).text), faults[_i].message);
    sheet_close(&sheet);
}
END_TEST

SUITE(sheet)
{
    tcase_add_loop_test(tests, an_ordinary_file_reads_like_a_clean_one, 0, COUNT_OF(savings));
    tcase_add_loop_test(tests, a_fault_names_its_file_row_and_cause, 0, COUNT_OF(faults));
}
