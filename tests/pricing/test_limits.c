/* Files past each limit are refused by name, in 1 GB of memory. */
#include "tests/support/support.h"
#include "tests/support/tracked_plan.h"
#include "tools/fuzz/packing.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define RESERVES_ADDRESSES
#endif
#endif

/* AddressSanitizer reserves terabytes, and macOS has no such cap. */
#if defined(RESERVES_ADDRESSES) || defined(__SANITIZE_ADDRESS__) || defined(__APPLE__)
#define CAP ""
#else
#define CAP "ulimit -v 1000000 && "
#endif

#define TEN(text) text text text text text text text text text text
#define HUNDRED(text) TEN(TEN(text))
#define QUOTES "provider,chip,chips_per_instance,term_months,usd_per_hour\n"
#define AZURE "{\"BillingCurrency\": \"USD\", \"Items\": ["
#define SKYPILOT "InstanceType,AcceleratorName,AcceleratorCount,Price,Region\n"
#define RUNS "model,chip,gpus,seq_len\n"
#define CELL "<c><v>1</v></c>"

static struct outcome capped(const char *arguments)
{
    return run_program("sh", "-c", keep(CAP "exec \"$0\" %s", arguments), program_path());
}

static void assert_refused(const char *arguments, const char *message)
{
    struct outcome run = capped(arguments);
    ck_assert_msg(run.status == 1 && strstr(run.err, message), "'%s' is not why it gave %d: %.600s",
                  message, run.status,
                  run.err + (strlen(run.err) > 600 ? strlen(run.err) - 600 : 0));
}

static const char *text_of(struct pattern pattern)
{
    struct buffer text = {0};
    pattern_write(pattern, &text);
    const char *kept = keep("%s", text.bytes);
    buffer_free(&text);
    return kept;
}

