#include "planner/plan/plan.h"

#include <math.h>
#include <stdlib.h>

#include "base/index.h"
#include "planner/perf/error_bands.h"
#include "planner/plan/calendar.h"
#include "planner/plan/fields.h"
#include "planner/plan/places.h"
#include "planner/plan/sites.h"

enum { USUAL_NODE_CHIPS = 8 };

const struct workload *plan_workload(const struct plan *plan, int index)
{
    return &plan->scenario.workloads[index];
}

bool plan_is_run(const struct plan *plan, int workload)
{
    return kind_is_run(plan_workload(plan, workload)->kind);
}

double plan_chip_rate(const struct plan *plan, int workload, const struct chip *chip)
{
    const struct chip_rates *rates = &plan_workload(plan, workload)->units_per_s_per_gpu;
    for (int i = 0; i < rates->count; i++)
        if (catalog_chip(plan->catalog, rates->items[i].chip) == chip)
            return rates->items[i].per_s;
    return 0;
}

bool plan_allows_chip(const struct plan *plan, int workload, const struct chip *chip)
{
    if (plan_workload(plan, workload)->units_per_s_per_gpu.count)
        return plan_chip_rate(plan, workload, chip) > 0;
    return !plan->chips[workload] || plan->chips[workload] == chip;
}

bool plan_is_stopped(const struct plan *plan)
{
    return plan->stop && atomic_load(plan->stop);
}

void plan_tell_progress(const struct plan *plan, double share_done)
{
    if (plan->watcher)
        plan->watcher->tell(plan->watcher, share_done);
}

int plan_hours(const struct plan *plan, int first_month, int months)
{
    return plan->month_start_hour[first_month + months] - plan->month_start_hour[first_month];
}

double plan_discounted_hours(const struct plan *plan, int first_month, int months)
{
    return plan->discounted_start_hour[first_month + months] -
           plan->discounted_start_hour[first_month];
}

int plan_end_month(const struct plan *plan, int first_month, double hours)
{
    int months = (int)double_min(hours / (31 * HOURS_PER_DAY), MAX_LEDGER_MONTHS - first_month);
    while (first_month + months < MAX_LEDGER_MONTHS &&
           plan_hours(plan, first_month, months) < hours)
        months++;
    return first_month + months;
}

double plan_hours_in(const struct plan *plan, int first_month, double hours, int month)
{
    if (month < first_month)
        return 0;
    double left = hours - plan_hours(plan, first_month, month - first_month);
    return double_max(0, double_min(left, plan_hours(plan, month, 1)));
}

int plan_last_start(const struct plan *plan, int workload, int first_month, int repeats)
{
    return first_month + repeats * plan_workload(plan, workload)->every_months;
}

int plan_first_whole_month(const struct plan *plan, struct date day)
{
    return int_max(plan->first_live_month,
                   month_of((struct date){day.day - 1}).index + 1 - plan->start.index);
}

struct label plan_month_label(const struct plan *plan, int month)
{
    return month_label(month_plus(plan->start, month));
}

void plan_set_trend(struct plan *plan, double share_per_year)
{
    const double days_per_year = 365.25;
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++) {
        int days = month_first_day(month_plus(plan->start, m)).day - plan->today.day;
        plan->trend[m] = pow(1 + share_per_year, int_max(0, days) / days_per_year);
    }
}

static bool find_chip(struct plan *plan, int index, struct error *err)
{
    const struct workload *workload = plan_workload(plan, index);
    const struct chip *chip =
        workload->chip[0] ? catalog_chip(plan->catalog, workload->chip) : NULL;
    for (int i = 0; i < workload->units_per_s_per_gpu.count; i++) {
        const char *timed = workload->units_per_s_per_gpu.items[i].chip;
        if (!catalog_chip(plan->catalog, timed) && !catalog_unknown_chip(plan->catalog, timed, err))
            return scenario_blame(&plan->scenario, workload, "units_per_s_per_gpu", err);
    }
    plan->chips[index] = workload->equivalents == ANSWER_YES ? NULL : chip;
    if (chip || !workload->chip[0])
        return true;
    catalog_unknown_chip(plan->catalog, workload->chip, err);
    return scenario_blame(&plan->scenario, workload, "chip", err);
}

