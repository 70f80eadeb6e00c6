#include "report/workloads/run_items.h"

#include "base/text/number.h"
#include "planner/rank/speed_error.h"
#include "planner/sizing/spot.h"

double days_allowed(const struct plan *plan, int workload)
{
    return plan->jobs.items[workload].hours / plan->jobs.items[workload].runs_each / HOURS_PER_DAY;
}

static void explain_interruptions(struct explanation *e, struct placement at)
{
    const struct assignment *a = at.assignment;
    struct spot_outlook outlook =
        spot_outlook_of(e->plan, at.purchase->offer, a->workload, a->size, a->size->held_chips);
    explain_item(e, "chance of ending late",
                 explain_percent(deadline_miss_chance(e->plan, at.purchase, a)),
                 "from the error in speed, and on spot with no on-demand, from waiting");
    if (outlook.odds.losses_per_hour == 0)
        return;
    double interval_hours =
        spot_interval_hours(outlook.odds.losses_per_hour, outlook.checkpoint_hours);
    explain_item(e, "checkpoint every",
                 label_printf("%s min", number_rounded(60 * interval_hours).text),
                 "sqrt(2 x write time / loss rate); writing one takes %s s",
                 number_rounded(outlook.checkpoint_hours * SECONDS_PER_HOUR).text);
    if (!offer_is_spot(at.purchase->offer))
        explain_item(e, "goodput", explain_percent(outlook.goodput),
                     "with %s hardware failures expected; whole_run_share already allows for them",
                     number_rounded(outlook.odds.losses_per_hour * a->hours).text);
}

void explain_run_time(struct explanation *e, struct placement at, struct label basis)
{
    const struct assignment *a = at.assignment;
    const struct workload *workload = plan_workload(e->plan, a->workload);
    double runs_each = e->plan->jobs.items[a->workload].runs_each;
    explain_item(e, "run time", number_of(a->size->hours / runs_each / HOURS_PER_DAY, "day"),
                 "%s; the deadline is %s", basis.text,
                 number_of(days_allowed(e->plan, a->workload), "day").text);
    explain_uses(e,
                 "tokens steps allowance_share whole_run_share deadline_days deadline_confidence");
    if (a->hours > a->size->hours * (1 + SLIVER))
        explain_item(e, "with waits and lost work",
                     number_of(a->hours / runs_each / HOURS_PER_DAY, "day"), "%s",
                     "the run time, stretched by preemptions and by waiting for machines");
    if (workload->every_days > 0)
        explain_item(e, "runs", number_rounded(runs_each * (a->repeats + 1)),
                     "one every %s, costed as %s at a time, one after another",
                     number_of(workload->every_days, "day").text, number_rounded(runs_each).text);
    else if (a->repeats)
        explain_item(e, "runs", label_printf("%d", a->repeats + 1), "one every %s",
                     number_of(workload->every_months, "month").text);
    explain_interruptions(e, at);
}
