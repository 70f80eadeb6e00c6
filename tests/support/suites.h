/* Every suite. tests/test_NAME.c defines add_NAME_suite. */
#ifndef TESTS_SUPPORT_SUITES_H
#define TESTS_SUPPORT_SUITES_H

#include "tests/support/support.h"

/* clang-format off */
#define EACH_SUITE(X) \
    X(values) \
    X(sheet) \
    X(scenario) \
    X(store) \
    X(backups) \
    X(mishaps) \
    X(released) \
    X(plans) \
    X(approvals) \
    X(diff) \
    X(packs) \
    X(import) \
    X(quotes) \
    X(workbooks) \
    X(limits) \
    X(mutations) \
    X(feeds) \
    X(samples) \
    X(history) \
    X(update) \
    X(models) \
    X(sizing) \
    X(queueing) \
    X(search) \
    X(shortcuts) \
    X(physics) \
    X(configs) \
    X(predict) \
    X(costs) \
    X(contracts) \
    X(owning) \
    X(spot) \
    X(demand) \
    X(traces) \
    X(mixes) \
    X(holdings) \
    X(financing) \
    X(services) \
    X(breakeven) \
    X(trials) \
    X(sweeps) \
    X(plan_limits) \
    X(remedies) \
    X(ranking) \
    X(properties) \
    X(exports) \
    X(documents) \
    X(focus) \
    X(actuals) \
    X(install) \
    X(cli) \
    X(tutorial) \
    X(screen) \
    X(screen_approvals) \
    X(screen_rank) \
    X(screen_actuals) \
    X(screen_random) \
    X(screen_explain) \
    X(screen_prices) \
    X(screen_large) \
    X(screen_sharing) \
    X(screen_plans) \
    X(screen_budget)
/* clang-format on */

#define DECLARE_SUITE(name) void add_##name##_suite(SRunner *runner);
EACH_SUITE(DECLARE_SUITE)

#endif
