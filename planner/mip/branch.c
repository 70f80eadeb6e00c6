/* At each node the relaxation is solved with the open groups. Closed groups that could pay at its
 * prices are opened, and it is solved again, until none is left. So a node's bound holds for the
 * whole program. The node with the lowest bound is always the next to be split.
 *
 * GLPK's own search cannot take in columns as it goes. Its bound would say nothing of the groups
 * that only pay once a rack can no longer be bought in part. */
#include "planner/mip/branch.h"

#include "base/common.h"
#include "planner/mip/prospects.h"
#include "planner/mip/solver.h"
#include <math.h>
#include <stdlib.h>

enum {
    OPENED_A_ROUND = 6,
    OPENED_OF_A_FAMILY = 2,
    FEW_COLUMNS = 200,
    MAX_DIVES = 8,
    STEPS_TO_PRICE = 1, /* a column */
    NO_COLUMN = -1
};

#define TOLERANCE 1e-6
#define PENALTY_FACTOR 30
#define MAX_PENALTY 1e6

/* Its parent's ranges, with one narrowed. */
struct node {
    int parent;
    int column;
    struct range range;
    double bound;
    bool is_split;
    int split_column; /* NO_COLUMN if its values are whole, or it has none */
    double split_value;
    bool has_values;
};

struct search {
    struct program *program;
    struct search_limits limits;
    struct solver *solver;
    struct range *ranges;
    double *least_added; /* by group; see prospects.h */
    size_t *group_columns;
    size_t open_columns;
    LIST_OF(node) nodes;
    struct relaxation last;
    int64_t steps;
};

static bool is_open(const struct search *s, int group)
{
    return s->program->groups.items[group].is_open;
}

static int family_of(const struct search *s, int group)
{
    return s->program->groups.items[group].family;
}

static void open_group(struct search *s, int group)
{
    for (int g = group; !is_open(s, g); g = s->program->groups.items[g].parent)
        s->open_columns += s->group_columns[g];
    program_open(s->program, group);
}

/* Opens the most promising groups. Those of one family are much alike, so only a few of each are
 * taken. A large family may make the others needless, so none follows it in the same round. Returns
 * whether it opens any. */
static bool open_best(struct search *s)
{
    size_t groups = s->program->groups.count;
    int *taken = alloc_zeroed(groups, sizeof *taken);
    size_t before = s->open_columns;
    int count = 0;
    while (count < OPENED_A_ROUND) {
        int best = ROOT_GROUP;
        for (int g = 1; g < (int)groups; g++)
            if (!is_open(s, g) && s->least_added[g] < double_min(-TOLERANCE, s->least_added[best]))
                best = g;
        if (best == ROOT_GROUP)
            break;
        int family = family_of(s, best);
        s->least_added[best] = 0;
        if (taken[family] < OPENED_OF_A_FAMILY &&
            (is_open(s, family) || s->open_columns <= before + FEW_COLUMNS)) {
            open_group(s, best);
            taken[family]++;
            count++;
        }
    }
    free(taken);
    return count > 0;
}

/* Only more supply for an open family can make an infeasible node feasible. Returns whether there
 * is any. */
static bool open_supplies(struct search *s)
{
    size_t before = s->open_columns;
    for (int g = 1; g < (int)s->program->groups.count; g++)
        if (is_open(s, family_of(s, g)))
            open_group(s, g);
    return s->open_columns > before;
}

/* Low penalties give truer prices, and so open better groups. False if none in use can be raised.
 */
static bool raise_penalties(struct search *s)
{
    struct program_column *columns = s->program->columns.items;
    bool is_needed = false;
    for (size_t j = 0; j < s->program->columns.count; j++)
        is_needed |= columns[j].kind == VALUES_ARTIFICIAL && s->last.values[j] >= TOLERANCE &&
                     columns[j].cost < MAX_PENALTY;
    for (size_t j = 0; is_needed && j < s->program->columns.count; j++)
        if (columns[j].kind == VALUES_ARTIFICIAL)
            columns[j].cost = double_min(MAX_PENALTY, PENALTY_FACTOR * (columns[j].cost + 1));
    return is_needed;
}

/* Returns the bound under the present ranges, or -INFINITY if it finds none. */
static double relax(struct search *s)
{
    double best_bound = -INFINITY;
    for (;;) {
        s->last = solver_relax(s->solver, s->ranges);
        s->steps += s->last.steps + STEPS_TO_PRICE * (int64_t)s->program->columns.count;
        if (s->last.status == RELAXATION_INFEASIBLE && open_supplies(s))
            continue;
        if (s->last.status != RELAXATION_SOLVED)
            return s->last.status == RELAXATION_INFEASIBLE ? (double)INFINITY : best_bound;
        double bound = s->last.objective;
        prospects_find(s->program, s->last.prices, s->least_added);
        for (size_t g = 0; g < s->program->groups.count; g++)
            bound += double_min(0, s->least_added[g]);
        best_bound = double_max(best_bound, bound);
        if ((s->steps > s->limits.opening_steps || !open_best(s)) && !raise_penalties(s))
            return best_bound;
    }
}

static void set_ranges(struct search *s, int node)
{
    for (size_t j = 0; j < s->program->columns.count; j++)
        s->ranges[j] = (struct range){0, s->program->columns.items[j].max};
    for (; node > 0; node = s->nodes.items[node].parent) {
        const struct node *own = &s->nodes.items[node];
        struct range *range = &s->ranges[own->column];
        *range = (struct range){double_max(range->min, own->range.min),
                                double_min(range->max, own->range.max)};
    }
}

