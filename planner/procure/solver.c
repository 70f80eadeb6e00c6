/* Groups are priced as in column generation. The relaxation is solved with the open groups, and its
 * row prices give each closed column a reduced cost. Where that is negative, the price of the
 * column's capacity row is raised until it is not, which passes the value on to whatever supplies
 * that row. What is left is, for each closed group, the least that using it adds to the objective.
 * Groups for which that is negative are opened, and the relaxation is solved again. */
#include "planner/procure/solver.h"

#include <glpk.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

enum { MAX_ROUNDS = 16, OPENED_A_ROUND = 6, OPENED_OF_A_FAMILY = 2, SMALL_PROGRAM_COLUMNS = 800 };
#define TOLERANCE 1e-6
/* A closed group that adds less than this share may still win, once quantities are whole. */
#define NEAR_SHARE 0.05

void program_start(struct program *program)
{
    *program = (struct program){0};
    program_group(program, ROOT_GROUP, true);
    program_row(program, ROOT_GROUP, ROW_AT_MOST, 0);
}

void program_free(struct program *program)
{
    free(program->groups.items);
    free(program->rows.items);
    free(program->columns.items);
    free(program->entries.items);
}

void program_open(struct program *program, int group)
{
    for (; group != ROOT_GROUP; group = program->groups.items[group].parent)
        program->groups.items[group].is_open = true;
}

int program_group(struct program *program, int parent, bool is_open)
{
    LIST_APPEND(&program->groups, ((struct program_group){parent, is_open}));
    if (is_open)
        program_open(program, parent);
    return (int)program->groups.count - 1;
}

int program_row(struct program *program, int group, enum row_kind kind, double limit)
{
    LIST_APPEND(&program->rows, ((struct program_row){group, kind, limit}));
    return (int)program->rows.count - 1;
}

int program_column(struct program *program, int group, enum value_kind kind, double max)
{
    LIST_APPEND(&program->columns,
                ((struct program_column){group, kind, max, .first_entry = program->entries.count}));
    return (int)program->columns.count - 1;
}

void program_put(struct program *program, int row, double coefficient)
{
    if (row != NO_ROW && coefficient != 0)
        LIST_APPEND(&program->entries, ((struct program_entry){row, coefficient}));
}

void program_charge(struct program *program, double cost)
{
    program->columns.items[program->columns.count - 1].cost += cost;
}

/* What a closed group could do to the objective. */
struct prospect {
    double least_cost; /* of the smallest use of it; 0 if it has no such column */
    double most_gain;
    bool has_least;
    bool is_passed; /* over, in this round */
    size_t columns;
};

struct solver {
    struct program *program;
    struct solver_limits limits;
    glp_prob *glpk;
    struct arena arena;
    int *row_place; /* in GLPK, or 0 */
    int *column_place;
    int *row_status; /* in the last basis, or 0 */
    int *column_status;
    int *indexes; /* for one column */
    int *entry_of_row;
    double *coefficients;
    double *prices;
    struct prospect *prospects;
    size_t open_columns;
    int max_nodes;
    double search_bound;
    struct solution solution;
    jmp_buf on_error;
};

static bool is_open(const struct solver *s, int group)
{
    return s->program->groups.items[group].is_open;
}

static bool is_stopped(const struct solver *s)
{
    return s->limits.stop && atomic_load(s->limits.stop);
}

static const struct program_entry *entries_end(const struct program *program, size_t column)
{
    return program->entries.items + (column + 1 < program->columns.count
                                         ? program->columns.items[column + 1].first_entry
                                         : program->entries.count);
}

