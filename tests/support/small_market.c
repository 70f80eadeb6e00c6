#include "tests/support/small_market.h"

const char *plan_of(int months, const char *workloads, const char *more)
{
    const char *plan = keep("{'start': '2027-01', 'horizon_months': %d, %s 'only': {'providers': "
                            "['acme', 'bolt', 'core', 'shop']}, 'workloads': [%s]}",
                            months, more, workloads);
    write_file("s.json", json_of(plan));
    return plan;
}

const struct option *ranked(const struct result *result, size_t rank)
{
    ck_assert_uint_le(rank, result->ranking.options.count);
    return &result->ranking.options.items[rank - 1];
}
