/* What stands behind the recommendation, and what could change it. */
#ifndef REPORT_DECISION_H
#define REPORT_DECISION_H

#include "planner/ranking.h"

/* Each adds whole sentences, not wrapped. The ranking is not empty. */
void decision_reasons(const struct ranking *ranking, struct lines *out);
/* The quotes that are worth asking for. */
void decision_advice(const struct ranking *ranking, struct lines *out);

/* "traffic" */
const char *doubt_name(enum doubt doubt);

#endif
