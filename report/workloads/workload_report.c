#include "report/workloads/workload_report.h"

const struct workload_report workload_reports[WORKLOAD_KIND_COUNT] = {
#define WORKLOAD_KIND(id, name, ...)                                                               \
    {name##_summary,    name##_need,        name##_layout_words, name##_fit_words,                 \
     name##_write_json, name##_speed_words, name##_chip_parts,   name##_explain},
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND
};

const struct workload_report *report_of(const struct plan *plan, int workload)
{
    return &workload_reports[plan_workload(plan, workload)->kind];
}

struct label describe_layout(enum workload_kind kind, const struct size *size)
{
    return workload_reports[kind].layout_words(size);
}

struct chip_parts chip_parts_of(const struct plan *plan, struct placement at)
{
    if (at.purchase->offer->facts.service)
        return (struct chip_parts){0};
    return report_of(plan, at.assignment->workload)->chip_parts(plan, at);
}