static bool is_left_to_us(const struct plan *plan, const struct workload *workload,
                          const char *name)
{
    const struct field *field = field_find(SECTION_WORKLOAD, name);
    return field_applies(field, workload) && !field_given(field, &plan->scenario, workload);
}

/* The defaults that depend on other fields. They stay not given, and so follow those. A kind that
 * lacks one of a run's or a service's fields gets what its own fields come to. */
static void work_out_defaults(struct plan *plan, int index)
{
    struct workload *w = &plan->scenario.workloads[index];
    bool varies = w->traffic > TRAFFIC_FLAT || w->hourly_traffic.count;
    if (is_left_to_us(plan, w, "weights"))
        w->weights = model_weights(&plan->models[index]);
    if (is_left_to_us(plan, w, "cluster"))
        w->cluster = w->gpus > USUAL_NODE_CHIPS && !varies ? ANSWER_YES : ANSWER_NO;
    if (w->monthly_peaks.count && is_left_to_us(plan, w, workload_types[w->kind].amount_field))
        for (int m = w->monthly_peaks.count; m-- > 0;)
            w->peak_requests_per_s = w->monthly_peaks.values[m] > 0 ? w->monthly_peaks.values[m]
                                                                    : w->peak_requests_per_s;
    if (!field_applies(field_find(SECTION_WORKLOAD, "output_tokens"), w))
        w->output_tokens = 0;
    if (w->steps != BLANK) {
        w->seq_len = (int)ceil(w->input_tokens + w->output_tokens);
        w->global_batch = w->rollouts_per_step;
        w->tokens = (double)w->steps * w->global_batch * w->seq_len;
    }
    if (kind_has_backlog(w->kind))
        load_profile_spread_backlog(w, NULL, 0);
}

static bool check_model(const struct plan *plan, int index, struct error *err)
{
    const struct workload *workload = plan_workload(plan, index);
    if (!kind_has_model(workload->kind) || plan->models[index].encoder != ANSWER_YES ||
        workload_types[workload->kind].measured_as == RUN_EMBEDDING)
        return true;
    error_fill(err, "", 0,
               "is an encoder, which generates no text; only the kind embedding takes one");
    return scenario_blame(&plan->scenario, workload, "model", err);
}

static void set_deadline_margin(struct plan *plan)
{
    const struct assumptions *assumed = &plan->scenario.assumptions;
    plan->deadline_sigmas = error_band_sigmas_for(1 - assumed->deadline_confidence);
    if (!field_given(field_find(SECTION_ASSUMPTIONS, "whole_run_share"), &plan->scenario, NULL))
        plan->whole_run_sigma = error_band_sigma(assumed->whole_run_spread);
}

/* Where a forecast or a model's config says something else than the workload does. */
static void warn_of_conflicts(struct plan *plan, int index)
{
    const struct workload *workload = plan_workload(plan, index);
    const struct model *model = &plan->models[index];
    bool is_serving = kind_has_requests(workload->kind);
    if (workload->monthly_peaks.count &&
        workload->monthly_peaks.values[0] != workload->peak_requests_per_s &&
        !is_left_to_us(plan, workload, workload_types[workload->kind].amount_field))
        lines_add(&plan->warnings, "%s follows monthly_peaks, so its %s is not used",
                  workload->name, workload_types[workload->kind].amount_field);
    double tokens =
        is_serving ? workload->input_tokens + workload->output_tokens : workload->seq_len;
    if (model->context_tokens > 0 && tokens > model->context_tokens)
        lines_add(&plan->warnings, "%s has sequences of %.0f tokens, but its config allows %.0f",
                  workload->name, tokens, model->context_tokens);
}

