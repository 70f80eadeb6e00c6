/* The layer check of `make lint`, tried on small made-up trees. */
#include "base/io/file.h"
#include "tests/support/support.h"

#define CALLS(name) "void " #name "(void); void user(void) { " #name "(); }"

static const struct {
    const char *path;
    const char *text;
    const char *complaint; /* NULL if it is allowed */
} files[] = {
    {"app/a.h", "#include \"db/store.h\"", NULL},
    {"db/a.h", "#include \"planner/catalog/offer.h\"", NULL},
    {"db/a.h", "\n#include \"planner/rank/ranking.h\"",
     "db/a.h:2: db/ may not use planner/rank/ranking.h"},
    {"base/a.h", "#include \"base/io/file.h\"", "base/ may not use base/io/file.h"},
    {"finance/a.h", "#include <report/format/table.h>", "finance/ may not use report/format"},
    {"planner/rank/a.h", "#include \"planner/ledger/ledger.h\"", NULL},
    {"planner/ledger/a.h", "#include \"planner/rank/a.h\"", "planner/ledger/ may not use"},
    {"planner/plan/a.h", "#include \"base/sheet/record.h\"", NULL},
    {"planner/plan/a.h", "#include \"base/sheet/grid.h\"", "may not use base/sheet/grid.h"},
    {"planner/plan/a.h", "#include \"base/../db/store.h\"", "may not use base/../db/store.h"},
    {"app/extra/a.h", "", "app/extra/ has no place"},

    {"app/a.c", CALLS(store_open), NULL},
    {"tui/a.c", CALLS(store_open), "tui/a.c: tui/ may not use store_open, of db/store.c"},
    {"cli/a.c", CALLS(store_open), "cli/ may not use store_open"},

    {"db/a.h", "#include <sqlite3.h>", NULL},
    {"app/a.h", "#include <sqlite3.h>", "only db may include sqlite3.h"},
    {"app/a.c", CALLS(sqlite3_step), "only db may call sqlite3_step"},
    {"cli/a.h", "#include <curses.h>", "only tui/ may include curses.h"},
    {"app/a.h", "#include <curl/curl.h>", "only pricing/ may include curl/curl.h"},
    {"planner/procure/a.h", "#include <glpk.h>", "only planner/mip/solver may include"},
    {"planner/mip/solver.c", CALLS(glp_simplex), NULL},

    {"planner/mip/solver.c", CALLS(glp_write_lp), "planner/ does no I/O, and glp_write_lp"},
    {"planner/plan/a.c", "#include <time.h>\nlong now(void) { return time(0); }",
     "planner/ does no I/O, and time"},
    {"planner/plan/a.c", "#include <math.h>\ndouble f(double x) { return log(x); }", NULL},
};

/* A source is compiled too, and its object goes beside it. */
static void add_file(const char *path, const char *text)
{
    struct error err;
    ck_assert(file_make_parents(path, &err));
    write_file(path, keep("%s\n", text));
    if (text_ends_with(path, ".c")) {
        const char *object = keep("%.*so", (int)strlen(path) - 1, path);
        ck_assert_int_eq(run_program("cc", "-c", path, "-o", object).status, 0);
    }
}

static struct outcome check_layers(void)
{
    return run_program("sh", "-c", "sh \"$0\" . $(find */ -name '*.[ch]' | sed 's,//,/,')",
                       project_path("tools/layers.sh"));
}

START_TEST(a_use_that_points_the_wrong_way_is_refused)
{
    add_file("db/store.c", "void store_open(void) {}");
    add_file(files[_i].path, files[_i].text);
    struct outcome run = check_layers();
    ck_assert_msg(run.status == (files[_i].complaint != NULL), "%s", run.err);
    if (files[_i].complaint)
        assert_contains(run.err, files[_i].complaint);
}
END_TEST

START_TEST(a_crowded_folder_is_refused)
{
    add_file("tests/planner/a.h", "");
    for (int i = 0; i < 25; i++)
        write_file(keep("tests/planner/%d.c", i), "");
    ck_assert_int_eq(check_layers().status, 0);
    write_file("tests/planner/more.c", "");
    struct outcome run = check_layers();
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "tests/planner/: more than 25 sources");
}
END_TEST

START_TEST(a_source_that_was_not_built_is_refused)
{
    add_file("db/store.c", "void store_open(void) {}");
    write_file("db/unbuilt.c", "");
    struct outcome run = check_layers();
    ck_assert_int_ne(run.status, 0);
    assert_contains(run.err, "db/unbuilt.o");
}
END_TEST

SUITE(layers)
{
    tcase_add_loop_test(tests, a_use_that_points_the_wrong_way_is_refused, 0, COUNT_OF(files));
    tcase_add_test(tests, a_crowded_folder_is_refused);
    tcase_add_test(tests, a_source_that_was_not_built_is_refused);
}
