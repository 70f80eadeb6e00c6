/* A min-cost circulation. A node stands at the start of each month. A term is an arc forward over
 * its months, and the instances held in a month flow back over it, earning its savings. They fall
 * as more is held, so the cost is convex and successive shortest paths find the optimum. */
#include "planner/procure/solve.h"

#include <math.h>

enum { MAX_NODES = MAX_HORIZON_MONTHS + 1, HELD = MAX_TERMS };

/* Costs are counted in the dearest term's, so that one tolerance suits any price. */
#define TOLERANCE 1e-11
#define UNDER_THE_FLOOR 1e3

/* One instance more, or one fewer, of a term that starts in a month or of those HELD in it. */
struct move {
    int term;
    int month;
    int sign;
};

/* What a move costs, and how many times over at that cost. */
struct slope {
    double cost;
    int room;
};

struct network {
    const struct flow_problem *problem;
    struct flow_answer *answer;
    double unit_usd;
    int held[MAX_NODES];
    struct slope more[MAX_NODES]; /* of `held` */
    struct slope fewer[MAX_NODES];
    int excess[MAX_NODES];
    double distance[MAX_NODES];
    struct move arrived_by[MAX_NODES];
};

static int term_end(const struct network *n, int term, int month)
{
    return int_min(month + n->problem->terms[term].months, n->problem->month_count);
}

/* What the instance of this number saves; every one in (*low, *high] saves the same. */
static double saving_of(const struct network *n, int month, int instance, int *low, int *high)
{
    const struct flow_month *m = &n->problem->months[month];
    int step = 0;
    while (step < m->saving_count && m->savings[step].up_to >= instance)
        step++;
    *low = step < m->saving_count ? m->savings[step].up_to : 0;
    *high = step ? m->savings[step - 1].up_to : FLOW_UNLIMITED;
    double saving = step ? m->savings[step - 1].usd / n->unit_usd : 0;
    if (instance > m->floor) {
        *low = int_max(*low, m->floor);
        return saving;
    }
    *high = int_min(*high, m->floor);
    return saving + UNDER_THE_FLOOR;
}

static void hold(struct network *n, int month, int added)
{
    int low;
    int high;
    int held = n->held[month] += added;
    n->excess[month] += added;
    n->excess[month + 1] -= added;
    n->more[month].cost = -saving_of(n, month, held + 1, &low, &high);
    n->more[month].room = high - held;
    n->fewer[month].cost = saving_of(n, month, held, &low, &high);
    n->fewer[month].room = held - low;
}

static void make_move(struct network *n, struct move move, int times)
{
    int added = move.sign * times;
    if (move.term == HELD) {
        hold(n, move.month, added);
        return;
    }
    n->answer->starts[move.term][move.month] += added;
    n->excess[move.month] -= added;
    n->excess[term_end(n, move.term, move.month)] += added;
}

static int room_for(const struct network *n, struct move move)
{
    if (move.term == HELD)
        return (move.sign > 0 ? n->more : n->fewer)[move.month].room;
    const struct flow_term *term = &n->problem->terms[move.term];
    int starts = n->answer->starts[move.term][move.month];
    return move.sign > 0 ? term->max[move.month] - starts : starts - term->min[move.month];
}

static int origin_of(const struct network *n, struct move move)
{
    if (move.term == HELD)
        return move.month + (move.sign > 0);
    return move.sign > 0 ? move.month : term_end(n, move.term, move.month);
}

static bool relax(struct network *n, struct move move, int to, double cost)
{
    double distance = n->distance[origin_of(n, move)] + cost;
    if (!(distance < n->distance[to] - TOLERANCE) || room_for(n, move) <= 0)
        return false;
    n->distance[to] = distance;
    n->arrived_by[to] = move;
    return true;
}

/* The moves that lead forward in time, in order, and then those that lead back. */
static bool sweep(struct network *n)
{
    const struct flow_problem *p = n->problem;
    double for_each_usd = 1 / n->unit_usd;
    bool changed = false;
    for (int m = 0; m < p->month_count; m++) {
        changed |= relax(n, (struct move){HELD, m, -1}, m + 1, n->fewer[m].cost);
        for (int t = 0; t < p->term_count; t++)
            changed |= relax(n, (struct move){t, m, 1}, term_end(n, t, m),
                             p->terms[t].usd[m] * for_each_usd);
    }
    for (int m = p->month_count; m-- > 0;) {
        changed |= relax(n, (struct move){HELD, m, 1}, m, n->more[m].cost);
        for (int t = 0; t < p->term_count; t++)
            changed |= relax(n, (struct move){t, m, -1}, m, -p->terms[t].usd[m] * for_each_usd);
    }
    return changed;
}

/* Sends what it can from `source` to the nearest node that lacks some. False if none is in reach.
 */
static bool send_from(struct network *n, int source)
{
    int sink = source;
    for (int node = 0; node <= n->problem->month_count; node++)
        n->distance[node] = node == source ? 0 : INFINITY;
    while (sweep(n))
        continue;
    for (int node = 0; node <= n->problem->month_count; node++)
        if (n->excess[node] < 0 && (sink == source || n->distance[node] < n->distance[sink]))
            sink = node;
    if (isinf(n->distance[sink]))
        return false;
    int amount = int_min(n->excess[source], -n->excess[sink]);
    for (int node = sink; node != source; node = origin_of(n, n->arrived_by[node]))
        amount = int_min(amount, room_for(n, n->arrived_by[node]));
    for (int node = sink; node != source; node = origin_of(n, n->arrived_by[node]))
        make_move(n, n->arrived_by[node], amount);
    return true;
}

