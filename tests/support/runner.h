/* How a file of tests joins the run, and how a test leaves it. */
#ifndef TESTS_SUPPORT_RUNNER_H
#define TESTS_SUPPORT_RUNNER_H

#include <check.h>

typedef void suite_filler(TCase *tests);
void runner_add_suite(const char *name, suite_filler *fill);

/* `SUITE(costs) { tcase_add_test(tests, ...); }` ends each file of tests. */
#define SUITE(name)                                                                                \
    static void fill_suite(TCase *tests);                                                          \
    __attribute__((constructor)) static void add_suite(void)                                       \
    {                                                                                              \
        runner_add_suite(#name, fill_suite);                                                       \
    }                                                                                              \
    static void fill_suite(TCase *tests)

/* Ends the test, which is counted as skipped for lack of `what`. */
_Noreturn void skip_without(const char *what);

#endif
