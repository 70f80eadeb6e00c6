#include "tui/rank/plan_form.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/describe/describe.h"
#include "tui/rank/view.h"

static const struct {
    enum section section;
    const char *title;
} sections[] = {{SECTION_PLAN, "Plan"},
                {SECTION_ONLY, "Only"},
                {SECTION_LIMITS, "Limits"},
                {SECTION_ASSUMPTIONS, "Assumptions"},
                {SECTION_FINANCE, "Finance"}};

const struct workload *plan_form_workload(const struct screen *screen, int group)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    if (group < FIRST_HOLDING)
        return group < scenario->workload_count ? &scenario->workloads[group] : NULL;
    const struct entries *entries =
        group < FIRST_PROMISE ? &scenario->holdings : &scenario->promises;
    int index = group - (group < FIRST_PROMISE ? FIRST_HOLDING : FIRST_PROMISE);
    return group < GROUP_PLAN && index < entries->count ? &entries->items[index] : NULL;
}

const char *plan_form_group_name(const struct screen *screen, int group)
{
    return group < GROUP_PLAN ? plan_form_workload(screen, group)->name
                              : sections[group - GROUP_PLAN].title;
}

/* Returns how many it left out. */
static int add_fields(const struct screen *screen, int group, bool is_unfolded,
                      struct plan_rows *rows)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    const struct workload *owner = plan_form_workload(screen, group);
    enum section section = owner ? SECTION_WORKLOAD : sections[group - GROUP_PLAN].section;
    int folded = 0;
    for (const struct field *field = fields; field < fields + field_count; field++) {
        bool is_title = text_equal(field->name, "name") || text_equal(field->name, "kind");
        if (field->section != section || !field_applies(field, owner) || (is_title && owner))
            continue;
        if (is_unfolded || field_is_common(field, owner) ||
            (!is_title && field_given(field, scenario, owner)))
            LIST_APPEND(rows, ((struct plan_row){ROW_FIELD, field, group, 0}));
        else
            folded++;
    }
    return folded;
}

bool plan_form_is_open(struct screen *screen, int group)
{
    return rank_state(screen)->is_open[group] ||
           (group == 0 && screen->result->plan.scenario.workload_count == 1);
}

static void add_workload(const struct screen *screen, int group, bool is_open, bool is_unfolded,
                         struct plan_rows *rows)
{
    LIST_APPEND(rows,
                ((struct plan_row){ROW_WORKLOAD, field_find(SECTION_WORKLOAD, "name"), group, 0}));
    if (!is_open)
        return;
    int folded = add_fields(screen, group, is_unfolded, rows);
    if (folded || is_unfolded)
        LIST_APPEND(rows, ((struct plan_row){ROW_MORE, NULL, group, folded}));
}

struct plan_rows plan_form_rows(struct screen *screen, bool unfolds_all)
{
    const bool *is_unfolded = rank_state(screen)->is_unfolded;
    struct plan_rows rows = {0};
    add_fields(screen, GROUP_PLAN, unfolds_all || is_unfolded[GROUP_PLAN], &rows);
    for (int group = 0; group < GROUP_PLAN; group++)
        if (plan_form_workload(screen, group))
            add_workload(screen, group, unfolds_all || plan_form_is_open(screen, group),
                         unfolds_all || is_unfolded[group], &rows);
    LIST_APPEND(&rows, ((struct plan_row){.kind = ROW_ADD, .group = GROUP_PLAN}));
    LIST_APPEND(&rows, ((struct plan_row){.kind = ROW_CASES, .group = GROUP_PLAN}));
    for (int group = GROUP_ONLY; group < GROUP_COUNT; group++) {
        size_t heading = rows.count;
        LIST_APPEND(&rows, ((struct plan_row){.kind = ROW_SECTION, .group = group}));
        int folded = add_fields(screen, group, unfolds_all || is_unfolded[group], &rows);
        rows.items[heading].folded = folded;
    }
    return rows;
}

struct plan_row plan_form_current_row(struct screen *screen)
{
    struct plan_rows rows = plan_form_rows(screen, false);
    struct plan_row row = rows.items[int_max(
        0, int_min(rank_state(screen)->form.position.cursor, (int)rows.count - 1))];
    free(rows.items);
    return row;
}

