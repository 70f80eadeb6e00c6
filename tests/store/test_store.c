/* The store and its built-in catalog. */
#include "db/store.h"
#include "report/catalog/catalog_tables.h"
#include "tests/support/stores.h"
#include "tests/support/support.h"

#define QUOTE "provider,chip,chips_per_instance,purchase,usd_per_hour\nacme,h100,8,on-demand,20\n"

START_TEST(first_use_creates_a_marked_private_store)
{
    open_app(NULL);
    ck_assert_int_eq(mode_of(STORE), 0600);
    ck_assert_int_eq(sql("PRAGMA application_id"), 'G' << 24 | 'P' << 16 | 'U' << 8 | 'P');
    ck_assert_int_eq(sql("PRAGMA user_version"), 5);
}
END_TEST

START_TEST(every_built_in_row_is_loaded)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    ck_assert_uint_eq(catalog->chips.count,
                      parse_csv(read_file(project_path("db/catalog/chips.csv")))->count - 1);
    size_t built_in = 0;
    for (size_t i = 0; i < catalog->offers.count; i++)
        built_in += catalog->offers.items[i].origin == ORIGIN_BUILT_IN;
    ck_assert_uint_eq(built_in,
                      parse_csv(read_file(project_path("db/catalog/offers.csv")))->count - 1);
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        struct error err;
        ck_assert_msg(offer_check(offer, &err), "%s: %s", offer->instance, err.cause);
        ck_assert(offer->facts.hardware && (offer->facts.instance || offer->facts.estimate) &&
                  offer->as_of.day && offer->source[0]);
    }
}
END_TEST

START_TEST(the_catalog_holds_dense_rates_and_says_what_cannot_be_ranked)
{
    const struct catalog *catalog = &open_app(NULL)->catalog;
    ck_assert_double_eq(catalog_chip(catalog, "h100")->tflops_bf16, 989);
    ck_assert_double_eq(catalog_chip(catalog, "H200")->tflops_bf16, 989);
    ck_assert_double_eq(catalog_chip(catalog, "b200")->tflops_fp8, 4500);
    assert_contains(
        keep("%s", chip_unranked_reason(catalog, catalog_chip(catalog, "cerebras-wse3")).text),
        "no dense 16-bit rate");
    assert_contains(
        keep("%s", chip_unranked_reason(catalog, catalog_chip(catalog, "groq-lpu")).text),
        "no link rate");
    assert_contains(keep("%s", chip_unranked_reason(catalog, catalog_chip(catalog, "gaudi3")).text),
                    "no price");
    ck_assert_str_eq(keep("%s", chip_unranked_reason(catalog, catalog_chip(catalog, "gb300")).text),
                     "");
}
END_TEST

START_TEST(a_newer_catalog_replaces_only_built_in_rows)
{
    size_t offers = open_app(QUOTE)->catalog.offers.count;
    sql("UPDATE offers SET usd_per_hour = 1 WHERE provider = 'aws'");
    sql("DELETE FROM offers WHERE provider = 'gcp'");
    sql("UPDATE settings SET value = 1 WHERE name = 'catalog_hash'");
    ck_assert_uint_eq(open_app(NULL)->catalog.offers.count, offers);
    ck_assert_int_eq(sql("SELECT count(*) FROM offers WHERE usd_per_hour = 1"), 0);
    ck_assert_int_eq(sql("SELECT usd_per_hour FROM offers WHERE provider = 'acme'"), 20000000);
}
END_TEST

START_TEST(an_older_program_leaves_a_newer_catalog_alone)
{
    open_app(NULL);
    sql("DELETE FROM offers WHERE provider = 'gcp'");
    sql("UPDATE settings SET value = 999999");
    open_app(NULL);
    ck_assert_int_eq(sql("SELECT count(*) FROM offers WHERE provider = 'gcp'"), 0);
}
END_TEST

static void assert_refused(const char *message)
{
    struct error err;
    ck_assert(!store_open("store.db", &err));
    assert_contains(keep("%s", error_describe(&err).text), message);
}

START_TEST(other_files_are_refused_untouched)
{
    write_file("store.db", "These are somebody's notes, and they are long enough to look at.\n");
    assert_refused("store.db: is not a gpuplan store");
    assert_contains(read_file("store.db"), "somebody's notes");
    remove("store.db");
    sql("CREATE TABLE recipes (name)");
    assert_refused("store.db: is another program's database");
    ck_assert_int_eq(sql("SELECT count(*) FROM sqlite_schema"), 1);
}
END_TEST

START_TEST(a_newer_format_is_refused_untouched)
{
    open_app(NULL);
    sql("PRAGMA user_version = 99");
    uint64_t before = hash_of_bytes(STORE);
    assert_refused("was written by a newer gpuplan");
    assert_contains(gpuplan("check").err, "was written by a newer gpuplan");
    assert_contains(gpuplan("plans", "save", "lora-8b", "mine").err, "upgrade to open it");
    ck_assert_uint_eq(hash_of_bytes(STORE), before);
    ck_assert_uint_eq(count_files(STORE "*"), 1);
}
END_TEST

START_TEST(a_program_that_is_running_stops_writing_once_a_newer_one_has_migrated)
{
    struct error err;
    const struct app *app = open_app(NULL);
    sql("PRAGMA user_version = 99");
    ck_assert(!store_begin(app->store, &err));
    assert_contains(err.cause, "was written by a newer gpuplan");
}
END_TEST

START_TEST(several_first_uses_at_once_all_succeed)
{
    struct outcome run = run_program(
        "sh", "-c",
        "for i in 1 2 3 4; do (\"$0\" prices --format csv | grep -vc ^market,) & done; wait",
        program_path());
    ck_assert_str_eq(run.err, "");
    ck_assert_int_eq(sql("SELECT count(*) FROM offers") + 1, strtol(run.out, NULL, 10));
}
END_TEST

SUITE(store)
{
    tcase_add_test(tests, first_use_creates_a_marked_private_store);
    tcase_add_test(tests, every_built_in_row_is_loaded);
    tcase_add_test(tests, the_catalog_holds_dense_rates_and_says_what_cannot_be_ranked);
    tcase_add_test(tests, a_newer_catalog_replaces_only_built_in_rows);
    tcase_add_test(tests, an_older_program_leaves_a_newer_catalog_alone);
    tcase_add_test(tests, other_files_are_refused_untouched);
    tcase_add_test(tests, a_newer_format_is_refused_untouched);
    tcase_add_test(tests, a_program_that_is_running_stops_writing_once_a_newer_one_has_migrated);
    tcase_add_test(tests, several_first_uses_at_once_all_succeed);
}
