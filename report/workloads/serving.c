/* How a served model is reported. */
#include "base/io/file.h"
#include "base/text/number.h"
#include "planner/perf/error_bands.h"
#include "planner/perf/mig.h"
#include "planner/sizing/serving_search.h"
#include "report/workloads/launch_flags.h"
#include "report/workloads/model_items.h"
#include <math.h>
#include <string.h>

_Static_assert((int)SERVING_PART_COUNT <= (int)MAX_STEP_PARTS, "step_parts holds them all");

void serving_summary(const struct workload *workload, struct buffer *out)
{
    buffer_printf(out, "serve %s", model_short_name(workload->model));
    if (workload->monthly_peaks.count)
        buffer_printf(out, " to a forecast");
    else if (isnan(workload->peak_requests_per_s))
        buffer_printf(out, " as in %s", file_base_name(workload->trace));
    else
        buffer_printf(out, " at %s requests/s", number_count(workload->peak_requests_per_s).text);
}

void serving_need(const struct plan *plan, int workload, struct buffer *out)
{
    const struct workload *served = plan_workload(plan, workload);
    buffer_printf(out, "Serve %s at a peak of %s requests a second", file_base_name(served->model),
                  number_count(served->peak_requests_per_s).text);
    word_growth(served, out);
}

struct label serving_layout_words(const struct size *size)
{
    struct label replicas = number_of(size->replicas, "replica");
    if (size->mig_slices > 1)
        return label_printf("%s on MIG slices, %d to a chip", replicas.text, size->mig_slices);
    struct label out = label_printf("%s of tp %d", replicas.text, size->serving.tp);
    layout_add_degree(&out, "pp", size->serving.pp);
    layout_add_degree(&out, "ep", size->serving.ep);
    layout_add_degree(&out, "attention dp", size->serving.attention_dp);
    if (!size->prefill_gpus)
        return out;
    return label_printf("%s, and %s for prefill", out.text,
                        number_of(size->prefill_gpus, "chip").text);
}

int serving_fit_words(const struct size *size, struct buffer *out)
{
    int chips = size->serving.tp * size->serving.pp;
    buffer_printf(out, " is served on %s, with %.0f GiB used on each; the peak takes %s",
                  number_of(chips, "chip").text, size->memory_bytes / BYTES_PER_GIB,
                  number_of(size->gpus, "chip").text);
    return chips;
}

/* On a per-token service it has no replicas, and so no layout and no known latency. */
void serving_write_json(const struct plan *plan, struct placement at, struct json_writer *json)
{
    const struct size *size = at.assignment->size;
    json_put_replicas(json, size);
    json_put_number(json, "ttft_ms", size->replicas ? size->ttft_ms : (double)NAN, 2);
    json_put_number(json, "ttft_percentile",
                    plan_workload(plan, at.assignment->workload)->ttft_percentile, 1);
    json_put_number(json, "tpot_ms", size->replicas ? size->tpot_ms : (double)NAN, 3);
}

struct speed_words serving_speed_words(const struct plan *plan, struct placement at)
{
    (void)plan;
    struct label first_ms = number_rounded(at.assignment->size->ttft_ms);
    struct label later_ms = number_rounded(at.assignment->size->tpot_ms);
    return (struct speed_words){
        label_printf(", first token %s ms, then %s ms", first_ms.text, later_ms.text),
        label_printf(", first token in %s ms", first_ms.text)};
}

static struct step_parts serving_step_parts(const struct replica *replica, double sequences,
                                            double prompt_tokens)
{
    struct serving_step step = serving_step(replica, sequences, prompt_tokens);
    struct step_parts parts = {sequences > 0 ? "decode" : "prefill",
                               sequences > 0 ? number_of(sequences, "sequence")
                                             : number_of(prompt_tokens, "prompt token"),
                               serving_part_names,
                               SERVING_PART_COUNT,
                               .total_s = step.total_s,
                               .work = step.work};
    memcpy(parts.part_s, step.part_s, sizeof step.part_s);
    return parts;
}

