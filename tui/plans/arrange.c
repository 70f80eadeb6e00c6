/* Copying, renaming and deleting plans, and taking those back. */
#include <stdlib.h>
#include <string.h>

#include "app/kept_files.h"
#include "scenarios/scenario_file.h"
#include "tui/plans/view.h"
#include "tui/shell/edit_plan.h"
#include "tui/shell/jobs.h"
#include "tui/shell/save.h"

/* A plan with no name is none. Undoing and redoing are the same swap. */
struct exchange {
    struct edit edit;
    struct stored_plan gone;
    struct stored_plan added;
    bool has_failed; /* for a reason that will not pass, so it must not bar older edits */
};

struct discard {
    struct edit edit;
    const struct draft *draft;
};

static bool is_open_plan(const struct screen *screen, const struct stored_plan *plan)
{
    return plan->name && text_equal(plan->name, screen->location.name);
}

/* The open plan follows its name, and is unsaved while the store does not hold it. */
static void follow(struct screen *screen, const struct exchange *exchange)
{
    const struct stored_plan *added = &exchange->added;
    if (is_open_plan(screen, &exchange->gone) && added->name) {
        text_copy(screen->location.name, sizeof screen->location.name, added->name);
    } else if (is_open_plan(screen, &exchange->gone)) {
        free(screen->saved_text);
        screen->saved_text = NULL;
        screen->is_changed = true;
    } else if (is_open_plan(screen, added) && added->revision == screen->location.revision) {
        char *text = plans_text(screen->app, &screen->result->plan.scenario, &screen->location);
        if (text_equal(text, added->text))
            screen_note_saved(screen, &screen->location);
        free(text);
    }
    save_draft(screen);
}

static bool swap(struct screen *screen, struct exchange *exchange)
{
    struct stored_plan gone = exchange->gone;
    struct stored_plan added = exchange->added;
    struct error err;
    if (!jobs_leave_store_free(screen, STORE_WRITING))
        return false;
    plans_refresh(screen);
    if (!plans_exchange(screen->app, gone.name ? &gone : NULL, added.name ? &added : NULL, &err)) {
        exchange->has_failed = !err.file[0];
        return screen_fail(screen, &err);
    }
    follow(screen, exchange);
    if (added.name)
        plans_go_to(screen, plans_saved_as(screen, added.name));
    exchange->gone = added;
    exchange->added = gone;
    return true;
}

static enum edit_outcome swap_back(struct screen *screen, struct edit *edit, bool is_undo)
{
    (void)is_undo;
    struct exchange *exchange = (struct exchange *)edit;
    if (exchange->has_failed) {
        edit->what = label_printf("nothing");
        screen_say(screen, STYLE_PLAIN, "That step is passed over.");
        return EDIT_APPLIED;
    }
    if (swap(screen, exchange))
        return EDIT_APPLIED;
    struct error_text cause = screen->message;
    if (exchange->has_failed)
        screen_say(screen, STYLE_ERROR, "Nothing changed: %s. The same key passes over this step.",
                   cause.text);
    return EDIT_FAILED;
}

/* The plans' text must last as long as the view. */
static bool exchange_plans(struct screen *screen, const char *doing, struct stored_plan gone,
                           struct stored_plan added)
{
    const char *name = gone.name ? gone.name : added.name;
    struct exchange *exchange = alloc_zeroed(1, sizeof *exchange);
    *exchange = (struct exchange){
        {label_printf("%s %.*s", doing, (int)text_fit(name, 20), name), swap_back}, gone, added};
    if (!swap(screen, exchange)) {
        free(exchange);
        return false;
    }
    undo_push(&screen->edits, &exchange->edit);
    return true;
}

/* NULL, having said why, if it will not do. */
static const char *read_name(struct screen *screen, const char *text)
{
    struct plan_location location;
    struct error err;
    if (plan_location_parse_name(text, &location, &err))
        return arena_printf(&screen->plans->arena, "%s", location.name);
    screen_fail(screen, &err);
    return NULL;
}

static bool copy_as(struct screen *screen, const char *text)
{
    struct plans_state *state = screen->plans;
    struct stored_plan copy = {read_name(screen, text), .saved_on = screen->app->today};
    struct error err;
    if (!copy.name)
        return false;
    struct scenario *scenario = plans_scenario(screen, state->asked_about, &err);
    if (!scenario)
        return screen_fail(screen, &err);
    char *json = plans_text(screen->app, scenario, &(struct plan_location){0});
    copy.text = arena_printf(&state->arena, "%s", json);
    free(json);
    plans_files(screen->app, scenario, &copy.files, &err); /* a broken plan can be copied too */
    free(scenario);
    if (!exchange_plans(screen, "the copy", (struct stored_plan){0}, copy))
        return false;
    screen_say(screen, STYLE_PLAIN, "Copied to %s. Enter opens it.", copy.name);
    return true;
}

