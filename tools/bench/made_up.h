/* Made-up plans and prices of the sizes that users bring. The same arguments always give the same
 * file. Each function is false if it cannot write. */
#ifndef TOOLS_BENCH_MADE_UP_H
#define TOOLS_BENCH_MADE_UP_H

#include "planner/catalog/catalog.h"

/* Quarterly training runs and growing services, by turns. Four of them over 36 months are the
 * workloads of plans/four-growing.json. */
bool made_up_plan(const char *path, int workloads, int months);
/* The service of the example chat-70b, with a different load in each hour of the week. */
bool made_up_week(const char *path, double growth_per_month);
/* A week of evenly spaced requests. */
bool made_up_log(const char *path, int requests);
/* Reservations of five chips on four terms, ten from each vendor. They differ in price, minimum,
 * maximum and prepayment. */
bool made_up_quotes(const char *path, int count);
/* The catalog's rentals over again as list prices, in other regions and at other prices. */
bool made_up_list_prices(const char *path, const struct catalog *catalog, int count);

#endif
