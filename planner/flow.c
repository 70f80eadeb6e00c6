/* A min-cost circulation. A node stands at the start of each month. A term is an arc forward over
 * its months, and the instances held in a month flow back over it, earning its savings. They fall
 * as more is held, so the cost is convex and successive shortest paths find the optimum. */
#include "planner/flow.h"

#include <math.h>

enum { MOST_NODES = LONGEST_HORIZON_MONTHS + 1, HELD = MOST_TERMS };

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
    int held[MOST_NODES];
    struct slope more[MOST_NODES]; /* of `held` */
    struct slope fewer[MOST_NODES];
    int excess[MOST_NODES];
    double distance[MOST_NODES];
    struct move arrived_by[MOST_NODES];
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
    return move.sign > 0 ? term->most[move.month] - starts : starts - term->least[move.month];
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
                lesser(monthly_usd, p->terms[t].usd[start] / (term_end(n, t, start) - start));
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
            n.unit_usd = greater(n.unit_usd, problem->terms[t].usd[m]);
            answer->starts[t][m] = 0;
            make_move(&n, (struct move){t, m, 1}, problem->terms[t].least[m]);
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
