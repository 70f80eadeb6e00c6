#include "report/explain/parts.h"

#include <string.h>

#include "planner/perf/mig.h"
#include "planner/sizing/load_curve.h"

_Static_assert((int)SERVING_PART_COUNT <= (int)TRAINING_PART_COUNT, "step_parts holds either");

struct cost_sink {
    struct ledger_sink sink;
    struct cost_parts parts;
};

static void add_cash(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct cost_parts *parts = &((struct cost_sink *)sink)->parts;
    parts->by_category_cents[row->category] += row->cash_cents;
    if (row->workload == NO_WORKLOAD)
        parts->shared_cents += row->cash_cents;
    else
        parts->by_workload_cents[row->workload] += row->cash_cents;
}

struct cost_parts cost_parts_of(const struct plan *plan, const struct option *option)
{
    struct cost_sink costs = {{add_cash}};
    ledger_write(plan, option->purchases, option->purchase_count, &costs.sink);
    return costs.parts;
}

static struct chip_parts bare_chip(const struct plan *plan, const struct chip *chip,
                                   enum format format)
{
    return (struct chip_parts){.usable_bytes = memory_usable_bytes(&plan->constants, chip),
                               .arithmetic = roofline_arithmetic(chip, format),
                               .peak_flops = roofline_peak_flops(chip, format),
                               .peak_bytes_per_s = chip->memory_tb_s * 1e12};
}

static struct chip_parts training_parts(const struct plan *plan, struct placement at)
{
    const struct hardware *hardware = at.purchase->offer->facts.hardware;
    const struct training_layout *layout = &at.assignment->size->training;
    struct training_job job = sizing_training_job(plan, at.assignment->workload, hardware);
    struct trainer trainer = trainer_new(&plan->constants, hardware, &job);
    struct training_step step = training_step(&trainer, layout);
    struct chip_parts parts = bare_chip(plan, hardware->chip, job.precision);
    parts.memory = memory_for_training(&plan->constants, &trainer.job, layout);
    parts.steps[parts.step_count++] =
        (struct step_parts){"training",
                            number_of(job.global_batch, "sequence"),
                            training_part_names,
                            TRAINING_PART_COUNT,
                            .total_s = step.total_s,
                            .work = intensity_of_training(&trainer.job, layout)};
    memcpy(parts.steps[0].part_s, step.part_s, sizeof step.part_s);
    return parts;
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
                               .work = intensity_of_serving(replica, sequences, prompt_tokens)};
    memcpy(parts.part_s, step.part_s, sizeof step.part_s);
    return parts;
}

/* Prefill is a step with one prompt, or one chunk of it, for each attention group. */
static struct chip_parts serving_parts(const struct plan *plan, struct placement at)
{
    const struct hardware *whole = at.purchase->offer->facts.hardware;
    const struct size *size = at.assignment->size;
    const struct constants *k = &plan->constants;
    struct mig_slice slice;
    const struct hardware *hardware = mig_hardware(whole, size->mig_slices, &slice);
    struct serving_job job = sizing_serving_job(plan, at.assignment->workload, whole);
    struct replica decoder = replica_new(k, hardware, &job, &size->serving);
    struct replica reader =
        size->prefill_gpus ? replica_new(k, hardware, &job, &size->prefill) : decoder;
    struct chip_parts parts = bare_chip(plan, hardware->chip, job.weights);
    parts.memory = replica_memory(&decoder, size->sequences);
    parts.steps[parts.step_count++] =
        serving_step_parts(&decoder, double_max(1, size->sequences / size->serving.pp), 0);
    parts.steps[parts.step_count++] = serving_step_parts(
        &reader, 0,
        double_min(reader.prompt_tokens, k->serve_chunk_tokens) * reader.layout.attention_dp);
    return parts;
}

struct chip_parts chip_parts_of(const struct plan *plan, struct placement at)
{
    enum workload_kind kind = plan_workload(plan, at.assignment->workload)->kind;
    if (at.purchase->offer->facts.service || kind == WORKLOAD_CAPACITY)
        return (struct chip_parts){0};
    return kind == WORKLOAD_TRAINING ? training_parts(plan, at) : serving_parts(plan, at);
}