/* Prefill is a step with one prompt, or one chunk of it, for each attention group. */
struct chip_parts serving_chip_parts(const struct plan *plan, struct placement at)
{
    const struct hardware *whole = at.assignment->size->hardware;
    const struct size *size = at.assignment->size;
    const struct constants *k = &plan->constants;
    struct mig_slice slice;
    const struct hardware *hardware = mig_hardware(whole, size->mig_slices, &slice);
    struct serving_job job = sizing_serving_job(plan, at.assignment->workload, whole);
    struct replica decoder = replica_new(k, hardware, &job, &size->serving);
    struct replica prefiller =
        size->prefill_gpus ? replica_new(k, hardware, &job, &size->prefill) : decoder;
    struct chip_parts parts = idle_chip_parts(plan, hardware->chip, job.weights);
    parts.memory = replica_memory(&decoder, size->sequences);
    parts.steps[parts.step_count++] =
        serving_step_parts(&decoder, double_max(1, size->sequences / size->serving.pp), 0);
    parts.steps[parts.step_count++] = serving_step_parts(
        &prefiller, 0,
        double_min(prefiller.prompt_tokens, k->serve_chunk_tokens) * prefiller.layout.attention_dp);
    return parts;
}

static void explain_latency(struct explanation *e, const struct workload *workload,
                            const struct replica *replica, const struct size *size)
{
    double spread = error_band_serving(replica->k, replica, size->prefill_gpus > 0);
    explain_item(e, "a replica's limit",
                 label_printf("%s req/s", number_rounded(size->limit.requests_per_s).text),
                 "within both targets; in each hour, replicas = traffic%s / (limit x "
                 "serving_load_share), rounded up%s",
                 workload->headroom_share > 0 ? " x (1 + headroom_share)" : "",
                 workload->spare_replicas ? ", and spare_replicas" : "");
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

static void explain_cache_room(struct explanation *e, const struct replica *replica)
{
    const struct serving_job *job = &replica->job;
    double mean = job->input_tokens + job->output_tokens;
    double tokens = replica->cache_room_bytes * replica->layout.pp /
                    memory_cache_bytes(job, &replica->layout, mean) * mean;
    explain_item(
        e, "room for the cache",
        label_printf("%.2f GiB", replica->cache_room_bytes / BYTES_PER_GIB),
        "on a chip, or %s tokens: the engine's %.1f GiB less weights, activations and buffers",
        number_grouped(tokens, 0).text,
        memory_engine_bytes(replica->k, replica->hardware->chip, job) / BYTES_PER_GIB);
    explain_uses(e, "memory_share");
}

static void explain_serving_flags(struct explanation *e, const struct replica *replica,
                                  const struct size *size)
{
    struct buffer flags = {0};
    const char *title =
        flags_for_serving(replica, size->prefill_gpus ? DUTY_DECODE : DUTY_BOTH, &flags);
    explain_flags(e, label_printf("%s%s", title, size->prefill_gpus ? ", decode" : "").text,
                  &flags);
    if (!size->prefill_gpus)
        return;
    struct replica worker =
        replica_new(replica->k, replica->hardware, &replica->job, &size->prefill);
    flags_for_serving(&worker, DUTY_PREFILL, &flags);
    explain_flags(e, label_printf("%s, prefill", title).text, &flags);
}

void serving_explain(struct explanation *e, struct placement at)
{
    const struct plan *plan = e->plan;
    const struct hardware *hardware = at.assignment->size->hardware;
    const struct size *size = at.assignment->size;
    struct mig_slice slice;
    struct serving_job job = sizing_serving_job(plan, at.assignment->workload, hardware);
    struct replica replica = replica_new(
        &plan->constants, mig_hardware(hardware, size->mig_slices, &slice), &job, &size->serving);
    struct chip_parts parts = serving_chip_parts(plan, at);
    struct runners_up runners = serving_runners_up(plan, at.assignment->workload, hardware, size);
    explain_item(e, "layout", number_of(size->gpus, "chip"), "%s; %s, %s weights, %s cache",
                 serving_layout_words(size).text, engine_names[job.engine],
                 format_names[job.weights], format_names[job.kv_cache]);
    explain_uses(e, "engine weights kv_cache");
    explain_latency(e, plan_workload(plan, at.assignment->workload), &replica, size);
    explain_item(e, "one decode step",
                 label_printf("%s ms", number_rounded(parts.steps[0].total_s * 1000).text),
                 "with %s in a replica", number_of(size->sequences, "sequence").text);
    explain_chip_parts(e, &parts);
    explain_cache_room(e, &replica);
    struct run_conditions conditions = serving_conditions(&job, &size->serving, ANSWER_BLANK);
    explain_nearest_run(e, job.near, &conditions);
    for (const struct size *other = runners.sizes; other < runners.sizes + runners.count; other++)
        explain_runner_up(e, number_of(other->gpus, "chip"), other);
    explain_serving_flags(e, &replica, size);
    explain_inputs(e, job.model, hardware, job.weights);
}
