/* Kills, full disks, read-only and damaged stores, and several processes at once. */
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/io/file.h"
#include "tests/support/stores.h"
#include "tests/support/support.h"

#define RELEASED "released/store-4.sql"

enum { MAX_TRIALS = 16 };

static void write_quotes(const char *path, const char *vendor, int count)
{
    struct buffer text = {0};
    buffer_printf(&text, "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour\n");
    for (int i = 0; i < count; i++)
        buffer_printf(&text, "%s%d,h100,8,reserved,12,%d.%02d\n", vendor, i, 16 + i / 100, i % 100);
    write_file(path, text.bytes);
    buffer_free(&text);
}

static void copy_file(const char *from, const char *to)
{
    ck_assert_int_eq(run_program("cp", from, to).status, 0);
}

static void open_released_store(void)
{
    restore_dump(RELEASED);
    ck_assert_int_eq(gpuplan("imports").status, 0);
}

static const struct {
    const char *dump; /* NULL for no store */
    const char *words[7];
    bool migrates;
} changes[] = {
    {RELEASED, {"import", "quotes.csv"}},
    {RELEASED, {"undo", "1"}},
    {RELEASED, {"quotes", "change", "1", "prepay=10%"}},
    {RELEASED, {"plans", "save", "lora-8b", "research", "--replace"}},
    {RELEASED, {"approve", "research", "--name", "again"}},
    {RELEASED, {"plans", "withdraw", "fy27"}},
    {RELEASED, {"imports"}, .migrates = true},
    {NULL, {"imports"}}, /* a first use */
};

static void set_store_back(void)
{
    glob_t found = {0};
    glob(STORE "*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        remove(found.gl_pathv[i]);
    globfree(&found);
    if (file_exists("before.db"))
        copy_file("before.db", STORE);
}

/* What the next command finds, once it has rolled back or migrated as it must. */
static uint64_t rows_found(void)
{
    struct outcome run = run_unforked("imports");
    ck_assert_msg(run.status == 0, "%s", run.err);
    return hash_of_rows(STORE);
}

static void assert_struck(enum fault_kind kind, struct outcome run)
{
    ck_assert_msg(run.status == (kind == FAULT_KILL ? 128 + SIGKILL : 1), "%d: %s", run.status,
                  run.err);
    if (kind == FAULT_FULL_DISK) {
        assert_contains(run.err, "store.db");
        assert_contains(run.err, "disk is full");
    }
}

/* Strikes at steps spread from the first to the last. A change ends with its journal's deletion. */
static void strike_throughout(int change, enum fault_kind kind)
{
    write_quotes("quotes.csv", "vendor", 200);
    if (changes[change].dump) {
        restore_dump(changes[change].dump);
        rows_found();
        copy_file(STORE, "before.db");
    }
    if (changes[change].migrates)
        pretend_next_format(MADE_UP_MIGRATION);
    uint64_t before = rows_found();
    int steps = 0;
    set_store_back();
    ck_assert_int_eq(
        run_with_fault((struct fault){kind, INT32_MAX}, changes[change].words, &steps).status, 0);
    uint64_t after = rows_found();
    ck_assert((after == before) == text_equal(changes[change].words[0], "imports"));
    ck_assert_int_gt(steps, 2);
    int trials = int_min(steps, MAX_TRIALS);
    for (int trial = 0; trial < trials; trial++) {
        struct fault fault = {kind, 1 + trial * (steps - 1) / (trials - 1)};
        set_store_back();
        assert_struck(kind, run_with_fault(fault, changes[change].words, NULL));
        if (count_files(STORE "-journal"))
            ck_assert_int_eq(mode_of(STORE "-journal"), 0600);
        ck_assert_msg(rows_found() == before, "step %d of %d changed the store", fault.step, steps);
    }
    ck_assert_int_eq(run_with_fault((struct fault){0}, changes[change].words, NULL).status, 0);
    ck_assert_uint_eq(rows_found(), after);
}

START_TEST(a_kill_at_any_step_leaves_the_store_as_it_was)
{
    strike_throughout(_i, FAULT_KILL);
}
END_TEST

START_TEST(a_disk_that_fills_at_any_step_is_named_and_nothing_changes)
{
    strike_throughout(_i, FAULT_FULL_DISK);
}
END_TEST

START_TEST(a_limit_on_file_size_stops_an_import_and_a_pack_with_a_message)
{
    open_released_store();
    write_quotes("quotes.csv", "vendor", 5000);
    write_file("mine.gpuplan", "the old one");
    uint64_t before = hash_of_rows(STORE);
    const char *script = "ulimit -f $1; shift; exec \"$0\" \"$@\"";
    const char *blocks = keep("%d", (int)sql("PRAGMA page_count") * PAGE_BYTES / 512);
    struct outcome run =
        run_program("sh", "-c", script, program_path(), blocks, "import", "quotes.csv");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "nothing was stored");
    ck_assert_uint_eq(rows_found(), before);
    run = run_program("sh", "-c", script, program_path(), "2", "plans", "pack", "research", "-o",
                      "mine.gpuplan");
    assert_contains(run.err, "mine.gpuplan: cannot write");
    ck_assert_str_eq(read_file("mine.gpuplan"), "the old one");
}
END_TEST

