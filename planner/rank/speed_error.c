#include "planner/rank/speed_error.h"

#include <math.h>

#include "planner/plan/fields.h"
#include "planner/sizing/spot.h"
#include "planner/sizing/workload_sizing.h"

double speed_error_sigma(double spread)
{
    return log(spread) / SIGMAS_IN_RANGE;
}

struct speed_error speed_error_of(const struct plan *plan, const struct assignment *a)
{
    double sigma = speed_error_sigma(
        sizing_of(plan, a->workload)->error_band(plan, a->workload, a->size->hardware, a->size));
    const struct assumptions *assumed = &plan->scenario.assumptions;
    bool is_guessed =
        plan_is_run(plan, a->workload) &&
        !field_given(field_find(SECTION_ASSUMPTIONS, "whole_run_share"), &plan->scenario, NULL);
    return (struct speed_error){
        hypot(sigma * sqrt(assumed->shared_error_share),
              is_guessed ? speed_error_sigma(assumed->whole_run_spread) : 0),
        sigma * sqrt(1 - assumed->shared_error_share)};
}

/* A run of T hours is made of u L T pairs of a spell and a wait, at an up share u and a loss rate
 * L. Both are exponential, and each spell is taken to lose the same work, leaving a useful share g.
 * By the renewal-reward theorem, T then has a relative variance of
 * ((1 - u)^2 + (1 / g - u)^2) / (u L T). The odds are the probes', since a provider's band says
 * nothing of waiting. */
static double waiting_sigma(const struct plan *plan, const struct purchase *spot,
                            const struct assignment *a)
{
    struct spot_odds odds =
        spot_odds_in_plan(plan, NULL,
                          lot_round_up(offer_lot(spot->offer),
                                       offer_instances_for(spot->offer, a->size->held_chips)));
    double goodput =
        spot_outlook_of(plan, spot->offer, a->workload, a->size, a->size->held_chips).goodput;
    return hypot(1 - odds.up_share, 1 / goodput - odds.up_share) /
           sqrt(odds.up_share * odds.losses_per_hour * a->hours);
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
        sigma = hypot(sigma, waiting_sigma(plan, purchase, a));
    }
    return erfc(log(allowed / hours) / sigma / sqrt(2)) / 2;
}
