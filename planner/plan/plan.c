#include "planner/plan/plan.h"

#include <math.h>

#include "base/index.h"
#include "planner/plan/fields.h"
#include "planner/plan/sites.h"

enum { USUAL_HORIZON_MONTHS = 12 };

const struct workload *plan_workload(const struct plan *plan, int index)
{
    return &plan->scenario.workloads[index];
}

bool plan_is_run(const struct plan *plan, int workload)
{
    return kind_is_run(plan_workload(plan, workload)->kind);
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
    return int_max(0, month_of((struct date){day.day - 1}).index + 1 - plan->start.index);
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

static void lay_out_calendar(struct plan *plan)
{
    const struct scenario *scenario = &plan->scenario;
    plan->start =
        scenario->start.index == BLANK ? month_plus(month_of(plan->today), 1) : scenario->start;
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++) {
        plan->month_start_hour[m + 1] =
            plan->month_start_hour[m] + month_hours(month_plus(plan->start, m));
        plan->discount[m] = pow(1 + scenario->assumptions.discount_rate, -m / 12.0);
        plan->discounted_start_hour[m + 1] =
            plan->discounted_start_hour[m] + plan->discount[m] * plan_hours(plan, m, 1);
    }
    plan_set_trend(plan, scenario->assumptions.price_trend);
    if (plan->start.index < month_of(plan->today).index)
        lines_add(&plan->warnings, "the plan starts in %s, which is in the past",
                  month_label(plan->start).text);
}

/* A run has to end before the next begins, however short the months. */
static double hours_allowed(const struct workload *workload)
{
    int gap_days = 28 + 30 * (workload->every_months - 1);
    return HOURS_PER_DAY * (workload->runs > 1 ? double_min(workload->deadline_days, gap_days)
                                               : workload->deadline_days);
}

/* The months from the plan's start through the last that the workload itself names. */
static int months_named(const struct plan *plan, const struct workload *workload)
{
    int first = workload->start_month - 1;
    if (kind_is_run(workload->kind))
        return plan_end_month(
            plan,
            int_min(MAX_HORIZON_MONTHS, first + (workload->runs - 1) * workload->every_months),
            hours_allowed(workload));
    return first + int_max(1, workload->months);
}

static int default_horizon(const struct plan *plan)
{
    int months = 1;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        months = int_max(months, months_named(plan, plan_workload(plan, i)));
        if (!plan_is_run(plan, i))
            months = int_max(months, USUAL_HORIZON_MONTHS);
    }
    return int_min(months, MAX_HORIZON_MONTHS);
}

static struct job run_job(struct plan *plan, int index)
{
    const struct workload *workload = plan_workload(plan, index);
    struct job job = {index, workload->start_month - 1, hours_allowed(workload), 0};
    job.repeats = int_min(workload->runs - 1,
                          (plan->horizon_months - 1 - job.first_month) / workload->every_months);
    int last = plan_last_start(plan, index, job.first_month, job.repeats);
    if (job.repeats + 1 < workload->runs)
        lines_add(&plan->warnings, "only %d of %s's %d runs start within the horizon",
                  job.repeats + 1, workload->name, workload->runs);
    if (job.hours < workload->deadline_days * HOURS_PER_DAY)
        lines_add(&plan->warnings, "each run of %s gets %g days, so that it ends before the next",
                  workload->name, job.hours / HOURS_PER_DAY);
    if (plan_end_month(plan, last, job.hours) > plan->horizon_months) {
        lines_add(&plan->warnings,
                  "%s has its deadline moved up to the horizon; horizon_months would have to be %d "
                  "to hold it",
                  workload->name, months_named(plan, workload));
        job.hours = plan_hours(plan, last, plan->horizon_months - last);
    }
    return job;
}

