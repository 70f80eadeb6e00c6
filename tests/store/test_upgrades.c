/* The store's format: what a new store has, and the upgrade, tried on a made-up next format. */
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
    tcase_add_loop_test(tests, a_format_from_before_the_first_release_is_refused_untouched, 1, 4);
    tcase_add_test(tests, an_upgrade_backs_up_first_and_keeps_what_is_stored);
    tcase_add_test(tests, an_upgrade_that_fails_part_way_leaves_the_store_as_it_was);
    tcase_add_test(tests, a_new_store_takes_every_migration_and_needs_no_backup);
    tcase_add_test(tests, processes_at_once_upgrade_it_once);
}
