/* The store's format: what a new store has, and upgrades, from the release's format and to a
 * made-up next one. */
#include <sys/wait.h>
#include <unistd.h>

#include "db/store.h"
#include "tests/support/stores.h"
#include "tests/support/support.h"

#define RELEASED "released/store-4.sql"

/* Opens the released store with this program, and returns the format that it then has. */
static int64_t open_released_store(void)
{
    restore_dump(RELEASED);
    ck_assert_int_eq(run_here("imports").status, 0);
    run_program("sh", "-c", "rm -f " STORE ".*.backup");
    return sql("PRAGMA user_version");
}

START_TEST(a_new_store_has_the_schema_of_a_released_one)
{
    open_released_store();
    ck_assert_int_eq(run_here("imports", "--db", "new.db").status, 0);
    sqlite3 *db = NULL;
    ck_assert_int_eq(sqlite3_open(STORE, &db), SQLITE_OK);
    ck_assert_int_eq(
        sqlite3_exec(db,
                     "ATTACH 'new.db' AS new; CREATE TABLE compared AS SELECT * FROM"
                     " (SELECT name, sql FROM main.sqlite_schema WHERE name != 'compared'"
                     " UNION ALL SELECT name, sql FROM new.sqlite_schema)",
                     NULL, NULL, NULL),
        SQLITE_OK);
    sqlite3_close(db);
    ck_assert_int_ge(sql("SELECT count(DISTINCT name) FROM compared"), 15);
    ck_assert_int_eq(sql("SELECT count(*) FROM (SELECT 1 FROM compared GROUP BY name, replace(sql, "
                         "' ', '') HAVING "
                         "count(*) != 2)"),
                     0);
}
END_TEST

/* The user's offers, with all that the history of imports depends on. */
static const char *const copy_offers =
    "SELECT rowid, provider, instance, chip, chips_per_instance, purchase, term_months,"
    " upfront_usd, usd_per_hour, as_of, source, name, origin, id, notes, retired_by,"
    " former_identity, is_old, import_id, identity FROM offers WHERE import_id IS NOT NULL";

START_TEST(format_5_keeps_every_offer_of_format_4)
{
    restore_dump(RELEASED);
    sql("UPDATE offers SET is_old = 1 WHERE provider = 'cumulus'");
    sql(keep("CREATE TABLE kept AS %s", copy_offers));
    uint64_t rows = hash_of_rows(STORE);
    ck_assert_int_eq(gpuplan("quotes").status, 0);
    ck_assert_int_eq(sql("PRAGMA user_version"), 5);
    ck_assert_uint_eq(hash_of_rows(STORE ".format-4.backup"), rows);
    ck_assert_int_ge(sql("SELECT count(*) FROM kept"), 4);
    ck_assert_int_eq(sql(keep("SELECT count(*) FROM (SELECT * FROM kept EXCEPT %s)", copy_offers)),
                     0);
    ck_assert_int_eq(
        gpuplan("quotes", "add", "provider=acme", "model=llama-3.1-70b", "price=$0.70 / MTok")
            .status,
        0);
    ck_assert_int_eq(gpuplan("check").status, 0);
}
END_TEST

START_TEST(quotes_that_the_release_stored_are_not_imported_twice)
{
    restore_dump(RELEASED);
    write_file("in.csv", "provider,name,chip,chips_per_instance,purchase,usd_per_hour,notes\n"
                         "nimbus,Nimbus on demand,h100,8,on-demand,24,\u00C9galement fictif\n");
    const struct grid *counts = parse_csv(gpuplan("import", "in.csv", "--format", "csv").out);
    assert_row(counts, "added=0|already_stored=1");
}
END_TEST

/* The release took `api` as a kind of purchase, with a chip and an hourly price. */
START_TEST(an_api_quote_by_the_hour_still_opens_and_can_be_mended)
{
    restore_dump(RELEASED);
    sql("UPDATE offers SET purchase = 'api' WHERE provider = 'nimbus'");
    ck_assert_int_eq(gpuplan("check").status, 0);
    assert_row(parse_csv(gpuplan("quotes", "--format", "csv").out),
               "provider=nimbus|purchase=api|usd_per_hour=24.00");
    ck_assert_int_eq(gpuplan("quotes", "change", "2", "purchase=on-demand").status, 0);
}
END_TEST

