/* What a business case's figures rest on: the workloads and the assumptions. */
#include "report/approval/case_parts.h"
#include "report/explain/explanation.h"
#include "report/explain/parts.h"
#include "report/workloads/workload_report.h"
#include <math.h>

static void word_need(const struct plan *plan, int index, struct buffer *out)
{
    const struct workload *workload = plan_workload(plan, index);
    const struct job *job = &plan->jobs.items[index];
    report_of(plan, index)->need(plan, index, out);
    if (job->runs_each * (job->repeats + 1) > 1.5)
        buffer_printf(out, ", %.0f times", job->runs_each * (job->repeats + 1));
    for (int i = 0; i < workload->regions.count; i++)
        buffer_printf(out, "%s%s", i ? " or " : ", in ", workload->regions.names[i]);
    buffer_printf(out, ", from %s", plan_month_label(plan, job->first_month).text);
    if (!kind_is_run(workload->kind))
        buffer_printf(
            out, " to %s",
            plan_month_label(plan, plan_end_month(plan, job->first_month, job->hours) - 1).text);
}

static void word_sizing(const struct plan *plan, struct placement at, struct buffer *out)
{
    const struct offer *offer = at.purchase->offer;
    enum workload_kind kind = plan_workload(plan, at.assignment->workload)->kind;
    bool is_first = !out->length;
    buffer_printf(out, "%s", is_first ? "" : ". ");
    if (offer->facts.service) {
        buffer_printf(out, "By the token at %s", describe_provider(offer->provider));
        return;
    }
    buffer_printf(out, "%s%s %s %s%s", kind_has_traffic(kind) ? "Up to " : "",
                  number_grouped(placement_max_gpus(at), 0).text, offer->chip,
                  at.purchase->role == ROLE_HELD ? "already held"
                  : offer_is_owned(offer)        ? "of your own"
                                                 : "at ",
                  at.purchase->role == ROLE_HELD || offer_is_owned(offer)
                      ? ""
                      : describe_provider(offer->provider));
    if (at.purchase->role == ROLE_BRIDGE)
        buffer_printf(out, " until delivery");
    if (is_first)
        buffer_printf(out, "%s", workload_reports[kind].speed_words(plan, at).in_memo.text);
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
