#include "planner/plan/load_profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

void load_profile_week(const struct workload *workload, double levels[HOURS_PER_WEEK])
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
    load_profile_week(workload, levels);
    for (int hour = 0; hour < HOURS_PER_WEEK; hour++)
        sum += levels[hour];
    return sum / HOURS_PER_WEEK;
}

/* A week's windows, all at the same place in their cycles. */
struct windows {
    int count;
    int hours; /* of each */
    int offset;
};

static int window_hour(struct windows windows, int window, int hour)
{
    return (window * HOURS_PER_WEEK / windows.count + windows.offset + hour) % HOURS_PER_WEEK;
}

/* A cycle that does not divide the week gets windows that add up to the same share of the time. */
static struct windows quietest_windows(double every_hours, double window_hours,
                                       const double *busy_chips)
{
    int count = int_max(1, int_min(HOURS_PER_WEEK, (int)lround(HOURS_PER_WEEK / every_hours)));
    int hours = (int)(HOURS_PER_WEEK * window_hours / every_hours / count + SLIVER);
    struct windows best = {count, int_max(1, hours)};
    double least = INFINITY;
    for (struct windows own = best; busy_chips && own.offset < HOURS_PER_WEEK / count;
         own.offset++) {
        double sum = 0;
        for (int i = 0; i < count * own.hours; i++)
            sum += busy_chips[window_hour(own, i / own.hours, i % own.hours)];
        best = sum < least - SLIVER ? own : best;
        least = double_min(least, sum);
    }
    return best;
}

/* The level to which so many chip-hours fill one window. */
static double fill_level(struct windows windows, int window, const double *busy_chips,
                         double chip_hours)
{
    double level = INFINITY;
    for (int round = 0; round < windows.hours; round++) {
        double sum = chip_hours;
        int count = 0;
        for (int h = 0; h < windows.hours; h++) {
            double busy = busy_chips[window_hour(windows, window, h)];
            sum += busy < level ? busy : 0;
            count += busy < level;
        }
        level = count ? sum / count : level;
    }
    return level;
}

void load_profile_spread_backlog(struct workload *batch, const double *busy_chips, double own_chips)
{
    static const double idle[HOURS_PER_WEEK];
    double every_hours = HOURS_PER_DAY * (batch->every_days > 0 ? batch->every_days : 1);
    struct windows windows = quietest_windows(
        every_hours, batch->window_hours > 0 ? batch->window_hours : every_hours, busy_chips);
    own_chips = busy_chips ? own_chips : 1;
    busy_chips = busy_chips ? busy_chips : idle;
    batch->hourly_traffic = (struct figures){HOURS_PER_WEEK};
    for (int window = 0; window < windows.count; window++) {
        double level =
            fill_level(windows, window, busy_chips, own_chips * HOURS_PER_WEEK / windows.count);
        for (int h = 0; h < windows.hours; h++) {
            int hour = window_hour(windows, window, h);
            batch->hourly_traffic.values[hour] = double_max(0, level - busy_chips[hour]);
        }
    }
    batch->peak_requests_per_s =
        batch->requests / every_hours / SECONDS_PER_HOUR / load_profile_mean_level(batch);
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
        load_profile_week(plan_workload(plan, plan->workload_order[w]), levels);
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

/* In the workload's own month, from 0, against its peak_requests_per_s. */
static double growth_in(const struct workload *workload, int month)
{
    const struct figures *peaks = &workload->monthly_peaks;
    int last = int_max(0, int_min(month, peaks->count - 1));
    double growth = (peaks->count ? peaks->values[last] / workload->peak_requests_per_s : 1) *
                    pow(1 + workload->growth_per_month, month - last);
    return workload->peak_cap_requests_per_s > 0
               ? double_min(growth,
                            workload->peak_cap_requests_per_s / workload->peak_requests_per_s)
               : growth;
}

static void grow(struct plan *plan, const struct job *job)
{
    const struct workload *workload = plan_workload(plan, job->workload);
    double *levels = plan->load_profile.month_level[job->workload];
    int end = plan_end_month(plan, job->first_month, job->hours);
    double top = 0;
    for (int m = job->first_month; m < plan->horizon_months; m++) {
        levels[m] = growth_in(workload, job->gone_months + m - job->first_month);
        top = m < end ? double_max(top, levels[m]) : top;
    }
    plan->load_profile.top_growth[job->workload] = top;
    for (int m = job->first_month; top > 0 && m < plan->horizon_months; m++)
        levels[m] /= top;
}

/* A usage history gives every month the same spread of hours, whatever its weekdays. */
static void count_hours(struct plan *plan, const int period_of[HOURS_PER_WEEK])
{
    bool has_usage = false;
    for (int w = 0; w < plan->scenario.workload_count; w++)
        has_usage |=
            plan_workload(plan, w)->trace[0] && !kind_has_traffic(plan_workload(plan, w)->kind);
    int hour = (month_first_day(plan->start).day - FIRST_MONDAY) % DAYS_PER_WEEK * HOURS_PER_DAY;
    for (int m = 0; m < plan->horizon_months; m++) {
        int count = has_usage ? HOURS_PER_WEEK : plan_hours(plan, m, 1);
        for (int i = 0; i < count; i++)
            plan->load_profile.period_hours[m][period_of[hour++ % HOURS_PER_WEEK]]++;
        for (int p = 0; has_usage && p < plan->load_profile.period_count; p++)
            plan->load_profile.period_hours[m][p] *= (double)plan_hours(plan, m, 1) / count;
    }
}

void load_profile_prepare(struct plan *plan)
{
    int period_of[HOURS_PER_WEEK];
    memset(&plan->load_profile, 0, sizeof plan->load_profile);
    for (int w = 0; w < plan->scenario.workload_count; w++)
        grow(plan, &plan->jobs.items[w]);
    find_periods(plan, period_of);
    for (int w = 0; w < plan->scenario.workload_count; w++)
        find_steps(&plan->load_profile, w);
    count_hours(plan, period_of);
}

double load_profile_top_requests_per_s(const struct plan *plan, int workload)
{
    return plan_workload(plan, workload)->peak_requests_per_s *
           plan->load_profile.top_growth[workload];
}
