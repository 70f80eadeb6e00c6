#include "planner/sizing/spot.h"

#include <math.h>

#include "planner/perf/memory.h"
#include "planner/plan/fields.h"

static const struct {
    double instances;
    struct spot_odds odds;
} measured[] = {{1, {0.77, 0.24}}, {8, {0.59, 0.52}}, {16, {0.44, 0.69}}};

struct spot_odds spot_odds(int instances)
{
    size_t i = instances <= measured[1].instances ? 0 : 1;
    struct spot_odds from = measured[i].odds;
    struct spot_odds to = measured[i + 1].odds;
    double along = log(instances / measured[i].instances) /
                   log(measured[i + 1].instances / measured[i].instances);
    return (struct spot_odds){from.up_share * pow(to.up_share / from.up_share, along),
                              from.losses_per_hour *
                                  pow(to.losses_per_hour / from.losses_per_hour, along)};
}

/* A band is the share of single machines lost in a month. It says nothing of how long one waits for
 * them, or of clusters, so those still go by the probes. */
struct spot_odds spot_odds_in_band(const struct spot_band *band, int instances)
{
    struct spot_odds odds = spot_odds(instances);
    if (band && band->high_share > 0 && band->high_share < 1)
        odds.losses_per_hour *=
            -log1p(-band->high_share) / HOURS_PER_MEAN_MONTH / measured[0].odds.losses_per_hour;
    return odds;
}

static double up_share_in_plan(const struct plan *plan, double probed_share)
{
    double own = plan->scenario.assumptions.spot_up_share;
    double probed = measured[0].odds.up_share;
    return own == probed ? probed_share : pow(probed_share, log(own) / log(probed));
}

struct spot_odds spot_odds_in_plan(const struct plan *plan, const struct spot_band *band,
                                   int instances)
{
    bool is_own = band && field_given(field_find(SECTION_ASSUMPTIONS, "spot_losses_per_hour"),
                                      &plan->scenario, NULL);
    struct spot_odds odds = spot_odds_in_band(is_own ? NULL : band, instances);
    odds.losses_per_hour *=
        plan->scenario.assumptions.spot_losses_per_hour / measured[0].odds.losses_per_hour;
    odds.up_share = up_share_in_plan(plan, odds.up_share);
    return odds;
}

double spot_failures_per_hour(const struct plan *plan, int chips)
{
    return plan->scenario.assumptions.failures_per_1000_node_days / 1000 / HOURS_PER_DAY * chips /
           8;
}

static double restart_hours(const struct plan *plan)
{
    return plan->scenario.assumptions.restart_minutes / 60;
}

/* At sqrt(2 c / L), the cost of checkpoints equals that of lost work. */
double spot_interval_hours(double losses_per_hour, double checkpoint_hours)
{
    return double_max(1.0 / 60, sqrt(2 * checkpoint_hours / losses_per_hour));
}

/* With losses at rate L, an interval t and its checkpoint c take (e^(L (t + c)) - 1) / L on
 * average, and restarts stretch that by e^(L restart). */
double spot_goodput(const struct plan *plan, struct spot_odds odds, double checkpoint_hours)
{
    double rate = odds.losses_per_hour;
    if (rate == 0)
        return 1;
    double interval = spot_interval_hours(rate, checkpoint_hours);
    return interval * rate /
           (exp(rate * restart_hours(plan)) * expm1(rate * (interval + checkpoint_hours)));
}

struct spot_outlook spot_outlook_of(const struct plan *plan, const struct offer *offer,
                                    int workload, const struct size *size, double chips)
{
    int instances = lot_round_up(offer_lot(offer), offer_instances_for(offer, chips));
    struct spot_odds odds = {.up_share = 1};
    if (offer_is_spot(offer))
        odds = spot_odds_in_plan(plan, offer->facts.band, instances);
    if (!plan_is_run(plan, workload))
        return (struct spot_outlook){odds, 1, 0};
    struct training_job job = {.model = &plan->models[workload],
                               .method = plan_workload(plan, workload)->method};
    double bytes_per_s = instances * plan->scenario.assumptions.checkpoint_gb_per_s * BYTES_PER_GB;
    double checkpoint_hours =
        memory_checkpoint_bytes(&plan->constants, &job) / bytes_per_s / SECONDS_PER_HOUR;
    odds.losses_per_hour += spot_failures_per_hour(plan, size->gpus);
    return (struct spot_outlook){odds, spot_goodput(plan, odds, checkpoint_hours),
                                 checkpoint_hours};
}

/* A run of T hours is made of u L T pairs of a spell and a wait, at an up share u and a loss rate
 * L. Both are exponential, and each spell is taken to lose the same work, leaving a useful share g.
 * By the renewal-reward theorem, T then has a relative variance of
 * ((1 - u)^2 + (1 / g - u)^2) / (u L T). The odds are the probes', since a provider's band says
 * nothing of waiting. */
double spot_waiting_sigma(const struct plan *plan, const struct offer *spot, int workload,
                          const struct size *size, double elapsed_hours)
{
    struct spot_odds odds = spot_odds_in_plan(
        plan, NULL, lot_round_up(offer_lot(spot), offer_instances_for(spot, size->held_chips)));
    double goodput = spot_outlook_of(plan, spot, workload, size, size->held_chips).goodput;
    return hypot(1 - odds.up_share, 1 / goodput - odds.up_share) /
           sqrt(odds.up_share * odds.losses_per_hour * elapsed_hours);
}

struct spot_split spot_split_run(struct spot_odds odds, double goodput, double work_hours,
                                 double deadline_hours)
{
    if (work_hours <= goodput * odds.up_share * deadline_hours)
        return (struct spot_split){work_hours / goodput / odds.up_share, work_hours / goodput, 0};
    /* Each spot hour loses 1 - goodput of an hour, and only the slack can be lost. */
    double spot_hours =
        double_min(odds.up_share * deadline_hours, (deadline_hours - work_hours) / (1 - goodput));
    return (struct spot_split){deadline_hours, spot_hours, work_hours - spot_hours * goodput};
}

struct spot_split spot_split_standing(const struct plan *plan, int workload, struct spot_odds odds)
{
    if (kind_has_backlog(plan_workload(plan, workload)->kind))
        return (struct spot_split){
            1, exp(spot_odds_in_plan(plan, NULL, 1).losses_per_hour * restart_hours(plan)), 0};
    double useful_share = exp(-odds.losses_per_hour * restart_hours(plan));
    return (struct spot_split){1, odds.up_share, 1 - odds.up_share * useful_share};
}
