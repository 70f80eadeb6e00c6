/* The engineering in an explanation: the layout, its time by part and its memory by part. */
#include "planner/perf/error_bands.h"
#include "planner/perf/mig.h"
#include "planner/procure/schedule.h"
#include "planner/rank/speed_error.h"
#include "planner/sizing/load_curve.h"
#include "planner/sizing/serving_search.h"
#include "planner/sizing/token_services.h"
#include "planner/sizing/training_search.h"
#include "report/explain/explanation.h"
#include "report/explain/launch_flags.h"
#include "report/explain/parts.h"

static struct label percent(double share)
{
    return label_printf("%.1f%%", 100 * share);
}

static void explain_inputs(struct explanation *e, const struct model *model,
                           const struct hardware *hardware, enum format format)
{
    const struct chip *chip = hardware->chip;
    explain_item(
        e, "model", label_printf("%s params", number_compact(model_total_params(model)).text),
        "%s, %s active a token", model->name, number_compact(model_active_params(model)).text);
    explain_item(e, "model source", (struct label){""}, "%s", model->source);
    explain_item(e, "chip's peak",
                 label_printf("%s TFLOP/s",
                              number_grouped(roofline_peak_flops(chip, format) / 1e12, 0).text),
                 "dense %s, with %g GB at %g TB/s", format_names[roofline_arithmetic(chip, format)],
                 chip->memory_gb, chip->memory_tb_s);
    explain_item(e, "chip source", (struct label){""}, "%s, as of %s: %s", chip->name,
                 date_label(chip->as_of).text, chip->source);
    explain_item(e, "links", label_printf("%g GB/s", hardware->link_gb_s), "each way among %s; %s",
                 number_of(hardware->domain, "chip").text,
                 hardware->network_gbps > 0
                     ? label_printf("%g Gb/s a chip beyond", hardware->network_gbps).text
                     : "no cluster network");
}

static void explain_parts(struct explanation *e, const char *const *names, const double *part_s,
                          int count, double total_s)
{
    int longest = 0;
    for (int i = 0; i < count; i++)
        longest = part_s[i] > part_s[longest] ? i : longest;
    for (int i = 0; i < count; i++)
        if (part_s[i] >= total_s * 0.0005)
            explain_item(e, label_printf("  %s", names[i]).text, percent(part_s[i] / total_s), "%s",
                         i == longest ? "the bottleneck" : "");
}

static void explain_memory(struct explanation *e, const struct plan *plan, const struct chip *chip,
                           const struct memory_use *use)
{
    explain_item(e, "memory a chip",
                 label_printf("%.1f GiB", memory_total_bytes(use) / BYTES_PER_GIB),
                 "of %.1f GiB usable", memory_usable_bytes(&plan->constants, chip) / BYTES_PER_GIB);
    explain_uses(e, "memory_margin_share");
    for (int part = 0; part < MEMORY_PART_COUNT; part++)
        if (use->bytes[part] >= 0.05 * BYTES_PER_GIB)
            explain_item(e, label_printf("  %s", memory_part_names[part]).text,
                         label_printf("%.1f GiB", use->bytes[part] / BYTES_PER_GIB), "%s", "");
}

static void explain_spot(struct explanation *e, const struct plan *plan, struct placement at)
{
    const struct assignment *a = at.assignment;
    struct spot_outlook outlook = schedule_spot_outlook(plan, at.purchase, a);
    explain_item(e, "spot is there", percent(outlook.odds.up_share),
                 "of the time (Google H100 probes, 2025-10), with %.2g losses an hour%s",
                 outlook.odds.losses_per_hour,
                 at.purchase->offer->facts.band && at.purchase->offer->facts.band->high_share > 0
                     ? ", from the top of the provider's monthly band"
                     : "");
    if (plan_is_run(plan, a->workload))
        explain_item(e, "useful share of spot", percent(outlook.goodput),
                     "after checkpoints, lost work and restarts");
    explain_item(e, "held on spot", number_of(a->hours * a->duty, "hour"),
                 "over %s, waits included", number_of(a->hours / HOURS_PER_DAY, "day").text);
}

static void explain_interruptions(struct explanation *e, const struct plan *plan,
                                  struct placement at)
{
    const struct assignment *a = at.assignment;
    struct spot_outlook outlook = schedule_spot_outlook(plan, at.purchase, a);
    if (a->repeats)
        explain_item(e, "runs", label_printf("%d", a->repeats + 1), "one every %s",
                     number_of(plan_workload(plan, a->workload)->every_months, "month").text);
    explain_item(e, "chance of ending late", percent(deadline_miss_chance(plan, at.purchase, a)),
                 "from the error in speed, and on spot with no on-demand, from waiting");
    if (outlook.odds.losses_per_hour == 0)
        return;
    explain_item(
        e, "checkpoint every",
        label_printf("%s min", number_rounded(60 * spot_interval_hours(outlook.odds.losses_per_hour,
                                                                       outlook.checkpoint_hours))
                                   .text),
        "sqrt(2 x write time / loss rate); writing one takes %s s",
        number_rounded(outlook.checkpoint_hours * SECONDS_PER_HOUR).text);
    if (at.purchase->offer->purchase != PURCHASE_SPOT)
        explain_item(e, "goodput", percent(outlook.goodput),
                     "with %s hardware failures expected; whole_run_share already allows for them",
                     number_rounded(outlook.odds.losses_per_hour * a->hours).text);
}

