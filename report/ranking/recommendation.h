/* What stands behind the recommendation, and what could change it. */
#ifndef REPORT_RANKING_RECOMMENDATION_H
#define REPORT_RANKING_RECOMMENDATION_H

#include "planner/rank/ranking.h"

/* Each adds whole sentences, not wrapped. The ranking is not empty. */
void recommendation_reasons(const struct ranking *ranking, struct lines *out);
/* The few of those that a memo does not give elsewhere. */
void recommendation_case(const struct ranking *ranking, struct lines *out);

/* "traffic" */
const char *uncertainty_name(enum uncertainty uncertainty);
/* "is 30% lower" */
struct label uncertainty_change(enum uncertainty uncertainty, double factor);

#endif
