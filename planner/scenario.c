#include "planner/scenario.h"

#include <string.h>

#include "planner/fields.h"

const char *const workload_kind_names[] = {"training", "serving", "capacity", NULL};
const char *const need_names[] = {
    "spot", "other-stack", "unmeasured", "marketplace", "short-ownership",
    "api",  "unreserved",  NULL};
const char *const need_meanings[NEED_COUNT] = {
    [NEED_SPOT] = "standing work on machines that can be taken back at any moment",
    [NEED_OTHER_STACK] = "porting the work from NVIDIA's software to another vendor's",
    [NEED_UNMEASURED] = "a speed that no published run on this chip supports",
    [NEED_MARKETPLACE] = "renting strangers' machines through a marketplace",
    [NEED_SHORT_OWNERSHIP] = "owning for under 36 months, where the resale guess decides the cost",
    [NEED_API] = "a per-token service",
    [NEED_UNRESERVED] = "counting on more chips than providers give without a contract",
};

static void reset_fields(struct scenario *scenario, struct workload *workload)
{
    for (size_t i = 0; i < field_count; i++)
        if ((fields[i].section == SECTION_WORKLOAD) == (workload != NULL))
            field_reset(&fields[i], scenario, workload);
}

void scenario_init(struct scenario *scenario)
{
    memset(scenario, 0, sizeof *scenario);
    reset_fields(scenario, NULL);
}

static int count_named(const struct scenario *scenario, const char *name)
{
    int count = 0;
    for (int i = 0; i < scenario->workload_count; i++)
        count += text_equal(scenario->workloads[i].name, name);
    return count;
}

struct workload *scenario_add_workload(struct scenario *scenario, enum workload_kind kind)
{
    if (scenario->workload_count == MOST_WORKLOADS)
        return NULL;
    struct label name = label_printf("%s", workload_kind_names[kind]);
    for (int number = 2; count_named(scenario, name.text); number++)
        name = label_printf("%s-%d", workload_kind_names[kind], number);
    struct workload *workload = &scenario->workloads[scenario->workload_count++];
    memset(workload, 0, sizeof *workload);
    reset_fields(scenario, workload);
    workload->kind = kind;
    text_copy(workload->name, sizeof workload->name, name.text);
    return workload;
}

bool scenario_blame(const struct scenario *scenario, const struct workload *workload,
                    const char *field_name, struct error *err)
{
    const struct field *field = field_find(workload ? SECTION_WORKLOAD : SECTION_ANY, field_name);
    long line = field_given(field, scenario, workload);
    if (!line && workload)
        line = workload->line;
    error_locate(err, scenario->file, line > 0 ? line : 0,
                 field_path(field, scenario, workload).text);
    return false;
}

static bool check_workload(const struct scenario *scenario, const struct workload *workload,
                           struct error *err)
{
    for (size_t i = 0; i < field_count; i++) {
        const struct field *field = &fields[i];
        if ((field->required_for & 1U << workload->kind) &&
            !field_given(field, scenario, workload)) {
            error_fill(err, "", 0, "is missing, and a %s workload needs it (%s)",
                       workload_kind_names[workload->kind], field->help);
            return scenario_blame(scenario, workload, field->name, err);
        }
    }
    if (workload->name[0] && count_named(scenario, workload->name) == 1)
        return true;
    error_fill(err, "", 0, "each workload needs a name of its own, and '%s' is not one",
               workload->name);
    return scenario_blame(scenario, workload, "name", err);
}

bool scenario_check(const struct scenario *scenario, struct error *err)
{
    if (!scenario->workload_count)
        return error_at(err, scenario->file, 0, "workloads: a plan needs at least one");
    for (int i = 0; i < scenario->workload_count; i++)
        if (!check_workload(scenario, &scenario->workloads[i], err))
            return false;
    return true;
}
