/* An order placed when it is first needed covers the most and is paid the latest. The one choice
 * comes when a shortfall is under the minimum order: place a whole minimum, or enlarge the latest
 * order instead. Both are tried, within a budget of steps; the first path always completes.
 * Last, an order moves earlier if that still covers and its months have fewer hours. */
#include "planner/cover.h"

#include <math.h>
#include <string.h>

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

static void move_earlier(const struct cover_problem *p, int *starts)
{
    for (int month = p->months - 1; month > 0; month--) {
        int instances = starts[month];
        int best = month;
        starts[month] = 0;
        for (int m = int_max(p->earliest_month, month - p->term_months + 1); instances && m < month;
             m++) {
            starts[m] += instances;
            if (p->cost[m] < p->cost[best] && is_valid(p, starts))
                best = m;
            starts[m] -= instances;
        }
        starts[best] += instances;
    }
}

int cover_solve(const struct cover_problem *problem, struct order orders[LONGEST_HORIZON_MONTHS])
{
    struct search s = {.problem = problem, .best_cost = INFINITY};
    search_from(&s, 0, -1, 0);
    move_earlier(problem, s.best);
    int count = 0;
    for (int m = 0; m < problem->months; m++)
        if (s.best[m])
            orders[count++] = (struct order){.first_month = m, .instances = s.best[m]};
    return count;
}
