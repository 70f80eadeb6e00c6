/* A mixed-integer program, as plain data. It minimises.
 *
 * A market has hundreds of offers, and few are of any use. So rows and columns come in groups, and
 * a group stays out of the solver until the prices of the relaxation say that it could pay. */
#ifndef PLANNER_MIP_PROGRAM_H
#define PLANNER_MIP_PROGRAM_H

#include "base/alloc.h"

enum { ROOT_GROUP = 0, NO_ROW = 0 };

struct program_group {
    int parent; /* which comes in with it */
    int family; /* the group whose capacity rows it uses or supplies, which may be itself */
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
    double least_supply; /* for a capacity: the smallest lot in which it comes, or 0 */
};

enum value_kind {
    VALUES_CONTINUOUS,
    VALUES_INTEGER,
    /* It keeps the relaxation feasible while groups are out. Its cost is raised until it is 0. */
    VALUES_ARTIFICIAL
};

/* Its values go from 0 to `max`. */
struct program_column {
    int group;
    enum value_kind kind;
    double max;
    double cost;
    double least_used; /* if above 0, its group is of no use unless one such has at least this */
    double stake;      /* for an integer: what hangs on each unit of it, beside its own cost */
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
/* Each adds a closed group: one that heads a family, or one of its parent's family. */
int program_family(struct program *program, int parent);
int program_group(struct program *program, int parent);
/* Has a group in the solver from the start. */
void program_open(struct program *program, int group);
int program_row(struct program *program, int group, enum row_kind kind, double limit);
int program_column(struct program *program, int group, enum value_kind kind, double max);
/* These three add to the last column. Nothing is put in NO_ROW. */
void program_put(struct program *program, int row, double coefficient);
void program_charge(struct program *program, double cost);
void program_stake(struct program *program, double stake);

const struct program_entry *program_entries(const struct program *program, size_t column);
const struct program_entry *program_entries_end(const struct program *program, size_t column);

#endif
