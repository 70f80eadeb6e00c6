/* Which rows the form has. */
#include "tui/rank/plan_form.h"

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

/* Drawing the form. */

/* The value with its unit, and between arrows if it is the one that they step. */
static struct label shown_value(const struct screen *screen, struct form_row row, bool has_focus,
                                int room)
{
    const struct field *field = row.field;
    const struct glyphs *glyphs = terminal_glyphs();
    struct buffer value = {0};
    struct label shown;
    struct label ignored;
    form_value(screen, row, &value);
    text_copy(shown.text, sizeof shown.text / 2, buffer_text(&value));
    if (!value.length)
        shown = label_printf(
            "%s", field->if_blank && text_width(field->if_blank) <= 4 ? field->if_blank : "auto");
    else if (field->type == FIELD_FIGURES)
        shown = number_of(form_workload(screen, row.group)->hourly_traffic.count, "figure");
    if (has_focus && text_width(shown.text) + 2 <= room &&
        (form_step(&screen->app->catalog, field, buffer_text(&value), 1, &ignored) ||
         form_step(&screen->app->catalog, field, buffer_text(&value), -1, &ignored)))
        shown = label_printf("%s%s%s", glyphs->less, shown.text, glyphs->more);
    if (field->unit && value.length && text_width(shown.text) + 1 + text_width(field->unit) <= room)
        shown = field->unit[0] == '$' && !field->unit[1] && !has_focus
                    ? label_printf("$%s", shown.text)
                    : label_printf("%s %s", shown.text, field_unit_after(field, value.bytes).text);
    buffer_free(&value);
    return shown;
}

/* The arrows round a value step it when clicked. */
static void offer_arrows(struct screen *screen, struct area line, const char *value)
{
    const struct glyphs *glyphs = terminal_glyphs();
    const char *more = strstr(value, glyphs->more);
    int right = line.left + line.width;
    if (!more || !text_starts_with(value, glyphs->less))
        return;
    screen_add_hotspot(screen, (struct hotspot){{line.top, right - text_width(value) - 1, 1, 2},
                                                .key = KEYS_LEFT});
    screen_add_hotspot(
        screen, (struct hotspot){{line.top, right - text_width(more), 1, 2}, .key = KEYS_RIGHT});
}

static void draw_field(struct screen *screen, struct form_row row, struct area line, bool has_focus)
{
    struct label name = label_printf("%s%s", row.group == GROUP_PLAN ? "" : " ", row.field->label);
    struct label value =
        shown_value(screen, row, has_focus, line.width - text_width(name.text) - 1);
    paint_pair(line, has_focus ? STYLE_SELECTED : STYLE_PLAIN, name.text, value.text);
    if (has_focus)
        offer_arrows(screen, line, value.text);
}

static const char *kind_name(enum workload_kind kind)
{
    static const char *const others[] = {"held", "promised"};
    return kind_is_work(kind) ? workload_kind_names[kind] : others[kind - WORKLOAD_HOLDING];
}

static void draw_row(struct screen *screen, struct form_row row, struct area line, bool has_focus)
{
    struct label fold =
        row.folded ? label_printf("+ %d more", row.folded) : label_printf("- fewer");
    enum style strong = has_focus ? STYLE_SELECTED : STYLE_STRONG;
    enum style faint = has_focus ? STYLE_SELECTED : STYLE_FAINT;
    if (row.kind == ROW_FIELD)
        draw_field(screen, row, line, has_focus);
    else if (row.kind == ROW_WORKLOAD)
        paint_pair(line, strong, form_group_name(screen, row.group),
                   kind_name(form_workload(screen, row.group)->kind));
    else if (row.kind == ROW_SECTION)
        paint_pair(line, strong, form_group_name(screen, row.group), fold.text);
    else
        paint_text(line, faint,
                   row.kind == ROW_ADD ? "+ add a workload"
                                       : label_printf(" %.20s", fold.text).text);
}

static void hint_at(struct screen *screen, struct form_row row)
{
    static const char *const hints[] = {
        [ROW_WORKLOAD] = "Enter renames it, c copies it and d removes it.",
        [ROW_SECTION] = "Enter shows or folds these fields. / finds any field by name.",
        [ROW_MORE] = "Enter shows or folds the rarely used fields. / finds any field by name.",
        [ROW_ADD] = "Add a run, a service, capacity, machines that you hold, or promised spend."};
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
    if (!screen->prompt.accept || form_is_editing(screen))
        screen_hint(screen, buffer_text(&hint));
    buffer_free(&range);
    buffer_free(&hint);
}

static struct area draw_box(const struct screen *screen, struct area area)
{
    const char *title = describe_title(&screen->result->plan.scenario);
    struct buffer text = {0};
    bool is_cut = text_width(title) > area.width - 5;
    buffer_printf(&text, "%.*s%s%s", (int)text_fit(title, area.width - (is_cut ? 7 : 5)), title,
                  is_cut ? ".." : "", screen->is_changed ? "*" : "");
    area = paint_box(area, screen->view == &rank_view ? STYLE_ACCENT : STYLE_FAINT, text.bytes);
    buffer_free(&text);
    return area;
}

void form_draw(struct screen *screen, struct area area)
{
    struct position *position = &rank_state(screen)->form;
    struct form_rows rows = form_rows(screen, false);
    screen_add_hotspot(screen, (struct hotspot){area, &rank_view});
    area = draw_box(screen, area);
    position_settle(position, (int)rows.count, area.height);
    if (position->top + area.height < (int)rows.count)
        terminal_append(area.top + area.height, area.left + area.width - 12, STYLE_FAINT,
                        " more below ");
    for (int i = position->top; i < (int)rows.count && area.height > 0; i++) {
        bool has_focus = screen->view == &rank_view && i == position->cursor;
        bool opens = has_focus || rows.items[i].kind > ROW_WORKLOAD;
        struct area line = area_cut_top(&area, 1);
        screen_add_hotspot(screen, (struct hotspot){line, &rank_view, &position->cursor, .value = i,
                                                    .key = opens ? KEYS_ENTER : 0});
        draw_row(screen, rows.items[i], line, has_focus);
        if (has_focus)
            hint_at(screen, rows.items[i]);
    }
    free(rows.items);
}