static bool is_paid_by(const char *provider, struct suggestion *near)
{
    const char *payee = provider_payee(provider);
    suggestion_offer(near, payee);
    return text_same_name(payee, near->typed);
}

static void warn_of_promise(struct plan *plan, const struct workload *promise)
{
    const struct catalog *catalog = plan->catalog;
    struct suggestion near = {.typed = promise->provider};
    bool is_known = false;
    for (size_t i = 0; !is_known && i < catalog->rates.count; i++)
        is_known = is_paid_by(catalog->rates.items[i].provider, &near);
    for (size_t i = 0; !is_known && i < catalog->offers.count; i++)
        is_known = is_paid_by(catalog->offers.items[i].provider, &near);
    if (!is_known)
        lines_add(&plan->warnings, "%s: no offer is from '%s', so nothing counts toward it%s",
                  promise->name, promise->provider, suggestion_hint(&near).text);
    else if (promise->start_month > plan->horizon_months)
        lines_add(&plan->warnings, "%s starts in month %d, past the horizon", promise->name,
                  promise->start_month);
}

uint64_t plan_workload_hash(const struct plan *plan, int index)
{
    const struct workload *workload = plan_workload(plan, index);
    struct buffer text = {0};
    for (const struct field *field = fields; field < fields + field_count; field++) {
        if (field_applies(field, workload) && !text_equal(field->name, "name") &&
            !text_equal(field->name, "cost_centre"))
            field_format(field, &plan->scenario, workload, &text);
        buffer_printf(&text, ";");
    }
    uint64_t hash = hash_bytes(HASH_SEED, text.bytes, text.length);
    buffer_free(&text);
    return hash;
}

/* The longest go first, so that a short workload does not push a long one off its machines. */
static void order_workloads(struct plan *plan)
{
    uint64_t hashes[MAX_WORKLOADS];
    const struct job *jobs = plan->jobs.items;
    for (int w = 0; w < plan->scenario.workload_count; w++) {
        int place = w;
        hashes[w] = plan_workload_hash(plan, w);
        for (; place > 0; place--) {
            int other = plan->workload_order[place - 1];
            if (jobs[other].hours == jobs[w].hours ? hashes[other] <= hashes[w]
                                                   : jobs[other].hours > jobs[w].hours)
                break;
            plan->workload_order[place] = other;
        }
        plan->workload_order[place] = w;
    }
}

bool plan_prepare(struct plan *plan, struct error *err)
{
    plan->constants = default_constants;
    plan->constants.train_network_share /= plan->scenario.assumptions.network_oversubscription;
    plan->constants.serve_network_share /= plan->scenario.assumptions.network_oversubscription;
    set_deadline_margin(plan);
    if (!calendar_lay_out(plan, err))
        return false;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        if (!find_chip(plan, i, err) || !check_model(plan, i, err))
            return false;
        work_out_defaults(plan, i);
        warn_of_conflicts(plan, i);
    }
    for (int i = 0; i < plan->scenario.promises.count; i++)
        warn_of_promise(plan, &plan->scenario.promises.items[i]);
    sites_apply(&plan->scenario);
    order_workloads(plan);
    places_find(plan);
    load_profile_prepare(plan);
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        if (plan->load_profile.top_growth[i] == 0) {
            error_fill(err, "", 0, "has no traffic in any month of the plan");
            return scenario_blame(&plan->scenario, plan_workload(plan, i), "monthly_peaks", err);
        }
    }
    return true;
}

void plan_free(struct plan *plan)
{
    for (int i = 0; plan->cases && i < plan->scenario.case_count; i++)
        plan_free(&plan->cases[i]);
    free(plan->cases);
    lines_free(&plan->warnings);
    lines_free(&plan->omissions);
}
