#include "planner/plan/jobs.h"

void jobs_add(struct jobs *jobs, struct job job)
{
    jobs->items[jobs->count++] = job;
}

void jobs_split_by_chip(const struct plan *plan, const struct jobs *jobs, const struct chip *chip,
                        struct jobs *on_chip, struct jobs *others)
{
    on_chip->count = others->count = 0;
    for (int i = 0; i < jobs->count; i++) {
        const struct chip *named = plan->chips[jobs->items[i].workload];
        jobs_add(!named || named == chip ? on_chip : others, jobs->items[i]);
    }
}

/* Of a run that repeats, none waits. */
static void split_runs(const struct plan *plan, struct job job, int ready, struct jobs *before,
                       struct jobs *after)
{
    int early =
        int_min(job.repeats + 1, divide_up(int_max(0, ready - job.first_month),
                                           plan_workload(plan, job.workload)->every_months));
    if (early)
        jobs_add(before, (struct job){job.workload, job.first_month, job.hours, early - 1});
    if (early <= job.repeats)
        jobs_add(after, (struct job){job.workload,
                                     plan_last_start(plan, job.workload, job.first_month, early),
                                     job.hours, job.repeats - early});
}

bool jobs_split_by_month(const struct plan *plan, const struct jobs *jobs, int ready, bool may_wait,
                         struct jobs *before, struct jobs *after)
{
    bool waits = false;
    before->count = after->count = 0;
    for (int i = 0; i < jobs->count; i++) {
        struct job job = jobs->items[i];
        if (job.repeats) {
            split_runs(plan, job, ready, before, after);
            continue;
        }
        bool is_run = plan_is_run(plan, job.workload);
        double early_hours =
            plan_hours(plan, job.first_month,
                       int_max(0, int_min(ready, plan->horizon_months) - job.first_month));
        if (early_hours >= job.hours || (early_hours > 0 && is_run && !may_wait)) {
            jobs_add(before, job);
            continue;
        }
        if (early_hours > 0 && !is_run)
            jobs_add(before, (struct job){job.workload, job.first_month, early_hours});
        waits |= early_hours > 0 && is_run;
        jobs_add(after, (struct job){job.workload, int_max(ready, job.first_month),
                                     job.hours - early_hours});
    }
    return waits;
}

bool jobs_equal(const struct jobs *a, const struct jobs *b)
{
    bool same = a->count == b->count;
    for (int i = 0; same && i < a->count; i++)
        same = a->items[i].workload == b->items[i].workload &&
               a->items[i].first_month == b->items[i].first_month &&
               a->items[i].hours == b->items[i].hours && a->items[i].repeats == b->items[i].repeats;
    return same;
}