/* Chooses the fraction on which the most money hangs. */
static void choose_split(const struct search *s, struct node *node)
{
    double most = 0;
    node->has_values = s->last.status == RELAXATION_SOLVED;
    node->split_column = NO_COLUMN;
    for (size_t j = 0; node->has_values && j < s->program->columns.count; j++) {
        const struct program_column *column = &s->program->columns.items[j];
        double value = s->last.values[j];
        double fraction = fabs(value - round(value));
        double score = fraction * (TOLERANCE + fabs(column->cost) + column->stake);
        node->has_values = column->kind != VALUES_ARTIFICIAL || value < TOLERANCE;
        if (column->kind != VALUES_INTEGER || fraction < 10 * TOLERANCE || score <= most)
            continue;
        most = score;
        node->split_column = (int)j;
        node->split_value = value;
    }
    node->split_column = node->has_values ? node->split_column : NO_COLUMN;
}

static void add_node(struct search *s, struct node node)
{
    LIST_APPEND(&s->nodes, node);
    set_ranges(s, (int)s->nodes.count - 1);
    struct node *own = &s->nodes.items[s->nodes.count - 1];
    own->bound = double_max(own->bound, relax(s));
    choose_split(s, own);
}

/* Of nodes that are as good, the latest is the nearest to whole values. */
static int best_node(const struct search *s, bool needs_values)
{
    int best = -1;
    for (int i = (int)s->nodes.count; i-- > 0;) {
        const struct node *node = &s->nodes.items[i];
        if (!node->is_split && (node->has_values || !needs_values) &&
            (best < 0 || node->bound < s->nodes.items[best].bound - TOLERANCE))
            best = i;
    }
    return best;
}

static double *copy_values(const struct search *s)
{
    double *values = alloc_zeroed(s->program->columns.count + 1, sizeof *values);
    for (size_t j = 0; j < s->program->columns.count; j++)
        values[j] = s->last.values[j];
    return values;
}

/* A choice is a column of 0 or 1. Each round settles all that are above a half, or else the
 * largest. */
static void dive(struct search *s)
{
    for (int round = 0; round < MAX_DIVES && s->last.status == RELAXATION_SOLVED; round++) {
        size_t largest = 0;
        double most = 0;
        for (size_t j = 0; j < s->program->columns.count; j++) {
            const struct program_column *column = &s->program->columns.items[j];
            double value = s->last.values[j];
            if (column->kind != VALUES_INTEGER || column->max != 1 || value > 1 - 10 * TOLERANCE)
                continue;
            s->ranges[j].min = value > 0.5 ? 1 : s->ranges[j].min;
            largest = value > most ? j : largest;
            most = double_max(most, value);
        }
        if (most < 10 * TOLERANCE)
            return;
        s->ranges[largest].min = 1;
        relax(s);
    }
}

/* Returns the values at the best node, or NULL if they are the root's. */
static double *branch(struct search *s)
{
    int64_t last_step = s->steps + s->limits.branch_steps;
    int best = best_node(s, true);
    for (; best >= 0 && s->nodes.items[best].split_column != NO_COLUMN && s->steps < last_step &&
           s->nodes.items[best].bound < s->limits.enough && s->last.status != RELAXATION_FAILED;
         best = best_node(s, true)) {
        struct node parent = s->nodes.items[best];
        double below = floor(parent.split_value);
        s->nodes.items[best].is_split = true;
        add_node(s, (struct node){best, parent.split_column, {0, below}, parent.bound});
        add_node(s, (struct node){best, parent.split_column, {below + 1, INFINITY}, parent.bound});
    }
    if (best < 0 || (best == 0 && !s->limits.dives))
        return NULL;
    set_ranges(s, best);
    s->last = solver_relax(s->solver, s->ranges);
    if (s->limits.dives)
        dive(s);
    return s->last.status == RELAXATION_SOLVED ? copy_values(s) : NULL;
}

struct solution program_solve(struct program *program, struct search_limits limits)
{
    size_t columns = program->columns.count;
    size_t groups = program->groups.count;
    if (!columns)
        return (struct solution){alloc_zeroed(1, sizeof(double)), NULL, program->fixed_cost};
    struct search s = {program,
                       limits,
                       solver_new(program, limits.stop),
                       alloc_zeroed(columns, sizeof *s.ranges),
                       alloc_zeroed(groups, sizeof *s.least_added),
                       alloc_zeroed(groups, sizeof *s.group_columns)};
    struct solution solution = {0};
    for (size_t j = 0; j < columns; j++) {
        s.group_columns[program->columns.items[j].group]++;
        s.open_columns += is_open(&s, program->columns.items[j].group);
    }
    add_node(&s, (struct node){.bound = -INFINITY});
    if (s.nodes.items->has_values) {
        solution.relaxed = copy_values(&s);
        solution.branched = branch(&s);
    }
    solution.bound = s.nodes.items[best_node(&s, false)].bound - TOLERANCE;
    solution.steps = s.steps;
    solver_free(s.solver);
    free(s.ranges);
    free(s.least_added);
    free(s.group_columns);
    free(s.nodes.items);
    return solution;
}
