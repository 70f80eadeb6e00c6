/* Quotes in .xlsx workbooks. */
#include <xlsxwriter.h>
#include <zip.h>

#include "tests/support/support.h"

static lxw_format *shown_as(lxw_workbook *book, const char *code)
{
    lxw_format *format = workbook_add_format(book);
    format_set_num_format(format, code);
    return format;
}

static void put_row(lxw_worksheet *sheet, lxw_row_t row, const char *cells)
{
    const struct grid_row *parsed = parse_csv(cells)->items;
    for (size_t i = 0; i < parsed->count; i++)
        worksheet_write_string(sheet, row, (lxw_col_t)i, parsed->cells[i], NULL);
}

static void write_vendor_book(void)
{
    lxw_workbook *book = workbook_new("in.xlsx");
    put_row(workbook_add_worksheet(book, "Cover"), 0, "Our proposal");
    lxw_worksheet *sheet = workbook_add_worksheet(book, "Prices");
    put_row(sheet, 2, "Vendor,GPU,Term,Price per GPU-hour,Prepay,Valid until");
    put_row(sheet, 3, ",H100,1 yr");
    put_row(sheet, 4, ",H200,2 yr");
    put_row(sheet, 6, "Old,H100,1 yr,9");
    worksheet_merge_range(sheet, 3, 0, 4, 0, "Acme", NULL);
    worksheet_write_number(sheet, 3, 3, 2.125, shown_as(book, "[$€-407] #,##0.00"));
    worksheet_write_number(sheet, 3, 4, 0.07, shown_as(book, "0%"));
    worksheet_write_datetime(sheet, 3, 5, &(lxw_datetime){2027, 2, 1},
                             shown_as(book, "dd/mm/yyyy"));
    worksheet_write_formula_num(sheet, 4, 3, "=1.1*3", shown_as(book, "$#,##0.00;[Red]-$#,##0.00"),
                                1.1 * 3);
    worksheet_set_row_opt(sheet, 6, 15, NULL, &(lxw_row_col_options){.hidden = 1});
    sheet = workbook_add_worksheet(book, "Costs");
    put_row(sheet, 0, "Vendor,GPU,Term,$/GPU/hr");
    put_row(sheet, 1, "Secret,H100,1 yr,1.5");
    worksheet_hide(sheet);
    ck_assert_int_eq(workbook_close(book), LXW_NO_ERROR);
}

START_TEST(cells_are_read_as_they_show)
{
    write_vendor_book();
    const struct grid *rows = preview("in.xlsx", "--rate", "EUR=1.2");
    ck_assert_uint_eq(rows->count, 3);
    assert_row(rows, "provider=Acme|chip=h100|usd_per_hour=20.40|prepay_share=0.07|valid_until="
                     "2027-02-01|source=in.xlsx[Prices] row 4");
    assert_row(rows, "provider=Acme|chip=h200|usd_per_hour=26.40|original_currency=");
    const char *said = gpuplan("import", "in.xlsx").err;
    assert_contains(said, "in.xlsx[Prices]:4: Price per GPU-hour: EUR needs an exchange rate");
    assert_contains(said, "in.xlsx[Prices]:7: the row is hidden");
    assert_contains(said, "in.xlsx[Costs]: the sheet is hidden");
    assert_contains(gpuplan("import", "in.xlsx", "--sheet", "Rates").err,
                    "has no sheet 'Rates'; it has Cover, Prices");
}
END_TEST

static void write_zip(const char *path, const char *const *members)
{
    zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (; *members; members += 2)
        zip_file_add(zip, members[0], zip_source_buffer(zip, members[1], strlen(members[1]), 0), 0);
    ck_assert_int_eq(zip_close(zip), 0);
}

#define INLINE(text) "<x:c t='inlineStr'><x:is><x:r><x:t>" text "</x:t></x:r></x:is></x:c>"

