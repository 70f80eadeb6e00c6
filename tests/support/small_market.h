/* A few made-up offers and plans, whose costs can be worked out on paper. */
#ifndef TESTS_SUPPORT_SMALL_MARKET_H
#define TESTS_SUPPORT_SMALL_MARKET_H

#include "tests/support/support.h"

#define HEADER                                                                                     \
    "provider,chip,chips_per_instance,purchase,term_months,upfront_usd,usd_per_hour,install_usd,"  \
    "power_kw,lead_time_weeks\n"
#define ON_DEMAND(provider, usd) provider ",h100,8,on-demand,,," #usd ",,,\n"
#define RESERVED(provider, usd) provider ",h100,8,reserved,12,," #usd ",,,\n"
#define SERVER(weeks) "shop,h100,8,owned,,240000,,60000,10," #weeks "\n"
#define POOL "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8}"
#define POOL_FOR(months) "{'kind': 'capacity', 'chip': 'h100', 'gpus': 8, 'months': " #months "}"
#define FLAT_MONEY "'assumptions': {'discount_rate': 0},"
/* A server then costs its $300,000 and nothing more. */
#define BARE_SERVER                                                                                \
    "'assumptions': {'discount_rate': 0, 'usd_per_kwh': 0, 'colo_usd_per_kw_month': 0, "           \
    "'support_share_per_year': 0, 'staff_usd_per_year': 0, 'resale_share': 0},"

/* Also saved as s.json. `more` ends with a comma. */
const char *plan_of(int months, const char *workloads, const char *more);
const struct option *ranked(const struct result *result, size_t rank);

#endif