/* A column may have been put in one row several times. */
static void load_column(struct solver *s, size_t j)
{
    const struct program *program = s->program;
    const struct program_column *column = &program->columns.items[j];
    int place = s->column_place[j] = glp_add_cols(s->glpk, 1);
    int count = 0;
    for (const struct program_entry *e = program->entries.items + column->first_entry;
         e < entries_end(program, j); e++) {
        int row = s->row_place[e->row];
        if (row && !s->entry_of_row[row]) {
            s->entry_of_row[row] = ++count;
            s->indexes[count] = row;
            s->coefficients[count] = 0;
        }
        s->coefficients[row ? s->entry_of_row[row] : 0] += e->coefficient;
    }
    for (int i = 1; i <= count; i++) {
        s->entry_of_row[s->indexes[i]] = 0;
        s->coefficients[i] = fabs(s->coefficients[i]) < 1e-9 ? 0 : s->coefficients[i];
    }
    glp_set_mat_col(s->glpk, place, count, s->indexes, s->coefficients);
    glp_set_col_bnds(s->glpk, place, isinf(column->max) ? GLP_LO : GLP_DB, 0, column->max);
    glp_set_obj_coef(s->glpk, place, column->cost);
    glp_set_col_kind(s->glpk, place, column->kind == VALUES_INTEGER ? GLP_IV : GLP_CV);
    glp_set_col_stat(s->glpk, place, s->column_status[j] ? s->column_status[j] : GLP_NL);
}

static void load(struct solver *s)
{
    const struct program *program = s->program;
    glp_erase_prob(s->glpk);
    glp_set_obj_coef(s->glpk, 0, program->fixed_cost);
    for (size_t i = 1; i < program->rows.count; i++) {
        const struct program_row *row = &program->rows.items[i];
        if (!is_open(s, row->group))
            continue;
        int place = s->row_place[i] = glp_add_rows(s->glpk, 1);
        glp_set_row_bnds(s->glpk, place, row->kind == ROW_EQUAL ? GLP_FX : GLP_UP, row->limit,
                         row->limit);
        glp_set_row_stat(s->glpk, place, s->row_status[i] ? s->row_status[i] : GLP_BS);
    }
    for (size_t j = 0; j < program->columns.count; j++)
        if (is_open(s, program->columns.items[j].group))
            load_column(s, j);
    glp_scale_prob(s->glpk, GLP_SF_EQ | GLP_SF_2N);
}

static bool run_simplex(struct solver *s, int method)
{
    glp_smcp options;
    glp_init_smcp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.meth = method;
    options.r_test = method == GLP_PRIMAL ? GLP_RT_HAR : GLP_RT_FLIP;
    options.it_lim = 500; /* between looks at the flag */
    int limit = 100 + (glp_get_num_rows(s->glpk) + glp_get_num_cols(s->glpk)) / 25;
    int result = GLP_EITLIM;
    while (result == GLP_EITLIM && limit-- > 0 && !is_stopped(s))
        result = glp_simplex(s->glpk, &options);
    return result == 0;
}

static bool relax(struct solver *s, bool is_first)
{
    const struct program *program = s->program;
    load(s);
    /* With every column at the end that its cost prefers, the first basis suits the dual method. */
    for (size_t j = 0; is_first && j < program->columns.count; j++)
        if (s->column_place[j] && program->columns.items[j].cost < 0)
            glp_set_col_stat(s->glpk, s->column_place[j], GLP_NU);
    if (!run_simplex(s, is_first ? GLP_DUALP : GLP_PRIMAL) || glp_get_status(s->glpk) != GLP_OPT) {
        glp_std_basis(s->glpk);
        if (!run_simplex(s, GLP_PRIMAL) || glp_get_status(s->glpk) != GLP_OPT)
            return false;
    }
    for (size_t i = 1; i < program->rows.count; i++) {
        int place = s->row_place[i];
        s->row_status[i] = place ? glp_get_row_stat(s->glpk, place) : 0;
        s->prices[i] = place ? glp_get_row_dual(s->glpk, place) : 0;
    }
    for (size_t j = 0; j < program->columns.count; j++)
        if (s->column_place[j])
            s->column_status[j] = glp_get_col_stat(s->glpk, s->column_place[j]);
    return true;
}

static void price_column(struct solver *s, size_t j)
{
    const struct program *program = s->program;
    const struct program_column *column = &program->columns.items[j];
    const struct program_entry *capacity = NULL;
    double reduced = column->cost;
    for (const struct program_entry *e = program->entries.items + column->first_entry;
         e < entries_end(program, j); e++) {
        reduced -= e->coefficient * s->prices[e->row];
        if (!capacity && e->coefficient > 0 && !s->row_place[e->row] &&
            program->rows.items[e->row].kind == ROW_CAPACITY)
            capacity = e;
    }
    struct prospect *prospect = &s->prospects[column->group];
    if (column->least_used > 0) {
        double cost = double_max(0, reduced) * column->least_used;
        prospect->least_cost = prospect->has_least ? double_min(prospect->least_cost, cost) : cost;
        prospect->has_least = true;
    }
    if (reduced < 0 && capacity) {
        const struct program_row *row = &program->rows.items[capacity->row];
        s->prices[capacity->row] += reduced / capacity->coefficient;
        s->prospects[row->group].most_gain -= reduced / capacity->coefficient * row->limit;
    } else if (reduced < -TOLERANCE) {
        prospect->most_gain -= reduced * column->max;
    }
}

