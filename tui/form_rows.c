/* Which rows the form has. */
#include <stdlib.h>

#include "tui/rank.h"

static const struct {
    enum section section;
    const char *title;
} sections[] = {{SECTION_PLAN, "Plan"},
                {SECTION_ONLY, "Only"},
                {SECTION_LIMITS, "Limits"},
                {SECTION_ASSUMPTIONS, "Assumptions"},
                {SECTION_FINANCE, "Finance"}};

const struct workload *form_workload(const struct screen *screen, int group)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    if (group < FIRST_HOLDING)
        return group < scenario->workload_count ? &scenario->workloads[group] : NULL;
    const struct entries *entries =
        group < FIRST_PROMISE ? &scenario->holdings : &scenario->promises;
    int index = group - (group < FIRST_PROMISE ? FIRST_HOLDING : FIRST_PROMISE);
    return group < GROUP_PLAN && index < entries->count ? &entries->items[index] : NULL;
}

const char *form_group_name(const struct screen *screen, int group)
{
    return group < GROUP_PLAN ? form_workload(screen, group)->name
                              : sections[group - GROUP_PLAN].title;
}

/* Returns how many it left out. */
static int add_fields(const struct screen *screen, int group, bool is_unfolded,
                      struct form_rows *rows)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    const struct workload *owner = form_workload(screen, group);
    enum section section = owner ? SECTION_WORKLOAD : sections[group - GROUP_PLAN].section;
    int folded = 0;
    for (const struct field *field = fields; field < fields + field_count; field++) {
        bool is_title = text_equal(field->name, "name") || text_equal(field->name, "kind");
        if (field->section != section || !field_applies(field, owner) || (is_title && owner))
            continue;
        if (is_unfolded || field->is_common || (!is_title && field_given(field, scenario, owner)))
            LIST_APPEND(rows, ((struct form_row){ROW_FIELD, field, group, 0}));
        else
            folded++;
    }
    return folded;
}

static void add_workload(const struct screen *screen, int group, bool is_unfolded,
                         struct form_rows *rows)
{
    LIST_APPEND(rows,
                ((struct form_row){ROW_WORKLOAD, field_find(SECTION_WORKLOAD, "name"), group, 0}));
    int folded = add_fields(screen, group, is_unfolded, rows);
    if (folded || is_unfolded)
        LIST_APPEND(rows, ((struct form_row){ROW_MORE, NULL, group, folded}));
}

struct form_rows form_rows(struct screen *screen, bool unfolds_all)
{
    const bool *is_unfolded = rank_state(screen)->is_unfolded;
    struct form_rows rows = {0};
    add_fields(screen, GROUP_PLAN, unfolds_all || is_unfolded[GROUP_PLAN], &rows);
    for (int group = 0; group < GROUP_PLAN; group++)
        if (form_workload(screen, group))
            add_workload(screen, group, unfolds_all || is_unfolded[group], &rows);
    LIST_APPEND(&rows, ((struct form_row){.kind = ROW_ADD, .group = GROUP_PLAN}));
    for (int group = GROUP_ONLY; group < GROUP_COUNT; group++) {
        size_t heading = rows.count;
        LIST_APPEND(&rows, ((struct form_row){.kind = ROW_SECTION, .group = group}));
        int folded = add_fields(screen, group, unfolds_all || is_unfolded[group], &rows);
        rows.items[heading].folded = folded;
    }
    return rows;
}

struct form_row form_current_row(struct screen *screen)
{
    struct form_rows rows = form_rows(screen, false);
    struct form_row row =
        rows.items[int_max(0, int_min(rank_state(screen)->form.cursor, (int)rows.count - 1))];
    free(rows.items);
    return row;
}

void form_go_to(struct screen *screen, struct form_row row)
{
    struct form_rows rows = form_rows(screen, false);
    for (size_t i = 0; i < rows.count; i++) {
        const struct form_row *other = &rows.items[i];
        if (other->kind == row.kind && other->field == row.field && other->group == row.group)
            rank_state(screen)->form.cursor = (int)i;
    }
    free(rows.items);
}

void form_value(const struct screen *screen, struct form_row row, struct buffer *out)
{
    const struct plan *plan = &screen->result->plan;
    const struct workload *workload = form_workload(screen, row.group);
    field_format(row.field, &plan->scenario, workload, out);
    if (out->length)
        return;
    if (text_equal(row.field->name, "start"))
        buffer_printf(out, "%s", month_label(plan->start).text);
    else if (text_equal(row.field->name, "horizon_months"))
        buffer_printf(out, "%d", plan->horizon_months);
    else if (workload && text_equal(row.field->name, "months"))
        buffer_printf(out, "%d", plan->horizon_months - workload->start_month + 1);
}
