/* The section of an explanation about one placement. What is particular to a kind of workload,
 * such as its layout, comes from report/workloads/. */
#include "planner/sizing/spot.h"
#include "planner/sizing/token_services.h"
#include "report/explain/explanation.h"
#include "report/workloads/workload_report.h"

static void explain_spot(struct explanation *e, const struct plan *plan, struct placement at)
{
    const struct assignment *a = at.assignment;
    struct spot_outlook outlook =
        spot_outlook_of(plan, at.purchase->offer, a->workload, a->size, a->size->held_chips);
    explain_item(e, "spot is there", explain_percent(outlook.odds.up_share),
                 "of the time (Google H100 probes, 2025-10), with %.2g losses an hour%s",
                 outlook.odds.losses_per_hour,
                 at.purchase->offer->facts.band && at.purchase->offer->facts.band->high_share > 0
                     ? ", from the top of the provider's monthly band"
                     : "");
    if (plan_is_run(plan, a->workload))
        explain_item(e, "useful share of spot", explain_percent(outlook.goodput),
                     "after checkpoints, lost work and restarts");
    explain_item(e, "held on spot", number_of(a->hours * a->duty, "hour"),
                 "over %s, waits included", number_of(a->hours / HOURS_PER_DAY, "day").text);
}

static void explain_traffic(struct explanation *e, const struct plan *plan,
                            const struct assignment *a)
{
    const struct workload *workload = plan_workload(plan, a->workload);
    explain_item(
        e, "top traffic",
        label_printf(kind_has_model(workload->kind) ? "%s req/s" : "%s a second",
                     number_rounded(load_profile_top_requests_per_s(plan, a->workload)).text),
        "the peak of its busiest month; the week's mean is %.0f%% of its peak",
        100 * load_profile_mean_level(workload) / workload->burstiness);
    explain_uses(e, "peak_requests_per_s traffic burstiness growth_per_month");
    if (a->requests > 0 && kind_has_model(workload->kind))
        explain_item(e, "requests", number_compact(a->requests), "of %g tokens in and %g out",
                     workload->input_tokens, workload->output_tokens);
}

void explain_size(struct explanation *e, const struct plan *plan, struct placement at)
{
    const struct assignment *a = at.assignment;
    const struct workload *workload = plan_workload(plan, a->workload);
    explain_section(
        e, "Size of %s (%s) on %s, from %s", workload->name, workload_kind_names[workload->kind],
        at.purchase->offer->facts.service ? at.purchase->offer->provider : at.purchase->offer->chip,
        plan_month_label(plan, a->first_month).text);
    e->workload = workload;
    int max = placement_max_gpus(at);
    if (max)
        explain_headline(e, number_of(max, "chip"), "at work, at the most");
    if (a->work_share < 1 - 1e-6)
        explain_item(e, "its share", explain_percent(a->work_share),
                     "of all that %s does in the plan", workload->name);
    if (max && max < a->size->gpus)
        explain_item(e, "needed here", number_of(max, "chip"), "%s",
                     "at the most; what follows is for all of the workload's busiest month");
    if (kind_has_traffic(workload->kind))
        explain_traffic(e, plan, a);
    if (at.purchase->offer->facts.service)
        return;
    report_of(plan, a->workload)->explain(e, at);
    if (a->size->held_chips > a->size->gpus)
        explain_item(e, "stranded", number_of(a->size->held_chips - a->size->gpus, "chip"),
                     "held too, since a group of chips must stay in one domain");
    if (offer_is_spot(at.purchase->offer))
        explain_spot(e, plan, at);
}