void plan_form_go_to(struct screen *screen, struct plan_row row)
{
    struct plan_rows rows = plan_form_rows(screen, false);
    for (size_t i = 0; i < rows.count; i++) {
        const struct plan_row *other = &rows.items[i];
        if (other->kind == row.kind && other->field == row.field && other->group == row.group)
            rank_state(screen)->form.position.cursor = (int)i;
    }
    free(rows.items);
}

double plan_form_number(const struct screen *screen, struct plan_row row)
{
    const struct plan *plan = &screen->result->plan;
    const struct workload *workload = plan_form_workload(screen, row.group);
    double value = field_number(row.field, &plan->scenario, workload);
    if (isnan(value) && text_equal(row.field->name, "horizon_months"))
        return plan->horizon_months;
    if (isnan(value) && workload && text_equal(row.field->name, "months"))
        return plan->horizon_months - workload->start_month + 1;
    return value;
}

void plan_form_value(const struct screen *screen, struct plan_row row, struct buffer *out)
{
    const struct plan *plan = &screen->result->plan;
    field_format(row.field, &plan->scenario, plan_form_workload(screen, row.group), out);
    if (out->length)
        return;
    if (text_equal(row.field->name, "start"))
        buffer_printf(out, "%s", month_label(plan->start).text);
    else if (!isnan(plan_form_number(screen, row)))
        buffer_printf(out, "%.0f", plan_form_number(screen, row));
}

/* The value with its unit, and between arrows if it is the one that they step. */
static struct label shown_value(const struct screen *screen, struct plan_row row, bool has_focus,
                                int room)
{
    const struct field *field = row.field;
    const struct glyphs *glyphs = terminal_glyphs();
    struct buffer value = {0};
    struct label shown;
    struct label ignored;
    plan_form_value(screen, row, &value);
    text_copy(shown.text, sizeof shown.text / 2, buffer_text(&value));
    if (!value.length)
        shown = label_printf(
            "%s", field->if_blank && text_width(field->if_blank) <= 4 ? field->if_blank : "auto");
    else if (field->type == FIELD_FIGURES)
        shown =
            number_of(field->max > 0 ? plan_form_workload(screen, row.group)->monthly_peaks.count
                                     : plan_form_workload(screen, row.group)->hourly_traffic.count,
                      "figure");
    if (has_focus && text_width(shown.text) + 2 <= room &&
        (plan_form_step(screen, row, 1, &ignored) || plan_form_step(screen, row, -1, &ignored)))
        shown = label_printf("%s%s%s", glyphs->less, shown.text, glyphs->more);
    if (field->unit && value.length && text_width(shown.text) + 1 + text_width(field->unit) <= room)
        shown = field->unit[0] == '$' && !field->unit[1] && !has_focus
                    ? label_printf("$%s", shown.text)
                    : label_printf("%s %s", shown.text, field_unit_after(field, value.bytes).text);
    buffer_free(&value);
    return shown;
}

static const char *kind_name(enum workload_kind kind)
{
    static const char *const others[] = {"held", "promised"};
    return kind_is_work(kind) ? workload_kind_names[kind] : others[kind - WORKLOAD_HOLDING];
}

/* "50/s us", "64 h100": how much it is, and where. */
static struct label brief_of(const struct workload *workload)
{
    const char *region = workload->regions.count ? workload->regions.names[0] : "";
    const struct field *field = field_find(
        SECTION_WORKLOAD,
        kind_is_work(workload->kind) ? workload_types[workload->kind].amount_field : "gpus");
    double amount = field_number(field, NULL, workload);
    struct label figure = amount >= 1e4 ? number_count(amount) : label_printf("%.3g", amount);
    struct label what = label_printf("%s", kind_name(workload->kind));
    if (workload->kind == WORKLOAD_HOLDING)
        what = label_printf("%d held", workload->gpus);
    else if (workload->gpus > 0)
        what = label_printf("%d %.12s", workload->gpus, workload->chip);
    else if (kind_has_traffic(workload->kind))
        what = label_printf("%.12s/s", amount >= 1000 ? number_compact(amount).text : figure.text);
    return label_printf("%.40s%s%.8s", what.text, region[0] ? " " : "", region);
}

