/* What a business case's figures rest on: the workloads and the assumptions. */
#include "base/io/file.h"
#include "planner/sizing/load_curve.h"
#include "report/approval/case_parts.h"
#include "report/explain/explanation.h"
#include "report/explain/parts.h"
#include <math.h>

static void word_need(const struct plan *plan, int index, struct buffer *out)
{
    const struct workload *workload = plan_workload(plan, index);
    const struct job *job = &plan->jobs.items[index];
    const char *model = file_base_name(workload->model);
    if (workload->kind == WORKLOAD_TRAINING)
        buffer_printf(out, "Train %s on %s tokens within %s", model,
                      number_count(workload->tokens).text,
                      number_of(job->hours / HOURS_PER_DAY, "day").text);
    else if (workload->kind == WORKLOAD_SERVING)
        buffer_printf(out, "Serve %s at a peak of %s requests a second", model,
                      number_count(workload->peak_requests_per_s).text);
    else
        buffer_printf(out, "Hold %d %s", workload->gpus,
                      workload->chip[0] ? workload->chip : "GPUs");
    if (workload->kind == WORKLOAD_SERVING && workload->growth_per_month != 0)
        buffer_printf(out, ", changing by %+g%% a month", 100 * workload->growth_per_month);
    if (job->repeats)
        buffer_printf(out, ", %d times", job->repeats + 1);
    buffer_printf(out, ", from %s", plan_month_label(plan, job->first_month).text);
    if (workload->kind != WORKLOAD_TRAINING)
        buffer_printf(
            out, " to %s",
            plan_month_label(plan, plan_end_month(plan, job->first_month, job->hours) - 1).text);
}

static void word_sizing(const struct plan *plan, struct placement at, struct buffer *out)
{
    const struct offer *offer = at.purchase->offer;
    const struct size *size = at.assignment->size;
    enum workload_kind kind = plan_workload(plan, at.assignment->workload)->kind;
    buffer_printf(out, "%s", out->length ? ". " : "");
    if (offer->facts.service) {
        buffer_printf(out, "By the token at %s", describe_provider(offer->provider));
        return;
    }
    buffer_printf(out, "%s%s %s %s%s", kind == WORKLOAD_SERVING ? "Up to " : "",
                  number_grouped(demand_max_gpus(plan, at.purchase, at.assignment), 0).text,
                  offer->chip,
                  at.purchase->role == ROLE_HELD      ? "already held"
                  : offer->purchase == PURCHASE_OWNED ? "of your own"
                                                      : "at ",
                  at.purchase->role == ROLE_HELD || offer->purchase == PURCHASE_OWNED
                      ? ""
                      : describe_provider(offer->provider));
    if (at.purchase->role == ROLE_BRIDGE)
        buffer_printf(out, " until delivery");
    if (kind == WORKLOAD_TRAINING)
        buffer_printf(out, ", done in %s days", number_rounded(placement_days(plan, at)).text);
    else if (kind == WORKLOAD_SERVING)
        buffer_printf(out, ", first token in %s ms", number_rounded(size->ttft_ms).text);
}

static void add_workload(struct business_case *business_case, const struct plan *plan,
                         const struct option *option, int index)
{
    struct buffer need = {0};
    struct buffer sizing = {0};
    struct placement at;
    word_need(plan, index, &need);
    for (int i = 0; i < placements_of(option, i, &at); i++)
        if (at.assignment->workload == index)
            word_sizing(plan, at, &sizing);
    struct case_workload workload = {
        arena_printf(&business_case->arena, "%s", plan_workload(plan, index)->name),
        buffer_finish(&need, &business_case->arena), buffer_finish(&sizing, &business_case->arena)};
    LIST_APPEND(&business_case->workloads, workload);
}

/* A share as a percentage, and a blank as what the planner takes for it. */
static void make_readable(const struct field *field, double number, struct buffer *value,
                          struct buffer *source)
{
    if (field->type == FIELD_SHARE && !isnan(number)) {
        value->length = 0;
        buffer_printf(value, "%.10g%%", 100 * number);
    } else if (field->if_blank && text_equal(buffer_text(value), "auto")) {
        value->length = source->length = 0;
        buffer_printf(value, "%s", field->if_blank);
        buffer_printf(source, "%s", field->source ? field->source : "the default");
    }
}

static void add_assumption(struct business_case *business_case, const struct plan *plan,
                           const struct field *field)
{
    static const char *const key_names[] = {"discount_rate", "life_months", "resale_share",
                                            "usd_per_kwh",   "financing",   NULL};
    struct buffer value = {0};
    struct buffer source = {0};
    explain_field(plan, field, NULL, &value, &source);
    bool is_given = field_given(field, &plan->scenario, NULL);
    bool is_key =
        field->section != SECTION_FINANCE && (is_given || text_choice(key_names, field->name) >= 0);
    make_readable(field, field_number(field, &plan->scenario, NULL), &value, &source);
    struct case_assumption assumption = {.name = field->name,
                                         .title = field->label,
                                         .value = buffer_finish(&value, &business_case->arena),
                                         .unit = field->unit ? field->unit : "",
                                         .source = buffer_finish(&source, &business_case->arena),
                                         .is_key = is_key ? ANSWER_YES : ANSWER_NO};
    LIST_APPEND(&business_case->assumptions, assumption);
}

void case_add_inputs(struct business_case *business_case, const struct plan *plan,
                     const struct option *option)
{
    for (int i = 0; i < plan->scenario.workload_count; i++)
        add_workload(business_case, plan, option, i);
    for (size_t i = 0; i < field_count; i++)
        if (explain_bears_on(plan, option, &fields[i]) ||
            (fields[i].section != SECTION_WORKLOAD && fields[i].section != SECTION_PLAN &&
             field_given(&fields[i], &plan->scenario, NULL)))
            add_assumption(business_case, plan, &fields[i]);
}
