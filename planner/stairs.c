#include "planner/stairs.h"

#include <math.h>

struct stairs {
    struct size size;
    const struct hardware *hardware;
    double load_excess;
    struct flight flights[LONGEST_HORIZON_MONTHS];
};

bool stairs_follow_rhythm(const struct plan *plan, const struct assignment *a)
{
    return plan->rhythm.varies[a->workload] || a->load_excess != 0;
}

double stairs_chips(const struct plan *plan, const struct hardware *hardware,
                    const struct assignment *a, int month, int period)
{
    if (!stairs_follow_rhythm(plan, a))
        return a->size->held_chips;
    const struct rhythm *rhythm = &plan->rhythm;
    double relief = plan->held.relief[a->workload][month];
    double share = rhythm->level[a->workload][period] * rhythm->month_level[a->workload][month] *
                       (1 + a->load_excess) -
                   relief;
    int least =
        plan_workload(plan, a->workload)->min_replicas - plan->held.replicas[a->workload][month];
    if (share == 1 || (a->stands_apart && share >= SLIVER))
        return a->size->held_chips;
    if (relief > 0 && share < SLIVER && least <= 0)
        return 0;
    return sizing_chips_at(hardware, a->size, greater(0, share), least);
}

/* The chips of each period in one month. */
struct week {
    const struct plan *plan;
    const struct hardware *hardware;
    const struct assignment *work;
    int month;
    double chips[HOURS_PER_WEEK];
};

static void find_chips(struct week *week, int period)
{
    week->chips[period] = stairs_chips(week->plan, week->hardware, week->work, week->month, period);
}

/* Two periods with the same chips have only the same between them. */
static void fill_between(struct week *week, int low, int high)
{
    if (week->chips[low] == week->chips[high]) {
        for (int period = low + 1; period < high; period++)
            week->chips[period] = week->chips[low];
    } else if (high - low > 1) {
        int middle = (low + high) / 2;
        find_chips(week, middle);
        fill_between(week, low, middle);
        fill_between(week, middle, high);
    }
}

static bool is_like_last_month(const struct plan *plan, int workload, int month)
{
    const double *level = plan->rhythm.month_level[workload];
    const double *relief = plan->held.relief[workload];
    const int *replicas = plan->held.replicas[workload];
    return month > 0 && level[month] == level[month - 1] && relief[month] == relief[month - 1] &&
           replicas[month] == replicas[month - 1];
}

static struct flight next_flight(struct week *week, struct arena *arena)
{
    const struct rhythm *rhythm = &week->plan->rhythm;
    int top = rhythm->period_count - 1;
    if (!is_like_last_month(week->plan, week->work->workload, week->month)) {
        find_chips(week, 0);
        find_chips(week, top);
        fill_between(week, 0, top);
    }
    struct stair steps[HOURS_PER_WEEK];
    int count = 0;
    for (int period = top; period >= 0 && week->chips[period] > 0; period--) {
        double chips = week->chips[period];
        if (!count || steps[count - 1].chips != chips)
            steps[count++] = (struct stair){
                chips, (int)ceil(chips / week->hardware->chips_per_instance - SLIVER), 0};
        steps[count - 1].hours += rhythm->period_hours[week->month][period];
    }
    return (struct flight){arena_copy(arena, steps, (size_t)count, sizeof *steps), count};
}

const struct size *stairs_add(const struct plan *plan, const struct hardware *hardware,
                              const struct assignment *a, struct arena *arena)
{
    if (plan->scenario.workload_count > 1 || !plan->rhythm.varies[a->workload] || a->stands_apart)
        return a->size;
    struct stairs *stairs = arena_zeroed(arena, 1, sizeof *stairs);
    struct week week = {plan, hardware, a};
    stairs->size = *a->size;
    stairs->size.stairs = stairs;
    stairs->hardware = hardware;
    stairs->load_excess = a->load_excess;
    for (; week.month < plan->horizon_months; week.month++)
        stairs->flights[week.month] = next_flight(&week, arena);
    return &stairs->size;
}

const struct flight *stairs_flight(const struct purchase *purchase, int month)
{
    const struct assignment *a = purchase->assignments;
    const struct stairs *stairs = a->size->stairs;
    bool fits = stairs && a->size == &stairs->size && purchase->assignment_count == 1 &&
                purchase->offer->facts.hardware == stairs->hardware &&
                a->load_excess == stairs->load_excess && !a->stands_apart;
    return fits && month < LONGEST_HORIZON_MONTHS ? &stairs->flights[month] : NULL;
}
