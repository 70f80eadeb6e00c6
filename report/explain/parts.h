/* The figures behind an explanation's charts. Cost is here; time, memory and the roofline come
 * from chip_parts_of. */
#ifndef REPORT_EXPLAIN_PARTS_H
#define REPORT_EXPLAIN_PARTS_H

#include "report/describe/describe.h"
#include "report/workloads/workload_report.h"

/* An option's cash, cut two ways. Each adds up to its total. */
struct cost_parts {
    int64_t by_category_cents[CATEGORY_COUNT];
    int64_t by_workload_cents[MAX_WORKLOADS];
    int64_t shared_cents; /* of no one workload */
};
struct cost_parts cost_parts_of(const struct plan *plan, const struct option *option);

#endif
