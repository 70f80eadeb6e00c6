/* An order placed when it is first needed covers the most and is paid the latest. The one choice
 * comes when a shortfall is under the minimum order: place a whole minimum, or enlarge the latest
 * order instead. Both are tried, within a budget of steps; the first path always completes.
 * That is exact unless a later term can cost more, as a short one does when its months have more
 * hours. Then the flow is tried too, which is exact unless a minimum binds. */
#include "planner/procure/cover.h"

#include <math.h>
#include <string.h>

#include "planner/procure/solve.h"

enum { MAX_STEPS = 20000 };

struct search {
    const struct cover_problem *problem;
    int starts[MAX_HORIZON_MONTHS]; /* instances ordered in each month */
    int best[MAX_HORIZON_MONTHS];
    double best_cost;
    int steps;
};

static int held_in(const struct cover_problem *p, const int *starts, int month)
{
    int held = 0;
    for (int m = int_max(0, month - p->term_months + 1); m <= month; m++)
        held += starts[m];
    return held;
}

static bool is_valid(const struct cover_problem *p, const int *starts)
{
    for (int m = 0, held = 0; m < p->months; m++) {
        held += starts[m] - (m >= p->term_months ? starts[m - p->term_months] : 0);
        if (held < p->need[m] || held > p->lot.max)
            return false;
    }
    return true;
}

static void search_from(struct search *s, int month, int latest, double cost);

static void order_and_go_on(struct search *s, int month, int start, int instances, double cost)
{
    s->starts[start] += instances;
    search_from(s, month + 1, start, cost + instances * s->problem->cost[start]);
    s->starts[start] -= instances;
}

static void search_from(struct search *s, int month, int latest, double cost)
{
    const struct cover_problem *p = s->problem;
    if (cost >= s->best_cost || s->steps++ > MAX_STEPS)
        return;
    int shortfall = 0;
    while (month < p->months && (shortfall = p->need[month] - held_in(p, s->starts, month)) <= 0)
        month++;
    if (month == p->months) {
        if (is_valid(p, s->starts)) {
            memcpy(s->best, s->starts, sizeof s->best);
            s->best_cost = cost;
        }
        return;
    }
    int stepped = divide_up(shortfall, p->lot.step) * p->lot.step;
    order_and_go_on(s, month, month, lot_round_up(p->lot, shortfall), cost);
    if (stepped < p->lot.min && latest >= 0 && month - latest < p->term_months)
        order_and_go_on(s, month, latest, stepped, cost);
}

static bool later_is_ever_dearer(const struct cover_problem *p)
{
    for (int m = p->earliest_month + 1; m < p->months; m++)
        if (p->cost[m] > p->cost[m - 1])
            return true;
    return false;
}

/* It counts in steps, and ignores the minimum and the maximum. */
static void start_by_flow(const struct cover_problem *p, int starts[MAX_HORIZON_MONTHS])
{
    struct flow_problem problem;
    struct flow_answer answer;
    struct flow_term *term = problem.terms;
    problem.month_count = p->months;
    problem.term_count = 1;
    term->months = p->term_months;
    for (int m = 0; m < p->months; m++) {
        problem.months[m] = (struct flow_month){.floor = divide_up(p->need[m], p->lot.step)};
        term->usd[m] = p->cost[m];
        term->min[m] = 0;
        term->max[m] = m < p->earliest_month ? 0 : FLOW_UNLIMITED;
    }
    flow_solve(&problem, &answer);
    for (int m = 0; m < p->months; m++)
        starts[m] = answer.starts[0][m] * p->lot.step;
}

static void try_flow(struct search *s)
{
    const struct cover_problem *p = s->problem;
    int starts[MAX_HORIZON_MONTHS] = {0};
    double cost = 0;
    start_by_flow(p, starts);
    for (int m = 0; m < p->months; m++) {
        starts[m] = lot_round_up(p->lot, starts[m]);
        cost += starts[m] * p->cost[m];
    }
    if (cost < s->best_cost * (1 - 1e-12) && is_valid(p, starts))
        memcpy(s->best, starts, sizeof s->best);
}

int cover_solve(const struct cover_problem *problem, struct order orders[MAX_HORIZON_MONTHS])
{
    struct search s = {.problem = problem, .best_cost = INFINITY};
    search_from(&s, 0, -1, 0);
    if (later_is_ever_dearer(problem))
        try_flow(&s);
    int count = 0;
    for (int m = 0; m < problem->months; m++)
        if (s.best[m])
            orders[count++] = (struct order){.first_month = m, .instances = s.best[m]};
    return count;
}

/* Orders for a contract that fixes its quantity month by month. */

/* The first month whose need is above the ramp, or -1. */
static int month_short(const struct cover_problem *p, const struct ramp *ramp, int start)
{
    for (int m = start; m < p->months; m++)
        if (p->need[m] > ramp_at(ramp, m - start, 0))
            return m;
    return -1;
}

int cover_ramp_orders(const struct ramp *ramp, int start, struct order orders[MAX_HORIZON_MONTHS])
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
                  struct order orders[MAX_HORIZON_MONTHS], struct refusal *why)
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
