#include "planner/rank/speed_error.h"

#include <math.h>

#include "planner/sizing/spot.h"
#include "planner/sizing/workload_sizing.h"

struct speed_error speed_error_of(const struct plan *plan, const struct assignment *a)
{
    double sigma = error_band_sigma(
        sizing_of(plan, a->workload)->error_band(plan, a->workload, a->size->hardware, a->size));
    double shared_share = plan->scenario.assumptions.shared_error_share;
    return (struct speed_error){hypot(sigma * sqrt(shared_share),
                                      plan_is_run(plan, a->workload) ? plan->whole_run_sigma : 0),
                                sigma * sqrt(1 - shared_share)};
}

/* Where on-demand can fill in, a run that falls behind moves to it, and only its speed matters. */
double deadline_miss_chance(const struct plan *plan, const struct purchase *purchase,
                            const struct assignment *a)
{
    const struct job *job = &plan->jobs.items[a->workload];
    struct speed_error error = speed_error_of(plan, a);
    double allowed =
        job->hours -
        (job->repeats ? 0 : plan_hours(plan, job->first_month, a->first_month - job->first_month));
    double sigma = hypot(error.shared_sigma, error.own_sigma);
    double hours = a->size->hours;
    if (offer_is_spot(purchase->offer) && !purchase->offer->facts.on_demand) {
        hours = a->hours;
        sigma =
            hypot(sigma, spot_waiting_sigma(plan, purchase->offer, a->workload, a->size, hours));
    }
    return error_band_tail_share(log(allowed / hours) / sigma);
}
