/* The keys of the plan's form. */
#include <stdlib.h>

#include "base/io/file.h"
#include "tui/rank/view.h"
#include "tui/shell/edit_plan.h"
#include "tui/shell/jobs.h"
#include "tui/widgets/choices.h"

static void ask_value(struct screen *screen, struct plan_row row);

/* A request log can be gigabytes long, so a job reads it before the edit that names it is made. */
struct log_job {
    struct screen_job job;
    struct plan_row row;
    char path[PATH_BYTES];
};

static bool read_log(struct screen_job *base)
{
    const struct log_job *job = (struct log_job *)base;
    struct scenario *copy = scenario_copy(&base->result->plan.scenario);
    bool ok = field_set(job->row.field, copy, &copy->workloads[job->row.group], job->path,
                        GIVEN_BY_EDIT, &base->err) &&
              app_check(&base->app, copy, &base->err);
    free(copy);
    return ok;
}

/* NULL if edits meanwhile have put something else in the service's place, or changed its log. */
static const struct workload *service_now(const struct screen *screen, const struct log_job *job)
{
    const struct scenario *then = &job->job.result->plan.scenario;
    const struct workload *old = &then->workloads[job->row.group];
    const struct workload *found = plan_form_workload(screen, job->row.group);
    bool is_same = found && found->kind == old->kind && text_equal(found->name, old->name) &&
                   text_equal(found->trace, old->trace) &&
                   text_equal(screen->result->plan.scenario.file, then->file);
    return is_same ? found : NULL;
}

/* After an error the path is asked for again, as it was typed, unless the user has moved on. */
static void use_log(struct screen *screen, struct screen_job *base)
{
    const struct log_job *job = (struct log_job *)base;
    const struct workload *service = service_now(screen, job);
    struct plan_row at = plan_form_current_row(screen);
    bool is_there = at.field == job->row.field && at.group == job->row.group;
    if (base->is_cancelled) {
        screen_say(screen, STYLE_PLAIN, "Cancelled.");
    } else if (!service) {
        screen_say(screen, STYLE_CAUTION, "%s was not used, as its service has changed meanwhile.",
                   file_base_name(job->path));
    } else if (base->ok) {
        screen_set(screen, job->row.field, service, job->path);
        plan_form_go_to(screen, at);
    } else {
        if (is_there && screen->view == &rank_view) {
            ask_value(screen, at);
            prompt_set_text(&screen->prompt, job->path);
        }
        screen_fail(screen, &base->err);
    }
}

static bool set_current(struct screen *screen, const char *text)
{
    static const struct job_type log_job = {JOB_FILE, read_log, use_log};
    struct plan_row row = plan_form_current_row(screen);
    if (row.field == field_find(SECTION_WORKLOAD, "trace") ||
        row.field == field_find(SECTION_WORKLOAD, "usage")) {
        struct log_job *job = alloc_zeroed(1, sizeof *job);
        job->job.title = label_printf("Reading %.50s", file_base_name(text));
        job->row = row;
        text_copy(job->path, sizeof job->path, text);
        job_start(screen, &log_job, &job->job);
        return true;
    }
    bool ok = screen_set(screen, row.field, plan_form_workload(screen, row.group), text);
    plan_form_go_to(screen, row);
    return ok;
}

bool plan_form_is_editing(const struct screen *screen)
{
    return screen->prompt.accept == set_current;
}

static void toggle_fold(struct screen *screen)
{
    struct plan_row row = plan_form_current_row(screen);
    bool *is_unfolded = &rank_state(screen)->is_unfolded[row.group];
    *is_unfolded = !*is_unfolded;
    if (row.group < GROUP_PLAN)
        rank_state(screen)->is_open[row.group] = true;
    if (row.kind != ROW_MORE || !*is_unfolded)
        plan_form_go_to(screen, row);
}

static void step(struct screen *screen, int direction)
{
    struct plan_row row = plan_form_current_row(screen);
    if (row.kind == ROW_SECTION || row.kind == ROW_MORE)
        toggle_fold(screen);
    if (row.kind == ROW_WORKLOAD)
        rank_state(screen)->is_open[row.group] = direction > 0;
    if (row.kind != ROW_FIELD)
        return;
    struct label next;
    if (plan_form_step(screen, row, direction, &next))
        set_current(screen, next.text);
    else
        screen_say(screen, STYLE_PLAIN, "The arrows go no further. Enter lets you type a value.");
}

static void step_down(struct screen *screen)
{
    step(screen, -1);
}

static void step_up(struct screen *screen)
{
    step(screen, 1);
}