static void price_closed_groups(struct solver *s)
{
    const struct program *program = s->program;
    for (size_t g = 0; g < program->groups.count; g++)
        s->prospects[g] = (struct prospect){.columns = s->prospects[g].columns};
    for (size_t j = 0; j < program->columns.count; j++)
        if (!s->column_place[j])
            price_column(s, j);
}

/* INFINITY for a group that is open, or that only serves others. */
static double least_added(const struct solver *s, int group)
{
    const struct prospect *p = &s->prospects[group];
    return is_open(s, group) || (!p->has_least && p->most_gain < TOLERANCE)
               ? (double)INFINITY
               : p->least_cost - p->most_gain;
}

static int family_of(const struct solver *s, int group)
{
    while (s->program->groups.items[group].parent != ROOT_GROUP)
        group = s->program->groups.items[group].parent;
    return group;
}

static size_t columns_to_open(const struct solver *s, int group)
{
    size_t columns = 0;
    for (; !is_open(s, group); group = s->program->groups.items[group].parent)
        columns += s->prospects[group].columns;
    return columns;
}

static void open_group(struct solver *s, int group)
{
    s->open_columns += columns_to_open(s, group);
    program_open(s->program, group);
}

/* Opens the most promising groups that add less than `below`. Those of one family are much alike,
 * so only a few of each are taken. Returns how many it opens. */
static int open_best(struct solver *s, double below, int max_count, size_t max_columns)
{
    int *taken = alloc_zeroed(s->program->groups.count, sizeof *taken);
    int count = 0;
    while (count < max_count) {
        int best = ROOT_GROUP;
        for (int g = 1; g < (int)s->program->groups.count; g++)
            if (!s->prospects[g].is_passed &&
                least_added(s, g) < double_min(below, least_added(s, best)))
                best = g;
        if (best == ROOT_GROUP)
            break;
        s->prospects[best].is_passed = true;
        if (taken[family_of(s, best)] * OPENED_A_ROUND >= OPENED_OF_A_FAMILY * max_count ||
            (s->open_columns + columns_to_open(s, best) > max_columns &&
             s->open_columns > s->prospects[ROOT_GROUP].columns))
            continue;
        taken[family_of(s, best)]++;
        open_group(s, best);
        count++;
    }
    free(taken);
    return count;
}

/* The least that any solution which uses a closed group can cost. */
static double closed_bound(const struct solver *s)
{
    double gain = 0;
    double least = INFINITY;
    for (int g = 1; g < (int)s->program->groups.count; g++) {
        gain += double_min(0, least_added(s, g));
        least = double_min(least, least_added(s, g));
    }
    return glp_get_obj_val(s->glpk) + (gain < 0 ? gain : least);
}

static bool sift(struct solver *s)
{
    const struct program *program = s->program;
    for (size_t j = 0; j < program->columns.count; j++) {
        s->prospects[program->columns.items[j].group].columns++;
        s->open_columns += is_open(s, program->columns.items[j].group);
    }
    for (int g = 1;
         program->columns.count <= SMALL_PROGRAM_COLUMNS && g < (int)program->groups.count; g++)
        open_group(s, g);
    bool has_near = !s->limits.node_work;
    for (int round = 0;; round++) {
        if (!relax(s, round == 0))
            return false;
        price_closed_groups(s);
        if (round == MAX_ROUNDS)
            return true;
        if (open_best(s, -TOLERANCE, OPENED_A_ROUND, s->limits.max_columns))
            continue;
        if (has_near ||
            !open_best(s, NEAR_SHARE * fabs(glp_get_obj_val(s->glpk)), 2 * OPENED_A_ROUND,
                       SMALL_PROGRAM_COLUMNS + s->open_columns / 4 * 5))
            return true;
        has_near = true;
    }
}

