/* The solver, on programs that are small enough to solve by eye. */
#include "planner/mip/branch.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const struct search_limits ample = {INT32_MAX, INT32_MAX, INFINITY};

/* Ten chips are needed, at 3 each if rented. A rack has 24 for 36, and a node 8 for 20. Part of a
 * rack would be cheapest, and hides that the node pays: 20 + 2 x 3. Returns the node's column. */
static int build(struct program *program)
{
    program_start(program);
    int demand = program_row(program, ROOT_GROUP, ROW_EQUAL, 10);
    program_column(program, ROOT_GROUP, VALUES_CONTINUOUS, 10);
    program_put(program, demand, 1);
    program_charge(program, 3);
    int column = 0;
    for (int is_node = 0; is_node < 2; is_node++) {
        int group = program_family(program, ROOT_GROUP);
        int room = program_row(program, group, ROW_CAPACITY, 0);
        program_column(program, group, VALUES_CONTINUOUS, 10);
        program_put(program, room, 1);
        program_put(program, demand, 1);
        column = program_column(program, group, VALUES_INTEGER, 2);
        program->columns.items[column].least_used = 1;
        program_put(program, room, is_node ? -8 : -24);
        program_charge(program, is_node ? 20 : 36);
    }
    return column;
}

static void finish(struct program *program, struct solution solution)
{
    free(solution.relaxed);
    free(solution.branched);
    program_free(program);
}

START_TEST(a_group_that_only_pays_beside_whole_values_is_found)
{
    struct program program;
    int node = build(&program);
    struct solution solution = program_solve(&program, ample);
    ck_assert_double_eq_tol(solution.bound, 26, 1e-4);
    ck_assert_double_eq_tol(solution.branched[node], 1, 1e-6);
    finish(&program, solution);
}
END_TEST

START_TEST(with_no_steps_to_branch_the_bound_is_the_relaxations)
{
    struct program program;
    build(&program);
    struct solution solution =
        program_solve(&program, (struct search_limits){INT32_MAX, 0, INFINITY});
    ck_assert_double_eq_tol(solution.bound, 36.0 * 10 / 24, 1e-4);
    ck_assert_ptr_null(solution.branched);
    finish(&program, solution);
}
END_TEST

START_TEST(a_solver_that_fails_proves_nothing_and_can_be_used_again)
{
    for (int is_broken = 1; is_broken >= 0; is_broken--) {
        struct program program;
        build(&program);
        program.columns.items->max = is_broken ? -1 : 10;
        struct solution solution = program_solve(&program, ample);
        ck_assert_int_eq(solution.relaxed == NULL, is_broken);
        ck_assert_int_eq(solution.bound == -(double)INFINITY, is_broken);
        finish(&program, solution);
    }
}
END_TEST

SUITE(mip)
{
    tcase_add_test(tests, a_group_that_only_pays_beside_whole_values_is_found);
    tcase_add_test(tests, with_no_steps_to_branch_the_bound_is_the_relaxations);
    tcase_add_test(tests, a_solver_that_fails_proves_nothing_and_can_be_used_again);
}