static struct job standing_job(struct plan *plan, int index)
{
    const struct workload *workload = plan_workload(plan, index);
    int first = workload->start_month - 1;
    int months = plan->horizon_months - first;
    if (workload->months > months)
        lines_add(&plan->warnings,
                  "%s is cut off at the horizon; horizon_months would have to be %d to hold it",
                  workload->name, months_named(plan, workload));
    else if (workload->months != BLANK)
        months = workload->months;
    return (struct job){index, first, plan_hours(plan, first, months), 0};
}

static bool add_job(struct plan *plan, int index, struct error *err)
{
    const struct workload *workload = plan_workload(plan, index);
    int first = workload->start_month - 1;
    if (first >= plan->horizon_months) {
        error_fill(err, "", 0, "month %d is past the horizon of %s; raise horizon_months",
                   workload->start_month, number_of(plan->horizon_months, "month").text);
        return scenario_blame(&plan->scenario, workload, "start_month", err);
    }
    plan->jobs.items[plan->jobs.count++] =
        (plan_is_run(plan, index) ? run_job : standing_job)(plan, index);
    return true;
}

static bool find_chip(struct plan *plan, int index, struct error *err)
{
    const struct workload *workload = plan_workload(plan, index);
    const struct chip *chip =
        workload->chip[0] ? catalog_chip(plan->catalog, workload->chip) : NULL;
    plan->chips[index] = workload->equivalents == ANSWER_YES ? NULL : chip;
    if (chip || !workload->chip[0])
        return true;
    catalog_unknown_chip(plan->catalog, workload->chip, err);
    return scenario_blame(&plan->scenario, workload, "chip", err);
}

/* Where a model's config says something else than the workload does. */
static void warn_of_config(struct plan *plan, int index)
{
    const struct workload *workload = plan_workload(plan, index);
    const struct model *model = &plan->models[index];
    bool is_serving = kind_has_traffic(workload->kind);
    double tokens =
        is_serving ? workload->input_tokens + workload->output_tokens : workload->seq_len;
    if (is_serving && model->checkpoint >= FORMAT_FP8 &&
        !field_given(field_find(SECTION_WORKLOAD, "weights"), &plan->scenario, workload))
        lines_add(&plan->warnings,
                  "%s is sized at %s, but its checkpoint is %s; set weights to say which you serve",
                  workload->name, format_names[workload->weights], format_names[model->checkpoint]);
    if (model->context_tokens > 0 && tokens > model->context_tokens)
        lines_add(&plan->warnings, "%s has sequences of %.0f tokens, but its config allows %.0f",
                  workload->name, tokens, model->context_tokens);
}

static void warn_of_share(struct plan *plan, const struct workload *workload, const char *name,
                          double share)
{
    lines_add(&plan->warnings, "%s: %s is read as %g%%; for %g%%, write %g", workload->name, name,
              100 * share, share, share / 100);
}

/* Shares that may be above one, and so cannot be refused when they look like percentages. */
static void warn_of_percentages(struct plan *plan, const struct workload *workload)
{
    if (workload->growth_per_month >= 1)
        warn_of_share(plan, workload, "growth_per_month", workload->growth_per_month);
    if (workload->headroom_share > 2)
        warn_of_share(plan, workload, "headroom_share", workload->headroom_share);
    if (workload->allowance_share >= 5)
        warn_of_share(plan, workload, "allowance_share", workload->allowance_share);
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
    lay_out_calendar(plan);
    plan->horizon_months = plan->scenario.horizon_months;
    if (plan->horizon_months == BLANK)
        plan->horizon_months = default_horizon(plan);
    for (int i = 0; i < plan->scenario.workload_count; i++)
        if (!find_chip(plan, i, err) || !add_job(plan, i, err))
            return false;
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        warn_of_config(plan, i);
        warn_of_percentages(plan, plan_workload(plan, i));
    }
    for (int i = 0; i < plan->scenario.promises.count; i++)
        warn_of_promise(plan, &plan->scenario.promises.items[i]);
    sites_apply(&plan->scenario);
    order_workloads(plan);
    load_profile_prepare(plan);
    return true;
}

void plan_free(struct plan *plan)
{
    lines_free(&plan->warnings);
}
