/* How a batch of requests is reported. Its replicas are a service's, at their largest batch. */
#include "base/io/file.h"
#include "base/text/number.h"
#include "planner/perf/error_bands.h"
#include "report/workloads/launch_flags.h"
#include "report/workloads/model_items.h"

static double cycle_days(const struct workload *workload)
{
    return workload->every_days > 0 ? workload->every_days : 1;
}

void batch_summary(const struct workload *workload, struct buffer *out)
{
    buffer_printf(out, "put %s requests through %s every %s", number_count(workload->requests).text,
                  model_short_name(workload->model),
                  cycle_days(workload) == 1 ? "day" : number_of(cycle_days(workload), "day").text);
}

void batch_need(const struct plan *plan, int workload, struct buffer *out)
{
    const struct workload *batch = plan_workload(plan, workload);
    buffer_printf(out, "Put %s requests through %s every %s", number_count(batch->requests).text,
                  file_base_name(batch->model),
                  cycle_days(batch) == 1 ? "day" : number_of(cycle_days(batch), "day").text);
    if (batch->window_hours > 0)
        buffer_printf(out, ", within %s", number_of(batch->window_hours, "hour").text);
    word_growth(batch, out);
}

struct label batch_layout_words(const struct size *size)
{
    return serving_layout_words(size);
}

int batch_fit_words(const struct size *size, struct buffer *out)
{
    return serving_fit_words(size, out);
}

void batch_write_json(const struct plan *plan, struct placement at, struct json_writer *json)
{
    (void)plan;
    json_put_replicas(json, at.assignment->size);
}

struct speed_words batch_speed_words(const struct plan *plan, struct placement at)
{
    (void)plan, (void)at;
    return (struct speed_words){0};
}

struct chip_parts batch_chip_parts(const struct plan *plan, struct placement at)
{
    return serving_chip_parts(plan, at);
}

void batch_explain(struct explanation *e, struct placement at)
{
    const struct plan *plan = e->plan;
    const struct workload *workload = plan_workload(plan, at.assignment->workload);
    const struct size *size = at.assignment->size;
    struct serving_job job = sizing_serving_job(plan, at.assignment->workload, size->hardware);
    struct replica replica = replica_new(&plan->constants, size->hardware, &job, &size->serving);
    struct chip_parts parts = serving_chip_parts(plan, at);
    struct buffer flags = {0};
    explain_item(e, "layout", number_of(size->gpus, "chip"),
                 "%s in its busiest hour; %s, %s weights", serving_layout_words(size).text,
                 engine_names[job.engine], format_names[job.weights]);
    explain_item(
        e, "a replica's speed",
        label_printf("%s req/s", number_rounded(size->limit.requests_per_s).text),
        "with every request queued, x serving_load_share; %s",
        range_label(size->limit.requests_per_s, error_band_serving(replica.k, &replica, false))
            .text);
    explain_uses(e, "input_tokens output_tokens serving_load_share");
    explain_item(e, "one batch",
                 number_of(workload->requests / size->limit.requests_per_s / SECONDS_PER_HOUR *
                               size->joined_chips,
                           "chip-hour"),
                 "%s",
                 "it runs in the hours of its window that other work leaves idle, and rents only "
                 "for as long as it needs");
    explain_uses(e, "requests window_hours every_days");
    explain_item(e, "one decode step",
                 label_printf("%s ms", number_rounded(parts.steps[0].total_s * 1000).text),
                 "with %s in a replica", number_of(size->sequences, "sequence").text);
    explain_chip_parts(e, &parts);
    explain_flags(e, flags_for_serving(&replica, DUTY_BOTH, &flags), &flags);
    explain_inputs(e, job.model, size->hardware, job.weights);
}
