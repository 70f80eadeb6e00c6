#include "planner/plan/load_profile.h"

#include <math.h>
#include <stdlib.h>

#include "planner/plan/plan.h"

enum { WORKING_DAYS = 5, DAYS_PER_WEEK = 7, FIRST_MONDAY = 4 /* 1970-01-05 */ };

/* Percentages of the peak, on a weekday and at the weekend. The curves are assumed. Those for chat
 * and code are drawn to the peak-to-mean ratios of a week of Azure's 2024 traces, 1.67 and 3.07
 * (github.com/wattproof/wattproof). */
/* clang-format off */
static const unsigned char presets[][2][HOURS_PER_DAY] = {
    [TRAFFIC_CHAT] = {
        {40, 35, 35, 35, 35, 35, 40, 50, 60, 75, 85, 90, 90, 100, 100, 100, 90, 85, 75, 70, 60, 60, 50, 40},
        {35, 35, 35, 35, 35, 35, 35, 40, 50, 60, 60, 60, 70, 70, 70, 60, 60, 60, 50, 50, 50, 50, 40, 40}},
    [TRAFFIC_CODE] = {
        {10, 10, 10, 10, 10, 10, 10, 20, 40, 70, 100, 100, 70, 90, 100, 90, 70, 50, 40, 20, 20, 10, 10, 10},
        {10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 20, 20, 20, 20, 20, 10, 10, 10, 10, 10, 10, 10, 10}},
    [TRAFFIC_OFFICE] = {
        {10, 10, 10, 10, 10, 10, 10, 10, 100, 100, 100, 100, 100, 100, 100, 100, 100, 100, 10, 10, 10, 10, 10, 10},
        {10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10}},
};
/* clang-format on */

/* From Monday at midnight. */
static void fill_week(const struct workload *workload, double levels[HOURS_PER_WEEK])
{
    const struct figures *own = &workload->hourly_traffic;
    double max = 0;
    for (int i = 0; i < own->count; i++)
        max = double_max(max, own->values[i]);
    for (int hour = 0; hour < HOURS_PER_WEEK; hour++) {
        bool is_weekend = hour >= WORKING_DAYS * HOURS_PER_DAY;
        if (max > 0)
            levels[hour] = own->values[hour % own->count] / max;
        else if (workload->traffic > TRAFFIC_FLAT)
            levels[hour] = presets[workload->traffic][is_weekend][hour % HOURS_PER_DAY] / 100.0;
        else
            levels[hour] = 1;
    }
}

double load_profile_mean_level(const struct workload *workload)
{
    double levels[HOURS_PER_WEEK];
    double sum = 0;
    fill_week(workload, levels);
    for (int hour = 0; hour < HOURS_PER_WEEK; hour++)
        sum += levels[hour];
    return sum / HOURS_PER_WEEK;
}

struct hour {
    int of_week;
    double levels[MAX_WORKLOADS]; /* in the plan's workload_order */
    double sum;
};

/* Zero only if every level is the same. */
static int quieter_first(const void *left, const void *right)
{
    const struct hour *a = left;
    const struct hour *b = right;
    int order = (a->sum > b->sum) - (a->sum < b->sum);
    for (int w = 0; !order && w < MAX_WORKLOADS; w++)
        order = (a->levels[w] > b->levels[w]) - (a->levels[w] < b->levels[w]);
    return order;
}

static void sort_hours(const struct plan *plan, struct hour hours[HOURS_PER_WEEK])
{
    double levels[HOURS_PER_WEEK];
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        fill_week(plan_workload(plan, plan->workload_order[w]), levels);
        for (int h = 0; h < HOURS_PER_WEEK; h++) {
            hours[h].of_week = h;
            hours[h].levels[w] = levels[h];
            hours[h].sum += levels[h];
        }
    }
    qsort(hours, HOURS_PER_WEEK, sizeof *hours, quieter_first);
}

static void find_periods(struct plan *plan, int period_of[HOURS_PER_WEEK])
{
    struct load_profile *load_profile = &plan->load_profile;
    struct hour hours[HOURS_PER_WEEK] = {{0}};
    sort_hours(plan, hours);
    for (int h = 0; h < HOURS_PER_WEEK; h++) {
        load_profile->period_count += !h || quieter_first(&hours[h - 1], &hours[h]);
        period_of[hours[h].of_week] = load_profile->period_count - 1;
        for (int w = 0; w < plan->scenario.workload_count; w++) {
            load_profile->level[plan->workload_order[w]][load_profile->period_count - 1] =
                hours[h].levels[w];
        }
    }
}

static void find_steps(struct load_profile *profile, int w)
{
    for (double below = -1;;) {
        double level = INFINITY;
        for (int period = 0; period < profile->period_count; period++)
            if (profile->level[w][period] > below)
                level = double_min(level, profile->level[w][period]);
        if (isinf(level))
            return;
        for (int period = 0; period < profile->period_count; period++)
            if (profile->level[w][period] == level)
                profile->step_of[w][period] = (unsigned char)profile->step_count[w];
        below = profile->step_level[w][profile->step_count[w]++] = level;
    }
}

void load_profile_step_hours(const struct plan *plan, int workload, int month, double *hours)
{
    const struct load_profile *profile = &plan->load_profile;
    for (int step = 0; step < profile->step_count[workload]; step++)
        hours[step] = 0;
    for (int period = 0; period < profile->period_count; period++)
        hours[profile->step_of[workload][period]] += profile->period_hours[month][period];
}

static void grow(struct plan *plan, const struct job *job)
{
    struct load_profile *load_profile = &plan->load_profile;
    const struct workload *workload = plan_workload(plan, job->workload);
    double factor = 1 + workload->growth_per_month;
    int last = plan_end_month(plan, job->first_month, job->hours) - 1;
    int busiest = factor > 1 ? last : job->first_month;
    load_profile->top_growth[job->workload] =
        pow(factor, job->gone_months + busiest - job->first_month);
    for (int m = job->first_month; m < plan->horizon_months; m++)
        load_profile->month_level[job->workload][m] = pow(factor, m - busiest);
}

void load_profile_prepare(struct plan *plan)
{
    int period_of[HOURS_PER_WEEK];
    for (int w = 0; w < plan->scenario.workload_count; w++)
        grow(plan, &plan->jobs.items[w]);
    find_periods(plan, period_of);
    for (int w = 0; w < plan->scenario.workload_count; w++)
        find_steps(&plan->load_profile, w);
    int hour = (month_first_day(plan->start).day - FIRST_MONDAY) % DAYS_PER_WEEK * HOURS_PER_DAY;
    for (int m = 0; m < plan->horizon_months; m++)
        for (int left = plan_hours(plan, m, 1); left > 0; left--)
            plan->load_profile.period_hours[m][period_of[hour++ % HOURS_PER_WEEK]]++;
}

double load_profile_top_requests_per_s(const struct plan *plan, int workload)
{
    return plan_workload(plan, workload)->peak_requests_per_s *
           plan->load_profile.top_growth[workload];
}
