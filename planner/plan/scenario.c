#include "planner/plan/scenario.h"

#include <string.h>

#include "planner/plan/fields.h"
#include "planner/plan/finance_settings.h"

const char *const traffic_shape_names[] = {"flat", "chat", "code", "office", NULL};
const char *const financing_names[] = {"cash", "loan", "lease", NULL};
const char *const renewals_names[] = {"market", "quoted", NULL};
const char *const need_names[] = {
    "spot",       "other-stack",    "unmeasured", "marketplace", "short-ownership", "api",
    "unreserved", "more-providers", "estimate",   "expired",     "implausible",     "region",
    NULL};
const char *const need_meanings[NEED_COUNT] = {
    [NEED_SPOT] = "standing work on machines that can be taken back at any moment",
    [NEED_OTHER_STACK] = "porting the work from NVIDIA's software to another vendor's",
    [NEED_UNMEASURED] = "a speed that no published run on this chip supports",
    [NEED_MARKETPLACE] = "renting strangers' machines through a marketplace",
    [NEED_SHORT_OWNERSHIP] = "owning for under 36 months, where the resale guess decides the cost",
    [NEED_API] = "a per-token service",
    [NEED_UNRESERVED] = "counting on more chips than providers give without a contract",
    [NEED_MORE_PROVIDERS] = "dealing with a further provider for a small saving",
    [NEED_ESTIMATE] = "an estimated price for work that you have a quote for",
    [NEED_EXPIRED] = "a quote that is no longer valid",
    [NEED_IMPLAUSIBLE] = "a price that is so far from the usual that its unit may be wrong",
    [NEED_REGION] = "a price that does not say that it is in one of your regions",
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

struct scenario *scenario_copy(const struct scenario *scenario)
{
    struct scenario *copy = alloc_zeroed(1, sizeof *copy);
    *copy = *scenario;
    return copy;
}

static int count_named(const struct scenario *scenario, const char *name)
{
    int count = 0;
    for (int i = 0; i < scenario->workload_count; i++)
        count += text_equal(scenario->workloads[i].name, name);
    return count;
}

static struct workload *start_workload(struct scenario *scenario, struct workload *workload,
                                       enum workload_kind kind, struct label name)
{
    memset(workload, 0, sizeof *workload);
    reset_fields(scenario, workload);
    workload->kind = kind;
    text_copy(workload->name, sizeof workload->name, name.text);
    return workload;
}

struct workload *scenario_add_workload(struct scenario *scenario, enum workload_kind kind)
{
    if (scenario->workload_count == MAX_WORKLOADS)
        return NULL;
    struct label name = label_printf("%s", workload_kind_names[kind]);
    for (int number = 2; count_named(scenario, name.text); number++)
        name = label_printf("%s-%d", workload_kind_names[kind], number);
    struct workload *workload = &scenario->workloads[scenario->workload_count++];
    return start_workload(scenario, workload, kind, name);
}

struct workload *scenario_add_entry(struct scenario *scenario, enum workload_kind kind)
{
    struct entries *list = kind == WORKLOAD_HOLDING ? &scenario->holdings : &scenario->promises;
    if (list->count == MAX_ENTRIES)
        return NULL;
    struct workload *entry = &list->items[list->count++];
    return start_workload(scenario, entry, kind,
                          label_printf("%s-%d", workload_kind_noun(kind).text, list->count));
}

const struct entries *scenario_entries(const struct scenario *scenario, enum workload_kind kind)
{
    return kind == WORKLOAD_HOLDING ? &scenario->holdings : &scenario->promises;
}

const char *scenario_list_name(enum workload_kind kind)
{
    if (kind_is_work(kind))
        return "workloads";
    return kind == WORKLOAD_HOLDING ? "holdings" : "promises";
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

const struct field *scenario_find_ambiguous(const struct scenario *scenario, int *workload)
{
    for (*workload = 0; *workload < scenario->workload_count; ++*workload)
        for (size_t i = 0; i < field_count; i++)
            if (scenario->workloads[*workload].given.is_ambiguous[i])
                return &fields[i];
    return NULL;
}

bool scenario_check_unambiguous(const struct scenario *scenario, struct error *err)
{
    int index;
    const struct field *field = scenario_find_ambiguous(scenario, &index);
    if (!field)
        return true;
    const struct workload *workload = &scenario->workloads[index];
    field_explain_ambiguous(field_number(field, scenario, workload), err);
    return scenario_blame(scenario, workload, field->name, err);
}

const char *const *workload_stand_ins(const struct field *field, enum workload_kind kind)
{
    static const char *const for_peak[] = {"trace", "monthly_peaks", NULL};
    static const char *const for_chips[] = {"usage", NULL};
    if (kind_has_traffic(kind) && text_equal(field->name, workload_types[kind].amount_field))
        return for_peak;
    return for_chips + !(kind_is_work(kind) && text_equal(field->name, "gpus"));
}

static bool gives(const struct scenario *scenario, const struct workload *workload,
                  const char *name)
{
    return field_given(field_find(SECTION_WORKLOAD, name), scenario, workload) != 0;
}

static bool check_required(const struct scenario *scenario, const struct workload *workload,
                           struct error *err)
{
    for (const struct field *field = fields; field < fields + field_count; field++) {
        if (!(field->required_for & 1U << workload->kind) || field_given(field, scenario, workload))
            continue;
        const char *const *other = workload_stand_ins(field, workload->kind);
        while (*other && !gives(scenario, workload, *other))
            other++;
        if (!*other) {
            error_fill(err, "", 0, "is missing, and a %s needs it (%s)",
                       workload_kind_noun(workload->kind).text, field->help);
            return scenario_blame(scenario, workload, field->name, err);
        }
    }
    return true;
}

static bool check_together(const struct scenario *scenario, const struct workload *workload,
                           struct error *err)
{
    static const char *const rivals[][2] = {{"hourly_traffic", "traffic"},
                                            {"usage", "traffic"},
                                            {"usage", "hourly_traffic"},
                                            {"every_days", "every_months"}};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        if (gives(scenario, workload, rivals[i][0]) && gives(scenario, workload, rivals[i][1])) {
            error_fill(err, "", 0, "give this or %s, not both", rivals[i][1]);
            return scenario_blame(scenario, workload, rivals[i][0], err);
        }
    }
    bool varies =
        workload->traffic > TRAFFIC_FLAT || workload->hourly_traffic.count || workload->trace[0];
    if (varies && workload->cluster == ANSWER_YES && gives(scenario, workload, "cluster")) {
        error_fill(err, "", 0,
                   "a cluster is held whole, so it cannot follow a shape or a usage history");
        return scenario_blame(scenario, workload, "cluster", err);
    }
    double cycle_hours =
        HOURS_PER_DAY * (gives(scenario, workload, "every_days") ? workload->every_days : 1);
    if (workload->window_hours > cycle_hours) {
        error_fill(err, "", 0,
                   "is longer than the %g hours from one batch to the next; raise every_days",
                   cycle_hours);
        return scenario_blame(scenario, workload, "window_hours", err);
    }
    return true;
}

double scenario_written_weight(const struct scenario *scenario)
{
    double weight = 1;
    for (int i = 0; i < scenario->case_count; i++)
        weight -= scenario->cases[i].weight;
    return weight < SLIVER && weight > -SLIVER ? 0 : weight;
}

static bool check_workload(const struct scenario *scenario, const struct workload *workload,
                           struct error *err)
{
    if (!check_required(scenario, workload, err) || !check_together(scenario, workload, err))
        return false;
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
    for (enum workload_kind kind = WORKLOAD_HOLDING; kind <= WORKLOAD_PROMISE; kind++)
        for (int i = 0; i < scenario_entries(scenario, kind)->count; i++)
            if (!check_required(scenario, &scenario_entries(scenario, kind)->items[i], err))
                return false;
    return finance_check(scenario, err);
}
