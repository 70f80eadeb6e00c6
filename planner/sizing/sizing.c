#include "planner/sizing/sizing.h"

#include <math.h>

#include "planner/sizing/serving_search.h"
#include "planner/sizing/training_search.h"

/* An assumption: 4M tokens a step for a run of 100B, growing so as to reach Llama 3.1 405B's 16M
 * or so at its 15.6T, and small enough to leave 500 steps. Nine times a power of two divides among
 * many cluster sizes, racks of 72 included; a torus comes only in powers of two. */
static int default_batch(const struct workload *workload, const struct hardware *hardware)
{
    double step_tokens =
        double_min(4e6 * pow(workload->tokens / 1e11, 0.3), workload->tokens / 500);
    int doublings = (int)lround(log2(step_tokens / workload->seq_len / 9));
    if (doublings < 3)
        return 1 << int_max(0, doublings + 3);
    return (hardware->topology >= TOPOLOGY_TORUS_2D ? 8 : 9) << int_min(doublings, 16);
}

struct training_job sizing_training_job(const struct plan *plan, int workload,
                                        const struct hardware *hardware)
{
    const struct workload *w = plan_workload(plan, workload);
    enum framework framework = w->framework;
    if (framework == FRAMEWORK_BLANK)
        framework = w->method == METHOD_QLORA ? FRAMEWORK_TORCHTUNE : FRAMEWORK_MEGATRON;
    return (struct training_job){
        .model = &plan->models[workload],
        .framework = chip_is_tpu(hardware->chip) ? FRAMEWORK_MAXTEXT : framework,
        .method = w->method,
        .precision = roofline_arithmetic(hardware->chip, w->precision),
        .seq_len = w->seq_len,
        .keeps_scores = w->flash_attention == ANSWER_NO,
        .correction = calibration_for(plan->calibration, RUN_TRAINING, hardware->chip,
                                      &plan->models[workload]),
        .global_batch = w->global_batch == BLANK ? default_batch(w, hardware) : w->global_batch,
    };
}

struct serving_job sizing_serving_job(const struct plan *plan, int workload,
                                      const struct hardware *hardware)
{
    const struct workload *w = plan_workload(plan, workload);
    bool lacks_engine = w->engine == ENGINE_TRTLLM && !chip_is_nvidia(hardware->chip);
    return (struct serving_job){
        .model = &plan->models[workload],
        .engine = lacks_engine ? ENGINE_VLLM : w->engine,
        .weights = w->weights,
        .kv_cache = w->kv_cache,
        .speculation = w->speculative,
        .acceptance = isnan(w->acceptance) ? plan->constants.serve_acceptance : w->acceptance,
        .prefix_hit_share = w->prefix_hit_share,
        .correction = calibration_for(plan->calibration, RUN_SERVING, hardware->chip,
                                      &plan->models[workload]),
        .input_tokens = w->input_tokens,
        .output_tokens = w->output_tokens,
    };
}

void runners_up_offer(struct runners_up *runners, const struct size *size)
{
    int place = runners->count;
    for (; place > 0; place--) {
        const struct size *above = &runners->sizes[place - 1];
        if (above->hours < size->hours ||
            (above->hours == size->hours && above->held_chips <= size->held_chips))
            break;
        if (place < MAX_RUNNERS_UP)
            runners->sizes[place] = *above;
    }
    if (place < MAX_RUNNERS_UP)
        runners->sizes[place] = *size;
    runners->count = int_min(runners->count + 1, MAX_RUNNERS_UP);
}

const char *sizing_too_large(const struct hardware *hardware, double needed_bytes,
                             struct arena *arena)
{
    struct label needed = number_grouped(needed_bytes / BYTES_PER_GB, 0);
    double chip_gb = hardware->chip->memory_gb;
    if (hardware->network_gbps > 0)
        return arena_printf(arena,
                            "needs %s GB, and no workable layout fits it into chips of %g GB",
                            needed.text, chip_gb);
    double held_gb = chip_gb * hardware->domain;
    return arena_printf(arena, "needs %s GB%s; one %s has %s and no cluster network", needed.text,
                        needed_bytes / BYTES_PER_GB < held_gb ? " and working space" : "",
                        hardware->domain > hardware->chips_per_instance ? "domain" : "instance",
                        number_grouped(held_gb, 0).text);
}

