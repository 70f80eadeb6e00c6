/* How work that the team has timed itself is reported. */
#include <math.h>

#include "base/text/number.h"
#include "report/workloads/model_items.h"

static const char *unit_of(const struct workload *workload)
{
    return workload->unit[0] ? workload->unit : "units";
}

void measured_summary(const struct workload *workload, struct buffer *out)
{
    buffer_printf(out, "process %s", unit_of(workload));
    if (!isnan(workload->peak_requests_per_s))
        buffer_printf(out, " at %s a second", number_count(workload->peak_requests_per_s).text);
}

void measured_need(const struct plan *plan, int workload, struct buffer *out)
{
    const struct workload *timed = plan_workload(plan, workload);
    buffer_printf(out, "Process %s at a peak of %s a second", unit_of(timed),
                  number_count(timed->peak_requests_per_s).text);
    word_growth(timed, out);
}

struct label measured_layout_words(const struct size *size)
{
    return number_of(size->replicas, "replica");
}

int measured_fit_words(const struct size *size, struct buffer *out)
{
    return capacity_fit_words(size, out);
}

void measured_write_json(const struct plan *plan, struct placement at, struct json_writer *json)
{
    (void)plan;
    json_put_replicas(json, at.assignment->size);
}

struct speed_words measured_speed_words(const struct plan *plan, struct placement at)
{
    (void)plan, (void)at;
    return (struct speed_words){0};
}

struct chip_parts measured_chip_parts(const struct plan *plan, struct placement at)
{
    return capacity_chip_parts(plan, at);
}

void measured_explain(struct explanation *e, struct placement at)
{
    const struct size *size = at.assignment->size;
    explain_item(e, "layout", number_of(size->gpus, "chip"), "%s",
                 "at the peak; in each hour, the load / a chip's rate, rounded up");
    explain_item(e, "a chip's rate",
                 label_printf("%s a second", number_count(size->limit.requests_per_s).text),
                 "%s, as you measured it",
                 unit_of(plan_workload(e->plan, at.assignment->workload)));
    explain_uses(e, "units_per_s_per_gpu");
}
