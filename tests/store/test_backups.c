/* `gpuplan backup` and `gpuplan check`. */
#include <signal.h>
#include <sys/stat.h>

#include "tests/support/stores.h"
#include "tests/support/support.h"

#define RELEASED "released/store-4.sql"

START_TEST(a_backup_is_private_and_brings_back_what_was_lost)
{
    restore_dump(RELEASED);
    umask(0);
    const char *ledger = gpuplan("export", "fy27", "-o", "-").out;
    assert_contains(gpuplan("backup").err, STORE "." TEST_TODAY ".backup");
    const char *backup = STORE "." TEST_TODAY ".backup";
    ck_assert_int_eq(mode_of(backup), 0600);
    ck_assert_uint_eq(hash_of_rows(backup), hash_of_rows(STORE));
    ck_assert_int_eq(gpuplan("plans", "withdraw", "fy27").status, 0);
    ck_assert_int_eq(gpuplan("export", "fy27", "-o", "-").status, 1);
    ck_assert_int_eq(run_program("cp", backup, STORE).status, 0);
    ck_assert_str_eq(gpuplan("export", "fy27", "-o", "-").out, ledger);
}
END_TEST

START_TEST(a_backup_replaces_nothing)
{
    restore_dump(RELEASED);
    write_file("notes", "mine");
    assert_contains(gpuplan("backup", "notes").err, "notes: exists");
    ck_assert_str_eq(read_file("notes"), "mine");
    ck_assert_int_eq(gpuplan("backup", STORE).status, 1);
    ck_assert_int_eq(gpuplan("backup", "-").status, 2);
    assert_contains(gpuplan("backup", "nowhere/copy.db").err, "cannot create the backup");
    ck_assert_int_eq(mkdir("safe", 0700), 0);
    assert_contains(gpuplan("backup", "safe").err, "safe/" STORE "." TEST_TODAY ".backup");
    assert_contains(gpuplan("backup", "safe/").err, "safe/" STORE "." TEST_TODAY "-2.backup");
    ck_assert_uint_eq(count_files("safe/*"), 2);
}
END_TEST

START_TEST(a_backup_is_whole_or_absent)
{
    static const char *const words[] = {"backup", "copy.db", NULL};
    setenv("TMPDIR", ".", 1);
    restore_dump(RELEASED);
    assert_contains(run_with_fault((struct fault){FAULT_FULL_DISK, 3}, words, NULL).err,
                    "copy.db: cannot write the backup");
    ck_assert_uint_eq(count_files("copy.db*"), 0);
    ck_assert_int_eq(run_with_fault((struct fault){FAULT_KILL, 3}, words, NULL).status,
                     128 + SIGKILL);
    ck_assert_uint_eq(count_files("copy.db*"), 0);
    ck_assert_uint_eq(count_files("gpuplan-*"), 0);
}
END_TEST

START_TEST(neither_command_makes_a_store)
{
    assert_contains(gpuplan("backup").err, "cannot find a store");
    assert_contains(gpuplan("check").err, "cannot find a store");
    ck_assert_uint_eq(count_files("*"), 0);
}
END_TEST

START_TEST(a_check_counts_what_is_there_and_warns_of_an_open_store)
{
    restore_dump(RELEASED);
    struct outcome run = gpuplan("check");
    assert_contains(run.err, "is whole: 2 saved plans, 1 approved plan, 3 quotes and 3 imports");
    assert_lacks(run.err, "warning");
    ck_assert_int_eq(chmod(STORE, 0644), 0);
    run = gpuplan("check", "--format", "csv");
    ck_assert_int_eq(run.status, 0);
    assert_contains(run.out, "warning,");
    assert_contains(run.out, "is open to other users");
}
END_TEST

static const struct {
    const char *sql;
    const char *finding;
} damages[] = {
    {"UPDATE plans SET scenario = substr(scenario, 1, 40) WHERE name = 'research'",
     "saved plan 'research'"},
    {"UPDATE approvals SET total_cents = total_cents + 1", "approved plan 'fy27'"},
    {"UPDATE approvals SET document = substr(document, 1, 9000)", "approved plan 'fy27'"},
    {"UPDATE offers SET prepay_share = 7 WHERE id = 1", "prepay_share"},
    {"DELETE FROM imports WHERE id = 1", "belong to no import"},
};

START_TEST(a_check_names_what_is_damaged)
{
    restore_dump(RELEASED);
    sql("DROP TRIGGER approvals_stay");
    sql(damages[_i].sql);
    struct outcome run = gpuplan("check");
    ck_assert_int_eq(run.status, 1);
    assert_contains(keep("%s%s", run.out, run.err), damages[_i].finding);
    assert_contains(run.err, "restore a backup");
}
END_TEST

SUITE(backups)
{
    tcase_add_test(tests, a_backup_is_private_and_brings_back_what_was_lost);
    tcase_add_test(tests, a_backup_replaces_nothing);
    tcase_add_test(tests, a_backup_is_whole_or_absent);
    tcase_add_test(tests, neither_command_makes_a_store);
    tcase_add_test(tests, a_check_counts_what_is_there_and_warns_of_an_open_store);
    tcase_add_loop_test(tests, a_check_names_what_is_damaged, 0, COUNT_OF(damages));
}