/* Software that the chip lacks for this work, or NULL. */
static const char *find_obstacle(const struct workload *workload, const struct chip *chip)
{
    if (workload->kind == WORKLOAD_SERVING) {
        bool is_float = workload->weights == FORMAT_FP8 || workload->weights == FORMAT_FP4 ||
                        workload->weights == FORMAT_BF16;
        if (is_float && !chip_has_bf16(chip))
            return "has no BF16, FP8 or FP4 kernels; set weights to fp16 or int4 if the model "
                   "allows";
        return NULL;
    }
    if (chip->trains == ANSWER_NO)
        return "is for inference only";
    if (!chip_has_bf16(chip) && workload->precision != FORMAT_FP16 &&
        workload->precision != FORMAT_FP32)
        return "has no BF16 hardware; set precision to fp16 if the model allows";
    if (workload->method == METHOD_QLORA && !chip_is_nvidia(chip) && !chip_is_amd(chip))
        return "has no QLoRA kernels; use lora";
    return NULL;
}

/* How many of the named chip one of this does the work of; 0 if it is weaker in any way. */
static double equivalence(const struct chip *chip, const struct chip *named)
{
    if (chip == named)
        return 1;
    double speed = chip->tflops_bf16 / named->tflops_bf16;
    double bandwidth = chip->memory_tb_s / named->memory_tb_s;
    return speed >= 1 && bandwidth >= 1 && chip->memory_gb >= named->memory_gb
               ? double_min(speed, bandwidth)
               : 0;
}

static struct frontier size_capacity(const struct plan *plan, const struct workload *workload,
                                     const struct hardware *hardware, struct arena *arena)
{
    double worth = equivalence(hardware->chip, catalog_chip(plan->catalog, workload->chip));
    if (worth == 0)
        return (struct frontier){
            .reason =
                arena_printf(arena, "%s is not known to match %s in speed, bandwidth and memory",
                             hardware->chip->id, workload->chip)};
    int gpus = (int)ceil(workload->gpus / worth - SLIVER);
    if (workload->cluster == ANSWER_YES && gpus > hardware_max_chips(hardware))
        return (struct frontier){
            .reason = arena_printf(
                arena,
                "needs %d chips in one cluster; this joins only %d and has no cluster network",
                gpus, hardware->domain)};
    struct size size = {.gpus = gpus, .held_chips = gpus};
    if (worth > 1)
        size.doubt =
            arena_printf(arena, "each %s counts as %.2f %s, by its data sheet and not by a run",
                         hardware->chip->id, worth, workload->chip);
    return (struct frontier){.sizes = arena_copy(arena, &size, 1, sizeof size), .count = 1};
}

double sizing_chips_at(const struct hardware *hardware, const struct size *size, double share,
                       int min_replicas)
{
    if (!size->replicas)
        return ceil(size->gpus * share - SLIVER);
    double min = int_max(1, min_replicas);
    double replicas = double_max(min, ceil(size->replica_load * share - SLIVER));
    if (size->mig_slices > 1)
        return replicas / size->mig_slices;
    int group = size->serving.tp * size->serving.pp;
    int chips = (int)replicas * group;
    int held = hardware_held_chips(hardware, chips, group);
    if (!size->prefill_gpus)
        return held;
    chips += (int)double_max(min, ceil(size->prefill_load * share - SLIVER)) * size->prefill.tp *
             size->prefill.pp;
    return int_max(held, hardware_held_chips(hardware, chips, size->prefill.tp));
}

struct frontier sizing_frontier(const struct plan *plan, int workload,
                                const struct hardware *hardware, struct arena *arena)
{
    const struct workload *w = plan_workload(plan, workload);
    const struct chip *chip = hardware->chip;
    if (w->kind == WORKLOAD_CAPACITY)
        return size_capacity(plan, w, hardware, arena);
    const char *missing = chip_missing_specification(chip);
    if (missing)
        return (struct frontier){
            .reason = arena_printf(arena, "%s cannot be modelled: %s", chip->id, missing)};
    const char *obstacle = find_obstacle(w, chip);
    if (obstacle)
        return (struct frontier){.reason = arena_printf(arena, "%s %s", chip->id, obstacle)};
    if (w->kind == WORKLOAD_TRAINING)
        return training_search(plan, workload, hardware, arena);
    return serving_search(plan, workload, hardware, arena);
}
