#include "planner/plan/calendar.h"

#include "planner/plan/fields.h"

#include <math.h>

enum { USUAL_HORIZON_MONTHS = 12 };

static void lay_out_months(struct plan *plan, struct month start)
{
    const struct assumptions *assumed = &plan->scenario.assumptions;
    plan->start = start;
    plan->first_live_month = int_max(0, month_of(plan->today).index - start.index);
    plan->first_order_month =
        int_max(plan->first_live_month, plan->scenario.limits.first_order_month - 1);
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++) {
        plan->month_start_hour[m + 1] =
            plan->month_start_hour[m] + month_hours(month_plus(start, m));
        plan->discount[m] = pow(1 + assumed->discount_rate, -m / 12.0);
        plan->discounted_start_hour[m + 1] =
            plan->discounted_start_hour[m] + plan->discount[m] * plan_hours(plan, m, 1);
    }
    plan_set_trend(plan, assumed->price_trend);
}

/* A run has to end before the next begins, however short the months. */
static double hours_allowed(const struct workload *workload)
{
    int gap_days = 28 + 30 * (workload->every_months - 1);
    return HOURS_PER_DAY * (workload->runs > 1 ? double_min(workload->deadline_days, gap_days)
                                               : workload->deadline_days);
}

static bool goes_by_days(const struct workload *workload)
{
    return kind_is_run(workload->kind) && workload->every_days > 0;
}

static bool runs_to_the_horizon(const struct plan *plan, const struct workload *workload)
{
    return goes_by_days(workload) &&
           !field_given(field_find(SECTION_WORKLOAD, "runs"), &plan->scenario, workload);
}

/* The months from the plan's start through the last that the workload itself names. */
static int months_named(const struct plan *plan, const struct workload *workload)
{
    int first = workload->start_month - 1;
    if (goes_by_days(workload))
        return plan_end_month(plan, first,
                              HOURS_PER_DAY *
                                  ((workload->runs - 1) * workload->every_days +
                                   double_min(workload->deadline_days, workload->every_days)));
    if (kind_is_run(workload->kind))
        return plan_end_month(
            plan,
            int_min(MAX_HORIZON_MONTHS, first + (workload->runs - 1) * workload->every_months),
            hours_allowed(workload));
    return first + int_max(1, workload->months);
}

static int default_horizon(const struct plan *plan)
{
    int months = 1;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        months = int_max(months, months_named(plan, plan_workload(plan, i)));
        if (!plan_is_run(plan, i) || runs_to_the_horizon(plan, plan_workload(plan, i)))
            months = int_max(months, USUAL_HORIZON_MONTHS);
    }
    return int_min(months, MAX_HORIZON_MONTHS);
}

/* Work whose time has wholly gone is still wanted, or it would not be in the plan. */
static void move_to_now(struct plan *plan, struct job *job)
{
    const char *name = plan_workload(plan, job->workload)->name;
    job->first_month = plan->first_live_month;
    lines_add(&plan->omissions, "%s is moved to %s", name,
              plan_month_label(plan, job->first_month).text);
    lines_add(&plan->warnings,
              "the time of %s has passed, so it is costed from %s; remove it if it is done", name,
              plan_month_label(plan, job->first_month).text);
}

/* Drops the runs that should have started by now, if others remain. A last one keeps its deadline
 * while that is still ahead. */
static void skip_gone_runs(struct plan *plan, struct job *job)
{
    const struct workload *workload = plan_workload(plan, job->workload);
    int gone = 0;
    for (; job->repeats && job->first_month < plan->first_live_month; job->repeats--, gone++)
        job->first_month += workload->every_months;
    if (gone)
        lines_add(&plan->omissions, "%s of %s %s past", number_of(gone, "run").text, workload->name,
                  gone == 1 ? "is" : "are");
    if (job->first_month >= plan->first_live_month)
        return;
    double gone_hours =
        plan_hours(plan, job->first_month, plan->first_live_month - job->first_month);
    if (gone_hours >= job->hours) {
        move_to_now(plan, job);
        return;
    }
    job->first_month = plan->first_live_month;
    job->hours -= gone_hours;
    lines_add(&plan->omissions, "all of %s is costed in the %s left", workload->name,
              number_of(job->hours / HOURS_PER_DAY, "day").text);
}

static struct job run_job(struct plan *plan, int index)
{
    const struct workload *workload = plan_workload(plan, index);
    struct job job = {index, workload->start_month - 1, hours_allowed(workload)};
    job.repeats = int_min(workload->runs - 1,
                          (plan->horizon_months - 1 - job.first_month) / workload->every_months);
    if (job.repeats + 1 < workload->runs) {
        lines_add(&plan->warnings, "only %d of %s's %d runs start within the horizon",
                  job.repeats + 1, workload->name, workload->runs);
        lines_add(&plan->omissions, "%d of %s's %d runs %s past the horizon",
                  workload->runs - job.repeats - 1, workload->name, workload->runs,
                  workload->runs - job.repeats == 2 ? "is" : "are");
    }
    if (job.hours < workload->deadline_days * HOURS_PER_DAY)
        lines_add(&plan->warnings, "each run of %s gets %g days, so that it ends before the next",
                  workload->name, job.hours / HOURS_PER_DAY);
    skip_gone_runs(plan, &job);
    int last = plan_last_start(plan, index, job.first_month, job.repeats);
    if (plan_end_month(plan, last, job.hours) > plan->horizon_months) {
        lines_add(&plan->warnings,
                  "%s has its deadline moved up to the horizon; horizon_months would have to be %d "
                  "to hold it",
                  workload->name, plan_end_month(plan, last, job.hours));
        job.hours = plan_hours(plan, last, plan->horizon_months - last);
    }
    return job;
}

