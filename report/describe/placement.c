#include "report/describe/placement.h"

double placement_days(const struct plan *plan, struct placement at)
{
    const struct job *job = &plan->jobs.items[at.assignment->workload];
    int waited = job->repeats ? 0 : at.assignment->first_month - job->first_month;
    return (plan_hours(plan, job->first_month, waited) + at.assignment->hours / job->runs_each) /
           HOURS_PER_DAY;
}

int placement_max_gpus(struct placement at)
{
    return int_min(at.assignment->size->gpus, (int)round_up(at.assignment->max_chips));
}

int placements_of(const struct option *option, int index, struct placement *out)
{
    int count = 0;
    for (int p = 0; p < option->purchase_count; p++) {
        const struct purchase *purchase = &option->purchases[p];
        for (int a = 0; a < purchase->assignment_count; a++)
            if (purchase->assignments[a].work_share > 0 && count++ == index && out)
                *out = (struct placement){purchase, &purchase->assignments[a]};
    }
    return count;
}
