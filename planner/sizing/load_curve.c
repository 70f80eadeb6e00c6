#include "planner/sizing/load_curve.h"

#include <math.h>

struct load_curves {
    struct size size;
    const struct hardware *hardware;
    double load_excess;
    struct load_curve by_month[MAX_HORIZON_MONTHS];
};

bool load_curve_follows_profile(const struct plan *plan, const struct assignment *a)
{
    return plan->load_profile.varies[a->workload] || a->load_excess != 0;
}

double load_curve_chips(const struct plan *plan, const struct hardware *hardware,
                        const struct assignment *a, int month, int period)
{
    if (!load_curve_follows_profile(plan, a))
        return a->size->held_chips;
    const struct load_profile *load_profile = &plan->load_profile;
    double relief = plan->held.relief[a->workload][month];
    double share = load_profile->level[a->workload][period] *
                       load_profile->month_level[a->workload][month] * (1 + a->load_excess) -
                   relief;
    int min =
        plan_workload(plan, a->workload)->min_replicas - plan->held.replicas[a->workload][month];
    if (share == 1 || (a->stands_apart && share >= SLIVER))
        return a->size->held_chips;
    if (relief > 0 && share < SLIVER && min <= 0)
        return 0;
    return sizing_chips_at(hardware, a->size, double_max(0, share), min);
}

/* The chips of each period in one month. */
struct week {
    const struct plan *plan;
    const struct hardware *hardware;
    const struct assignment *work;
    int month;
    double chips[HOURS_PER_WEEK];
};

static void find_chips(struct week *week, int period)
{
    week->chips[period] =
        load_curve_chips(week->plan, week->hardware, week->work, week->month, period);
}

/* Two periods with the same chips have only the same between them. */
static void fill_between(struct week *week, int low, int high)
{
    if (week->chips[low] == week->chips[high]) {
        for (int period = low + 1; period < high; period++)
            week->chips[period] = week->chips[low];
    } else if (high - low > 1) {
        int middle = (low + high) / 2;
        find_chips(week, middle);
        fill_between(week, low, middle);
        fill_between(week, middle, high);
    }
}

static bool is_like_last_month(const struct plan *plan, int workload, int month)
{
    const double *level = plan->load_profile.month_level[workload];
    const double *relief = plan->held.relief[workload];
    const int *replicas = plan->held.replicas[workload];
    return month > 0 && level[month] == level[month - 1] && relief[month] == relief[month - 1] &&
           replicas[month] == replicas[month - 1];
}

static struct load_curve next_flight(struct week *week, struct arena *arena)
{
    const struct load_profile *load_profile = &week->plan->load_profile;
    int top = load_profile->period_count - 1;
    if (!is_like_last_month(week->plan, week->work->workload, week->month)) {
        find_chips(week, 0);
        find_chips(week, top);
        fill_between(week, 0, top);
    }
    struct load_step steps[HOURS_PER_WEEK];
    int count = 0;
    for (int period = top; period >= 0 && week->chips[period] > 0; period--) {
        double chips = week->chips[period];
        if (!count || steps[count - 1].chips != chips)
            steps[count++] = (struct load_step){
                chips, (int)ceil(chips / week->hardware->chips_per_instance - SLIVER), 0};
        steps[count - 1].hours += load_profile->period_hours[week->month][period];
    }
    return (struct load_curve){arena_copy(arena, steps, (size_t)count, sizeof *steps), count};
}

const struct size *load_curve_tabulate(const struct plan *plan, const struct hardware *hardware,
                                       const struct assignment *a, struct arena *arena)
{
    if (plan->scenario.workload_count > 1 || !plan->load_profile.varies[a->workload] ||
        a->stands_apart)
        return a->size;
    struct load_curves *load_curves = arena_zeroed(arena, 1, sizeof *load_curves);
    struct week week = {plan, hardware, a};
    load_curves->size = *a->size;
    load_curves->size.load_curves = load_curves;
    load_curves->hardware = hardware;
    load_curves->load_excess = a->load_excess;
    for (; week.month < plan->horizon_months; week.month++)
        load_curves->by_month[week.month] = next_flight(&week, arena);
    return &load_curves->size;
}

const struct load_curve *load_curve_of_month(const struct purchase *purchase, int month)
{
    const struct assignment *a = purchase->assignments;
    const struct load_curves *load_curves = a->size->load_curves;
    bool fits = load_curves && a->size == &load_curves->size && purchase->assignment_count == 1 &&
                purchase->offer->facts.hardware == load_curves->hardware &&
                a->load_excess == load_curves->load_excess && !a->stands_apart;
    return fits && month < MAX_HORIZON_MONTHS ? &load_curves->by_month[month] : NULL;
}

int64_t demand_hours_thousandths(const struct plan *plan, int first_month, double hours, int month)
{
    if (month < first_month)
        return 0;
    double left = hours - plan_hours(plan, first_month, month - first_month);
    if (left <= 0)
        return 0;
    return (int64_t)double_max(1, double_min(left, plan_hours(plan, month, 1)) * THOUSANDTHS + 0.5);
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
                  load_curve_follows_profile(plan, &purchase->assignments[i]);
    return varies;
}

static double chips_in(const struct plan *plan, const struct purchase *purchase,
                       const struct assignment *a, int month, int period)
{
    return load_curve_chips(plan, purchase->offer->facts.hardware, a, month, period);
}

