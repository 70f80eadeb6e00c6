/* The business case, the workbook and the approval memo. */
#include <signal.h>
#include <sys/resource.h>

#include "app/analysis/answers.h"
#include "app/plans/export.h"
#include "report/approval/documents.h"
#include "report/describe/describe.h"
#include "tests/support/cells.h"
#include "tests/support/random_plans.h"
#include "tests/support/support.h"

/* For 36 months from 2027, which have 26,304 hours. With no running costs, owning costs $360,000
 * less $120,000 of resale; reserving, $263,040; and on-demand, $526,080. */
#define OFFERS                                                                                     \
    "provider,instance,chip,chips_per_instance,purchase,term_months,upfront_usd,usd_per_hour,"     \
    "install_usd,power_kw,lead_time_weeks,as_of,source\n"                                          \
    "acme,box,h100,8,owned,,300000,,60000,10,0,2026-12-01,their letter\n"                          \
    "bolt,node,h100,8,reserved,36,0,10,,,,2026-11-02,their mail\n"                                 \
    "cirrus,vm,h100,8,on-demand,,,20,,,,2026-12-03,their site\n"
#define ASSUMED                                                                                    \
    "'start': '2027-01', 'horizon_months': 36, 'assumptions': {'discount_rate': 0, "               \
    "'resale_share': 0.4, 'usd_per_kwh': 0, 'colo_usd_per_kw_month': 0, "                          \
    "'support_share_per_year': 0, 'staff_usd_per_year': 0}"
#define PLAN                                                                                       \
    "{" ASSUMED ", 'only': {'providers': ['acme', 'bolt', 'cirrus']}, 'workloads': [{'name': "     \
    "'lab', 'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"

static const char *const files[] = {"out.xlsx", "out.html", "out.md"};

static bool save_as(struct export_request request, const char *path, struct error *err)
{
    request.layout = export_layout_for(path, err);
    return request.layout && export_save(&request, path, err);
}

static const struct app *ranking_app; /* that made the results below, and answers their questions */

static const struct result *ranked(const char *offers, const char *scenario)
{
    ranking_app = open_app(offers);
    return rank_with(ranking_app, scenario);
}

static void save_all(const struct result *result, int rank, enum interval by)
{
    struct book book = option_book(&result->plan, &result->ranking.options.items[rank - 1]);
    struct error err;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        ck_assert_msg(save_as(
                          (struct export_request){
                              .app = ranking_app, .by = by, .book = &book, .result = result},
                          files[i], &err),
                      "%s", err.cause);
    book_free(&book);
}

static int64_t cents_at(const struct cells *cells, const char *sheet, const char *label,
                        const char *heading)
{
    return llround(100 * cells_cross(cells, sheet, label, heading)->number);
}

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(the_workbook_of_a_purchase_has_its_figures)
{
    save_all(ranked(OFFERS, PLAN), 1, BY_YEAR);
    struct cells cells = cells_read("out.xlsx");
    ck_assert_int_eq(cents_at(&cells, "Summary", "Requested", "USD"), 36000000);
    ck_assert_int_eq(cents_at(&cells, "Summary", "Resale (forecast)", "USD"), -12000000);
    ck_assert_int_eq(cents_at(&cells, "Budget", "resale", "FY2029"), -12000000);
    ck_assert_int_eq(cents_at(&cells, "Statement", "Book value", "FY2028"), 21600000);
    /* 36 of 60 months leave $144,000, which is sold for $120,000. */
    ck_assert_int_eq(cents_at(&cells, "Depreciation", "Total", "Depreciation"), 21600000);
    ck_assert_int_eq(cents_at(&cells, "Depreciation", "Total", "Disposals (forecast)"), 14400000);
    ck_assert_int_eq(cents_at(&cells, "Depreciation", "Total", "Gain on disposal (forecast)"),
                     -2400000);
    ck_assert_int_eq(cents_at(&cells, "Orders", "acme", "Signed now"), 36000000);
    ck_assert_int_eq(cents_at(&cells, "Options", "Costs 9.6% more.", "Over the one requested"),
                     2304000);
    ck_assert_int_eq(cents_at(&cells, "Options", "Costs 119.2% more.", "Total"), 52608000);
    ck_assert_double_eq(cells_cross(&cells, "Assumptions", "resale_share", "Value")->number, 0.4);
    ck_assert_int_eq(cents_at(&cells, "Prices", "bolt", "Price"), 1000);
    assert_contains(cells_cross(&cells, "Prices", "bolt", "Source")->text, "their mail");
    const struct cell *as_of = cells_cross(&cells, "Prices", "bolt", "As of");
    ck_assert(as_of->is_date);
    ck_assert_double_eq(as_of->number, 46328); /* 2026-11-02; 2026-01-01 is day 46,023 */
    ck_assert_ptr_nonnull(cells_cross(&cells, "Budget", "Total", "FY2027")->formula);
    cells_free(&cells);
}
END_TEST

