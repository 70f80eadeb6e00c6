/* What the reports of the kinds that end by a deadline have in common. */
#ifndef REPORT_WORKLOADS_RUN_ITEMS_H
#define REPORT_WORKLOADS_RUN_ITEMS_H

#include "report/workloads/workload_report.h"

/* For one run. */
double days_allowed(const struct plan *plan, int workload);
/* Adds the time of one run, whose `basis` says how it is worked out, and what may hold it up. */
void explain_run_time(struct explanation *e, struct placement at, struct label basis);

#endif
