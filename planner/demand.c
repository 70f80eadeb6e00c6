#include "planner/demand.h"

#include <math.h>

#include "planner/stairs.h"

int64_t demand_hours_thousandths(const struct plan *plan, int first_month, double hours, int month)
{
    if (month < first_month)
        return 0;
    double left = hours - plan_hours(plan, first_month, month - first_month);
    if (left <= 0)
        return 0;
    return (int64_t)greater(1, lesser(left, plan_hours(plan, month, 1)) * THOUSANDTHS + 0.5);
}

int demand_run_start(const struct plan *plan, const struct assignment *a, int month)
{
    if (!a->repeats || month < a->first_month)
        return a->first_month;
    int begun = (month - a->first_month) / plan_workload(plan, a->workload)->every_months;
    return plan_last_start(plan, a->workload, a->first_month, int_min(a->repeats, begun));
}

int64_t demand_active_thousandths(const struct plan *plan, const struct assignment *a, int month)
{
    return demand_hours_thousandths(plan, demand_run_start(plan, a, month), a->hours, month);
}

bool demand_varies(const struct plan *plan, const struct purchase *purchase)
{
    bool varies = purchase->chips_below != NULL;
    for (int i = 0; i < purchase->assignment_count; i++)
        varies |= purchase->assignments[i].repeats ||
                  stairs_follow_rhythm(plan, &purchase->assignments[i]);
    return varies;
}

static double chips_in(const struct plan *plan, const struct purchase *purchase,
                       const struct assignment *a, int month, int period)
{
    return stairs_chips(plan, purchase->offer->facts.hardware, a, month, period);
}

static bool holdings_take_run(const struct plan *plan, const struct purchase *purchase,
                              const struct assignment *a, int month)
{
    return plan_is_training(plan, a->workload) && purchase->role != ROLE_HELD &&
           plan->held.relief[a->workload][demand_run_start(plan, a, month)] > 0;
}

static inline int64_t active_on(const struct plan *plan, const struct purchase *purchase,
                                const struct assignment *a, int month)
{
    return holdings_take_run(plan, purchase, a, month) ? 0
                                                       : demand_active_thousandths(plan, a, month);
}

/* One piece of work that holds the same chips at every hour. Most purchases are so, and a ranking
 * may try a million months of them, so they have a short way through what follows. */
static bool is_level(const struct plan *plan, const struct purchase *purchase)
{
    return purchase->assignment_count == 1 && !plan->rhythm.varies[purchase->assignments->workload];
}

/* Which work runs in a month, and for how long. */
struct month_work {
    const struct plan *plan;
    const struct purchase *purchase;
    int month;
    int periods; /* 1 if the week's hours are all alike */
    int64_t *active_thousandths;
    int64_t last_thousandths;
    int count; /* of assignments */
};

static struct month_work work_in(const struct plan *plan, const struct purchase *purchase,
                                 int month, int64_t active_thousandths[MOST_WORKLOADS])
{
    struct month_work work = {
        plan, purchase, month, 1, active_thousandths, 0, purchase->assignment_count};
    for (int i = 0; i < work.count; i++) {
        const struct assignment *a = &purchase->assignments[i];
        int64_t active = active_thousandths[i] = active_on(plan, purchase, a, month);
        work.last_thousandths = active > work.last_thousandths ? active : work.last_thousandths;
        if (active && plan->rhythm.varies[a->workload])
            work.periods = plan->rhythm.period_count;
    }
    return work;
}

/* When the next piece of work ends. */
static int64_t slice_end(const struct month_work *work, int64_t start)
{
    int64_t end = work->last_thousandths;
    for (int i = 0; i < work->count; i++)
        if (work->active_thousandths[i] > start && work->active_thousandths[i] < end)
            end = work->active_thousandths[i];
    return end;
}

static double chips_from(const struct month_work *work, int64_t start, int period,
                         double chips_of[MOST_WORKLOADS])
{
    const struct purchase *purchase = work->purchase;
    double chips = 0;
    for (int i = 0; i < work->count; i++)
        chips += chips_of[i] =
            work->active_thousandths[i] > start
                ? chips_in(work->plan, purchase, &purchase->assignments[i], work->month, period)
                : 0;
    return chips;
}

static double busiest_from(const struct month_work *work, int64_t start)
{
    double chips_of[MOST_WORKLOADS];
    double most = 0;
    for (int period = work->plan->rhythm.rises_together ? work->periods - 1 : 0;
         period < work->periods; period++)
        most = greater(most, chips_from(work, start, period, chips_of));
    return most;
}