static int members_with(const char *path, const char *folder, const char *part)
{
    struct input input;
    struct archive archive = {0};
    struct error err;
    int count = 0;
    ck_assert(input_open(&input, path, &err) && archive_open(&archive, &input, &err));
    for (size_t i = 0; archive_member(&archive, i); i++) {
        struct input member;
        struct buffer text = {0};
        ck_assert(archive_unpack(&archive, archive_member(&archive, i), path, &member, &err) &&
                  input_read_rest(&member, SIZE_MAX / 2, &text, &err));
        count += text_starts_with(archive_member(&archive, i), folder) && strstr(text.bytes, part);
        buffer_free(&text);
        input_close(&member);
    }
    archive_close(&archive);
    input_close(&input);
    return count;
}

START_TEST(the_tables_are_frozen_and_the_charts_hold_their_data)
{
    save_all(ranked(OFFERS, PLAN), 1, BY_MONTH);
    int sheets = members_with("out.xlsx", "xl/worksheets/", "<sheetData>");
    ck_assert_int_eq(members_with("out.xlsx", "xl/worksheets/", "state=\"frozen\""), sheets - 1);
    ck_assert_int_eq(members_with("out.xlsx", "xl/charts/", "<c:v>360000</c:v>"), 2);
    ck_assert_int_eq(members_with("out.xlsx", "xl/charts/", "<c:v>263040</c:v>"), 1);
}
END_TEST

START_TEST(the_memo_makes_the_case)
{
    /* Reserving has paid $255,600 by 2029-11, so owning passes it only with the sale. */
    static const char *const parts[] = {"Approve $360k for option 1: Buy 1 box (8 H100) from acme",
                                        "The exact request is $360,000.00.",
                                        "the net cost is $240k",
                                        "This is the recommended option: the first of 3",
                                        "2, h100, reserved 36m",
                                        "The $360k paid on order, until delivery",
                                        "Costs 9.6% more.",
                                        "They cross in 2029-12, month 36",
                                        "only through the resale",
                                        "-$120k",
                                        "Hold 8 h100, from 2027-01 to 2029-12",
                                        "With no resale it costs $360k",
                                        "Resale: 40%.",
                                        "2026-12-01",
                                        "their letter",
                                        "Cumulative cost",
                                        "Monthly spend",
                                        "Approved by"};
    save_all(ranked(OFFERS, PLAN), 1, BY_MONTH);
    const char *html = read_file("out.html");
    const char *markdown = read_file("out.md");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_contains(html, parts[i]);
        assert_contains(markdown, parts[i]);
    }
    assert_contains(markdown, "\n| FY2028 | 0 | 0 | 0 | $72.0k |\n");
    ck_assert_int_eq(count_of(html, "<svg"), 2);
    ck_assert_int_eq(count_of(html, "<script") + count_of(html, "src=") + count_of(html, "href=") +
                         count_of(html, "url("),
                     0);
}
END_TEST

START_TEST(the_memo_tells_of_a_tie_a_lease_and_the_fiscal_year)
{
    save_all(ranked(OFFERS "delta,box,h100,8,owned,,300000,,60000,10,0,2026-12-01,a call\n",
                    "{'start': '2027-01', 'horizon_months': 36, 'assumptions': {'financing': "
                    "'lease'}, 'finance': {'fiscal_year_start': 4}, 'only': {'providers': "
                    "['acme', 'delta']}, 'workloads': [{'kind': 'capacity', 'chip': 'h100', "
                    "'gpus': 8}]}"),
             1, BY_YEAR);
    const char *memo = read_file("out.md");
    assert_contains(memo, "It ties with option 2");
    assert_contains(memo, "It is costed as a lease");
    assert_contains(memo, "FY2027 ends with 2027-03.");
}
END_TEST

START_TEST(quotes_with_long_names_are_told_apart)
{
    save_all(ranked("provider,name,chip,chips_per_instance,purchase,usd_per_hour\n"
                    "acme,Proposal of December A,h100,8,on-demand,20\n"
                    "acme,Proposal of December B,h100,8,on-demand,21\n",
                    "{'only': {'providers': ['acme']}, 'workloads': [{'kind': 'capacity', "
                    "'chip': 'h100', 'gpus': 8}]}"),
             1, BY_YEAR);
    assert_contains(read_file("out.md"), "Proposal of December A");
    assert_contains(read_file("out.md"), "Proposal of December B");
}
END_TEST