static void watch_search(glp_tree *tree, void *solver)
{
    struct solver *s = solver;
    int nodes = 0;
    if (glp_ios_reason(tree) != GLP_ISELECT)
        return;
    glp_ios_tree_size(tree, NULL, NULL, &nodes);
    s->search_bound = glp_ios_node_bound(tree, glp_ios_best_node(tree));
    if (nodes > s->max_nodes || is_stopped(s))
        glp_ios_terminate(tree);
}

static void take_values(struct solver *s, double (*value_of)(glp_prob *, int))
{
    size_t count = s->program->columns.count;
    if (!s->solution.values)
        s->solution.values = alloc_zeroed(count + 1, sizeof(double));
    for (size_t j = 0; j < count; j++)
        s->solution.values[j] = s->column_place[j] ? value_of(s->glpk, s->column_place[j]) : 0;
}

/* False if the relaxation cannot do without them. */
static bool drop_artificials(struct solver *s)
{
    for (size_t j = 0; j < s->program->columns.count; j++)
        if (s->column_place[j] && s->program->columns.items[j].kind == VALUES_ARTIFICIAL)
            glp_set_col_bnds(s->glpk, s->column_place[j], GLP_FX, 0, 0);
    return run_simplex(s, GLP_DUALP) && glp_get_status(s->glpk) == GLP_OPT;
}

static void search(struct solver *s)
{
    if (!sift(s))
        return;
    double outside = closed_bound(s);
    s->solution.bound = double_min(outside, glp_get_obj_val(s->glpk));
    if (!drop_artificials(s))
        return;
    take_values(s, glp_get_col_prim);
    s->search_bound = glp_get_obj_val(s->glpk);
    s->max_nodes =
        (int)(s->limits.node_work / (1 + glp_get_num_rows(s->glpk) + glp_get_num_cols(s->glpk)));
    if (!s->max_nodes || !glp_get_num_int(s->glpk))
        return;
    glp_iocp options;
    glp_init_iocp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.cb_func = watch_search;
    options.cb_info = s;
    options.tol_obj = 1e-9;
    int result = glp_intopt(s->glpk, &options);
    int status = glp_mip_status(s->glpk);
    bool has_whole = status == GLP_OPT || status == GLP_FEAS;
    double found = has_whole ? glp_mip_obj_val(s->glpk) : (double)INFINITY;
    if (has_whole)
        take_values(s, glp_mip_col_val);
    s->solution.bound =
        double_min(outside, result == 0 ? found : double_min(found, s->search_bound));
}

static int swallow_text(void *solver, const char *text)
{
    (void)solver, (void)text;
    return 1;
}

static void give_up(void *solver)
{
    longjmp(((struct solver *)solver)->on_error, 1);
}

/* GLPK aborts on any fault unless its hook jumps out, and then all of its memory has to go. */
static void search_guarded(struct solver *s)
{
    glp_term_hook(swallow_text, NULL);
    glp_error_hook(give_up, s);
    if (!setjmp(s->on_error)) {
        s->glpk = glp_create_prob();
        search(s);
    }
    glp_free_env();
}

struct solution program_solve(struct program *program, struct solver_limits limits)
{
    size_t rows = program->rows.count + 1;
    size_t columns = program->columns.count;
    if (!columns)
        return (struct solution){alloc_zeroed(1, sizeof(double)), program->fixed_cost};
    struct solver s = {program, limits, .solution.bound = -INFINITY};
    s.row_place = arena_zeroed(&s.arena, rows, sizeof(int));
    s.row_status = arena_zeroed(&s.arena, rows, sizeof(int));
    s.indexes = arena_zeroed(&s.arena, rows, sizeof(int));
    s.entry_of_row = arena_zeroed(&s.arena, rows, sizeof(int));
    s.coefficients = arena_zeroed(&s.arena, rows, sizeof(double));
    s.prices = arena_zeroed(&s.arena, rows, sizeof(double));
    s.column_place = arena_zeroed(&s.arena, columns, sizeof(int));
    s.column_status = arena_zeroed(&s.arena, columns, sizeof(int));
    s.prospects = arena_zeroed(&s.arena, program->groups.count, sizeof *s.prospects);
    search_guarded(&s);
    arena_free(&s.arena);
    return s.solution;
}