void plans_copy(struct screen *screen)
{
    const struct plan_entry *row = screen->plans->asked_about = plans_current(screen);
    if (!row || !plans_current_is_readable(screen))
        return;
    const char *name = plans_name(screen, row);
    struct buffer offered = {0};
    for (int number = 2; !offered.length || plans_saved_as(screen, offered.bytes); number++) {
        offered.length = 0;
        buffer_printf(&offered, "%s %d", name, number);
    }
    prompt_ask(screen, label_printf("Name of the copy:"), offered.bytes, copy_as);
    buffer_free(&offered);
}

/* The saved plan under the cursor, or the one that the open plan is kept as. */
static const struct plan_entry *current_saved(struct screen *screen, const char *done)
{
    const struct plan_entry *row = plans_current(screen);
    if (row && row->section == PLANS_OPEN)
        row = plans_saved_as(screen, screen->location.name);
    if (row && row->section == PLANS_SAVED)
        return row;
    screen_say(screen, STYLE_PLAIN, "Only a saved plan can be %s. c saves a copy of this one.",
               done);
    return NULL;
}

static bool rename_as(struct screen *screen, const char *text)
{
    const struct stored_plan *old = &screen->plans->asked_about->plan;
    struct stored_plan renamed = *old;
    renamed.name = read_name(screen, text);
    if (!renamed.name || !exchange_plans(screen, "renaming", *old, renamed))
        return false;
    screen_say(screen, STYLE_PLAIN, "Renamed %s to %s.", old->name, renamed.name);
    return true;
}

void plans_rename(struct screen *screen)
{
    const struct plan_entry *row = screen->plans->asked_about = current_saved(screen, "renamed");
    if (row)
        prompt_ask(screen, label_printf("Rename it to:"), row->plan.name, rename_as);
}

static enum edit_outcome apply_discard(struct screen *screen, struct edit *edit, bool is_undo)
{
    const struct draft *draft = ((struct discard *)edit)->draft;
    struct error err;
    plans_refresh(screen);
    if (is_undo ? draft_put_back(draft, &err) : draft_discard(draft, &err))
        return EDIT_APPLIED;
    screen_fail(screen, &err);
    return EDIT_FAILED;
}

bool plans_discard_draft(struct screen *screen, const struct plan_entry *row, struct label what)
{
    struct discard *discard = alloc_zeroed(1, sizeof *discard);
    *discard = (struct discard){{what, apply_discard}, &row->draft};
    if (apply_discard(screen, &discard->edit, false) == EDIT_FAILED) {
        free(discard);
        return false;
    }
    undo_push(&screen->edits, &discard->edit);
    return true;
}

void plans_delete(struct screen *screen)
{
    const struct plan_entry *row = plans_current(screen);
    bool is_done;
    if (row && row->section == PLANS_APPROVED) {
        plans_withdraw(screen);
        return;
    }
    if (row && row->section == PLANS_DRAFTS) {
        is_done = plans_discard_draft(screen, row, label_printf("deleting the unsaved work"));
    } else {
        row = current_saved(screen, "deleted");
        is_done = row && exchange_plans(screen, "deleting", row->plan, (struct stored_plan){0});
    }
    if (is_done)
        screen_say(screen, STYLE_CAUTION, "Deleted %s; u undoes that until you quit.",
                   plans_name(screen, row));
}

void plans_refresh_files(struct screen *screen)
{
    const struct plan_entry *row = plans_current(screen);
    if (row && row->section != PLANS_OPEN &&
        !(row->section == PLANS_SAVED && is_open_plan(screen, &row->plan))) {
        screen_say(screen, STYLE_PLAIN, "f works on the open plan. Enter opens this one.");
        return;
    }
    struct scenario *copy = screen_copy_scenario(screen);
    uint64_t before = copy->kept_files;
    struct lines said = {0};
    struct error err;
    if (!before) {
        screen_say(screen, STYLE_PLAIN, "This plan uses no saved copy of a config or a trace.");
    } else if (!kept_files_refresh(screen->app, copy, &said, &err)) {
        screen_fail(screen, &err);
    } else if (copy->kept_files == before) {
        screen_say(screen, STYLE_PLAIN, "%s", said.items[0]);
    } else if (screen_commit(screen, scenario_copy(copy),
                             label_printf("reading the files again"))) {
        screen_say(screen, STYLE_PLAIN, "Read its files again; w saves the plan with them.");
    }
    lines_free(&said);
    free(copy);
}