/* clang-format off */
static const struct {
    const char *arguments;
    struct pattern file;
    const char *message;
} texts[] = {
    {"rank in", {"{", HUNDRED(" "), 42000}, "in: is larger than the limit of 4 MiB"},
    {"rank in", {"{\n\"name\": ", "[", 64}, "in:2: has more levels of nesting than the limit of 64"},
    {"rank in", {"{\n\"name\": ", "[", 63}, "in:2: not valid JSON"},
    {"rank in", {"{\"workloads\": [\n", "{\"kind\": \"capacity\"},\n", 33, "{}]}"},
     "in:34: workloads[32]: a plan holds at most 32 workloads"},
    {"model in", {"", "{\"a\":", 100000}, "in:1: has more levels of nesting than the limit of 64"},
    {"rank /dev/zero", {0}, "/dev/zero: is larger than the limit of 4 MiB"},
    {"import /dev/zero", {0}, "/dev/zero: is larger than the limit of 64 MiB"},
    {"import in", {QUOTES, HUNDRED(","), 43000}, "in:2: the row is larger than the limit of 4 MiB"},
    {"import in", {QUOTES "\"", HUNDRED("a"), 43000}, "limit of 4 MiB; is a quote left open?"},
    {"import in", {QUOTES "a,", "b", 32769}, "in:2: cell 2 is larger than the limit of 32 KiB"},
    {"import in", {QUOTES, "a,", 513}, "in:2: has more columns than the limit of 512"},
    {"import in", {QUOTES, HUNDRED("a\n"), 40000}, "in:4000001: has more rows than the limit of 4,000,000"},
    {"import in", {HUNDRED("a,a,a,a,a,") "\n", "a\n", 40000}, "has more cells than the limit of 20,000,000"},
    {"import in", {QUOTES, "b\n", 500002}, "in: has more rows of quotes than the limit of 500,000"},
    {"import in", {QUOTES, "Vendor: v@\n", 1001}, "in:1002: has more remarks that give terms than the limit of 1,000"},
    {"import in", {"provider,purchase,discount\n", "p@,on-demand,10%\n", 10001},
     "in: this import has more discounts than the limit of 10,000"},
    {"import in", {"provider,purchase,discount\n", "aws,on-demand,1.@%\n", 10000},
     "in: this import has more prices than the limit of 500,000"},
    {"import in", {"provider,instance,chip,chips\n", "p,i@,h100,8\n", 5001},
     "in: this import has more chips and instances than the limit of 5,000"},
    {"import in", {"[{", "\"k@\": 1,", 512, "\"z\": 1}]"}, "in:1: has more different keys than the limit of 512"},
    {"import in", {"[{\"a\": ", "[", 63}, "in:1: has more levels of nesting than the limit of 64"},
    {"import in", {"[{\"", "k", 32769, "\": 1}]"}, "in:1: a key is larger than the limit of 32 KiB"},
    {"import in", {"{\"notes\": \"" HUNDRED("twenty letters here ") "\", \"rows\": [", "{},", 70000, "{}]}"},
     "in:1: its text is larger than the limit of 128 MiB"},
    {"import in", {"[", HUNDRED("{},"), 43000}, "once in memory, is larger than the limit of 192 MiB"},
    {"import in", {AZURE "\"", HUNDRED("a"), 50000}, "in:1: a text is larger than the limit of 4 MiB"},
    {"import in", {AZURE "[", HUNDRED("0,"), 7000}, "once in memory, is larger than the limit of 32 MiB"},
    {"import in", {AZURE "], \"passed over\": ", "[", 64}, "in:1: has more levels of nesting than the limit of 64"},
    {"import in", {"", AZURE "]}", 20001}, "in: this import has more pages than the limit of 20,000"},
    {"import in --provider aws", {SKYPILOT, "a,b\n", 100001},
     "in: this import has more bad rows than the limit of 100,000; the first is in:2: has 2 cells"},
    {"import in --provider gcp", {SKYPILOT, "a3-highgpu-8g,,,,\n", 500001},
     "in: this import has more prices than the limit of 500,000"},
    {"predict in", {RUNS, "m,h100,8,1\n", 100001}, "in: has more runs than the limit of 100,000"},
    {"predict in", {RUNS, "m@,h100,8,1\n", 1001}, "in:1002: has more models than the limit of 1,000"},
};

static const struct {
    enum workbook_part part;
    struct pattern xml;
    const char *message;
} workbooks[] = {
    {WORKBOOK_SHEET, {"<w><row r='1048576'><c r='XFD1048576'><v>1</v></c></row></w>"},
     "in[S]:1048576: has more columns than the limit of 512"},
    {WORKBOOK_SHEET, {"<w>", "<row>" CELL "</row>", 40000, "<row><c r='SR9'><v>1</v></c></row></w>"},
     "in[S]:40001: has more cells than the limit of 20,000,000"},
    {WORKBOOK_SHEET, {"<w><row><c>", "<t>abcd</t>", 8193}, "in[S]:1: a cell is larger than the limit of 32 KiB"},
    {WORKBOOK_SHEET, {"<w><row>", "<c r='A1'><t>" HUNDRED("abcde") "</t></c>", 10000},
     "in[S]:1: the row is larger than the limit of 4 MiB"},
    {WORKBOOK_SHEET, {"", "<w>", 65}, "in: has more levels of nesting than the limit of 64"},
    {WORKBOOK_SHEET, {"<w a='", HUNDRED("a"), 43000}, "in: a tag or a text is larger than the limit of 4 MiB"},
    {WORKBOOK_SHEET, {"<w>", "<w a@='' b@='' c@=''/>", 500000}, "in: the list of its XML names is larger than the limit of 64 MiB"},
    {WORKBOOK_SHEET, {"<!DOCTYPE w [<!ENTITY a 'aa'>]><w>&a;</w>"}, "in: has a DOCTYPE"},
    {WORKBOOK_SHEET_LIST, {"<w>", "<sheet/>", 1001}, "in: has more sheets than the limit of 1,000"},
    {WORKBOOK_RELATIONS, {"<w>", "<Relationship/>", 10001}, "in: has more parts than the limit of 10,000"},
    {WORKBOOK_STRINGS, {"<w>", HUNDRED("<si/>"), 20001}, "in: has more texts than the limit of 2,000,000"},
    {WORKBOOK_STRINGS, {"<w><si>", "<t>" HUNDRED("a") "</t>", 43000}, "in: a text is larger than the limit of 4 MiB"},
};
/* clang-format on */