START_TEST(an_option_that_is_not_first_says_so)
{
    static const char rank_note[] = "This is not the recommended option: it ranks 2 of 3.";
    save_all(ranked(OFFERS, PLAN), 2, BY_MONTH);
    ck_assert_int_eq(members_with("out.xlsx", "xl/", rank_note), 1);
    ck_assert_int_eq(members_with("out.xlsx", "xl/", "nothing to depreciate"), 1);
    for (size_t i = 1; i < COUNT_OF(files); i++) {
        const char *memo = read_file(files[i]);
        assert_contains(memo, "Approve $263k for option 2");
        assert_contains(memo, rank_note);
        assert_contains(memo, "it costs $23.0k (9.6%) more in present value");
        assert_contains(memo, "Ranks first. Costs 8.8% less.");
        assert_contains(memo, "Have this reviewed as a lease");
        assert_lacks(memo, "it saves");
    }
}
END_TEST

START_TEST(a_plan_with_nothing_to_buy_or_compare_still_exports)
{
    save_all(ranked(OFFERS, "{" ASSUMED ", 'holdings': [{'chip': 'h100', 'gpus': 8}], 'workloads': "
                            "[{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"),
             1, BY_MONTH);
    struct cells cells = cells_read("out.xlsx");
    ck_assert_double_eq(cells_cross(&cells, "Summary", "Requested", "USD")->number, 0);
    cells_free(&cells);
    assert_contains(read_file("out.md"), "Approve $0.00 for option 1");
    assert_lacks(read_file("out.html"), "nan");
}
END_TEST

static void check_formulas(const struct cells *cells)
{
    int formulas = 0;
    for (const struct cell *cell = cells->items; cell < cells->items + cells->count; cell++) {
        if (!cell->formula)
            continue;
        formulas++;
        ck_assert_msg(fabs(cells_work_out(cells, cell) - cell->number) < 0.001,
                      "%s: %s is not %.2f", cell->sheet, cell->formula, cell->number);
    }
    ck_assert_int_gt(formulas, 30);
}

