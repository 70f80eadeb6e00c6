#include "report/describe/placement.h"
#include "planner/sizing/load_curve.h"

struct placement placement_of(const struct option *option, int workload)
{
    struct placement found = {0};
    for (int p = 0; p < option->purchase_count; p++) {
        const struct purchase *purchase = &option->purchases[p];
        for (int a = 0; !purchase_follows(purchase) && a < purchase->assignment_count; a++)
            if (purchase->assignments[a].workload == workload &&
                (!found.purchase ||
                 purchase->assignments[a].first_month > found.assignment->first_month))
                found = (struct placement){purchase, &purchase->assignments[a]};
    }
    return found;
}

double placement_days(const struct plan *plan, struct placement at)
{
    const struct job *job = &plan->jobs.items[at.assignment->workload];
    int waited = job->repeats ? 0 : at.assignment->first_month - job->first_month;
    return (plan_hours(plan, job->first_month, waited) + at.assignment->hours) / HOURS_PER_DAY;
}

int placement_max_gpus(const struct plan *plan, struct placement at)
{
    return at.purchase->offer->facts.service ? 0
                                             : demand_max_gpus(plan, at.purchase, at.assignment);
}

int placements_of(const struct option *option, int index, struct placement *out)
{
    int count = 0;
    for (int p = 0; p < option->purchase_count; p++) {
        const struct purchase *purchase = &option->purchases[p];
        for (int a = 0; !purchase_follows(purchase) && a < purchase->assignment_count; a++)
            if (purchase->assignments[a].hours > 0 && count++ == index && out)
                *out = (struct placement){purchase, &purchase->assignments[a]};
    }
    return count;
}