/* The runs that start within the horizon are shared evenly among its months. */
static struct job frequent_run_job(struct plan *plan, int index)
{
    struct workload *workload = &plan->scenario.workloads[index];
    int asked_month = workload->start_month - 1;
    struct job job = {index, int_max(asked_month, plan->first_live_month)};
    double every_hours = HOURS_PER_DAY * workload->every_days;
    double gone =
        round_up(plan_hours(plan, asked_month, job.first_month - asked_month) / every_hours);
    int months_left = plan->horizon_months - job.first_month;
    double room = round_up(plan_hours(plan, job.first_month, months_left) / every_hours);
    double wanted =
        runs_to_the_horizon(plan, workload) ? room : double_max(1, workload->runs - gone);
    double runs = double_min(wanted, room);
    if (gone > 0)
        lines_add(&plan->omissions, "the runs of %s before %s are past", workload->name,
                  plan_month_label(plan, job.first_month).text);
    if (wanted > runs)
        lines_add(&plan->omissions, "%.0f of %s's %d runs start past the horizon", wanted - runs,
                  workload->name, workload->runs);
    workload->every_months = int_max(1, (int)lround(every_hours / HOURS_PER_MEAN_MONTH));
    int months = int_min(months_left, plan_end_month(plan, job.first_month, runs * every_hours) -
                                          job.first_month);
    job.repeats = (int)double_min(runs, divide_up(months, workload->every_months)) - 1;
    job.runs_each = runs / (job.repeats + 1);
    int last = plan_last_start(plan, index, job.first_month, job.repeats);
    job.hours =
        double_min(job.runs_each * double_min(HOURS_PER_DAY * workload->deadline_days, every_hours),
                   plan_hours(plan, last, plan->horizon_months - last));
    return job;
}

static struct job standing_job(struct plan *plan, int index)
{
    const struct workload *workload = plan_workload(plan, index);
    struct job job = {index, workload->start_month - 1};
    int gone = int_max(0, plan->first_live_month - job.first_month);
    if (workload->months != BLANK && workload->months <= gone) {
        move_to_now(plan, &job);
    } else {
        job.gone_months = gone;
        job.first_month += gone;
    }
    int months = plan->horizon_months - job.first_month;
    int wanted = workload->months == BLANK ? months : workload->months - job.gone_months;
    if (wanted > months) {
        lines_add(&plan->warnings,
                  "%s is cut off at the horizon; horizon_months would have to be %d to hold it",
                  workload->name, job.first_month + wanted);
        lines_add(&plan->omissions, "%s of %s %s past the horizon",
                  number_of(wanted - months, "month").text, workload->name,
                  wanted - months == 1 ? "is" : "are");
    }
    job.hours = plan_hours(plan, job.first_month, int_min(months, wanted));
    return job;
}

static bool add_job(struct plan *plan, int index, struct error *err)
{
    const struct workload *workload = plan_workload(plan, index);
    int first = workload->start_month - 1;
    if (first >= plan->horizon_months) {
        error_fill(err, "", 0, "month %d is past the horizon of %s; raise horizon_months",
                   workload->start_month, number_of(plan->horizon_months, "month").text);
        return scenario_blame(&plan->scenario, workload, "start_month", err);
    }
    struct job job = goes_by_days(workload)     ? frequent_run_job(plan, index)
                     : plan_is_run(plan, index) ? run_job(plan, index)
                                                : standing_job(plan, index);
    job.runs_each = goes_by_days(workload) ? job.runs_each : 1;
    plan->jobs.items[plan->jobs.count++] = job;
    return true;
}

static void lay_out_from(struct plan *plan, struct month start)
{
    lay_out_months(plan, start);
    plan->horizon_months = plan->scenario.horizon_months;
    if (plan->horizon_months == BLANK)
        plan->horizon_months = default_horizon(plan);
}

bool calendar_lay_out(struct plan *plan, struct error *err)
{
    struct month next = month_plus(month_of(plan->today), 1);
    struct month start = plan->scenario.start.index == BLANK ? next : plan->scenario.start;
    lay_out_from(plan, start);
    if (plan->first_live_month >= plan->horizon_months) {
        lay_out_from(plan, next);
        lines_add(&plan->warnings,
                  "the plan starts in %s, and all its months are in the past and cannot be bought, "
                  "so it is costed from %s; set start",
                  month_label(start).text, month_label(next).text);
        lines_add(&plan->omissions, "its months are past, so it is moved to %s",
                  month_label(next).text);
    } else if (plan->first_live_month) {
        lines_add(&plan->warnings,
                  "the plan starts in %s, which is in the past; the months before %s cannot be "
                  "bought, and are not costed",
                  month_label(start).text, month_label(month_of(plan->today)).text);
        lines_add(&plan->omissions, "the %s before %s %s past",
                  number_of(plan->first_live_month, "month").text,
                  month_label(month_of(plan->today)).text,
                  plan->first_live_month == 1 ? "is" : "are");
    }
    for (int i = 0; i < plan->scenario.workload_count; i++)
        if (!add_job(plan, i, err))
            return false;
    return true;
}