static void explain_traffic(struct explanation *e, const struct plan *plan,
                            const struct assignment *a)
{
    const struct workload *workload = plan_workload(plan, a->workload);
    double requests = 0;
    for (int m = 0; m < plan->horizon_months; m++)
        requests += service_requests(plan, a, m);
    explain_item(
        e, "top traffic",
        label_printf("%s req/s",
                     number_rounded(load_profile_top_requests_per_s(plan, a->workload)).text),
        "the peak of its busiest month; the week's mean is %.0f%% of its peak",
        100 * load_profile_mean_level(workload) / workload->burstiness);
    explain_uses(e, "peak_requests_per_s traffic burstiness growth_per_month");
    if (requests > 0)
        explain_item(e, "requests", number_compact(requests), "of %g tokens in and %g out",
                     workload->input_tokens, workload->output_tokens);
}

static struct label range_label(double value, double spread)
{
    return label_printf("80%% range %s to %s", number_rounded(value / spread).text,
                        number_rounded(value * spread).text);
}

static void explain_runners_up(struct explanation *e, enum workload_kind kind,
                               const struct runners_up *runners, const struct size *chosen)
{
    for (const struct size *size = runners->sizes; size < runners->sizes + runners->count; size++)
        explain_item(e, "runner-up layout",
                     kind == WORKLOAD_TRAINING
                         ? label_printf("%.1f%% slower", 100 * (size->hours / chosen->hours - 1))
                         : number_of(size->gpus, "chip"),
                     "%s%s", describe_layout(kind, size).text, size->doubt ? " (less proven)" : "");
}

/* Frees the flags. */
static void explain_flags(struct explanation *e, const char *title, struct buffer *flags)
{
    explain_item(e, title, (struct label){""}, "%s", buffer_text(flags));
    buffer_free(flags);
}

static void explain_training(struct explanation *e, const struct plan *plan, struct placement at)
{
    const struct hardware *hardware = at.purchase->offer->facts.hardware;
    const struct workload *workload = plan_workload(plan, at.assignment->workload);
    const struct size *size = at.assignment->size;
    const struct training_layout *layout = &size->training;
    struct training_job job = sizing_training_job(plan, at.assignment->workload, hardware);
    struct trainer trainer = trainer_new(&plan->constants, hardware, &job);
    struct training_step step = training_step(&trainer, layout);
    struct memory_use use = memory_for_training(&plan->constants, &trainer.job, layout);
    explain_item(e, "layout", number_of(size->gpus, "chip"),
                 "%s; %s, micro-batch %d, %.0f%% of layers recomputed",
                 describe_layout(WORKLOAD_TRAINING, size).text, framework_names[job.framework],
                 layout->micro_batch, 100 * layout->recomputed_share);
    explain_uses(e, "method precision framework");
    explain_item(
        e, "run time", number_of(size->hours / HOURS_PER_DAY, "day"),
        "%s tokens%s / (chips x benchmark speed x whole_run_share); the deadline is %s",
        number_compact(workload->tokens).text,
        workload->allowance_share > 0 ? " x (1 + allowance_share)" : "",
        number_of(plan->jobs.items[at.assignment->workload].hours / HOURS_PER_DAY, "day").text);
    explain_uses(e, "tokens allowance_share whole_run_share deadline_days");
    if (at.assignment->hours > size->hours * (1 + SLIVER))
        explain_item(e, "with waits and lost work",
                     number_of(at.assignment->hours / HOURS_PER_DAY, "day"), "%s",
                     "the run time, stretched by preemptions and by waiting for machines");
    explain_interruptions(e, plan, at);
    explain_item(
        e, "benchmark speed",
        label_printf("%s tok/s", number_rounded(step.tokens_per_s_per_gpu).text),
        "a chip: batch x sequence / step / chips; %s",
        range_label(step.tokens_per_s_per_gpu, error_band_training(trainer.k, &trainer, layout))
            .text);
    explain_item(e, "batch", number_of(job.global_batch, "sequence"), "of %s tokens; %s",
                 number_grouped(job.seq_len, 0).text,
                 workload->global_batch == BLANK
                     ? "assumed from the token count, so set global_batch to yours"
                     : "set in the scenario");
    explain_uses(e, "global_batch seq_len");
    explain_item(e, "one step", label_printf("%s s", number_rounded(step.total_s).text), "%s", "");
    explain_parts(e, training_part_names, step.part_s, TRAINING_PART_COUNT, step.total_s);
    explain_memory(e, plan, hardware->chip, &use);
    struct runners_up runners = training_runners_up(plan, at.assignment->workload, hardware, size);
    explain_runners_up(e, WORKLOAD_TRAINING, &runners, size);
    struct buffer flags = {0};
    explain_flags(e, flags_for_training(&trainer, layout, &flags), &flags);
    explain_inputs(e, job.model, hardware, job.precision);
}

