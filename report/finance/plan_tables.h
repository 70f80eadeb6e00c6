/* A short description of a plan, and tables that compare two plans. */
#ifndef REPORT_FINANCE_PLAN_TABLES_H
#define REPORT_FINANCE_PLAN_TABLES_H

#include "planner/rank/ranking.h"
#include "report/format/table.h"

/* "serve llama-3.1-70b at 50 requests/s" */
void workload_in_words(const struct workload *workload, struct buffer *out);
/* All the workloads, with semicolons between. */
void workloads_in_words(const struct scenario *scenario, struct buffer *out);

/* Each table has a row's name, then a column for each plan. */
enum { SIDES = 2 };
/* The fields that differ. Workloads pair up by name, and those left over by kind. */
struct table plan_differences(const struct scenario *const plans[SIDES]);
/* What the recommendations cost. A fourth column has the second less the first. A ranking may be
 * NULL. */
struct table plan_outcomes(const struct ranking *const rankings[SIDES]);
/* The best option of each kind of purchase that either plan can use. */
struct table plan_kinds(const struct ranking *const rankings[SIDES]);

#endif
