/* How a training run is reported. */
#include "base/io/file.h"
#include "base/text/number.h"
#include "planner/perf/error_bands.h"
#include "planner/rank/speed_error.h"
#include "planner/sizing/training_search.h"
#include "report/workloads/launch_flags.h"
#include "report/workloads/model_items.h"
#include "report/workloads/run_items.h"
#include <math.h>
#include <string.h>

_Static_assert((int)TRAINING_PART_COUNT <= (int)MAX_STEP_PARTS, "step_parts holds them all");

void training_summary(const struct workload *workload, struct buffer *out)
{
    buffer_printf(out, "train %s on %s tokens", model_short_name(workload->model),
                  number_count(workload->tokens).text);
    if (!isnan(workload->deadline_days))
        buffer_printf(out, " in %s", number_of(workload->deadline_days, "day").text);
}

void training_need(const struct plan *plan, int workload, struct buffer *out)
{
    const struct workload *run = plan_workload(plan, workload);
    buffer_printf(out, "Train %s on %s tokens within %s", file_base_name(run->model),
                  number_count(run->tokens).text,
                  number_of(days_allowed(plan, workload), "day").text);
}

struct label training_layout_words(const struct size *size)
{
    struct label out = label_printf("dp %.0f", training_dp(&size->training));
    layout_add_degree(&out, "tp", size->training.tp);
    layout_add_degree(&out, "pp", size->training.pp);
    layout_add_degree(&out, "cp", size->training.cp);
    layout_add_degree(&out, "ep", size->training.ep);
    return label_printf("%s, ZeRO-%d", out.text, size->training.zero);
}

int training_fit_words(const struct size *size, struct buffer *out)
{
    buffer_printf(
        out, " trains on %s, with %.0f GiB used on each; the fewest that fit and meet the deadline",
        number_of(size->gpus, "chip").text, size->memory_bytes / BYTES_PER_GIB);
    return size->gpus;
}

void training_write_json(const struct plan *plan, struct placement at, struct json_writer *json)
{
    const struct training_layout *layout = &at.assignment->size->training;
    struct training_job job =
        sizing_training_job(plan, at.assignment->workload, at.assignment->size->hardware);
    json_begin_object(json, "layout");
    json_put_whole(json, "tp", layout->tp);
    json_put_whole(json, "pp", layout->pp);
    json_put_whole(json, "dp", (int64_t)training_dp(layout));
    json_put_whole(json, "ep", layout->ep);
    json_put_whole(json, "cp", layout->cp);
    json_put_whole(json, "vp", layout->vp);
    json_put_whole(json, "zero", layout->zero);
    json_put_whole(json, "micro_batch", layout->micro_batch);
    json_put_whole(json, "global_batch", job.global_batch);
    json_put_text(json, "recompute", recompute_names[layout->recompute]);
    json_put_text(json, "offload", offload_names[layout->offload]);
    json_put_number(json, "recomputed_share", layout->recomputed_share, 3);
    json_end_layout(json, at.assignment->size);
    json_put_number(json, "days", placement_days(plan, at), 4);
    json_put_number(json, "deadline_miss_chance",
                    deadline_miss_chance(plan, at.purchase, at.assignment), 3);
}

struct speed_words training_speed_words(const struct plan *plan, struct placement at)
{
    double days = placement_days(plan, at);
    return (struct speed_words){label_printf(", %s", number_of(days, "day").text),
                                label_printf(", done in %s days", number_rounded(days).text)};
}

struct chip_parts training_chip_parts(const struct plan *plan, struct placement at)
{
    const struct hardware *hardware = at.assignment->size->hardware;
    const struct training_layout *layout = &at.assignment->size->training;
    struct training_job job = sizing_training_job(plan, at.assignment->workload, hardware);
    struct trainer trainer = trainer_new(&plan->constants, hardware, &job);
    struct training_step step = training_step(&trainer, layout);
    struct chip_parts parts = idle_chip_parts(plan, hardware->chip, job.precision);
    parts.memory = memory_for_training(&plan->constants, &trainer.job, layout);
    parts.steps[parts.step_count++] = (struct step_parts){"training",
                                                          number_of(job.global_batch, "sequence"),
                                                          training_part_names,
                                                          TRAINING_PART_COUNT,
                                                          .total_s = step.total_s,
                                                          .work = step.work};
    memcpy(parts.steps[0].part_s, step.part_s, sizeof step.part_s);
    return parts;
}

void training_explain(struct explanation *e, struct placement at)
{
    const struct plan *plan = e->plan;
    const struct hardware *hardware = at.assignment->size->hardware;
    const struct workload *workload = plan_workload(plan, at.assignment->workload);
    const struct size *size = at.assignment->size;
    const struct training_layout *layout = &size->training;
    struct training_job job = sizing_training_job(plan, at.assignment->workload, hardware);
    struct trainer trainer = trainer_new(&plan->constants, hardware, &job);
    struct training_step step = training_step(&trainer, layout);
    struct chip_parts parts = training_chip_parts(plan, at);
    explain_item(e, "layout", number_of(size->gpus, "chip"),
                 "%s; %s, micro-batch %d, %.0f%% of layers recomputed",
                 training_layout_words(size).text, framework_names[job.framework],
                 layout->micro_batch, 100 * layout->recomputed_share);
    explain_uses(e, "method precision framework");
    explain_run_time(e, at,
                     label_printf("%s tokens%s / (chips x benchmark speed x whole_run_share)",
                                  number_compact(workload->tokens).text,
                                  workload->allowance_share > 0 ? " x (1 + allowance_share)" : ""));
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
    explain_chip_parts(e, &parts);
    struct run_key key = training_key(&job, hardware->chip);
    struct run_conditions conditions = training_conditions(&job, NULL);
    explain_nearest_run(e, published_near(shipped_runs, &key), &conditions);
    struct runners_up runners = training_runners_up(plan, at.assignment->workload, hardware, size);
    for (const struct size *other = runners.sizes; other < runners.sizes + runners.count; other++)
        explain_runner_up(e, label_printf("%.1f%% slower", 100 * (other->hours / size->hours - 1)),
                          other);
    struct buffer flags = {0};
    explain_flags(e, flags_for_training(&trainer, layout, &flags), &flags);
    explain_inputs(e, job.model, hardware, job.precision);
}