/* A stretch of a month in which no work ends, on its way to a sink. */
struct pour {
    const struct month_work *work;
    int64_t start;
    int64_t end;
    struct curve_sink *sink;
};

struct period_need {
    int period;
    double chips;
    double chips_of[MOST_WORKLOADS];
};

static void find_need(const struct pour *pour, int period, struct period_need *out)
{
    out->period = period;
    out->chips = chips_from(pour->work, pour->start, period, out->chips_of);
}

/* Gives the sink a need that holds from its own period up to `end_period`. Part of a month is taken
 * to have the whole month's mix of hours. */
static void pour_need(const struct pour *pour, const struct period_need *need, int end_period)
{
    const struct month_work *work = pour->work;
    double length = (double)(pour->end - pour->start);
    if (work->periods > 1) {
        int hours = 0;
        for (int period = need->period; period < end_period; period++)
            hours += work->plan->rhythm.period_hours[work->month][period];
        length = length * hours / plan_hours(work->plan, work->month, 1);
    }
    if (need->chips > 0)
        pour->sink->take(pour->sink, length, need->chips, need->chips_of);
}

/* Pours the periods from `low` up to, but not with, `high`. Where all work rises together, two
 * periods that need the same chips have only the same between them. */
static void pour_between(const struct pour *pour, const struct period_need *low,
                         const struct period_need *high)
{
    if (high->period - low->period == 1 ||
        (low->chips == high->chips && pour->work->plan->rhythm.rises_together)) {
        pour_need(pour, low, high->period);
        return;
    }
    struct period_need middle;
    find_need(pour, (low->period + high->period) / 2, &middle);
    pour_between(pour, &middle, high);
    pour_between(pour, low, &middle);
}

static void pour_month(const struct plan *plan, const struct purchase *purchase, int month,
                       struct curve_sink *sink)
{
    int64_t active_thousandths[MOST_WORKLOADS];
    struct month_work work = work_in(plan, purchase, month, active_thousandths);
    for (int64_t start = 0, end; start < work.last_thousandths; start = end) {
        end = slice_end(&work, start);
        struct pour pour = {&work, start, end, sink};
        struct period_need quietest;
        struct period_need busiest;
        find_need(&pour, work.periods - 1, &busiest);
        pour_need(&pour, &busiest, work.periods);
        if (work.periods > 1) {
            find_need(&pour, 0, &quietest);
            pour_between(&pour, &quietest, &busiest);
        }
    }
}

void demand_curve(const struct plan *plan, const struct purchase *purchase, int month,
                  struct curve_sink *sink)
{
    const struct flight *flight = stairs_flight(purchase, month);
    if (!flight && !is_level(plan, purchase)) {
        pour_month(plan, purchase, month, sink);
        return;
    }
    double active = (double)active_on(plan, purchase, purchase->assignments, month);
    double chips =
        active > 0 && !flight ? chips_in(plan, purchase, purchase->assignments, month, 0) : 0;
    if (chips > 0)
        sink->take(sink, active, chips, &chips);
    for (int i = 0; active > 0 && flight && i < flight->count; i++) {
        const struct stair *step = &flight->steps[i];
        sink->take(sink, active * step->hours / plan_hours(plan, month, 1), step->chips,
                   &step->chips);
    }
}

void demand_load(const struct plan *plan, const struct purchase *purchase, int month,
                 struct load *out)
{
    struct month_work work = work_in(plan, purchase, month, out->active_thousandths);
    out->count = 0;
    for (int64_t start = 0, end; start < work.last_thousandths; start = end) {
        end = slice_end(&work, start);
        out->slices[out->count++] = (struct slice){end - start, busiest_from(&work, start)};
    }
}

static int instances_above(const struct purchase *purchase, int month, double chips)
{
    return purchase_instances_for(
        purchase->offer,
        greater(0, chips - (purchase->chips_below ? purchase->chips_below[month] : 0)));
}

/* A commitment in a mix carries no more than it holds. */
static int most_carried(const struct plan *plan, const struct purchase *purchase, int month)
{
    return purchase->chips_below && purchase->order_count
               ? orders_held(plan, purchase->orders, purchase->order_count, month)
               : INT32_MAX;
}

static double busiest_chips(const struct plan *plan, const struct purchase *purchase, int month)
{
    const struct assignment *a = purchase->assignments;
    if (is_level(plan, purchase))
        return active_on(plan, purchase, a, month) ? chips_in(plan, purchase, a, month, 0) : 0;
    int64_t active_thousandths[MOST_WORKLOADS];
    struct month_work work = work_in(plan, purchase, month, active_thousandths);
    return busiest_from(&work, 0);
}

