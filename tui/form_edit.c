/* The form's keys. Each edit is made on a copy of the plan, which replaces it only if it ranks. */
#include <stdlib.h>
#include <string.h>

#include "tui/form.h"

static struct scenario *copy_scenario(const struct screen *screen)
{
    struct scenario *copy = alloc_zeroed(1, sizeof *copy);
    *copy = screen->result->plan.scenario;
    return copy;
}

/* Applies the copy, and frees it. */
static bool commit(struct screen *screen, struct scenario *copy)
{
    bool ok = screen_apply(screen, copy);
    free(copy);
    return ok;
}

static bool set_current(struct screen *screen, const char *text)
{
    struct form_row row = form_current_row(screen);
    struct scenario *copy = copy_scenario(screen);
    struct error err;
    if (field_set(row.field, copy,
                  row.workload == NOT_A_WORKLOAD ? NULL : &copy->workloads[row.workload], text,
                  GIVEN_BY_EDIT, &err))
        return commit(screen, copy);
    screen_say(screen, STYLE_ERROR, "%s: %s", row.field->label, err.cause);
    free(copy);
    return false;
}

static void step(struct screen *screen, int direction)
{
    struct form_row row = form_current_row(screen);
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

/* A new workload starts from something that ranks, for the user to change. */
static bool add_workload_of_kind(struct screen *screen, const char *key)
{
    static const char *const starters[][2][2] = {
        [WORKLOAD_TRAINING] = {{"model", "llama-3.1-8b"}, {"tokens", "1B"}},
        [WORKLOAD_SERVING] = {{"model", "llama-3.1-8b"}, {"peak_requests_per_s", "10"}},
        [WORKLOAD_CAPACITY] = {{"chip", "h100"}, {"gpus", "8"}},
    };
    int kind = 0;
    while (workload_kind_names[kind] && workload_kind_names[kind][0] != key[0])
        kind++;
    if (kind > WORKLOAD_CAPACITY)
        return false;
    struct scenario *copy = copy_scenario(screen);
    struct workload *workload = scenario_add_workload(copy, (enum workload_kind)kind);
    struct error err;
    for (int i = 0; i < 2; i++)
        field_set(field_find(SECTION_WORKLOAD, starters[kind][i][0]), copy, workload,
                  starters[kind][i][1], GIVEN_BY_EDIT, &err);
    struct form_row row = {ROW_WORKLOAD, field_find(SECTION_WORKLOAD, "name"),
                           copy->workload_count - 1, NULL};
    if (commit(screen, copy))
        form_go_to(screen, row);
    return true;
}

static void add_workload(struct screen *screen)
{
    if (screen->result->plan.scenario.workload_count < MOST_WORKLOADS)
        prompt_ask_key(screen, label_printf("Add (t)raining, (s)erving or (c)apacity?"),
                       add_workload_of_kind);
    else
        screen_say(screen, STYLE_ERROR, "A plan holds at most %d workloads.", MOST_WORKLOADS);
}

static bool remove_if_confirmed(struct screen *screen, const char *key)
{
    if (key[0] != 'y')
        return key[0] == 'n';
    int index = form_current_row(screen).workload;
    struct scenario *copy = copy_scenario(screen);
    copy->workload_count--;
    memmove(&copy->workloads[index], &copy->workloads[index + 1],
            (size_t)(copy->workload_count - index) * sizeof(struct workload));
    commit(screen, copy);
    return true;
}

static void remove_workload(struct screen *screen)
{
    const struct workload *workload = form_workload(screen, form_current_row(screen));
    if (!workload)
        screen_say(screen, STYLE_PLAIN, "Move to a workload to remove it.");
    else if (screen->result->plan.scenario.workload_count == 1)
        screen_say(screen, STYLE_ERROR,
                   "A plan needs a workload. Add another before you remove this one.");
    else
        prompt_ask_key(
            screen,
            label_printf("Remove %.*s? (y/n)", (int)text_fit(workload->name, 20), workload->name),
            remove_if_confirmed);
}

static void toggle_every_field(struct screen *screen)
{
    struct form_row row = form_current_row(screen);
    screen->shows_every_field = !screen->shows_every_field;
    form_go_to(screen, row);
}

static void open_row(struct screen *screen)
{
    struct form_row row = form_current_row(screen);
    if (row.kind == ROW_ADD) {
        add_workload(screen);
    } else if (row.kind == ROW_MORE) {
        toggle_every_field(screen);
    } else if (row.field) {
        struct buffer current = {0};
        form_value(screen, row, &current);
        const char *unit = row.field->unit;
        prompt_ask(screen,
                   unit ? label_printf("%s (%s):", row.field->label, unit)
                        : label_printf("%s:", row.field->label),
                   buffer_text(&current), set_current);
        buffer_free(&current);
    }
}

static void move_cursor(struct screen *screen, int rows)
{
    screen->form.cursor = int_max(0, int_min(screen->form.cursor + rows, INT16_MAX));
}

static const struct binding keys[] = {
    {KEYS_ENTER, 0, "Edit", "Type a value; an empty one restores the default", open_row},
    {KEYS_RIGHT, 'l', "Step", "Step the value up, and rank again", step_up},
    {KEYS_LEFT, 'h', NULL, "Step the value down", step_down},
    {'+', 0, NULL, "Add a workload", add_workload},
    {'d', 0, NULL, "Remove the workload", remove_workload},
    {'m', 0, "More", "Show or fold the other fields, filters and assumptions", toggle_every_field},
    {0},
};
const struct view form_view = {"In the plan", rank_draw, move_cursor, keys};
