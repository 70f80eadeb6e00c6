/* The hours and the energy of what an option buys. Holdings are not in it. */
#ifndef PLANNER_PROCURE_FOOTPRINT_H
#define PLANNER_PROCURE_FOOTPRINT_H

#include "planner/procure/option.h"

/* Each is NAN where it is not known, as for a per-token service. */
struct footprint {
    double usd_per_gpu_hour; /* the present value over the discounted hours that are paid for */
    double usd_per_used_gpu_hour; /* and over those at work */
    double committed_use_share;   /* of the hours that are committed or owned */
    double kw;                    /* rated, at the most */
    double mwh;                   /* with cooling */
    double tonnes_co2;
};

struct footprint footprint_of(const struct plan *plan, const struct option *option);

#endif