START_TEST(a_format_from_before_the_first_release_is_refused_untouched)
{
    restore_dump(RELEASED);
    sql(keep("PRAGMA user_version = %d", _i));
    uint64_t before = hash_of_bytes(STORE);
    struct outcome run = run_here("quotes");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err,
                    keep("store.db: was written before gpuplan's first release (format %d;", _i));
    ck_assert_uint_eq(hash_of_bytes(STORE), before);
    ck_assert_uint_eq(count_files(STORE "*"), 1);
}
END_TEST

START_TEST(an_upgrade_backs_up_first_and_keeps_what_is_stored)
{
    int64_t format = open_released_store();
    uint64_t rows = hash_of_rows(STORE);
    const char *quotes = run_here("quotes", "--format", "csv").out;
    const char *ledger = run_here("export", "fy27", "-o", "-").out;
    const char *backup = keep(STORE ".format-%d.backup", (int)format);
    pretend_next_format(MADE_UP_MIGRATION);
    ck_assert_int_eq(run_here("check").status, 0);
    ck_assert_int_eq(sql("PRAGMA user_version"), format); /* a check upgrades only a copy */

    ck_assert_str_eq(run_here("quotes", "--format", "csv").out, quotes);
    ck_assert_str_eq(run_here("export", "fy27", "-o", "-").out, ledger);
    ck_assert_int_eq(sql("PRAGMA user_version"), format + 1);
    ck_assert_int_eq(sql("SELECT made_up FROM offers WHERE id = 1"), 7);
    ck_assert_uint_eq(hash_of_rows(backup), rows);
    ck_assert_int_eq(mode_of(backup), 0600);
    assert_contains(gpuplan("quotes").err, "was written by a newer gpuplan");
    ck_assert_str_eq(gpuplan("quotes", "--format", "csv", "--db", backup).out, quotes);
}
END_TEST

START_TEST(an_upgrade_that_fails_part_way_leaves_the_store_as_it_was)
{
    int64_t format = open_released_store();
    uint64_t rows = hash_of_rows(STORE);
    pretend_next_format(MADE_UP_MIGRATION "; DELETE FROM plans; DROP TABLE absent");
    struct outcome run = run_here("quotes");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "no such table: absent");
    ck_assert_int_eq(sql("PRAGMA user_version"), format);
    ck_assert_uint_eq(hash_of_rows(STORE), rows);
    ck_assert_uint_eq(count_files(STORE "*"), 1);
}
END_TEST

START_TEST(a_new_store_takes_every_migration_and_needs_no_backup)
{
    pretend_next_format(MADE_UP_MIGRATION);
    ck_assert_int_eq(run_here("imports").status, 0);
    ck_assert_int_eq(sql("SELECT count(*) FROM pragma_table_info('offers') WHERE name = 'made_up'"),
                     1);
    ck_assert_uint_eq(count_files(STORE "*"), 1);
}
END_TEST

START_TEST(processes_at_once_upgrade_it_once)
{
    enum { PROCESSES = 4 };
    int64_t format = open_released_store();
    pretend_next_format(MADE_UP_MIGRATION);
    for (int i = 0; i < PROCESSES; i++) {
        struct error err;
        if (fork() == 0)
            _exit(store_open(STORE, &err) ? 0 : 1);
    }
    for (int i = 0, status; i < PROCESSES; i++)
        ck_assert(wait(&status) > 0 && status == 0);
    ck_assert_int_eq(sql("PRAGMA user_version"), format + 1);
    ck_assert_uint_eq(count_files(STORE ".*.backup"), 1);
}
END_TEST

SUITE(upgrades)
{
    tcase_add_test(tests, a_new_store_has_the_schema_of_a_released_one);
    tcase_add_test(tests, format_5_keeps_every_offer_of_format_4);
    tcase_add_test(tests, quotes_that_the_release_stored_are_not_imported_twice);
    tcase_add_test(tests, an_api_quote_by_the_hour_still_opens_and_can_be_mended);
    tcase_add_loop_test(tests, a_format_from_before_the_first_release_is_refused_untouched, 1, 4);
    tcase_add_test(tests, an_upgrade_backs_up_first_and_keeps_what_is_stored);
    tcase_add_test(tests, an_upgrade_that_fails_part_way_leaves_the_store_as_it_was);
    tcase_add_test(tests, a_new_store_takes_every_migration_and_needs_no_backup);
    tcase_add_test(tests, processes_at_once_upgrade_it_once);
}