/* Holds what pays at the lowest monthly rate of any term over the month. No cycle then has a
 * negative cost, and the optimum is usually near. */
static void start_near(struct network *n, int month)
{
    const struct flow_problem *p = n->problem;
    const struct flow_month *m = &p->months[month];
    double monthly_usd = UNDER_THE_FLOOR * n->unit_usd;
    for (int t = 0; t < p->term_count; t++)
        for (int start = int_max(0, month - p->terms[t].months + 1); start <= month; start++)
            monthly_usd =
                double_min(monthly_usd, p->terms[t].usd[start] / (term_end(n, t, start) - start));
    int step = 0;
    while (step < m->saving_count && m->savings[step].usd <= monthly_usd)
        step++;
    hold(n, month, int_max(m->floor, step < m->saving_count ? m->savings[step].up_to : 0));
}

static double cost_of(const struct network *n)
{
    const struct flow_problem *p = n->problem;
    double usd = 0;
    for (int m = 0; m < p->month_count; m++) {
        const struct flow_month *month = &p->months[m];
        if (n->held[m] < month->floor)
            return INFINITY;
        for (int t = 0; t < p->term_count; t++)
            usd += n->answer->starts[t][m] * p->terms[t].usd[m];
        for (int s = 0; s < month->saving_count; s++)
            usd += int_max(0, month->savings[s].up_to - n->held[m]) *
                   (month->savings[s].usd - (s ? month->savings[s - 1].usd : 0));
    }
    return usd;
}

void flow_solve(const struct flow_problem *problem, struct flow_answer *answer)
{
    struct network n = {problem, answer, .unit_usd = TOLERANCE};
    for (int t = 0; t < problem->term_count; t++) {
        for (int m = 0; m < problem->month_count; m++) {
            n.unit_usd = double_max(n.unit_usd, problem->terms[t].usd[m]);
            answer->starts[t][m] = 0;
            make_move(&n, (struct move){t, m, 1}, problem->terms[t].min[m]);
        }
    }
    for (int m = 0; m < problem->month_count; m++)
        start_near(&n, m);
    bool is_balanced = true;
    for (int node = 0; node <= problem->month_count; node++)
        while (is_balanced && n.excess[node] > 0)
            is_balanced = send_from(&n, node);
    answer->usd = is_balanced ? cost_of(&n) : INFINITY;
}

/* Branch and bound. An order that breaks its lot is held under the break in one branch and over it
 * in the other, and each branch's flow is a bound on all below it. */

enum { USUAL_FLOWS = 150, MAX_FLOWS = 600 }; /* the second, while there is no answer at all */

struct search {
    struct flow_problem *problem;
    const struct lot *lots;
    struct flow_answer *best;
    struct flow_answer trial;
    int flows;
    bool is_cut_short;
};

/* An order may be at most `under` or at least `over`. */
struct fork {
    int term;
    int month;
    int under;
    int over;
    bool over_first;
};

static bool find_odd_order(const struct search *s, int t, int m, struct fork *fork)
{
    struct lot lot = s->lots[t];
    int starts = s->trial.starts[t][m];
    int over = lot_round_up(lot, starts);
    int under = starts < lot.min ? 0 : int_max(lot.min, starts / lot.step * lot.step);
    *fork = (struct fork){t, m, under, over, over - starts <= starts - under};
    return over != starts;
}

static bool find_excess(const struct search *s, int t, int m, struct fork *fork)
{
    const struct flow_term *term = &s->problem->terms[t];
    const int *starts = s->trial.starts[t];
    int excess = -s->lots[t].max;
    int loose = -1;
    for (int start = int_max(0, m - term->months + 1); start <= m; start++) {
        excess += starts[start];
        loose = starts[start] > term->min[start] ? start : loose;
    }
    if (excess <= 0)
        return false;
    if (loose < 0) { /* neither branch can be taken */
        *fork = (struct fork){t, m, -1, term->max[m] + 1, false};
        return true;
    }
    int under = int_max(term->min[loose], starts[loose] - excess);
    *fork = (struct fork){t, loose, under, under + 1, false};
    return true;
}

static bool find_fork(const struct search *s, struct fork *fork)
{
    for (int m = 0; m < s->problem->month_count; m++)
        for (int t = 0; t < s->problem->term_count; t++)
            if (s->trial.starts[t][m] &&
                (find_odd_order(s, t, m, fork) || find_excess(s, t, m, fork)))
                return true;
    return false;
}

static void explore(struct search *s);

static void explore_branch(struct search *s, struct fork fork, bool is_over)
{
    struct flow_term *term = &s->problem->terms[fork.term];
    int *bound = &(is_over ? term->min : term->max)[fork.month];
    int before = *bound;
    *bound = is_over ? fork.over : fork.under;
    if (term->min[fork.month] <= term->max[fork.month])
        explore(s);
    *bound = before;
}

static void explore(struct search *s)
{
    struct fork fork;
    if (s->flows++ >= (isinf(s->best->usd) ? MAX_FLOWS : USUAL_FLOWS)) {
        s->is_cut_short = true;
        return;
    }
    flow_solve(s->problem, &s->trial);
    if (s->trial.usd >= s->best->usd * (1 - 1e-12))
        return;
    if (!find_fork(s, &fork)) {
        *s->best = s->trial;
        return;
    }
    explore_branch(s, fork, fork.over_first);
    explore_branch(s, fork, !fork.over_first);
}

bool flow_solve_in_lots(struct flow_problem *problem, const struct lot *lots,
                        struct flow_answer *answer)
{
    struct search s = {problem, lots, answer};
    answer->usd = INFINITY;
    explore(&s);
    return !s.is_cut_short;
}
