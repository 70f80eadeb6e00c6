/* Orders for a contract that fixes its quantity month by month. */
#include "planner/cover.h"

/* The first month whose need is above the ramp, or -1. */
static int month_short(const struct cover_problem *p, const struct ramp *ramp, int start)
{
    for (int m = start; m < p->months; m++)
        if (p->need[m] > ramp_at(ramp, m - start, 0))
            return m;
    return -1;
}

int cover_ramp_orders(const struct ramp *ramp, int start,
                      struct order orders[LONGEST_HORIZON_MONTHS])
{
    int count = 0;
    for (const struct ramp_step *step = ramp->steps; step < ramp->steps + ramp->count; step++) {
        int added = (int)(step->value - (step > ramp->steps ? step[-1].value : 0));
        if (added)
            orders[count++] = (struct order){
                .first_month = start + step->month, .instances = added, .months_in = step->month};
    }
    return count;
}

int cover_by_ramp(const struct cover_problem *problem, const struct ramp *ramp,
                  struct order orders[LONGEST_HORIZON_MONTHS], struct refusal *why)
{
    const struct ramp_step *last = &ramp->steps[ramp->count - 1];
    int start = 0;
    while (!problem->need[start])
        start++;
    int earliest = int_max(problem->earliest_month, start - last->month);
    while (start > earliest && month_short(problem, ramp, start) >= 0)
        start--;
    int month = month_short(problem, ramp, start);
    if (month >= 0)
        return refuse(why, REFUSED_BY_TERMS, "month %d needs %s, and its ramp holds %d by then",
                      month + 1, number_of(problem->need[month], "instance").text,
                      (int)ramp_at(ramp, month - start, 0));
    int count = cover_ramp_orders(ramp, start, orders);
    for (int m = start + problem->term_months; m < problem->months;
         m += problem->need[m] ? problem->term_months : 1)
        if (problem->need[m])
            orders[count++] = (struct order){.first_month = m, .instances = (int)last->value};
    return count;
}