static bool holdings_take_run(const struct plan *plan, const struct purchase *purchase,
                              const struct assignment *a, int month)
{
    return plan_is_run(plan, a->workload) && purchase->role != ROLE_HELD &&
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
    return purchase->assignment_count == 1 &&
           !plan->load_profile.varies[purchase->assignments->workload];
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
                                 int month, int64_t active_thousandths[MAX_WORKLOADS])
{
    struct month_work work = {
        plan, purchase, month, 1, active_thousandths, 0, purchase->assignment_count};
    for (int i = 0; i < work.count; i++) {
        const struct assignment *a = &purchase->assignments[i];
        int64_t active = active_thousandths[i] = active_on(plan, purchase, a, month);
        work.last_thousandths = active > work.last_thousandths ? active : work.last_thousandths;
        if (active && plan->load_profile.varies[a->workload])
            work.periods = plan->load_profile.period_count;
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
                         double chips_of[MAX_WORKLOADS])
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
    double chips_of[MAX_WORKLOADS];
    double max = 0;
    for (int period = work->plan->load_profile.rises_together ? work->periods - 1 : 0;
         period < work->periods; period++)
        max = double_max(max, chips_from(work, start, period, chips_of));
    return max;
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
    double chips_of[MAX_WORKLOADS];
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
            hours += work->plan->load_profile.period_hours[work->month][period];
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
        (low->chips == high->chips && pour->work->plan->load_profile.rises_together)) {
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
    int64_t active_thousandths[MAX_WORKLOADS];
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
    const struct load_curve *curve = load_curve_of_month(purchase, month);
    if (!curve && !is_level(plan, purchase)) {
        pour_month(plan, purchase, month, sink);
        return;
    }
    double active = (double)active_on(plan, purchase, purchase->assignments, month);
    double chips =
        active > 0 && !curve ? chips_in(plan, purchase, purchase->assignments, month, 0) : 0;
    if (chips > 0)
        sink->take(sink, active, chips, &chips);
    for (int i = 0; active > 0 && curve && i < curve->count; i++) {
        const struct load_step *step = &curve->steps[i];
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
        double_max(0, chips - (purchase->chips_below ? purchase->chips_below[month] : 0)));
}

/* A commitment in a mix carries no more than it holds. */
static int max_carried(const struct plan *plan, const struct purchase *purchase, int month)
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
    int64_t active_thousandths[MAX_WORKLOADS];
    struct month_work work = work_in(plan, purchase, month, active_thousandths);
    return busiest_from(&work, 0);
}

int demand_peak_instances(const struct plan *plan, const struct purchase *purchase, int month)
{
    return int_min(max_carried(plan, purchase, month),
                   instances_above(purchase, month, busiest_chips(plan, purchase, month)));
}

struct meter {
    struct curve_sink sink;
    const struct purchase *purchase;
    int month;
    struct lot lot;
    int max_instances;
    double thousandths[MAX_WORKLOADS];
};

static void meter_slice(struct curve_sink *sink, double hours_thousandths, double chips,
                        const double *chips_of)
{
    struct meter *meter = (struct meter *)sink;
    int instances =
        int_min(meter->max_instances,
                lot_round_up(meter->lot, instances_above(meter->purchase, meter->month, chips)));
    double each_chip = hours_thousandths * instances / chips;
    for (int a = 0; a < meter->purchase->assignment_count; a++)
        meter->thousandths[a] += each_chip * chips_of[a];
}

static void meter_month(const struct plan *plan, const struct purchase *purchase, int month,
                        struct lot lot, struct usage *out)
{
    struct meter meter = {{meter_slice}, purchase, month, lot, max_carried(plan, purchase, month)};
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
                             struct lot lot, const struct load_curve *curve)
{
    int chips_below = purchase->chips_below ? purchase->chips_below[month] : 0;
    int below = chips_below / purchase->offer->chips_per_instance;
    bool is_whole = below * purchase->offer->chips_per_instance == chips_below;
    int max = max_carried(plan, purchase, month);
    int64_t hours = 0;
    for (const struct load_step *step = curve->steps;
         step < curve->steps + curve->count && step->instances > below; step++) {
        int above =
            is_whole ? step->instances - below : instances_above(purchase, month, step->chips);
        hours += (int64_t)step->hours * int_min(max, lot_round_up(lot, above));
    }
    return (double)hours / plan_hours(plan, month, 1);
}

static int level_instances(const struct plan *plan, const struct purchase *purchase, int month,
                           struct lot lot)
{
    double chips = chips_in(plan, purchase, purchase->assignments, month, 0);
    return int_min(max_carried(plan, purchase, month),
                   lot_round_up(lot, instances_above(purchase, month, chips)));
}

void demand_usage(const struct plan *plan, const struct purchase *purchase, int month,
                  struct lot lot, struct usage *out)
{
    const struct assignment *a = purchase->assignments;
    const struct load_curve *curve = load_curve_of_month(purchase, month);
    if (!curve && !is_level(plan, purchase)) {
        meter_month(plan, purchase, month, lot, out);
        return;
    }
    double thousandths = (double)active_on(plan, purchase, a, month);
    if (thousandths > 0)
        thousandths *= curve ? mean_instances(plan, purchase, month, lot, curve)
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

int demand_max_gpus(const struct plan *plan, const struct purchase *purchase,
                    const struct assignment *a)
{
    if (!load_curve_follows_profile(plan, a))
        return a->size->gpus;
    double max = 0;
    for (int month = a->first_month; month < plan_end_month(plan, a->first_month, a->hours);
         month++)
        for (int period = 0; period < plan->load_profile.period_count; period++)
            max = double_max(max, chips_in(plan, purchase, a, month, period));
    return int_min(a->size->gpus, (int)ceil(max - SLIVER));
}
