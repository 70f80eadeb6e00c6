/* What a workload stores and sends, and the rates for it. */
#ifndef PLANNER_SIZING_DATA_COSTS_H
#define PLANNER_SIZING_DATA_COSTS_H

#include "planner/plan/plan.h"

/* For providers with no rate on file: AWS's and Google's entry Lustre tier, and AWS's first tier.
 */
#define USUAL_STORAGE_USD_PER_GB_MONTH 0.145
#define USUAL_EGRESS_USD_PER_GB 0.09

/* What is paid for to store a workload's data with an offer. Hardware of one's own includes it. */
double data_storage_gb(const struct plan *plan, const struct offer *offer, int workload);

/* The provider's egress tier that holds the `gb`th gigabyte of a month, or NULL. Sets where the
 * next tier starts. */
const struct rate *data_egress_rate(const struct catalog *catalog, const char *provider, double gb,
                                    double *next_gb);
/* 1, or more if the rate is for a GiB. */
double data_gb_per_unit(const struct rate *rate);

#endif
