/* The form's keys. */
#include <stdlib.h>

#include "tui/edits.h"
#include "tui/rank.h"

static bool set_current(struct screen *screen, const char *text)
{
    struct form_row row = form_current_row(screen);
    const struct workload *workload = form_workload(screen, row.group);
    bool ok = form_trace_defer(screen, row.field, workload, text) ||
              screen_set_in(screen, row.field, workload, text);
    form_go_to(screen, row);
    return ok;
}

bool form_is_editing(const struct screen *screen)
{
    return screen->prompt.accept == set_current;
}

static void toggle_fold(struct screen *screen)
{
    struct form_row row = form_current_row(screen);
    bool *is_unfolded = &rank_state(screen)->is_unfolded[row.group];
    *is_unfolded = !*is_unfolded;
    if (row.kind != ROW_MORE || !*is_unfolded)
        form_go_to(screen, row);
}

static void step(struct screen *screen, int direction)
{
    struct form_row row = form_current_row(screen);
    if (row.kind == ROW_SECTION || row.kind == ROW_MORE)
        toggle_fold(screen);
    if (row.kind != ROW_FIELD)
        return;
    struct buffer current = {0};
    struct label next;
    form_value(screen, row, &current);
    if (form_step(&screen->app->catalog, row.field, buffer_text(&current), direction, &next))
        set_current(screen, next.text);
    else
        screen_say(screen, STYLE_PLAIN, "The arrows go no further. Enter lets you type a value.");
    buffer_free(&current);
}

static void step_down(struct screen *screen)
{
    step(screen, -1);
}

static void step_up(struct screen *screen)
{
    step(screen, 1);
}

static void ask_value(struct screen *screen, struct form_row row)
{
    const struct field *field = row.field;
    struct buffer current = {0};
    form_value(screen, row, &current);
    prompt_ask(screen,
               field->unit ? label_printf("%s (%s):", field->label, field->unit)
                           : label_printf("%s:", field->label),
               buffer_text(&current), set_current);
    form_offer_choices(screen, field);
    buffer_free(&current);
}

static void open_row(struct screen *screen)
{
    struct form_row row = form_current_row(screen);
    if (row.kind == ROW_ADD)
        form_add_workload(screen);
    else if (row.field)
        ask_value(screen, row);
    else
        toggle_fold(screen);
}

static void reset_field(struct screen *screen)
{
    if (form_current_row(screen).kind == ROW_FIELD)
        set_current(screen, "");
    else
        screen_say(screen, STYLE_PLAIN,
                   "Move to a field to put its default back. d removes a workload.");
}

static const char *field_title(const struct screen *screen, struct form_row row,
                               struct arena *arena)
{
    return arena_printf(arena, "%s (%s)", row.field->label, form_group_name(screen, row.group));
}

static bool edit_named_field(struct screen *screen, const char *title)
{
    struct form_rows rows = form_rows(screen, true);
    struct arena arena = {0};
    const struct form_row *row = rows.items;
    while (row < rows.items + rows.count &&
           !(row->kind == ROW_FIELD && text_equal(field_title(screen, *row, &arena), title)))
        row++;
    bool is_found = row < rows.items + rows.count;
    if (is_found) {
        form_go_to(screen, *row);
        struct form_row at = form_current_row(screen);
        rank_state(screen)->is_unfolded[row->group] |=
            at.field != row->field || at.group != row->group;
        form_go_to(screen, *row);
        ask_value(screen, *row);
    } else {
        screen_say(screen, STYLE_ERROR, "No field has '%s' in its name or its help.", title);
    }
    arena_free(&arena);
    free(rows.items);
    return is_found;
}

static void find_field(struct screen *screen)
{
    struct form_rows rows = form_rows(screen, true);
    struct lines titles = {0};
    for (const struct form_row *row = rows.items; row < rows.items + rows.count; row++)
        if (row->kind == ROW_FIELD)
            lines_add(&titles, "%s\t%s: %s", field_title(screen, *row, &titles.arena),
                      row->field->name, row->field->help);
    prompt_ask(screen, label_printf("Change which field?"), "", edit_named_field);
    prompt_offer(screen, PICK_ONE, titles);
    free(rows.items);
}

static void move_cursor(struct screen *screen, int rows)
{
    struct position *position = &rank_state(screen)->form;
    position->cursor = int_max(0, int_min(position->cursor + rows, INT16_MAX));
}

static const struct binding keys[] = {
    {KEYS_ENTER, 0, "Edit", "Type a value such as 20B, or pick one from a list", open_row},
    {KEYS_RIGHT, 'l', "Step", "Step the value up, and rank again", step_up},
    {KEYS_LEFT, 'h', NULL, "Step the value down", step_down},
    {KEYS_TAB, KEYS_BACK_TAB, "Ranking", "Go to the ranking", rank_switch_pane},
    {'/', KEYS_F3, "Field", "Find any field by its name or its help, and change it", find_field},
    {KEYS_DELETE, KEYS_BACKSPACE, NULL, "Put the field's default back", reset_field},
    {'m', 0, NULL, "Show or fold the rarely used fields of this part", toggle_fold},
    {'+', 0, NULL, "Add a workload, a holding or a promise", form_add_workload},
    {'c', 0, NULL, "Copy the workload", form_copy_workload},
    {'d', 0, NULL, "Remove the workload", form_remove_workload},
    {'x', 0, NULL, "The offers that are left out, and why", rank_show_left_out},
    {0},
};
const struct view rank_view = {"Rank", .draw = rank_draw, .keys = keys, .move = move_cursor,
                               .release = rank_release};
