/* Each short way through a ranking, against the long way. */
#include "tests/support/random_plans.h"
#include "tests/support/support.h"

START_TEST(totals_kept_from_the_choice_of_size_are_the_ledgers)
{
    uint64_t seed = (uint64_t)_i + 1;
    const struct result *result = rank_offers(
        random_offers(&seed),
        keep("{'horizon_months': 12, 'workloads': [{'kind': 'training', 'model': "
             "'llama-3.1-8b', 'method': 'lora', 'tokens': '%dB', 'deadline_days': 200}]}",
             2 + 150 * _i));
    ck_assert_uint_gt(result->ranking.options.count, 50);
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        ck_assert_int_eq(sum_ledger(result, option).cash, option->totals.total_cents);
    }
}
END_TEST

SUITE(shortcuts)
{
    tcase_add_loop_test(tests, totals_kept_from_the_choice_of_size_are_the_ledgers, 0, 3);
}
