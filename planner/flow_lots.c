/* Branch and bound. An order that breaks its lot is held under the break in one branch and over it
 * in the other, and each branch's flow is a bound on all below it. */
#include "planner/flow_lots.h"

#include <math.h>

enum { USUAL_FLOWS = 150, MOST_FLOWS = 600 }; /* the second, while there is no answer at all */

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
    int under = starts < lot.least ? 0 : int_max(lot.least, starts / lot.step * lot.step);
    *fork = (struct fork){t, m, under, over, over - starts <= starts - under};
    return over != starts;
}

static bool find_excess(const struct search *s, int t, int m, struct fork *fork)
{
    const struct flow_term *term = &s->problem->terms[t];
    const int *starts = s->trial.starts[t];
    int excess = -s->lots[t].most;
    int loose = -1;
    for (int start = int_max(0, m - term->months + 1); start <= m; start++) {
        excess += starts[start];
        loose = starts[start] > term->least[start] ? start : loose;
    }
    if (excess <= 0)
        return false;
    if (loose < 0) { /* neither branch can be taken */
        *fork = (struct fork){t, m, -1, term->most[m] + 1, false};
        return true;
    }
    int under = int_max(term->least[loose], starts[loose] - excess);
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
    int *bound = &(is_over ? term->least : term->most)[fork.month];
    int before = *bound;
    *bound = is_over ? fork.over : fork.under;
    if (term->least[fork.month] <= term->most[fork.month])
        explore(s);
    *bound = before;
}

static void explore(struct search *s)
{
    struct fork fork;
    if (s->flows++ >= (isinf(s->best->usd) ? MOST_FLOWS : USUAL_FLOWS)) {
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