#define as_user(...)                                                                               \
    run_with_fault((struct fault){FAULT_NOT_ROOT}, (const char *const[]){__VA_ARGS__, NULL}, NULL)

static const struct {
    mode_t file_mode;
    mode_t folder_mode;
    bool is_of_older_format;
} barred[] = {{0444, 0777, false}, {0666, 0555, false}, {0444, 0555, true}};

START_TEST(a_read_only_store_is_read_and_refuses_changes)
{
    restore_dump(RELEASED);
    if (barred[_i].is_of_older_format)
        pretend_next_format(MADE_UP_MIGRATION);
    write_quotes("quotes.csv", "vendor", 1);
    uint64_t before = hash_of_bytes(STORE);
    run_program("true"); /* its outputs' files can then be used again in a folder that is barred */
    ck_assert(chmod("quotes.csv", 0644) == 0 && chmod(STORE, barred[_i].file_mode) == 0 &&
              chmod(".", barred[_i].folder_mode) == 0);
    assert_contains(as_user("quotes").out, "cirrus");
    ck_assert_int_eq(as_user("rank", "lora-8b").status, 0);
    ck_assert_int_eq(as_user("check").status, 0);
    assert_contains(as_user("import", "quotes.csv").err, "store or its folder is read-only");
    struct outcome run = as_user("plans", "save", "lora-8b", "mine");
    ck_assert_int_eq(chmod(".", 0700), 0);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "store or its folder is read-only");
    ck_assert_uint_eq(hash_of_bytes(STORE), before);
}
END_TEST

static void spoil_page(int page, uint64_t *state)
{
    unsigned char bytes[PAGE_BYTES] = {0};
    for (size_t i = 0; page % 2 && i < sizeof bytes; i++)
        bytes[i] = (unsigned char)random_below(state, 256);
    FILE *file = fopen(STORE, "r+b");
    ck_assert(file && fseek(file, (long)page * PAGE_BYTES, SEEK_SET) == 0 &&
              fwrite(bytes, sizeof bytes, 1, file) == 1 && fclose(file) == 0);
}

static const char *const readers[][5] = {{"quotes", "--format", "csv"},
                                         {"export", "fy27", "-o", "-"}};

