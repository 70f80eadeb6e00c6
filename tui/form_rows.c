/* Which rows the form has, and drawing them. */
#include <stdlib.h>

#include "report/words.h"
#include "tui/form.h"

const struct workload *form_workload(const struct screen *screen, struct form_row row)
{
    return row.workload == NOT_A_WORKLOAD ? NULL
                                          : plan_workload(&screen->result->plan, row.workload);
}

static void add_fields(const struct screen *screen, enum section section, int workload,
                       const char *heading, struct form_rows *rows)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    for (const struct field *field = fields; field < fields + field_count; field++) {
        struct form_row row = {ROW_FIELD, field, workload, NULL};
        const struct workload *owner = form_workload(screen, row);
        bool is_title = text_equal(field->name, "name") || text_equal(field->name, "kind");
        if (field->section != section || !field_applies(field, owner) || (is_title && owner))
            continue;
        if (!screen->shows_every_field && !field->is_common &&
            (is_title || !field_given(field, scenario, owner)))
            continue;
        if (heading)
            LIST_APPEND(rows, ((struct form_row){ROW_HEADING, NULL, NOT_A_WORKLOAD, heading}));
        heading = NULL;
        LIST_APPEND(rows, row);
    }
}

struct form_rows form_rows(const struct screen *screen)
{
    struct form_rows rows = {0};
    add_fields(screen, SECTION_PLAN, NOT_A_WORKLOAD, NULL, &rows);
    for (int i = 0; i < screen->result->plan.scenario.workload_count; i++) {
        LIST_APPEND(&rows, ((struct form_row){ROW_WORKLOAD, field_find(SECTION_WORKLOAD, "name"), i,
                                              NULL}));
        add_fields(screen, SECTION_WORKLOAD, i, NULL, &rows);
    }
    LIST_APPEND(&rows, ((struct form_row){.kind = ROW_ADD, .workload = NOT_A_WORKLOAD}));
    LIST_APPEND(&rows, ((struct form_row){.kind = ROW_MORE, .workload = NOT_A_WORKLOAD}));
    add_fields(screen, SECTION_ONLY, NOT_A_WORKLOAD, "Only", &rows);
    add_fields(screen, SECTION_LIMITS, NOT_A_WORKLOAD, "Limits", &rows);
    add_fields(screen, SECTION_ASSUMPTIONS, NOT_A_WORKLOAD, "Assumptions", &rows);
    return rows;
}

struct form_row form_current_row(const struct screen *screen)
{
    struct form_rows rows = form_rows(screen);
    struct form_row row = rows.items[int_max(0, int_min(screen->form.cursor, (int)rows.count - 1))];
    free(rows.items);
    return row;
}

void form_go_to(struct screen *screen, struct form_row row)
{
    struct form_rows rows = form_rows(screen);
    for (size_t i = 0; i < rows.count; i++) {
        const struct form_row *other = &rows.items[i];
        if (other->kind == row.kind && other->field == row.field &&
            other->workload == row.workload && other->heading == row.heading)
            screen->form.cursor = (int)i;
    }
    free(rows.items);
}

void form_value(const struct screen *screen, struct form_row row, struct buffer *out)
{
    const struct plan *plan = &screen->result->plan;
    const struct workload *workload = form_workload(screen, row);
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
    if (has_focus && text_width(shown.text) + 2 <= room &&
        (form_step(&screen->app->catalog, field, buffer_text(&value), 1, &ignored) ||
         form_step(&screen->app->catalog, field, buffer_text(&value), -1, &ignored)))
        shown = label_printf("%s%s%s", glyphs->less, shown.text, glyphs->more);
    if (field->unit && value.length && text_width(shown.text) + 1 + text_width(field->unit) <= room)
        shown = label_printf("%s %s", shown.text, field->unit);
    buffer_free(&value);
    return shown;
}

