#include "app/analysis/relaxations.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/plan/fields.h"
#include "report/describe/describe.h"
#include "scenarios/assign.h"

/* The workloads' own limits, which are all eased by raising them; a chip, by leaving it open. */
static const char *const work_limits[] = {"deadline_days", "ttft_ms", "tpot_ms", "chip", NULL};

enum { RUNGS_A_DECADE = 90, FIRST_STRIDE = 16 };

struct search {
    const struct question *q;
    struct table table;
    struct lines *changes;
    bool takes_needs;         /* an option that needs something accepted counts */
    struct buffer all_lifted; /* every limit and filter, lifted at once */
};

bool relaxation_apply(struct scenario *scenario, const char *change, struct error *err)
{
    struct arena arena = {0};
    char *rest = NULL;
    bool ok = true;
    for (const char *one = strtok_r(arena_text(&arena, change, strlen(change)), " ", &rest);
         ok && one; one = strtok_r(NULL, " ", &rest))
        ok = scenario_assign(scenario, one, err);
    arena_free(&arena);
    return ok;
}

struct outcome {
    bool works;
    int64_t total_cents;
    unsigned needs;
};

static struct outcome outcome_of(const struct search *search, const char *change)
{
    struct scenario *changed = alloc_zeroed(1, sizeof *changed);
    struct error err;
    *changed = search->q->result->plan.scenario;
    struct result *result = relaxation_apply(changed, change, &err)
                                ? what_if_changed(search->q, changed, RANK_FIRST_ONLY, &err)
                                : NULL;
    const struct option *best = what_if_winner(result);
    struct outcome outcome = {0};
    if (best)
        outcome = (struct outcome){search->takes_needs || !best->needs, best->totals.total_cents,
                                   best->needs};
    result_free(result);
    free(changed);
    return outcome;
}

static void add_if_it_works(struct search *search, const char *name, const char *to,
                            const char *change)
{
    struct outcome outcome = outcome_of(search, change);
    if (!outcome.works || (search->takes_needs && !outcome.needs))
        return;
    table_add(&search->table, name);
    table_add(&search->table, to);
    table_add_cents(&search->table, outcome.total_cents);
    table_add(&search->table, describe_needs(outcome.needs).text);
    lines_add(search->changes, "%s", change);
}

/* A limit is only raised to a number with two significant figures. Those are numbered in order, as
 * rungs: rung 0 is 10, rung 1 is 11, and rung 90 is 100. */
static double rung_value(const struct field *field, int rung)
{
    int decade = (int)floor((double)rung / RUNGS_A_DECADE);
    double value = what_if_decimal(10 + rung - decade * RUNGS_A_DECADE, decade);
    return double_min(field->max, field->type == FIELD_WHOLE ? ceil(value) : value);
}

static int rung_below(double value)
{
    int decade = (int)floor(log10(value)) - 1;
    return decade * RUNGS_A_DECADE + (int)floor(value / pow(10, decade) + SLIVER) - 10;
}

static struct label raised(const char *path, const struct field *field, int rung)
{
    return label_printf("%.60s=%.30s", path, number_count(rung_value(field, rung)).text);
}

/* Finds the lowest rung that works, by doubling the stride and then bisecting. */
static void raise_limit(struct search *search, const struct field *field, const char *name,
                        const char *path, double from)
{
    if (!outcome_of(search, label_printf("%.60s=%.30s", path, number_count(field->max).text).text)
             .works)
        return;
    int fails = rung_below(from > 0 ? from : 1) - (from <= 0);
    int works = fails + FIRST_STRIDE;
    for (int stride = FIRST_STRIDE; !outcome_of(search, raised(path, field, works).text).works;
         stride *= 2) {
        if (rung_value(field, works) >= field->max)
            return;
        fails = works;
        works += stride;
    }
    while (works - fails > 1) {
        int middle = fails + (works - fails) / 2;
        *(outcome_of(search, raised(path, field, middle).text).works ? &works : &fails) = middle;
    }
    struct label value = number_count(rung_value(field, works));
    bool is_usd = text_equal(field->unit, "$");
    add_if_it_works(
        search, name,
        label_printf("%s%.30s %s", is_usd ? "$" : "", value.text, is_usd ? "" : field->unit).text,
        raised(path, field, works).text);
}

static void ease(struct search *search, const struct field *field, const struct workload *workload)
{
    const struct scenario *scenario = &search->q->result->plan.scenario;
    struct label path = field_path(field, scenario, workload);
    struct label lifted = label_printf("%.90s=", path.text);
    struct buffer name = {0};
    double from = field_number(field, scenario, workload);
    buffer_printf(&name, "%s%s", field->section == SECTION_ONLY ? "Only: " : "", field->label);
    if (workload && scenario->workload_count > 1)
        buffer_printf(&name, " of %s", workload->name);
    if (field->unit && !isnan(from))
        raise_limit(search, field, name.bytes, path.text, from);
    else if (field_given(field, scenario, workload))
        add_if_it_works(search, name.bytes, field->type == FIELD_ANSWER ? "allowed" : "any",
                        lifted.text);
    if (!workload && field_given(field, scenario, NULL))
        buffer_join(&search->all_lifted, " ", lifted.text);
    buffer_free(&name);
}

static void ease_each(struct search *search)
{
    const struct scenario *scenario = &search->q->result->plan.scenario;
    search->all_lifted.length = 0;
    for (const struct field *field = fields; field < fields + field_count; field++) {
        if (field->section == SECTION_LIMITS || field->section == SECTION_ONLY)
            ease(search, field, NULL);
        for (int i = 0; text_choice(work_limits, field->name) >= 0 && i < scenario->workload_count;
             i++)
            if (field_applies(field, &scenario->workloads[i]))
                ease(search, field, &scenario->workloads[i]);
    }
    if (!search->changes->count && search->all_lifted.length)
        add_if_it_works(search, "All limits and filters", "none", search->all_lifted.bytes);
}

/* Those that need nothing accepted come first. */
struct table relaxations_find(const struct question *q, struct lines *changes)
{
    static const struct table_column columns[] = {
        {"Change", .min_width = 16},
        TEXT_COLUMN("To"),
        NUMBER_COLUMN("Total"),
        {"If you accept", .min_width = 13, .drop_order = 1}};
    struct search search = {q, table_new("relaxations", columns, COUNT_OF(columns)), changes};
    ease_each(&search);
    search.takes_needs = true;
    ease_each(&search);
    buffer_free(&search.all_lifted);
    return search.table;
}