START_TEST(a_text_past_a_limit_is_refused)
{
    write_file("in", text_of(texts[_i].file));
    assert_refused(texts[_i].arguments, texts[_i].message);
}
END_TEST

START_TEST(a_workbook_past_a_limit_is_refused)
{
    const char *parts[WORKBOOK_PART_COUNT] = {0};
    parts[workbooks[_i].part] = text_of(workbooks[_i].xml);
    ck_assert(pack_workbook("in", parts, false));
    assert_refused("import in", workbooks[_i].message);
}
END_TEST

START_TEST(sheets_count_together)
{
    const char *parts[WORKBOOK_PART_COUNT] = {
        [WORKBOOK_SHEET] = text_of((struct pattern){"<w><row><c r='SR1'><v>1</v></c></row>",
                                                    "<row>" CELL "</row>", 100, "</w>"}),
        [WORKBOOK_SHEET_LIST] =
            text_of((struct pattern){"<w>", "<sheet name='S@' id='a'/>", 1000, "</w>"})};
    ck_assert(pack_workbook("in", parts, false));
    /* 20,000,000 / 512 is 39,062.5 rows, which is 386 sheets of 101 and 76.5 more. */
    assert_refused("import in", "in[S386]:77: has more cells than the limit");
}
END_TEST

START_TEST(merged_cells_count_as_often_as_they_show)
{
    const char *rows =
        text_of((struct pattern){"<w><row><c><t>" HUNDRED("twenty letters here ") "</t></c></row>",
                                 "<row>" CELL "</row>", 999});
    const char *parts[WORKBOOK_PART_COUNT] = {
        text_of((struct pattern){rows, "<mergeCell ref='A1:A1000'/>", 100, "</w>"})};
    ck_assert(pack_workbook("in", parts, false));
    assert_refused("import in", "its text is larger than the limit of 128 MiB");
}
END_TEST

START_TEST(a_file_that_expands_hugely_is_refused)
{
    const char *blank = text_of((struct pattern){AZURE, HUNDRED("{},"), 60000});
    ck_assert(pack_gzip("in.gz", blank, strlen(blank)));
    assert_refused("import in.gz", "in.gz: unpacks to more than the limit of 250 times its size");
    assert_refused("rank in.gz", "in.gz: is larger than the limit of 4 MiB");
    ck_assert(pack_workbook("in.xlsx", (const char *const[WORKBOOK_PART_COUNT]){blank}, true));
    assert_refused("import in.xlsx", "in.xlsx: unpacks to more than the limit of 250 times");
}
END_TEST

/* Changes the size that an archive of one member gives for it, in both places. */
static void write_zip_declaring(uint32_t size)
{
    char bytes[4096];
    const char *text = text_of((struct pattern){QUOTES, "Acme,h100,8,12,20\n", 100});
    ck_assert(pack_zip("in.zip", (const char *const[]){"a.csv", text, NULL}, true));
    FILE *file = fopen("in.zip", "rb");
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    for (size_t at = 0; at + 28 < length; at++) {
        size_t offset = !memcmp(bytes + at, "PK\3\4", 4)   ? 22
                        : !memcmp(bytes + at, "PK\1\2", 4) ? 24
                                                           : 0;
        for (size_t i = 0; offset && i < 4; i++)
            bytes[at + offset + i] = (char)(size >> 8 * i);
    }
    write_bytes("in.zip", bytes, length);
}

