/* A ranking as JSON and as tables, for programs and spreadsheets. `top` limits the options. */
#ifndef REPORT_RANKING_RANKING_DATA_H
#define REPORT_RANKING_RANKING_DATA_H

#include "planner/rank/ranking.h"
#include "report/format/table.h"

void ranking_write_json(const struct ranking *ranking, size_t top, FILE *stream);
/* The members of one option, in an object that the caller has begun. */
void option_write_json(const struct plan *plan, const struct option *option,
                       struct json_writer *json);

struct table ranking_table(const struct ranking *ranking, size_t top);
struct table rejections_table(const struct ranking *ranking);

#endif