static struct label cases_brief(const struct scenario *scenario)
{
    if (scenario->case_count == 2)
        return label_printf("%.7s, %.7s", scenario->cases[0].name, scenario->cases[1].name);
    return scenario->case_count ? number_of(scenario->case_count, "case") : label_printf("none");
}

/* `width` is that of the form's inside. */
static void add_row(struct screen *screen, struct plan_row row, bool has_focus, int width)
{
    struct label text =
        row.folded ? label_printf("+ %d more", row.folded) : label_printf("- fewer");
    struct form_row shown = {FORM_ACTION, "+ add a workload"};
    if (row.kind == ROW_FIELD) {
        bool is_top = row.group == GROUP_PLAN;
        text = shown_value(screen, row, has_focus,
                           width - text_width(row.field->label) - (is_top ? 1 : 2));
        shown =
            (struct form_row){is_top ? FORM_TOP_FIELD : FORM_FIELD, row.field->label, text.text};
    } else if (row.kind == ROW_WORKLOAD) {
        const struct workload *workload = plan_form_workload(screen, row.group);
        text = plan_form_is_open(screen, row.group) ? label_printf("%s", kind_name(workload->kind))
                                                    : brief_of(workload);
        shown = (struct form_row){FORM_HEADING, workload->name, text.text};
    } else if (row.kind == ROW_CASES) {
        text = cases_brief(&screen->result->plan.scenario);
        shown = (struct form_row){FORM_ACTION, "Cases", text.text};
    } else if (row.kind == ROW_SECTION) {
        shown = (struct form_row){FORM_ACTION, plan_form_group_name(screen, row.group), text.text};
    } else if (row.kind == ROW_MORE) {
        text = label_printf(" %.20s", text.text);
        shown.name = text.text;
    }
    form_add(&screen->rank->form, shown);
}

static void hint_at(struct screen *screen, struct plan_row row)
{
    static const char *const hints[] = {
        [ROW_WORKLOAD] = "Enter opens or closes it, r renames it, c copies it and d removes it.",
        [ROW_SECTION] = "Enter shows or folds these fields. / finds any field by name.",
        [ROW_MORE] = "Enter shows or folds the rarely used fields. / finds any field by name.",
        [ROW_ADD] = "Add work of any kind, machines that you hold, or promised spend.",
        [ROW_CASES] = "Enter adds a low and a high case of demand, or removes the cases."};
    struct buffer hint = {0};
    struct buffer range = {0};
    if (row.kind != ROW_FIELD) {
        screen_hint(screen, screen->prompt.accept ? "" : hints[row.kind]);
        return;
    }
    field_describe_range(row.field, &range);
    buffer_printf(&hint, "%s.", row.field->help);
    if (screen->prompt.accept && range.length && !screen->prompt.picking)
        buffer_printf(&hint, " Takes %s.", range.bytes);
    if (row.field->if_blank)
        buffer_printf(&hint, " Blank: %s.", row.field->if_blank);
    if (row.field->source)
        buffer_printf(&hint, " Source: %s.", row.field->source);
    if (!screen->prompt.accept || plan_form_is_editing(screen))
        screen_hint(screen, buffer_text(&hint));
    buffer_free(&range);
    buffer_free(&hint);
}

/* The star of an unsaved plan stays in sight however long the title is. */
static struct buffer box_title(const struct screen *screen, int width)
{
    const char *title = describe_title(&screen->result->plan.scenario);
    struct buffer text = {0};
    bool is_cut = text_width(title) > width - 5;
    buffer_printf(&text, "%.*s%s%s", (int)text_fit(title, width - (is_cut ? 7 : 5)), title,
                  is_cut ? ".." : "", screen->is_changed ? "*" : "");
    return text;
}

void plan_form_draw(struct screen *screen, struct area area)
{
    struct form *form = &rank_state(screen)->form;
    struct plan_rows rows = plan_form_rows(screen, false);
    struct buffer title = box_title(screen, area.width);
    int cursor =
        screen->view == &rank_view ? int_min(form->position.cursor, (int)rows.count - 1) : -1;
    form_begin(form);
    for (int i = 0; i < (int)rows.count; i++)
        add_row(screen, rows.items[i], i == cursor, area.width - 2);
    form_draw(screen, form, area, buffer_text(&title), &rank_view);
    if (cursor >= 0)
        hint_at(screen, rows.items[cursor]);
    buffer_free(&title);
    free(rows.items);
}
