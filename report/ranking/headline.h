/* What a ranking leads with: the total, what is signed now, how sure that is, and what to buy. */
#ifndef REPORT_RANKING_HEADLINE_H
#define REPORT_RANKING_HEADLINE_H

#include "planner/rank/ranking.h"
#include "report/format/table.h"

/* Adds two paragraphs, of a line each at 80 columns for a plain plan; or one, if there is no
 * option. */
void headline_of(const struct ranking *ranking, struct lines *out);
/* A row for each purchase. Past `most_rows`, the last row sums the rest. */
struct table purchases_table(const struct plan *plan, const struct option *option, int most_rows);

#endif