/* A command that reads the spoilt page is refused, and one that does not gives its usual output. */
START_TEST(a_spoilt_page_is_found_and_never_gives_other_figures)
{
    open_released_store();
    sql("VACUUM"); /* so that every page is in use */
    copy_file(STORE, "before.db");
    bool is_read[COUNT_OF(readers)][MAX_PAGES] = {0};
    const char *sound[COUNT_OF(readers)];
    for (size_t r = 0; r < COUNT_OF(readers); r++)
        sound[r] = run_noting_pages(readers[r], is_read[r]).out;
    int pages = (int)sql("PRAGMA page_count");
    uint64_t state = 8;
    for (int page = _i; page < pages; page += 3) {
        copy_file("before.db", STORE);
        spoil_page(page, &state);
        uint64_t spoilt = hash_of_bytes(STORE);
        for (size_t r = 0; r < COUNT_OF(readers); r++) {
            struct outcome run = run_words_unforked(readers[r]);
            ck_assert_msg(run.status == is_read[r][page], "%s, page %d: %s", readers[r][0], page,
                          run.err);
            assert_presence(run.err, "restore a backup", is_read[r][page]);
            ck_assert_str_eq(run.out, is_read[r][page] ? "" : sound[r]);
        }
        struct outcome check = run_unforked("check");
        ck_assert_msg(check.status == 1, "page %d passed the check", page);
        assert_contains(check.err, "restore a backup");
        ck_assert_uint_eq(hash_of_bytes(STORE), spoilt);
    }
}
END_TEST

START_TEST(a_store_that_is_cut_short_is_refused)
{
    static const int lost_bytes[] = {1, PAGE_BYTES, 5 * PAGE_BYTES + 100};
    open_released_store();
    ck_assert_int_eq(truncate(STORE, sql("PRAGMA page_count") * PAGE_BYTES - lost_bytes[_i]), 0);
    assert_contains(gpuplan("rank", "research").err, "the store is damaged");
    assert_contains(gpuplan("check").err, "the store is damaged");
}
END_TEST

START_TEST(processes_at_once_all_land_their_changes)
{
    restore_dump(RELEASED);
    for (int i = 1; i <= 4; i++)
        write_quotes(keep("%d.csv", i), keep("vendor%d-", i), 100);
    int64_t quotes = sql("SELECT count(DISTINCT id) FROM offers WHERE origin = 'quote'");
    const char *script =
        "try() { \"$0\" \"$@\" >/dev/null 2>>said || echo \"failed: $*\"; }; for i in 1 2 3 4; do "
        "try import $i.csv & try plans save lora-8b plan$i & try rank lora-8b & done; wait";
    struct outcome run = run_program("sh", "-c", script, program_path());
    ck_assert_msg(!run.out[0], "%s%s", run.out, read_file("said"));
    ck_assert_int_eq(sql("SELECT count(DISTINCT id) FROM offers WHERE origin = 'quote'"),
                     quotes + 400);
    ck_assert_int_eq(sql("SELECT count(*) FROM plans WHERE name LIKE 'plan%'"), 4);
    ck_assert_int_eq(gpuplan("check").status, 0);
}
END_TEST

START_TEST(of_several_saves_under_one_name_one_lands_and_the_rest_are_told)
{
    const char *script =
        "for i in 1 2 3 4 5 6; do (\"$0\" plans save lora-8b ours --set tokens=${i}B 2>>said && "
        "printf $i) & done; wait";
    struct outcome run = run_program("sh", "-c", script, program_path());
    ck_assert_uint_eq(strlen(run.out), 1);
    assert_contains(gpuplan("plans", "show", "ours").out, keep("\"%sB\"", run.out));
    ck_assert_str_eq(run_program("grep", "-c", "-e", "--replace", "said").out, "5\n");
}
END_TEST

SUITE(mishaps)
{
    tcase_add_loop_test(tests, a_kill_at_any_step_leaves_the_store_as_it_was, 0, COUNT_OF(changes));
    tcase_add_loop_test(tests, a_disk_that_fills_at_any_step_is_named_and_nothing_changes, 0,
                        COUNT_OF(changes));
    tcase_add_test(tests, a_limit_on_file_size_stops_an_import_and_a_pack_with_a_message);
    tcase_add_loop_test(tests, a_read_only_store_is_read_and_refuses_changes, 0, COUNT_OF(barred));
    tcase_add_loop_test(tests, a_spoilt_page_is_found_and_never_gives_other_figures, 0, 3);
    tcase_add_loop_test(tests, a_store_that_is_cut_short_is_refused, 0, 3);
    tcase_add_test(tests, processes_at_once_all_land_their_changes);
    tcase_add_test(tests, of_several_saves_under_one_name_one_lands_and_the_rest_are_told);
}