/* Of the option that is asked for. A quote's share of the work may follow its first sentence. */
static const char *verdict_of(const struct cells *cells, const struct option *option)
{
    const char *start = option->rank == 1 ? "Requested, and recommended." : "Requested.";
    for (const struct cell *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (cell->text && text_equal(cell->sheet, "Options") &&
            strncmp(cell->text, start, strlen(start)) == 0)
            return cell->text;
    ck_abort_msg("no verdict starts with '%s'", start);
    return "";
}

static void check_totals(const struct book *book, const struct option *option)
{
    struct cells cells = cells_read("out.xlsx");
    const char *currency = book->head.currency;
    int64_t total = 0;
    int64_t requested = 0;
    int64_t expense = 0;
    for (const struct book_row *row = book->rows.items; row < book->rows.items + book->rows.count;
         row++) {
        total += row->reported_cash_cents;
        expense += text_equal(row->category, "contingency") ? 0 : row->reported_cash_cents;
        requested += text_equal(row->category, "resale") ? 0 : row->reported_cash_cents;
    }
    check_formulas(&cells);
    ck_assert_int_eq(cents_at(&cells, "Summary", "Requested", currency), requested);
    ck_assert_int_eq(cents_at(&cells, "Summary", "Total cash", currency), total);
    ck_assert_int_eq(cents_at(&cells, "Summary", "Total expense", currency), expense);
    ck_assert_int_eq(cents_at(&cells, "Ledger", "Total", keep("Cash (%s)", currency)), total);
    ck_assert_int_eq(cents_at(&cells, "Budget", "Total", "Total"), total);
    ck_assert_int_eq(cents_at(&cells, "Expense", "Total", "Total"), expense);
    ck_assert_int_eq(cents_at(&cells, "Statement", "Cash", "Total"), total);
    ck_assert_int_eq(cents_at(&cells, "Options", verdict_of(&cells, option), "Total"),
                     option->totals.total_cents);
    cells_free(&cells);
    assert_contains(read_file("out.html"),
                    keep("The exact request is %s.", book_amount(book, requested).text));
    const char *total_row = strstr(read_file("out.md"), "| **Total** |");
    ck_assert_ptr_nonnull(total_row);
    assert_contains(total_row, keep("**%s**", documents_rounded(book, requested).text));
    assert_contains(total_row, keep("**%s**", documents_rounded(book, expense).text));
}

START_TEST(every_total_is_the_ledgers_and_every_formula_gives_its_value)
{
    uint64_t seed = 2029;
    ranking_app = open_app(random_offers(&seed));
    int owned = 0;
    for (int trial = 0; trial < 6; trial++) {
        const struct result *result = rank_with(ranking_app, random_plan(&seed, trial));
        for (size_t i = (size_t)trial % 2; i < result->ranking.options.count; i += 2) {
            const struct option *option = &result->ranking.options.items[i];
            struct book book = option_book(&result->plan, option);
            save_all(result, option->rank, (enum interval)(i % INTERVAL_COUNT));
            check_totals(&book, option);
            book_free(&book);
            owned += option->lead->purchase == PURCHASE_OWNED;
        }
    }
    ck_assert_int_gt(owned, 3);
}
END_TEST

START_TEST(a_loan_in_another_currency_comes_to_nothing)
{
    ck_assert_int_eq(gpuplan("export", "serve-deepseek", "--set", "financing=loan", "--set",
                             "purchase=owned", "--set", "start=2027-07", "--set",
                             "currency=EUR=1.1", "-o", "out.xlsx")
                         .status,
                     0);
    struct cells cells = cells_read("out.xlsx");
    ck_assert_int_lt(
        llround(cells_at(&cells, "Statement",
                         cells_find(&cells, "Statement", "Loans and time to pay")->row, 2)
                    ->number),
        0);
    ck_assert_int_eq(cents_at(&cells, "Summary", "Loans and time to pay", "EUR"), 0);
    cells_free(&cells);
}
END_TEST

static const struct {
    const char *json;
    const char *cell;
    const char *html;
    const char *markdown;
} hostile[] = {
    {"=1+1", "=1+1", ">=1+1<", "| =1+1 |"},
    {"<b>&amp;", "<b>&amp;", ">&#60;b&#62;&#38;amp;<", "| &lt;b\\>\\&amp; |"},
    {"a|`b`*c*[d](e)", "a|`b`*c*[d](e)", ">a|`b`*c*[d](e)<", "| a\\|\\`b\\`\\*c\\*\\[d\\](e) |"},
    {"a\\u001b[2J\\nb", "a?[2J b", ">a?[2J b<", "| a?\\[2J b |"},
    {"_x0041_\\uffff", "_x0041_?", ">_x0041_", "| \\_x0041\\_"},
};

START_TEST(a_hostile_name_stays_text)
{
    const char *name = hostile[_i].json;
    const struct result *result =
        ranked(OFFERS, keep("{'name': '%s', " ASSUMED
                            ", 'only': {'providers': ['acme']}, 'workloads': [{'name': '%s', "
                            "'cost_centre': '%s', 'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}",
                            name, name, name));
    save_all(result, 1, BY_MONTH);
    struct cells cells = cells_read("out.xlsx");
    ck_assert_ptr_null(cells_find(&cells, "Summary", hostile[_i].cell)->formula);
    ck_assert_ptr_null(cells_find(&cells, "Ledger", hostile[_i].cell)->formula);
    ck_assert_ptr_null(cells_find(&cells, "Cost centres", hostile[_i].cell)->formula);
    check_formulas(&cells);
    cells_free(&cells);
    const char *html = run_program("cat", "out.html").out;
    const char *markdown = run_program("cat", "out.md").out;
    assert_contains(html, hostile[_i].html);
    assert_contains(markdown, hostile[_i].markdown);
    ck_assert_int_eq(count_of(html, "<b>"), 4); /* the headline figures */
    ck_assert_int_eq(count_of(html, "\033") + count_of(markdown, "\033") + count_of(markdown, "<"),
                     0);
}
END_TEST

START_TEST(a_hostile_vendor_stays_text)
{
    save_all(ranked("provider,instance,chip,chips_per_instance,purchase,term_months,usd_per_"
                    "hour,name,source\n"
                    "=1+1,<i>,h100,8,reserved,36,8,<i>`q`,<i>|x\n",
                    "{" ASSUMED
                    ", 'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}]}"),
             1, BY_YEAR);
    struct cells cells = cells_read("out.xlsx");
    ck_assert_str_eq(cells_cross(&cells, "Orders", "=1+1", "Item")->text, "<i>");
    cells_free(&cells);
    assert_contains(read_file("out.html"), "Reserve 8 H100 at =1+1 for 36 months (&#60;i&#62;`q`)");
    assert_lacks(read_file("out.html"), "<i>");
    assert_contains(read_file("out.md"), "&lt;i\\>\\|x");
    assert_lacks(read_file("out.md"), "<i");
}
END_TEST

/* The last limit is above the workbook's size, but under that of its ledger before packing. */
static const struct {
    const char *path;
    rlim_t max_bytes;
} cramped[] = {{"out.html", 2000}, {"out.md", 2000}, {"out.xlsx", 2000}, {"out.xlsx", 70000}};

START_TEST(a_failed_write_leaves_the_old_file_whole)
{
    const struct result *result = ranked(
        NULL, "{'horizon_months': 36, 'only': {'purchase': ['owned']}, "
              "'workloads': [{'kind': 'capacity', 'chip': 'h100', 'gpus': 8, 'start_month': 12}]}");
    struct book book = option_book(&result->plan, result->ranking.options.items);
    struct rlimit limit;
    struct error err;
    write_file(cramped[_i].path, "the old one");
    ck_assert_ptr_nonnull(freopen("said.txt", "w", stderr));
    const char *before = run_program("ls", "-A").out;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){cramped[_i].max_bytes, limit.rlim_max});
    bool ok = save_as((struct export_request){.app = ranking_app, .book = &book, .result = result},
                      cramped[_i].path, &err);
    setrlimit(RLIMIT_FSIZE, &limit);
    book_free(&book);
    ck_assert(!ok);
    ck_assert_str_eq(err.file, cramped[_i].path);
    fflush(stderr);
    ck_assert_str_eq(read_file("said.txt"), "");
    ck_assert_str_eq(read_file(cramped[_i].path), "the old one");
    ck_assert_str_eq(run_program("ls", "-A").out, before);
}
END_TEST

