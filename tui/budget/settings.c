/* The finance settings, as a page of the Budget view. */
#include <math.h>

#include "tui/budget/view.h"
#include "tui/shell/edit_plan.h"

enum { WIDEST_BOX = 72 };

struct setting {
    const struct field *field; /* NULL past the last row */
    const struct workload *workload;
};

/* The finance section's fields, then each workload's cost centre. */
static struct setting setting_at(const struct screen *screen, int row)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    for (const struct field *field = fields; field < fields + field_count; field++)
        if (field->section == SECTION_FINANCE && row-- == 0)
            return (struct setting){field};
    if (row < 0 || row >= scenario->workload_count)
        return (struct setting){0};
    return (struct setting){field_find(SECTION_WORKLOAD, "cost_centre"), &scenario->workloads[row]};
}

static struct setting current(struct screen *screen)
{
    return setting_at(screen, budget_state(screen)->settings.position.cursor);
}

/* Finance people write shares as percentages. */
static void format_setting(const struct screen *screen, struct setting setting, struct buffer *out)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    double value = field_number(setting.field, scenario, setting.workload);
    if (setting.field->type == FIELD_SHARE && !isnan(value))
        buffer_printf(out, "%.12g%%", 100 * value);
    else
        field_format(setting.field, scenario, setting.workload, out);
}

void budget_draw_settings(struct screen *screen, struct area area)
{
    struct form *form = &budget_state(screen)->settings;
    struct setting setting;
    form_begin(form);
    for (int row = 0; (setting = setting_at(screen, row)).field; row++) {
        struct buffer value = {0};
        format_setting(screen, setting, &value);
        const char *name = arena_printf(&form->text, "%s%s%s", setting.field->label,
                                        setting.workload ? " of " : "",
                                        setting.workload ? setting.workload->name : "");
        form_add(form, (struct form_row){FORM_FIELD, name,
                                         value.length ? value.bytes : setting.field->if_blank});
        buffer_free(&value);
    }
    form_draw(screen, form, area_cut_left(&area, int_min(WIDEST_BOX, area.width * 3 / 5)),
              "Finance", &budget_view);
    const struct field *field = current(screen).field;
    area_cut_left(&area, 1);
    paint_heading(&area, field->label);
    paint_paragraph(&area, STYLE_PLAIN, "", field->help);
    if (field->if_blank)
        paint_paragraph(&area, STYLE_FAINT, "Blank: ", field->if_blank);
    screen_hint(screen, "Enter changes a setting, and Del puts its default back.");
}

static bool set_current(struct screen *screen, const char *text)
{
    struct setting setting = current(screen);
    return !setting.field || screen_set(screen, setting.field, setting.workload, text);
}

void budget_edit_setting(struct screen *screen)
{
    struct setting setting = current(screen);
    struct buffer value = {0};
    if (!setting.field)
        return;
    format_setting(screen, setting, &value);
    prompt_ask(screen, label_printf("%s:", setting.field->label), buffer_text(&value), set_current);
    buffer_free(&value);
}

void budget_reset_setting(struct screen *screen)
{
    set_current(screen, "");
}
