/* What an option comes to in each of a plan's cases. */
#ifndef REPORT_RANKING_CASES_H
#define REPORT_RANKING_CASES_H

#include "base/io/json_writer.h"
#include "planner/rank/ranking.h"
#include "report/format/table.h"

/* The option has cases. */
void cases_to_sentence(const struct plan *plan, const struct option *option, struct buffer *out);
/* `expected_present_value_usd` and `cases`, which is empty if the plan has none. */
void cases_to_json(const struct plan *plan, const struct option *option, struct json_writer *json);
/* For people a row for each size of the commitment, and else for each size and case. */
struct table ladder_table(const struct ranking *ranking, bool for_reading);

#endif