/* Only what the record's table describes. */
static void *copy_records(const struct record_type *type, const void *records, size_t count,
                          struct arena *arena)
{
    char *copies = arena_zeroed(arena, count + 1, type->size);
    for (size_t at = 0; at < count * type->size; at += type->size)
        for (size_t c = 0; c < type->column_count; c++)
            record_set(&type->columns[c], copies + at,
                       record_get(&type->columns[c], (const char *)records + at));
    return copies;
}

START_TEST(a_business_case_gives_the_same_files_from_its_records_and_without_its_ranking)
{
    const struct result *kept = ranked(OFFERS, PLAN);
    struct error err;
    struct arena arena = {0};
    struct result *gone = app_rank(ranking_app, &kept->plan.scenario, RANK_BEST, &err);
    struct book book = option_book(&gone->plan, gone->ranking.options.items);
    struct business_case business_case =
        case_with_answers(ranking_app, gone, gone->ranking.options.items);
    struct business_case copy = business_case;
    result_free(gone);
#define COPY(part)                                                                                 \
    copy.part##s.items =                                                                           \
        copy_records(&case_##part##_record, copy.part##s.items, copy.part##s.count, &arena)
    COPY(note);
    COPY(option);
    COPY(point);
    COPY(workload);
    COPY(assumption);
    COPY(price);
    COPY(term);
    COPY(bid);
    save_all(kept, 1, BY_MONTH);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *later = keep("later-%s", files[i]);
        ck_assert(!save_as((struct export_request){.book = &book}, later, &err));
        ck_assert(
            save_as((struct export_request){.book = &book, .business_case = &copy}, later, &err));
        ck_assert_int_eq(run_program("cmp", files[i], later).status, 0);
    }
    arena_free(&arena);
    business_case_free(&business_case);
    book_free(&book);
}
END_TEST

SUITE(documents)
{
    tcase_add_test(tests, the_workbook_of_a_purchase_has_its_figures);
    tcase_add_test(tests, the_tables_are_frozen_and_the_charts_hold_their_data);
    tcase_add_test(tests, the_memo_makes_the_case);
    tcase_add_test(tests, the_memo_tells_of_a_tie_a_lease_and_the_fiscal_year);
    tcase_add_test(tests, quotes_with_long_names_are_told_apart);
    tcase_add_test(tests, an_option_that_is_not_first_says_so);
    tcase_add_test(tests, a_plan_with_nothing_to_buy_or_compare_still_exports);
    tcase_add_test(tests, every_total_is_the_ledgers_and_every_formula_gives_its_value);
    tcase_add_test(tests, a_loan_in_another_currency_comes_to_nothing);
    tcase_add_loop_test(tests, a_hostile_name_stays_text, 0, COUNT_OF(hostile));
    tcase_add_test(tests, a_hostile_vendor_stays_text);
    tcase_add_loop_test(tests, a_failed_write_leaves_the_old_file_whole, 0, COUNT_OF(cramped));
    tcase_add_test(tests,
                   a_business_case_gives_the_same_files_from_its_records_and_without_its_ranking);
}
