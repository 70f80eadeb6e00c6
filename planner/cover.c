/* An order placed when it is first needed covers the most and is paid the latest. The one choice
 * comes when a shortfall is under the minimum order: place a whole minimum, or enlarge the latest
 * order instead. Both are tried, within a budget of steps; the first path always completes.
 * That is exact unless a later term can cost more, as a short one does when its months have more
 * hours. Then the flow is tried too, which is exact unless a minimum binds. */
#include "planner/cover.h"

#include <math.h>
#include <string.h>

#include "planner/flow.h"

enum { MOST_STEPS = 20000 };

struct search {
    const struct cover_problem *problem;
    int starts[LONGEST_HORIZON_MONTHS]; /* instances ordered in each month */
    int best[LONGEST_HORIZON_MONTHS];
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
        if (held < p->need[m] || held > p->lot.most)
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
    if (cost >= s->best_cost || s->steps++ > MOST_STEPS)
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
    if (stepped < p->lot.least && latest >= 0 && month - latest < p->term_months)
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
static void start_by_flow(const struct cover_problem *p, int starts[LONGEST_HORIZON_MONTHS])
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
        term->least[m] = 0;
        term->most[m] = m < p->earliest_month ? 0 : FLOW_UNLIMITED;
    }
    flow_solve(&problem, &answer);
    for (int m = 0; m < p->months; m++)
        starts[m] = answer.starts[0][m] * p->lot.step;
}

static void try_flow(struct search *s)
{
    const struct cover_problem *p = s->problem;
    int starts[LONGEST_HORIZON_MONTHS] = {0};
    double cost = 0;
    start_by_flow(p, starts);
    for (int m = 0; m < p->months; m++) {
        starts[m] = lot_round_up(p->lot, starts[m]);
        cost += starts[m] * p->cost[m];
    }
    if (cost < s->best_cost * (1 - 1e-12) && is_valid(p, starts))
        memcpy(s->best, starts, sizeof s->best);
}

int cover_solve(const struct cover_problem *problem, struct order orders[LONGEST_HORIZON_MONTHS])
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
