/* How a plain request for chips is reported. It has no model, and so no layout, speed or steps. */
#include "base/io/file.h"
#include "base/text/number.h"
#include "report/workloads/model_items.h"

void capacity_summary(const struct workload *workload, struct buffer *out)
{
    if (workload->gpus == BLANK)
        buffer_printf(out, "keep %s as in %s", workload->chip, file_base_name(workload->trace));
    else
        buffer_printf(out, "keep %d %s", workload->gpus, workload->chip);
    if (workload->months > 0)
        buffer_printf(out, " for %s", number_of(workload->months, "month").text);
}

void capacity_need(const struct plan *plan, int workload, struct buffer *out)
{
    const struct workload *held = plan_workload(plan, workload);
    buffer_printf(out, "Hold %s%d %s", load_profile_mean_level(held) < 1 ? "up to " : "",
                  held->gpus, held->chip[0] ? held->chip : "GPUs");
}

struct label capacity_layout_words(const struct size *size)
{
    (void)size;
    return (struct label){""};
}

int capacity_fit_words(const struct size *size, struct buffer *out)
{
    buffer_printf(out, ": it takes %s", number_of(size->gpus, "chip").text);
    return 0;
}

void capacity_write_json(const struct plan *plan, struct placement at, struct json_writer *json)
{
    (void)plan;
    json_begin_object(json, "layout");
    json_end_layout(json, at.assignment->size);
}

struct speed_words capacity_speed_words(const struct plan *plan, struct placement at)
{
    (void)plan;
    (void)at;
    return (struct speed_words){0};
}

struct chip_parts capacity_chip_parts(const struct plan *plan, struct placement at)
{
    (void)plan;
    (void)at;
    return (struct chip_parts){0};
}

void capacity_explain(struct explanation *e, struct placement at)
{
    const struct assignment *a = at.assignment;
    int months = plan_end_month(e->plan, a->first_month, a->hours) - a->first_month;
    double mean = load_profile_mean_level(plan_workload(e->plan, a->workload));
    explain_item(e, "asked for", number_of(a->size->gpus, "chip"), "%s for %s",
                 mean < 1
                     ? label_printf("at the peak, and %.0f%% of that on average,", 100 * mean).text
                     : "every hour",
                 number_of(months, "month").text);
}