START_TEST(an_archive_is_held_to_what_it_declares)
{
    write_zip_declaring(100);
    assert_refused("import in.zip", "a.csv");
    write_zip_declaring((1U << 30) + 1);
    assert_refused("import in.zip", "in.zip: what it unpacks to is larger than the limit of 1 GiB");
}
END_TEST

START_TEST(an_archive_of_too_many_files_is_refused)
{
    static const char *members[2 * 10001 + 1];
    for (size_t i = 0; i + 1 < COUNT_OF(members); i++)
        members[i] = keep("%zu", i);
    ck_assert(pack_zip("in.zip", members, false));
    assert_refused("import in.zip", "in.zip: has more files than the limit of 10,000");
}
END_TEST

START_TEST(a_bill_of_too_many_commitments_is_refused)
{
    approve_a_year("");
    write_file(
        "in",
        text_of((struct pattern){
            "ProviderName,ChargePeriodStart,BilledCost,ChargeDescription,CommitmentDiscountId\n",
            "aws,2027-01-01,1,a,c@\n", 500001}));
    assert_refused("actuals year in --currency USD",
                   "in:500002: has more sums by commitment, subject and month than the limit");
}
END_TEST

START_TEST(a_packed_plan_of_too_many_values_is_refused)
{
    write_file("in.gpuplan", text_of((struct pattern){"{\"rows\": [", HUNDRED("0,"), 40000}));
    assert_refused("rank in.gpuplan", "has more values than the limit of 4,000,000");
}
END_TEST

START_TEST(what_is_just_within_a_limit_is_read)
{
    const char *header = text_of((struct pattern){"notes,", "c@,", 506, QUOTES});
    const char *note = text_of((struct pattern){header, "n", 32768});
    const char *row = text_of((struct pattern){note, ",", 507, "Acme,h100,8,12,20"});
    write_file("in", text_of((struct pattern){row, ",", 16000, "\n"}));
    assert_row(preview("in"), "provider=Acme|usd_per_hour=20.00");
}
END_TEST

START_TEST(notes_on_rows_stop_at_a_thousand)
{
    write_file("in", text_of((struct pattern){QUOTES "Acme,h100,8,12,20\n", "remark 7\n", 5000}));
    struct outcome run = capped("import in");
    ck_assert_int_eq(run.status, 0);
    assert_contains(run.err, "in:1002: the figure in this remark is not used");
    assert_lacks(run.err, "in:1003:");
    assert_contains(run.err, "there are more notes on rows than these");
}
END_TEST

START_TEST(a_long_run_of_accents_is_kept_as_it_is)
{
    struct arena arena = {0};
    const char *run = text_of((struct pattern){"e", "\u0301\u0323", 16});
    ck_assert_str_eq(text_normalise(run, &arena), run);
    ck_assert_str_eq(text_normalise("e\u0301", &arena), "\u00E9");
    arena_free(&arena);
}
END_TEST

SUITE(limits)
{
    tcase_add_loop_test(tests, a_text_past_a_limit_is_refused, 0, COUNT_OF(texts));
    tcase_add_loop_test(tests, a_workbook_past_a_limit_is_refused, 0, COUNT_OF(workbooks));
    tcase_add_test(tests, sheets_count_together);
    tcase_add_test(tests, merged_cells_count_as_often_as_they_show);
    tcase_add_test(tests, a_file_that_expands_hugely_is_refused);
    tcase_add_test(tests, an_archive_is_held_to_what_it_declares);
    tcase_add_test(tests, an_archive_of_too_many_files_is_refused);
    tcase_add_test(tests, a_bill_of_too_many_commitments_is_refused);
    tcase_add_test(tests, a_packed_plan_of_too_many_values_is_refused);
    tcase_add_test(tests, what_is_just_within_a_limit_is_read);
    tcase_add_test(tests, notes_on_rows_stop_at_a_thousand);
    tcase_add_test(tests, a_long_run_of_accents_is_kept_as_it_is);
}