/* Prefixed names, inline strings, no cell references, and the 1904 calendar. */
#define STYLES                                                                                     \
    "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[$$-1009]0.00'/>"                     \
    "<numFmt numFmtId='165' formatCode='0.00\\ [$kr-41D]'/>"                                       \
    "<numFmt numFmtId='166' formatCode='0.00\\ &quot;kr&quot;'/></numFmts>"                        \
    "<cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/>"       \
    "<xf numFmtId='166'/></cellXfs></styleSheet>"

static void write_bare_book(const char *price_cell)
{
    write_zip("in.xlsx",
              (const char *const[]){
                  "xl/workbook.xml",
                  "<workbook><workbookPr date1904='1'/><sheets><sheet name='S' "
                  "r:id='a'/></sheets></workbook>",
                  "xl/_rels/workbook.xml.rels",
                  "<Relationships><Relationship Id='a' Type='x/worksheet' "
                  "Target='/xl/s.xml'/></Relationships>",
                  "xl/styles.xml", STYLES, "xl/s.xml",
                  keep("<x:worksheet><x:row>" INLINE("Vendor") INLINE("GPU") INLINE("Term") INLINE(
                           "Expires") INLINE("$/GPU/hr") "</x:row><x:row>" INLINE("A_x0026_B")
                           INLINE("H100") "<x:c><x:v>12</x:v></x:c><x:c "
                                          "s='1'><x:v>44956</x:v></x:c>%s</x:row></x:worksheet>",
                       price_cell),
                  NULL});
}

START_TEST(other_writers_workbooks_are_read)
{
    write_bare_book("<x:c><x:v>2.2999999999999998</x:v></x:c>");
    assert_row(preview("in.xlsx"),
               "provider=A&B|term_months=12|usd_per_hour=18.40|valid_until=2027-01-31");
    write_bare_book("<x:c s='2'><x:v>3</x:v></x:c>");
    assert_row(preview("in.xlsx", "--rate=CAD=0.75"), "usd_per_hour=18.00");
    write_bare_book("<x:c s='3'><x:v>22</x:v></x:c>");
    assert_contains(gpuplan("import", "in.xlsx").err, "'22 SEK' and its heading give units");
    write_bare_book("<x:c s='4'><x:v>22</x:v></x:c>");
    assert_contains(gpuplan("import", "in.xlsx").err, "'22 kr' and its heading give units");
    write_bare_book("<x:c><x:f>1+1</x:f></x:c>");
    assert_contains(gpuplan("import", "in.xlsx").err,
                    "in.xlsx:2: $/GPU/hr: '#FORMULA NOT CALCULATED'");
    write_bare_book("<x:c>");
    assert_contains(gpuplan("import", "in.xlsx").err, "in.xlsx: the workbook is damaged");
}
END_TEST

START_TEST(a_zipped_catalog_takes_its_provider_from_its_member)
{
    write_zip("catalog.zip",
              (const char *const[]){"aws.csv",
                                    "instance_name,location,price,gpu_count,gpu_name,spot\np5."
                                    "48xlarge,us-west-1,60,8,H100,False\n",
                                    NULL});
    assert_row(preview("catalog.zip"), "provider=aws|region=us-west-1|usd_per_hour=60.00");
}
END_TEST

START_TEST(the_template_is_a_workbook_that_names_every_column)
{
    ck_assert_int_eq(gpuplan("template", "quotes", "-o", "ask.xlsx").status, 0);
    const char *said = gpuplan("import", "ask.xlsx").err;
    assert_contains(said, "ask.xlsx[quotes]:1: has a header but no offers");
    assert_lacks(said, "ignored");
}
END_TEST

SUITE(workbooks)
{
    tcase_add_test(tests, cells_are_read_as_they_show);
    tcase_add_test(tests, other_writers_workbooks_are_read);
    tcase_add_test(tests, a_zipped_catalog_takes_its_provider_from_its_member);
    tcase_add_test(tests, the_template_is_a_workbook_that_names_every_column);
}
