#include "scenarios/cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text/number.h"
#include "planner/plan/fields.h"
#include "scenarios/assign.h"

struct plan_case *cases_add(struct scenario *scenario, const char *name, double weight,
                            struct error *err)
{
    bool is_taken = text_equal(name, WRITTEN_CASE);
    for (int i = 0; i < scenario->case_count; i++)
        is_taken |= text_equal(scenario->cases[i].name, name);
    if (scenario->case_count == MAX_CASES)
        error_fill(err, "", 0, "a plan holds at most %d cases", MAX_CASES);
    else if (!name[0] || is_taken || strlen(name) >= SHORT_NAME_BYTES)
        error_fill(err, "", 0,
                   "name: each case needs a short name of its own, other than '" WRITTEN_CASE "'");
    else if (!(weight >= 0 && weight <= 1))
        error_fill(err, "", 0, "weight: should be its chance, from 0 to 1, such as 0.25");
    else if (weight > scenario_written_weight(scenario) + SLIVER)
        error_fill(err, "", 0, "weight: the weights add up to %g, which is more than 1",
                   1 - scenario_written_weight(scenario) + weight);
    else {
        struct plan_case *own = &scenario->cases[scenario->case_count++];
        *own = (struct plan_case){.weight = weight};
        text_copy(own->name, sizeof own->name, name);
        return own;
    }
    return NULL;
}

bool cases_set(struct plan_case *own, const char *path, const char *value, struct error *err)
{
    size_t used = strlen(own->settings);
    if (strpbrk(path, "=\n") || strchr(value, '\n'))
        return error_set(err, "a path and its value must each be one line, and the path has no =");
    if (used + strlen(path) + strlen(value) + 2 >= sizeof own->settings)
        return error_set(err, "a case's settings take at most %d bytes", CASE_BYTES);
    snprintf(own->settings + used, sizeof own->settings - used, "%s=%s\n", path, value);
    return true;
}

bool cases_apply(struct scenario *scenario, int index, struct error *err)
{
    struct plan_case *own = &scenario->cases[index];
    const int calendar[] = {scenario->start.index, scenario->horizon_months};
    char *rest = NULL;
    bool ok = true;
    scenario->case_count = 0;
    scenario->limits.budget_usd = scenario->limits.monthly_cash_usd = scenario->limits.capex_usd =
        NAN;
    for (char *line = strtok_r(own->settings, "\n", &rest); ok && line;
         line = strtok_r(NULL, "\n", &rest)) {
        ok = scenario_assign_bare(scenario, line, err) &&
             ((scenario->start.index == calendar[0] && scenario->horizon_months == calendar[1]) ||
              error_set(err, "every case has the months of the plan"));
        if (!ok)
            error_locate(err, scenario->file, own->line,
                         label_printf("cases[%d].set.%.*s", index,
                                      int_min(70, (int)strcspn(line, "=")), line)
                             .text);
    }
    return ok;
}

static double to_three_figures(double value)
{
    return strtod(label_printf("%.3g", value).text, NULL);
}

void cases_scale(const struct workload *workload, double factor, struct lines *out)
{
    const struct field *amount =
        field_find(SECTION_WORKLOAD, workload_types[workload->kind].amount_field);
    struct buffer values = {0};
    if (kind_is_run(workload->kind) || workload->cluster == ANSWER_YES)
        return;
    for (int m = 0; m < workload->monthly_peaks.count; m++)
        buffer_join(
            &values, ",",
            number_exact(to_three_figures(workload->monthly_peaks.values[m] * factor)).text);
    double value = double_max(
        amount->min, double_min(amount->max, field_number(amount, NULL, workload) * factor));
    if (values.length)
        lines_add(out, "%s.monthly_peaks=%s", workload->name, values.bytes);
    else
        lines_add(out, "%s.%s=%s", workload->name, amount->name,
                  number_exact(amount->type == FIELD_WHOLE ? round(value) : to_three_figures(value))
                      .text);
    if (workload->peak_cap_requests_per_s > 0)
        lines_add(out, "%s.peak_cap_requests_per_s=%s", workload->name,
                  number_exact(to_three_figures(workload->peak_cap_requests_per_s * factor)).text);
    buffer_free(&values);
}

bool cases_add_low_and_high(struct scenario *scenario, const struct scenario *prepared,
                            struct error *err)
{
    const double weight = 0.25;
    bool ok = true;
    for (int is_high = 0; ok && is_high < 2; is_high++) {
        struct lines settings = {0};
        for (int w = 0; w < prepared->workload_count; w++)
            cases_scale(&prepared->workloads[w],
                        pow(prepared->assumptions.demand_spread, is_high ? 1 : -1), &settings);
        struct plan_case *own =
            settings.count ? cases_add(scenario, is_high ? "high" : "low", weight, err) : NULL;
        ok = own ||
             (!settings.count &&
              error_set(err, "the plan has only runs and clusters, whose demand does not vary"));
        for (size_t i = 0; ok && i < settings.count; i++) {
            const char *equals = strrchr(settings.items[i], '=');
            ok = cases_set(own,
                           arena_text(&settings.arena, settings.items[i],
                                      (size_t)(equals - settings.items[i])),
                           equals + 1, err);
        }
        lines_free(&settings);
    }
    return ok;
}

void cases_rename(struct scenario *scenario, const char *name, const char *new_name)
{
    size_t length = strlen(name);
    for (struct plan_case *own = scenario->cases; own < scenario->cases + scenario->case_count;
         own++) {
        struct buffer kept = {0};
        for (const char *line = own->settings; *line; line += strcspn(line, "\n") + 1) {
            size_t skipped = strncmp(line, name, length) == 0 && line[length] == '.' ? length : 0;
            if (!skipped || new_name)
                buffer_printf(&kept, "%s%.*s\n", skipped ? new_name : "",
                              (int)strcspn(line + skipped, "\n"), line + skipped);
        }
        if (kept.length < sizeof own->settings)
            text_copy(own->settings, sizeof own->settings, buffer_text(&kept));
        buffer_free(&kept);
    }
}
