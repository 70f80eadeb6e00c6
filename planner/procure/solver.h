/* A mixed-integer program, and the one place that calls GLPK. It minimises.
 *
 * A market has hundreds of offers, and few are of any use. So rows and columns come in groups, and
 * a group stays out of the solver until the prices of the relaxation say that it could pay. The
 * bound allows for the groups that stay out. */
#ifndef PLANNER_PROCURE_SOLVER_H
#define PLANNER_PROCURE_SOLVER_H

#include <stdatomic.h>

#include "base/alloc.h"

enum { ROOT_GROUP = 0, NO_ROW = 0 };

struct program_group {
    int parent; /* which comes in with it */
    bool is_open;
};

enum row_kind {
    ROW_EQUAL,
    ROW_AT_MOST,
    /* At most, too: it keeps what is used within what is supplied. Every column that uses it must
     * be added before any that supplies it, and must list it before its other rows of this kind. */
    ROW_CAPACITY
};

struct program_row {
    int group;
    enum row_kind kind;
    double limit;
};

enum value_kind {
    VALUES_CONTINUOUS,
    VALUES_INTEGER,
    VALUES_ARTIFICIAL /* it keeps the relaxation feasible while groups are out, and must end at 0 */
};

/* Its values go from 0 to `max`. */
struct program_column {
    int group;
    enum value_kind kind;
    double max;
    double cost;
    double least_used; /* if above 0, its group is of no use unless one such has at least this */
    size_t first_entry;
};

struct program_entry {
    int row;
    double coefficient;
};

/* Begin with program_start, and end with program_free. */
struct program {
    LIST_OF(program_group) groups;
    LIST_OF(program_row) rows; /* from 1 */
    LIST_OF(program_column) columns;
    LIST_OF(program_entry) entries;
    double fixed_cost;
};

void program_start(struct program *program);
void program_free(struct program *program);
int program_group(struct program *program, int parent, bool is_open);
/* Has a group in the solver from the start. */
void program_open(struct program *program, int group);
int program_row(struct program *program, int group, enum row_kind kind, double limit);
int program_column(struct program *program, int group, enum value_kind kind, double max);
/* These two add to the last column. Nothing is put in NO_ROW. */
void program_put(struct program *program, int row, double coefficient);
void program_charge(struct program *program, double cost);

struct solver_limits {
    size_t max_columns; /* no further group comes in beyond so many */
    int64_t node_work;  /* nodes of the search, times its rows and columns */
    const atomic_bool *stop;
};

struct solution {
    double *values; /* by column; the caller frees them. NULL if there are none */
    double bound;   /* that no solution is under: INFINITY if there is none, -INFINITY if unknown */
};

/* The values are whole where they should be if the search got that far, and else the relaxation's.
 * The same program always gives the same solution, since nothing goes by the clock. */
struct solution program_solve(struct program *program, struct solver_limits limits);

#endif
