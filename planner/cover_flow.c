/* A node stands at the start of each month, and supplies the rise in need there. An order is an arc
 * forward over its term, at its cost; an idle instance is a free arc one month back. Successive
 * shortest paths then give the cheapest flow. */
#include "planner/cover_flow.h"

#include <math.h>

enum { MOST_NODES = LONGEST_HORIZON_MONTHS + 1 };

struct arc {
    int from;
    int to;
    double cost;
    int flow;
};

struct network {
    int node_count;
    int arc_count;
    int supply[MOST_NODES];
    struct arc arcs[2 * MOST_NODES];
    double distance[MOST_NODES];
    int arrived_by[MOST_NODES]; /* an arc, along it or against it */
};

static bool relax(struct network *n, int arc, int from, int to, double cost)
{
    double distance = n->distance[from] + cost;
    if (!(distance < n->distance[to] - 1e-9))
        return false;
    n->distance[to] = distance;
    n->arrived_by[to] = arc;
    return true;
}

static void find_paths(struct network *n, int source)
{
    for (int node = 0; node < n->node_count; node++)
        n->distance[node] = node == source ? 0 : INFINITY;
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = 0; i < n->arc_count; i++) {
            const struct arc *arc = &n->arcs[i];
            changed |= relax(n, i, arc->from, arc->to, arc->cost);
            changed |= arc->flow > 0 && relax(n, i, arc->to, arc->from, -arc->cost);
        }
    }
}

static int node_before(const struct network *n, int node)
{
    const struct arc *arc = &n->arcs[n->arrived_by[node]];
    return arc->to == node ? arc->from : arc->to;
}

static void send(struct network *n, int source, int sink)
{
    int amount = int_min(n->supply[source], -n->supply[sink]);
    find_paths(n, source);
    for (int node = sink; node != source; node = node_before(n, node))
        if (n->arcs[n->arrived_by[node]].from == node)
            amount = int_min(amount, n->arcs[n->arrived_by[node]].flow);
    for (int node = sink; node != source; node = node_before(n, node))
        n->arcs[n->arrived_by[node]].flow +=
            n->arcs[n->arrived_by[node]].to == node ? amount : -amount;
    n->supply[source] -= amount;
    n->supply[sink] += amount;
}

void cover_by_flow(const struct cover_problem *problem, int starts[LONGEST_HORIZON_MONTHS])
{
    struct network n = {.node_count = problem->months + 1};
    for (int m = problem->earliest_month; m < problem->months; m++) {
        int steps = divide_up(problem->need[m], problem->lot.step);
        n.supply[m] += steps;
        n.supply[m + 1] -= steps;
        /* Costs are scaled near 1, so that one tolerance suits any price. */
        n.arcs[n.arc_count++] = (struct arc){m, int_min(m + problem->term_months, problem->months),
                                             problem->cost[m] / problem->cost[0], 0};
        n.arcs[n.arc_count++] = (struct arc){m + 1, m, 0, 0};
    }
    for (int source = 0; source < n.node_count; source++)
        for (int sink = 0; sink < n.node_count; sink++)
            while (n.supply[source] > 0 && n.supply[sink] < 0)
                send(&n, source, sink);
    for (int i = 0; i < n.arc_count; i += 2)
        starts[n.arcs[i].from] = n.arcs[i].flow * problem->lot.step;
}
