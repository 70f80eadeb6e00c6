/* Cuts time into the model's slots. Within a slot, chips are counted by their mean. That can only
 * make the work look easier to fit, and the finer the slots, the less it does. */
#include <math.h>

#include "planner/search/model_parts.h"

enum { MIN_BANDS = 3, MAX_BANDS = 24 };

/* Times as many, since the program is small and can be exact. */
enum { CELLS_FOR_ONE_MACHINE = 4 };

double timetable_slice_start(const struct timetable *time, int month, int slice)
{
    return slice ? time->slice_end[month][slice - 1] : 0;
}

/* Cuts where the deadline of the dearest run falls, as long as that is not near another cut. */
static void cut_month(const struct purchasing_model *model, int month, int max_slices,
                      struct timetable *time)
{
    const struct plan *plan = model->plan;
    double *ends = time->slice_end[month];
    int *count = &time->slice_count[month];
    ends[0] = plan_hours(plan, month, 1);
    for (*count = 1; *count < max_slices;) {
        double best = 0;
        double best_usd = 0;
        for (size_t g = 0; g < model->market->gangs.count; g++) {
            struct gang gang = model->market->gangs.items[g];
            const struct job *job = &plan->jobs.items[gang.workload];
            double end = plan_is_run(plan, gang.workload)
                             ? plan_hours_in(plan, gang.month, job->hours, month)
                             : 0;
            double usd = model->rough_usd[gang.workload] / (job->repeats + 1);
            for (int i = 0; i < *count; i++)
                usd *= fabs(end - ends[i]) > 0.15 * ends[i];
            best = end > 0 && usd > best_usd ? end : best;
            best_usd = end > 0 ? double_max(usd, best_usd) : best_usd;
        }
        if (best == 0)
            return;
        int place = (*count)++;
        for (; place > 0 && ends[place - 1] > best; place--)
            ends[place] = ends[place - 1];
        ends[place] = best;
    }
}

/* How one workload's load is spread within a band. */
struct spread {
    int band;
    int workload;
    double mean;
    double score;
};

static struct spread spread_of(const struct purchasing_model *model, const struct timetable *time,
                               int band, int w)
{
    const struct load_profile *profile = &model->plan->load_profile;
    double hours = 0;
    double sum = 0;
    double squares = 0;
    for (int p = 0; p < profile->period_count; p++) {
        double own = time->band_of[p] == band ? profile->period_hours[0][p] : 0;
        hours += own;
        sum += own * profile->level[w][p];
        squares += own * profile->level[w][p] * profile->level[w][p];
    }
    double variance = squares / hours - sum / hours * sum / hours;
    return (struct spread){band, w, sum / hours,
                           variance > 1e-10 ? hours * sqrt(variance) * model->rough_usd[w] : 0};
}

/* Splits the band in which some workload's cost varies most. False if none varies. */
static bool split_band(const struct purchasing_model *model, struct timetable *time)
{
    const struct plan *plan = model->plan;
    struct spread widest = {0};
    for (int band = 0; band < time->band_count; band++) {
        for (int i = 0; i < plan->scenario.workload_count; i++) {
            if (plan->load_profile.step_count[plan->workload_order[i]] == 1)
                continue;
            struct spread spread = spread_of(model, time, band, plan->workload_order[i]);
            widest = spread.score > widest.score ? spread : widest;
        }
    }
    for (int p = 0; widest.score > 0 && p < plan->load_profile.period_count; p++)
        if (time->band_of[p] == widest.band &&
            plan->load_profile.level[widest.workload][p] > widest.mean)
            time->band_of[p] = time->band_count;
    time->band_count += widest.score > 0;
    return widest.score > 0;
}

