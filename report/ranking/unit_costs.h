/* What each workload costs, and what that is for a million tokens. */
#ifndef REPORT_RANKING_UNIT_COSTS_H
#define REPORT_RANKING_UNIT_COSTS_H

#include "planner/procure/option.h"
#include "report/format/table.h"

struct table unit_costs_table(const struct plan *plan, const struct option *option,
                              bool for_reading);
/* For the workloads that take requests of tokens. It adds nothing if there are none. */
void unit_costs_to_sentence(const struct plan *plan, const struct option *option,
                            struct buffer *out);

#endif
