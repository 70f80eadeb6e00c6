/* How a run of reinforcement learning is reported. Its training step is reported as a training
 * run's. */
#include <math.h>

#include "base/io/file.h"
#include "base/text/number.h"
#include "report/workloads/model_items.h"
#include "report/workloads/run_items.h"

void rl_summary(const struct workload *workload, struct buffer *out)
{
    buffer_printf(out, "train %s by RL for %s", model_short_name(workload->model),
                  number_of(workload->steps, "step").text);
}

void rl_need(const struct plan *plan, int workload, struct buffer *out)
{
    const struct workload *run = plan_workload(plan, workload);
    buffer_printf(out, "Train %s by reinforcement learning, for %s of %s within %s",
                  file_base_name(run->model), number_of(run->steps, "step").text,
                  number_of(run->rollouts_per_step, "rollout").text,
                  number_of(days_allowed(plan, workload), "day").text);
}

struct label rl_layout_words(const struct size *size)
{
    return label_printf("%s; generating at tp %d", training_layout_words(size).text,
                        size->serving.tp);
}

int rl_fit_words(const struct size *size, struct buffer *out)
{
    return training_fit_words(size, out);
}

void rl_write_json(const struct plan *plan, struct placement at, struct json_writer *json)
{
    training_write_json(plan, at, json);
    json_put_whole(json, "generation_tp", at.assignment->size->serving.tp);
}

struct speed_words rl_speed_words(const struct plan *plan, struct placement at)
{
    return training_speed_words(plan, at);
}

struct chip_parts rl_chip_parts(const struct plan *plan, struct placement at)
{
    return training_chip_parts(plan, at);
}

void rl_explain(struct explanation *e, struct placement at)
{
    const struct plan *plan = e->plan;
    const struct size *size = at.assignment->size;
    struct rollouts rollouts = sizing_rollouts(plan, at.assignment->workload);
    struct generation generation =
        rl_generation(&plan->constants, size->hardware, &rollouts, size->gpus, size->serving.tp);
    struct chip_parts parts = training_chip_parts(plan, at);
    double factor = rl_training_factor(&plan->constants, rollouts.model);
    double step_s = generation.generating_s + generation.refit_s + factor * parts.steps->total_s;
    explain_item(e, "layout", number_of(size->gpus, "chip"),
                 "%s; the same chips generate and train, in turn", rl_layout_words(size).text);
    explain_run_time(e, at, label_printf("steps x one step / whole_run_share"));
    explain_item(e, "one step", label_printf("%s s", number_rounded(step_s).text), "%s",
                 range_label(step_s, exp(plan->constants.range_rl)).text);
    explain_item(
        e, "  generating", label_printf("%s s", number_rounded(generation.generating_s).text),
        "%s, and waiting for the longest, of %s tokens", number_of(rollouts.count, "rollout").text,
        number_grouped(rollouts.longest_output_tokens, 0).text);
    explain_uses(e, "rollouts_per_step input_tokens output_tokens longest_output_tokens");
    explain_item(e, "  scoring and training",
                 label_printf("%s s", number_rounded(factor * parts.steps->total_s).text),
                 "%.1f times a plain training step, as fitted to published runs", factor);
    explain_item(e, "  handing over weights",
                 label_printf("%s s", number_rounded(generation.refit_s).text), "%s", "");
    explain_item(e, "a plain training step",
                 label_printf("%s s", number_rounded(parts.steps->total_s).text), "%s", "");
    explain_chip_parts(e, &parts);
    explain_inputs(e, rollouts.model, size->hardware, rollouts.weights);
}
