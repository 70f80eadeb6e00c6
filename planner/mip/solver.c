#include "planner/mip/solver.h"

#include <glpk.h>
#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

/* Rows and columns that make a step when they are pivoted, and steps for each when a solve starts.
 */
enum { PIVOTED_A_STEP = 2, STEPS_TO_START = 4 };

struct solver {
    const struct program *program;
    const atomic_bool *stop;
    glp_prob *glpk;
    bool has_failed;
    struct arena arena;
    int *row_place; /* in GLPK, or 0 */
    int *column_place;
    struct range *ranges; /* that GLPK has */
    int *indexes;         /* these three are for one column */
    int *entry_of_row;
    double *coefficients;
    double *values;
    double *prices;
    jmp_buf on_error;
};

struct solver *solver_new(const struct program *program, const atomic_bool *stop)
{
    size_t rows = program->rows.count + 1;
    size_t columns = program->columns.count + 1;
    struct solver *s = alloc_zeroed(1, sizeof *s);
    s->program = program;
    s->stop = stop;
    s->row_place = arena_zeroed(&s->arena, rows, sizeof(int));
    s->indexes = arena_zeroed(&s->arena, rows, sizeof(int));
    s->entry_of_row = arena_zeroed(&s->arena, rows, sizeof(int));
    s->coefficients = arena_zeroed(&s->arena, rows, sizeof(double));
    s->prices = arena_zeroed(&s->arena, rows, sizeof(double));
    s->column_place = arena_zeroed(&s->arena, columns, sizeof(int));
    s->ranges = arena_zeroed(&s->arena, columns, sizeof(struct range));
    s->values = arena_zeroed(&s->arena, columns, sizeof(double));
    return s;
}

void solver_free(struct solver *s)
{
    glp_free_env();
    arena_free(&s->arena);
    free(s);
}

static bool is_open(const struct solver *s, int group)
{
    return s->program->groups.items[group].is_open;
}

static void set_range(struct solver *s, size_t j, struct range range)
{
    int kind = isinf(range.max) ? GLP_LO : GLP_DB;
    glp_set_col_bnds(s->glpk, s->column_place[j], range.min == range.max ? GLP_FX : kind, range.min,
                     range.max);
    s->ranges[j] = range;
}