static void explain_latency(struct explanation *e, const struct workload *workload,
                            const struct replica *replica, const struct size *size)
{
    double spread = error_band_serving(replica->k, replica, size->prefill_gpus > 0);
    explain_item(e, "a replica's limit",
                 label_printf("%s req/s", number_rounded(size->limit.requests_per_s).text),
                 "within both targets; in each hour, replicas = traffic%s / (limit x "
                 "serving_load_share), rounded up",
                 workload->headroom_share > 0 ? " x (1 + headroom_share)" : "");
    explain_uses(e, "input_tokens output_tokens serving_load_share headroom_share");
    explain_item(e, "first token", label_printf("%s ms", number_rounded(size->ttft_ms).text),
                 "for %g%% of requests at the peak, queue included; the target is %g",
                 workload->ttft_percentile, workload->ttft_ms);
    explain_uses(e, "ttft_ms ttft_percentile");
    explain_item(e, "each later token", label_printf("%s ms", number_rounded(size->tpot_ms).text),
                 "a decode step%s; %s; the target is %g",
                 size->prefill_gpus ? "" : ", and stalls for others' prompts",
                 range_label(size->tpot_ms, spread).text, workload->tpot_ms);
    explain_uses(e, "tpot_ms");
}

static void explain_serving_flags(struct explanation *e, const struct replica *replica,
                                  const struct size *size)
{
    struct buffer flags = {0};
    flags_for_vllm(replica, size->prefill_gpus ? DUTY_DECODE : DUTY_BOTH, &flags);
    explain_flags(e, size->prefill_gpus ? "vLLM flags, decode" : "vLLM flags", &flags);
    if (!size->prefill_gpus)
        return;
    struct replica worker =
        replica_new(replica->k, replica->hardware, &replica->job, &size->prefill);
    flags_for_vllm(&worker, DUTY_PREFILL, &flags);
    explain_flags(e, "vLLM flags, prefill", &flags);
}

static void explain_serving(struct explanation *e, const struct plan *plan, struct placement at)
{
    const struct hardware *hardware = at.purchase->offer->facts.hardware;
    const struct size *size = at.assignment->size;
    struct mig_slice slice;
    struct serving_job job = sizing_serving_job(plan, at.assignment->workload, hardware);
    struct replica replica = replica_new(
        &plan->constants, mig_hardware(hardware, size->mig_slices, &slice), &job, &size->serving);
    struct serving_step step =
        serving_step(&replica, double_max(1, size->sequences / size->serving.pp), 0);
    struct memory_use use = replica_memory(&replica, size->sequences);
    struct runners_up runners = serving_runners_up(plan, at.assignment->workload, hardware, size);
    explain_item(e, "layout", number_of(size->gpus, "chip"), "%s; %s, %s weights, %s cache",
                 describe_layout(WORKLOAD_SERVING, size).text, engine_names[job.engine],
                 format_names[job.weights], format_names[job.kv_cache]);
    explain_uses(e, "engine weights kv_cache");
    explain_latency(e, plan_workload(plan, at.assignment->workload), &replica, size);
    explain_item(e, "one decode step",
                 label_printf("%s ms", number_rounded(step.total_s * 1000).text),
                 "with %s in a replica", number_of(size->sequences, "sequence").text);
    explain_parts(e, serving_part_names, step.part_s, SERVING_PART_COUNT, step.total_s);
    explain_memory(e, plan, replica.hardware->chip, &use);
    explain_runners_up(e, WORKLOAD_SERVING, &runners, size);
    explain_serving_flags(e, &replica, size);
    explain_inputs(e, job.model, hardware, job.weights);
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
    int max = placement_max_gpus(plan, at);
    if (max)
        explain_headline(e, number_of(max, "chip"), "at work, at the most");
    if (max && max < a->size->gpus)
        explain_item(e, "needed here", number_of(max, "chip"), "%s",
                     "at the most; what follows is for all of the workload's busiest month");
    if (workload->kind == WORKLOAD_SERVING)
        explain_traffic(e, plan, a);
    if (at.purchase->offer->facts.service)
        return;
    if (workload->kind == WORKLOAD_TRAINING)
        explain_training(e, plan, at);
    else if (workload->kind == WORKLOAD_SERVING)
        explain_serving(e, plan, at);
    else
        explain_item(
            e, "asked for", number_of(a->size->gpus, "chip"), "every hour for %s",
            number_of(plan_end_month(plan, a->first_month, a->hours) - a->first_month, "month")
                .text);
    if (a->size->held_chips > a->size->gpus)
        explain_item(e, "stranded", number_of(a->size->held_chips - a->size->gpus, "chip"),
                     "held too, since a group of chips must stay in one domain");
    if (at.purchase->offer->purchase == PURCHASE_SPOT)
        explain_spot(e, plan, at);
}
