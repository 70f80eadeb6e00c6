/* The finance settings, as a page of the Budget view. */
#include "tui/budget/view.h"
#include "tui/shell/undo.h"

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
    return setting_at(screen, listing_row(budget_view.listing(screen)));
}

static void format_setting(const struct screen *screen, struct setting setting, struct buffer *out)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    field_format(setting.field, scenario, setting.workload, out);
    struct decimal share;
    struct error err;
    if (setting.field->type != FIELD_SHARE ||
        !decimal_parse(buffer_text(out), DECIMAL_POINT, &share, &err))
        return;
    share.exponent += 2;
    out->length = 0;
    buffer_printf(out, "%s%%", number_exact(decimal_value(share)).text);
}

void budget_fill_settings(const struct screen *screen, struct listing *listing)
{
    static const struct table_column columns[] = {{"Setting", .min_width = 24},
                                                  {"Value", .min_width = 30},
                                                  {"Meaning", .min_width = 60, .drop_order = 1}};
    struct table table = table_new("settings", columns, COUNT_OF(columns));
    struct setting setting;
    for (int row = 0; (setting = setting_at(screen, row)).field; row++) {
        struct buffer value = {0};
        format_setting(screen, setting, &value);
        table_addf(&table, "%s%s%s", setting.field->label, setting.workload ? " of " : "",
                   setting.workload ? setting.workload->name : "");
        table_add(&table, value.length ? value.bytes : setting.field->if_blank);
        table_add(&table, setting.field->help);
        buffer_free(&value);
    }
    listing_fill(listing, table);
}

const char *budget_setting_help(struct screen *screen)
{
    const struct field *field = current(screen).field;
    return field ? field->help : "";
}

static bool set_current(struct screen *screen, const char *text)
{
    struct setting setting = current(screen);
    return !setting.field || screen_set_in(screen, setting.field, setting.workload, text);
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