/* A column may have been put in one row several times. */
static void load_entries(struct solver *s, size_t j)
{
    int count = 0;
    for (const struct program_entry *e = program_entries(s->program, j);
         e < program_entries_end(s->program, j); e++) {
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
    glp_set_mat_col(s->glpk, s->column_place[j], count, s->indexes, s->coefficients);
}

/* The first columns start at the end that their costs prefer, which suits the dual method. Later
 * ones start at 0, so that the last solution still holds. */
static void add_column(struct solver *s, size_t j, struct range range, bool is_first)
{
    double cost = s->program->columns.items[j].cost;
    int place = s->column_place[j] = glp_add_cols(s->glpk, 1);
    set_range(s, j, range);
    glp_set_obj_coef(s->glpk, place, cost);
    glp_set_col_stat(s->glpk, place, is_first && cost < 0 ? GLP_NU : GLP_NL);
}

/* Adds the groups that have opened. Returns whether there are any. */
static bool load(struct solver *s, const struct range *ranges)
{
    const struct program *program = s->program;
    int before = glp_get_num_rows(s->glpk) + glp_get_num_cols(s->glpk);
    for (size_t i = 1; i < program->rows.count; i++) {
        const struct program_row *row = &program->rows.items[i];
        if (s->row_place[i] || !is_open(s, row->group))
            continue;
        s->row_place[i] = glp_add_rows(s->glpk, 1);
        glp_set_row_bnds(s->glpk, s->row_place[i], row->kind == ROW_EQUAL ? GLP_FX : GLP_UP,
                         row->limit, row->limit);
    }
    for (size_t j = 0; j < program->columns.count; j++) {
        if (s->column_place[j] && program->columns.items[j].kind == VALUES_ARTIFICIAL)
            glp_set_obj_coef(s->glpk, s->column_place[j], program->columns.items[j].cost);
        if (!s->column_place[j] && is_open(s, program->columns.items[j].group))
            add_column(s, j, ranges[j], before == 0);
        else if (s->column_place[j] &&
                 (ranges[j].min != s->ranges[j].min || ranges[j].max != s->ranges[j].max))
            set_range(s, j, ranges[j]);
    }
    if (glp_get_num_rows(s->glpk) + glp_get_num_cols(s->glpk) == before)
        return false;
    for (size_t j = 0; j < program->columns.count; j++)
        if (s->column_place[j])
            load_entries(s, j);
    glp_scale_prob(s->glpk, GLP_SF_EQ | GLP_SF_2N);
    return true;
}

static bool is_stopped(const struct solver *s)
{
    return s->stop && atomic_load(s->stop);
}

static enum relaxation_status run_simplex(struct solver *s, int method, int64_t *steps)
{
    int size = glp_get_num_rows(s->glpk) + glp_get_num_cols(s->glpk);
    glp_smcp options;
    glp_init_smcp(&options);
    options.msg_lev = GLP_MSG_OFF;
    options.meth = method;
    options.r_test = method == GLP_PRIMAL ? GLP_RT_HAR : GLP_RT_FLIP;
    options.it_lim = 500; /* between looks at the flag */
    int result = GLP_EITLIM;
    for (int left = 100 + size / 25; result == GLP_EITLIM && left > 0 && !is_stopped(s); left--)
        result = glp_simplex(s->glpk, &options);
    *steps += (int64_t)size * (STEPS_TO_START + glp_get_it_cnt(s->glpk) / PIVOTED_A_STEP);
    glp_set_it_cnt(s->glpk, 0);
    if (result == 0 && glp_get_status(s->glpk) == GLP_OPT)
        return RELAXATION_SOLVED;
    return result == 0 && glp_get_status(s->glpk) == GLP_NOFEAS ? RELAXATION_INFEASIBLE
                                                                : RELAXATION_FAILED;
}

static void relax(struct solver *s, const struct range *ranges, struct relaxation *out)
{
    const struct program *program = s->program;
    bool is_first = !s->glpk;
    if (is_first) {
        s->glpk = glp_create_prob();
        glp_set_obj_coef(s->glpk, 0, program->fixed_cost);
    }
    bool has_grown = load(s, ranges);
    out->status = run_simplex(s, has_grown && !is_first ? GLP_PRIMAL : GLP_DUALP, &out->steps);
    if (out->status == RELAXATION_FAILED) {
        glp_std_basis(s->glpk);
        out->status = run_simplex(s, GLP_PRIMAL, &out->steps);
    }
    out->objective = glp_get_obj_val(s->glpk);
    for (size_t i = 1; i < program->rows.count; i++)
        s->prices[i] = s->row_place[i] ? glp_get_row_dual(s->glpk, s->row_place[i]) : 0;
    for (size_t j = 0; j < program->columns.count; j++)
        s->values[j] = s->column_place[j] ? glp_get_col_prim(s->glpk, s->column_place[j]) : 0;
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

/* GLPK aborts on any fault unless its hook jumps out, and then it can only be shut down. */
static void relax_guarded(struct solver *s, const struct range *ranges, struct relaxation *out)
{
    glp_term_hook(swallow_text, NULL);
    glp_error_hook(give_up, s);
    if (setjmp(s->on_error))
        out->status = RELAXATION_FAILED;
    else
        relax(s, ranges, out);
}

struct relaxation solver_relax(struct solver *s, const struct range *ranges)
{
    struct relaxation out = {RELAXATION_FAILED, 0, s->values, s->prices};
    if (!s->has_failed)
        relax_guarded(s, ranges, &out);
    s->has_failed = out.status == RELAXATION_FAILED;
    return out;
}