int demand_peak_instances(const struct plan *plan, const struct purchase *purchase, int month)
{
    return int_min(most_carried(plan, purchase, month),
                   instances_above(purchase, month, busiest_chips(plan, purchase, month)));
}

struct meter {
    struct curve_sink sink;
    const struct purchase *purchase;
    int month;
    struct lot lot;
    int most_instances;
    double thousandths[MOST_WORKLOADS];
};

static void meter_slice(struct curve_sink *sink, double hours_thousandths, double chips,
                        const double *chips_of)
{
    struct meter *meter = (struct meter *)sink;
    int instances =
        int_min(meter->most_instances,
                lot_round_up(meter->lot, instances_above(meter->purchase, meter->month, chips)));
    double each_chip = hours_thousandths * instances / chips;
    for (int a = 0; a < meter->purchase->assignment_count; a++)
        meter->thousandths[a] += each_chip * chips_of[a];
}

static void meter_month(const struct plan *plan, const struct purchase *purchase, int month,
                        struct lot lot, struct usage *out)
{
    struct meter meter = {{meter_slice}, purchase, month, lot, most_carried(plan, purchase, month)};
    demand_curve(plan, purchase, month, &meter.sink);
    double sum = 0; /* rounding the running sum keeps the parts equal to the whole */
    out->total = 0;
    for (int a = 0; a < purchase->assignment_count; a++) {
        sum += meter.thousandths[a] * purchase->assignments[a].duty;
        out->by_assignment[a] = (int64_t)(sum + 0.5) - out->total;
        out->total += out->by_assignment[a];
    }
}

/* Over all of a month's hours. */
static double mean_instances(const struct plan *plan, const struct purchase *purchase, int month,
                             struct lot lot, const struct flight *flight)
{
    int chips_below = purchase->chips_below ? purchase->chips_below[month] : 0;
    int below = chips_below / purchase->offer->chips_per_instance;
    bool is_whole = below * purchase->offer->chips_per_instance == chips_below;
    int most = most_carried(plan, purchase, month);
    int64_t hours = 0;
    for (const struct stair *step = flight->steps;
         step < flight->steps + flight->count && step->instances > below; step++) {
        int above =
            is_whole ? step->instances - below : instances_above(purchase, month, step->chips);
        hours += (int64_t)step->hours * int_min(most, lot_round_up(lot, above));
    }
    return (double)hours / plan_hours(plan, month, 1);
}

static int level_instances(const struct plan *plan, const struct purchase *purchase, int month,
                           struct lot lot)
{
    double chips = chips_in(plan, purchase, purchase->assignments, month, 0);
    return int_min(most_carried(plan, purchase, month),
                   lot_round_up(lot, instances_above(purchase, month, chips)));
}

void demand_usage(const struct plan *plan, const struct purchase *purchase, int month,
                  struct lot lot, struct usage *out)
{
    const struct assignment *a = purchase->assignments;
    const struct flight *flight = stairs_flight(purchase, month);
    if (!flight && !is_level(plan, purchase)) {
        meter_month(plan, purchase, month, lot, out);
        return;
    }
    double thousandths = (double)active_on(plan, purchase, a, month);
    if (thousandths > 0)
        thousandths *= flight ? mean_instances(plan, purchase, month, lot, flight)
                              : level_instances(plan, purchase, month, lot);
    out->total = out->by_assignment[0] = (int64_t)(thousandths * a->duty + 0.5);
}

int demand_end_month(const struct plan *plan, const struct purchase *purchase)
{
    int end = 0;
    for (int i = 0; i < purchase->assignment_count; i++) {
        const struct assignment *a = &purchase->assignments[i];
        end = int_max(end, plan_end_month(
                               plan, plan_last_start(plan, a->workload, a->first_month, a->repeats),
                               a->hours));
    }
    return end;
}

int demand_most_gpus(const struct plan *plan, const struct purchase *purchase,
                     const struct assignment *a)
{
    if (!stairs_follow_rhythm(plan, a))
        return a->size->gpus;
    double most = 0;
    for (int month = a->first_month; month < plan_end_month(plan, a->first_month, a->hours);
         month++)
        for (int period = 0; period < plan->rhythm.period_count; period++)
            most = greater(most, chips_in(plan, purchase, a, month, period));
    return int_min(a->size->gpus, (int)ceil(most - SLIVER));
}
