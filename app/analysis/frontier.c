/* The cost of finishing a training run sooner. The deadline is shortened step by step, and the plan
 * ranked at each, until nothing can meet it at a cost worth showing. */
#include <math.h>
#include <stdlib.h>

#include "app/analysis/what_if.h"
#include "report/describe/describe.h"

enum { MAX_POINTS = 40, LAST_HALVINGS = 4, MAX_TIMES_CHEAPEST = 10 };
#define STEP_SHARE 0.75
#define SHORTEST_DAYS 0.01

struct point {
    double days;
    double safe_days; /* the shortest deadline that its size would meet */
    struct result *result;
};

struct walk {
    const struct question *q;
    int workload;
    int count;
    struct point points[MAX_POINTS + LAST_HALVINGS];
};

static bool find_run(const struct plan *plan, const char *name, int *out, struct error *err)
{
    int count = 0;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        if (plan_is_run(plan, i) && (!name || text_equal(name, plan_workload(plan, i)->name))) {
            *out = i;
            count++;
        }
    }
    if (count > 1)
        return error_at(err, plan->scenario.file, 0,
                        "it has several training runs; name one after the scenario");
    return count || error_at(err, plan->scenario.file, 0, "it has no training run%s%.60s",
                             name ? " named " : "", name ? name : "");
}

/* A budget says how much speed is worth. Without one, the walk ends at some times the cheapest
 * point that costs anything. */
static bool is_too_dear(const struct walk *walk, const struct option *winner)
{
    if (!isnan(walk->q->result->plan.scenario.limits.budget_usd))
        return false;
    for (const struct point *point = walk->points; point < walk->points + walk->count; point++) {
        int64_t cents = what_if_winner(point->result)->totals.present_value_cents;
        if (cents > 0)
            return winner->totals.present_value_cents > MAX_TIMES_CHEAPEST * cents;
    }
    return false;
}

/* Keeps the winner at that deadline, and drops the slower points that cost no less. A winner that
 * is too dear, or needs more to be accepted than the first did, counts as none. */
static bool try_deadline(struct walk *walk, double deadline_days)
{
    what_if_tell(walk->q, (size_t)walk->count, MAX_POINTS + LAST_HALVINGS);
    struct error err;
    struct result *result =
        what_if(walk->q, label_printf("workloads[%d].deadline_days", walk->workload).text,
                label_printf("%.6f", deadline_days).text, RANK_FIRST_ONLY, &err);
    const struct option *winner = what_if_winner(result);
    if (!winner || is_too_dear(walk, winner) ||
        (walk->count && (winner->needs & ~what_if_winner(walk->points->result)->needs))) {
        result_free(result);
        return false;
    }
    while (walk->count &&
           what_if_winner(walk->points[walk->count - 1].result)->totals.present_value_cents >=
               winner->totals.present_value_cents)
        result_free(walk->points[--walk->count].result);
    struct placement at = option_placement(winner, walk->workload);
    const struct size *size = at.assignment->size;
    double days = placement_days(&result->plan, at);
    double margin_hours =
        sizing_safe_hours(&result->plan, size->hours, size->hours_sigma) - size->hours;
    walk->points[walk->count++] = (struct point){
        days, double_min(deadline_days, days + margin_hours / HOURS_PER_DAY), result};
    return true;
}

static void walk_in(struct walk *walk)
{
    double days = plan_workload(&walk->q->result->plan, walk->workload)->deadline_days;
    for (int i = 0; i < MAX_POINTS && days >= SHORTEST_DAYS && try_deadline(walk, days); i++)
        days = STEP_SHARE * walk->points[walk->count - 1].safe_days;
    for (int i = 0; walk->count && i < LAST_HALVINGS; i++) {
        double middle = (days + walk->points[walk->count - 1].safe_days) / 2;
        days = try_deadline(walk, middle) ? days : middle;
    }
}

/* Among several purchases, it is the run's own purchase that changes along the frontier. */
static struct label name_for_run(const struct option *winner, int workload)
{
    struct option named = *winner;
    if (!option_goes_by_lead(winner))
        named.lead = option_placement(winner, workload).purchase->offer;
    return describe_product(&named);
}

bool what_if_frontier(const struct question *q, const char *workload, struct table *out,
                      struct error *err)
{
    static const struct table_column columns[] = {NUMBER_COLUMN("days"),
                                                  {"winner", .min_width = 24},
                                                  NUMBER_COLUMN("gpus"),
                                                  NUMBER_COLUMN("total_usd"),
                                                  NUMBER_COLUMN("present_value_usd")};
    struct walk walk = {q};
    *out = table_new("frontier", columns, COUNT_OF(columns));
    if (!find_run(&q->result->plan, workload, &walk.workload, err))
        return false;
    walk_in(&walk);
    for (const struct point *point = walk.points; point < walk.points + walk.count; point++) {
        const struct option *winner = point->result->ranking.options.items;
        table_add_number(out, point->days, q->for_reading ? 2 : 4);
        table_add(out, name_for_run(winner, walk.workload).text);
        table_add_count(out, option_placement(winner, walk.workload).assignment->size->gpus);
        what_if_add_usd(out, winner, false);
        what_if_add_usd(out, winner, true);
        result_free(point->result);
    }
    return true;
}