/* A name on the left and a value on the right, which is cut if there is no room for both. */
static void draw_pair(struct area line, enum style style, const char *name, const char *value)
{
    int value_width =
        int_min(text_width(value), line.width - int_min(text_width(name), line.width / 2) - 1);
    terminal_put(line.top, line.left, line.width - value_width - 1, style, name);
    terminal_put(line.top, line.left + line.width - value_width - 1, 1, style, "");
    terminal_put(line.top, line.left + line.width - value_width, value_width, style, value);
    if (value_width < text_width(value))
        terminal_put(line.top, line.left + line.width - 2, 2, style, "..");
}

static void draw_row(const struct screen *screen, struct form_row row, struct area line,
                     bool has_focus)
{
    const struct workload *workload = form_workload(screen, row);
    enum style style =
        row.kind == ROW_WORKLOAD || row.kind == ROW_HEADING ? STYLE_STRONG : STYLE_PLAIN;
    style = has_focus ? STYLE_SELECTED : style;
    if (row.kind == ROW_FIELD) {
        struct label name =
            label_printf("%s%s", row.field->section == SECTION_PLAN ? "" : " ", row.field->label);
        draw_pair(line, style, name.text,
                  shown_value(screen, row, has_focus, line.width - text_width(name.text) - 1).text);
    } else if (workload) {
        draw_pair(line, style, workload->name, workload_kind_names[workload->kind]);
    } else if (row.kind == ROW_MORE) {
        draw_pair(line, style, screen->shows_every_field ? "- fewer fields" : "+ more fields", "");
    } else {
        draw_pair(line, style, row.kind == ROW_ADD ? "+ add a workload" : row.heading, "");
    }
}

static void draw_box(const struct screen *screen, struct area area, bool has_more)
{
    const struct glyphs *glyphs = terminal_glyphs();
    enum style style = screen->view == &form_view ? STYLE_ACCENT : STYLE_FAINT;
    int right = area.left + area.width - 1;
    int bottom = area.top + area.height - 1;
    for (int column = area.left + 1; column < right; column++) {
        terminal_put(area.top, column, 1, style, glyphs->across);
        terminal_put(bottom, column, 1, style, glyphs->across);
    }
    for (int row = area.top + 1; row < bottom; row++) {
        terminal_put(row, area.left, 1, style, glyphs->down);
        terminal_put(row, right, 1, style, glyphs->down);
    }
    for (int corner = 0; corner < 4; corner++)
        terminal_put(corner < 2 ? area.top : bottom, corner % 2 ? right : area.left, 1, style,
                     glyphs->corners[corner]);
    const char *title = words_title(&screen->result->plan.scenario);
    struct buffer text = {0};
    buffer_printf(&text, " %.*s%s ", (int)text_fit(title, area.width - 5), title,
                  screen->is_changed ? "*" : "");
    terminal_append(area.top, area.left + 1, STYLE_STRONG, text.bytes);
    buffer_free(&text);
    if (has_more)
        terminal_append(bottom, right - 12, STYLE_FAINT, " more below ");
}

static void hint_at(struct screen *screen, struct form_row row)
{
    struct buffer hint = {0};
    struct buffer range = {0};
    if (row.kind == ROW_FIELD) {
        field_describe_range(row.field, &range);
        buffer_printf(&hint, "%s.", row.field->help);
        if (screen->prompt.accept && !screen->prompt.takes_one_key && range.length)
            buffer_printf(&hint, " Takes %s.", range.bytes);
    } else if (row.kind == ROW_WORKLOAD) {
        buffer_printf(&hint, "Enter renames this workload, and d removes it.");
    }
    screen_hint(screen, buffer_text(&hint));
    buffer_free(&range);
    buffer_free(&hint);
}

void form_draw(struct screen *screen, struct area area)
{
    struct form_rows rows = form_rows(screen);
    int height = area.height - 2;
    position_settle(&screen->form, (int)rows.count, height);
    draw_box(screen, area, screen->form.top + height < (int)rows.count);
    for (int i = screen->form.top; i < (int)rows.count && i < screen->form.top + height; i++) {
        bool has_focus = screen->view == &form_view && i == screen->form.cursor;
        draw_row(
            screen, rows.items[i],
            (struct area){area.top + 1 + i - screen->form.top, area.left + 1, 1, area.width - 2},
            has_focus);
        if (has_focus)
            hint_at(screen, rows.items[i]);
    }
    free(rows.items);
}