static void ask_value(struct screen *screen, struct plan_row row)
{
    const struct field *field = row.field;
    struct buffer current = {0};
    plan_form_value(screen, row, &current);
    prompt_ask(screen,
               field->unit ? label_printf("%s (%s):", field->label, field->unit)
                           : label_printf("%s:", field->label),
               buffer_text(&current), set_current);
    choices_offer_for_field(screen, field);
    buffer_free(&current);
}

static void open_row(struct screen *screen)
{
    struct plan_row row = plan_form_current_row(screen);
    if (row.kind == ROW_ADD)
        plan_form_add_workload(screen);
    else if (row.kind == ROW_CASES)
        plan_form_toggle_cases(screen);
    else if (row.kind == ROW_WORKLOAD)
        rank_state(screen)->is_open[row.group] = !plan_form_is_open(screen, row.group);
    else if (row.field)
        ask_value(screen, row);
    else
        toggle_fold(screen);
}

static void rename_workload(struct screen *screen)
{
    struct plan_row row = {ROW_WORKLOAD, field_find(SECTION_WORKLOAD, "name"),
                           plan_form_current_row(screen).group};
    if (row.group >= GROUP_PLAN) {
        screen_say(screen, STYLE_PLAIN, "Move to a workload to rename it.");
        return;
    }
    plan_form_go_to(screen, row);
    ask_value(screen, row);
}

static void reset_field(struct screen *screen)
{
    if (plan_form_current_row(screen).kind == ROW_FIELD)
        set_current(screen, "");
    else
        screen_say(screen, STYLE_PLAIN,
                   "Move to a field to put its default back. d removes a workload.");
}

static const char *field_title(const struct screen *screen, struct plan_row row,
                               struct arena *arena)
{
    return arena_printf(arena, "%s (%s)", row.field->label,
                        plan_form_group_name(screen, row.group));
}

static bool edit_named_field(struct screen *screen, const char *title)
{
    struct plan_rows rows = plan_form_rows(screen, true);
    struct arena arena = {0};
    const struct plan_row *row = rows.items;
    while (row < rows.items + rows.count &&
           !(row->kind == ROW_FIELD && text_equal(field_title(screen, *row, &arena), title)))
        row++;
    bool is_found = row < rows.items + rows.count;
    if (is_found) {
        if (row->group < GROUP_PLAN)
            rank_state(screen)->is_open[row->group] = true;
        plan_form_go_to(screen, *row);
        struct plan_row at = plan_form_current_row(screen);
        rank_state(screen)->is_unfolded[row->group] |=
            at.field != row->field || at.group != row->group;
        plan_form_go_to(screen, *row);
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
    struct plan_rows rows = plan_form_rows(screen, true);
    struct lines titles = {0};
    for (const struct plan_row *row = rows.items; row < rows.items + rows.count; row++)
        if (row->kind == ROW_FIELD)
            lines_add(&titles, "%s\t%s: %s", field_title(screen, *row, &titles.arena),
                      row->field->name, row->field->help);
    prompt_ask(screen, label_printf("Change which field?"), "", edit_named_field);
    prompt_offer(screen, PICK_ONE, titles);
    free(rows.items);
}

static struct form *form_of(struct screen *screen)
{
    return &rank_state(screen)->form;
}

static const struct binding keys[] = {
    {KEYS_ENTER, 0, "Edit", "Type a value such as 20B, or pick one from a list", open_row},
    {KEYS_RIGHT, 'l', "Step", "Step the value up, and rank again", step_up},
    {KEYS_LEFT, 'h', NULL, "Step the value down", step_down},
    {KEYS_TAB, KEYS_BACK_TAB, "Ranking", "Go to the ranking", rank_switch_pane},
    {'/', KEYS_F3, "Field", "Find any field by its name or its help, and change it", find_field},
    {KEYS_DELETE, KEYS_BACKSPACE, NULL, "Put the field's default back", reset_field},
    {'m', 0, NULL, "Show or fold the rarely used fields of this part", toggle_fold},
    {'+', 0, NULL, "Add a workload, a holding or a promise", plan_form_add_workload},
    {'c', 0, NULL, "Copy the workload", plan_form_copy_workload},
    {'r', 0, NULL, "Rename the workload", rename_workload},
    {'d', 0, NULL, "Remove the workload", plan_form_remove_workload},
    {'C', 0, NULL, "Add a low and a high case of demand, or remove the cases",
     plan_form_toggle_cases},
    {'b', 0, NULL, "Why not buy an NVL72?", rank_weigh_rack},
    {'x', 0, NULL, "The offers that are left out, and why", rank_show_left_out},
    {0},
};
const struct view rank_view = {"Rank", .draw = rank_draw, .keys = keys, .form = form_of,
                               .release = rank_release};