static bool has_same_rentals(const struct purchasing_model *model, int w, int month)
{
    const struct month_floors *now = floors_of_month(model->rentals, w, month);
    const struct month_floors *before = floors_of_month(model->rentals, w, month - 1);
    bool is_same = now->count == before->count;
    for (int i = 0; is_same && i < now->count; i++)
        is_same =
            now->items[i].account == before->items[i].account &&
            (now->items[i].account == PLAIN_ACCOUNT || now->items[i].source->ready_month < month);
    return is_same;
}

/* A stretch's cash is all put in its first month, and it has the same work and rentals throughout.
 */
static bool goes_on_as_before(const struct purchasing_model *model, int month)
{
    const struct plan *plan = model->plan;
    const uint32_t *active = model->market->active;
    bool goes_on =
        isnan(plan->scenario.limits.monthly_cash_usd) && month != model->scope->bridge_month;
    for (int i = 0; i < plan->scenario.promises.count; i++)
        goes_on &= month != plan->scenario.promises.items[i].start_month - 1;
    for (int w = 0; goes_on && w < plan->scenario.workload_count; w++)
        if (!workload_is_gang(plan, w) && (active[month] | active[month - 1]) >> w & 1)
            goes_on =
                (active[month] & active[month - 1]) >> w & 1 && has_same_rentals(model, w, month);
    return goes_on;
}

/* Months count by their present value, as the costs that they are weighed against do. */
static void join_months(const struct purchasing_model *model, int max_months,
                        struct timetable *time)
{
    const struct plan *plan = model->plan;
    for (int first = 0, end = 0; first < plan->horizon_months; first = end) {
        double sum = 0;
        for (end = first; end == first || (end < plan->horizon_months && end % max_months &&
                                           goes_on_as_before(model, end));
             end++) {
            time->stretch_start[end] = first;
            sum += time->stretch_share[end] = plan_hours(plan, end, 1) * plan->discount[end];
        }
        for (int m = first; m < end; m++)
            time->stretch_share[m] /= sum;
    }
}

/* The longest that is no longer than is wanted, or else a quarter. */
static int stretch_months(int wanted)
{
    static const int lengths[] = {12, 6};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (lengths[i] <= wanted)
            return lengths[i];
    return wanted > 1 ? 3 : 1;
}

void timetable_make(const struct purchasing_model *model, struct timetable *time)
{
    const struct plan *plan = model->plan;
    int pieces[MAX_HORIZON_MONTHS] = {0};
    int count = 0;
    bool lacks_rentals = false;
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        for (int m = 0; !workload_is_gang(plan, w) && m < plan->horizon_months; m++) {
            if (!(model->market->active[m] >> w & 1))
                continue;
            const struct month_floors *floors = floors_of_month(model->rentals, w, m);
            lacks_rentals |= !floors->count || floors->items->account != PLAIN_ACCOUNT;
            pieces[m]++;
            count++;
        }
    }
    int max_slices =
        int_max(1, int_min(MAX_SLICES, model->settings.max_cells / int_max(1, MIN_BANDS * count)));
    int months =
        divide_up(MIN_BANDS * count + (int)model->market->gangs.count, model->settings.max_cells);
    time->is_coarse = months > 1;
    join_months(model, stretch_months(months), time);
    count = 0;
    for (int m = 0; m < plan->horizon_months; m++) {
        cut_month(model, m, pieces[m] && model->fleets.count ? max_slices : 1, time);
        count += time->stretch_start[m] == m ? pieces[m] * time->slice_count[m] : 0;
    }
    /* With nothing to rent at will, the busiest hours decide what has to be bought. */
    time->band_count = 1;
    if (lacks_rentals && plan->load_profile.period_count > 1)
        time->band_of[plan->load_profile.period_count - 1] = time->band_count++;
    int max_bands = int_max(
        MIN_BANDS, int_min(MAX_BANDS, (model->machines.is_exact ? CELLS_FOR_ONE_MACHINE : 1) *
                                          model->settings.max_cells / int_max(1, count)));
    while (model->fleets.count && time->band_count < max_bands && split_band(model, time))
        ;
}
