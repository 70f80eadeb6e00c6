#include "scenarios/assign.h"

#include <string.h>

#include "planner/plan/fields.h"

struct target {
    const struct field *field;
    struct workload *workload;
};

static bool names_workload(const char *owner, const struct scenario *scenario, int index)
{
    if (text_starts_with(owner, "workloads."))
        owner += strlen("workloads.");
    return text_equal(owner, scenario->workloads[index].name) ||
           text_equal(owner, label_printf("%d", index).text) ||
           text_equal(owner, label_printf("workloads[%d]", index).text);
}

static struct workload *entry_named(struct entries *list, const char *owner)
{
    for (int i = 0; i < list->count; i++) {
        struct workload *entry = &list->items[i];
        if (text_equal(owner, entry->name) ||
            text_equal(owner, label_printf("%s[%d]", scenario_list_name(entry->kind), i).text))
            return entry;
    }
    return NULL;
}

static bool find_owned(struct scenario *scenario, const char *owner, const char *name,
                       struct target *target, struct error *err)
{
    enum section section = SECTION_ANY;
    struct buffer owners = {0};
    for (int i = 0; i < scenario->workload_count; i++) {
        buffer_join(&owners, ", ", scenario->workloads[i].name);
        if (!target->workload && names_workload(owner, scenario, i))
            target->workload = &scenario->workloads[i];
    }
    if (!target->workload && !(target->workload = entry_named(&scenario->holdings, owner)))
        target->workload = entry_named(&scenario->promises, owner);
    for (int s = SECTION_ONLY; section_names[s]; s++)
        if (text_equal(owner, section_names[s]))
            section = (enum section)s;
    if (section == SECTION_ANY && !target->workload)
        error_fill(err, "", 0, "no workload is named '%.60s'; the plan has %s", owner,
                   buffer_text(&owners));
    buffer_free(&owners);
    if (section != SECTION_ANY)
        target->workload = NULL;
    else if (target->workload)
        section = SECTION_WORKLOAD;
    else
        return false;
    target->field = field_find(section, name);
    return (target->field && field_applies(target->field, target->workload)) ||
           field_explain_unknown(section, target->workload, name, err);
}

static bool find_bare(struct scenario *scenario, const char *name, struct target *target,
                      struct error *err)
{
    if ((target->field = field_find(SECTION_ANY, name)))
        return true;
    if (!(target->field = field_find(SECTION_WORKLOAD, name)))
        return field_explain_unknown(SECTION_ANY, NULL, name, err);
    for (int i = 0; i < scenario->workload_count; i++) {
        struct workload *workload = &scenario->workloads[i];
        if (!field_applies(target->field, workload))
            continue;
        if (target->workload)
            return error_set(err, "several workloads have this field; write %s.%s or %s.%s",
                             target->workload->name, name, workload->name, name);
        target->workload = workload;
    }
    return target->workload || error_set(err, "no workload in this plan has this field");
}

static bool assign(struct scenario *scenario, char *path, const char *value, struct error *err)
{
    struct target target = {0};
    char *dot = strrchr(path, '.');
    if (dot)
        *dot = '\0';
    if (!(dot ? find_owned(scenario, path, dot + 1, &target, err)
              : find_bare(scenario, path, &target, err)))
        return false;
    if (text_equal(target.field->name, "kind"))
        return error_set(err, "a workload's kind cannot be changed; edit the scenario file");
    return field_set(target.field, scenario, target.workload, value, GIVEN_BY_EDIT, err);
}

bool scenario_assign_bare(struct scenario *scenario, const char *assignment, struct error *err)
{
    size_t length = strcspn(assignment, "=");
    struct buffer path = {0};
    buffer_add(&path, assignment, length);
    bool ok = assignment[length]
                  ? assign(scenario, text_trim(path.bytes), assignment + length + 1, err)
                  : error_set(err, "write it as FIELD=VALUE");
    buffer_free(&path);
    return ok;
}

bool scenario_assign(struct scenario *scenario, const char *assignment, struct error *err)
{
    bool ok = scenario_assign_bare(scenario, assignment, err);
    if (!ok)
        error_locate(
            err, scenario->file, 0,
            label_printf("--set %.*s", int_min((int)strcspn(assignment, "="), 80), assignment)
                .text);
    return ok;
}
