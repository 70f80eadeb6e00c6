#include "tui/shell/edit_plan.h"

#include <stdlib.h>
#include <string.h>

#include "app/kept_files.h"
#include "scenarios/cases.h"
#include "scenarios/scenario_file.h"
#include "tui/shell/jobs.h"
#include "tui/shell/rank_changes.h"
#include "tui/shell/save.h"

/* It holds the other side of the change, so undoing and redoing are the same swap. */
struct plan_edit {
    struct edit edit;
    char *text;
    char file[PATH_BYTES];
    uint64_t kept_files;
    bool is_another_plan; /* then these are swapped too */
    struct plan_location location;
    char *saved_text;
    uint64_t saved_files;
};

static uint64_t hash_of_lead(const struct option *option)
{
    return record_hash(&offer_record, option->lead);
}

/* The first place stays chosen whatever holds it. Any other choice follows its product, in the same
 * region if that is still listed. */
static int follow_choice(struct screen *screen, const struct ranking *ranking)
{
    const struct option *chosen = screen->selected_rank ? screen_option(screen) : NULL;
    if (!screen_is_ranking(screen)) {
        screen->followed = chosen ? option_identity(chosen) : 0;
        screen->followed_lead = chosen ? hash_of_lead(chosen) : 0;
    }
    int rank = 0;
    for (size_t i = 0; screen->followed && i < ranking->options.count; i++) {
        const struct option *option = &ranking->options.items[i];
        if (option_identity(option) != screen->followed)
            continue;
        if (hash_of_lead(option) == screen->followed_lead)
            return option->rank;
        rank = rank ? rank : option->rank;
    }
    return rank;
}

static void show(struct screen *screen, struct result *result)
{
    jobs_cancel_answers(screen);
    screen->selected_rank = follow_choice(screen, &result->ranking);
    result_free(screen->result);
    screen->result = result;
    screen->ranking_version++;
}

static bool is_new_warning(const struct lines *before, const char *warning)
{
    for (size_t i = 0; i < before->count; i++)
        if (text_equal(before->items[i], warning))
            return false;
    return true;
}

/* Moves are told against the last ranking that was shown. */
static void note_moves(struct screen *screen, bool is_same_plan)
{
    if (is_same_plan && screen_is_ranking(screen))
        return;
    rank_changes_free(screen->moves);
    screen->moves = is_same_plan ? rank_changes_note(&screen->result->ranking) : NULL;
}

static void show_changed(struct screen *screen, struct result *result, bool is_same_plan)
{
    const struct lines *warnings = &result->plan.warnings;
    const char *warning = NULL;
    for (size_t i = warnings->count; i-- > 0;)
        if (!is_same_plan || is_new_warning(&screen->result->plan.warnings, warnings->items[i]))
            warning = warnings->items[i];
    note_moves(screen, is_same_plan);
    show(screen, result);
    screen->plan_version++;
    screen->ranking_fault.text[0] = '\0';
    screen->is_final = false;
    screen->when_ranked = rank_changes_say;
    if (warning)
        screen_say(screen, STYLE_CAUTION, "Note: %s", warning);
}

static void note_changes(struct screen *screen)
{
    char *text = scenario_text(&screen->result->plan.scenario);
    screen->is_changed = !screen->saved_text || !text_equal(text, screen->saved_text) ||
                         screen->result->plan.scenario.kept_files != screen->saved_files;
    free(text);
    save_draft(screen);
}

static void swap_locations(struct screen *screen, struct plan_edit *edit)
{
    struct plan_location location = screen->location;
    char *saved_text = screen->saved_text;
    uint64_t saved_files = screen->saved_files;
    screen->saved_files = edit->saved_files;
    edit->saved_files = saved_files;
    screen->location = edit->location;
    screen->saved_text = edit->saved_text;
    edit->location = location;
    edit->saved_text = saved_text;
    screen->selected_rank = 0;
    screen->followed = 0;
}

static bool swap_in(struct screen *screen, struct plan_edit *edit, const struct scenario *scenario)
{
    struct error err;
    struct result *result = app_prepare_to_show(screen->app, scenario, &err);
    if (!result && edit->is_another_plan)
        return screen_fail(screen, &err);
    if (!result) {
        screen_say(screen, STYLE_ERROR, "%s", err.cause);
        return false;
    }
    free(edit->text);
    edit->text = scenario_text(&screen->result->plan.scenario);
    text_copy(edit->file, sizeof edit->file, screen->result->plan.scenario.file);
    edit->kept_files = screen->result->plan.scenario.kept_files;
    if (edit->is_another_plan)
        swap_locations(screen, edit);
    show_changed(screen, result, !edit->is_another_plan);
    note_changes(screen);
    return true;
}

static enum edit_outcome swap_back(struct screen *screen, struct edit *base, bool is_undo)
{
    (void)is_undo;
    struct plan_edit *edit = (struct plan_edit *)base;
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    struct error err;
    bool ok = scenario_parse(edit->file, edit->text, scenario, &err);
    scenario->kept_files = edit->kept_files;
    ok = ok ? swap_in(screen, edit, scenario) : screen_fail(screen, &err);
    free(scenario);
    return ok ? EDIT_APPLIED : EDIT_FAILED;
}

static void release_edit(struct edit *base)
{
    struct plan_edit *edit = (struct plan_edit *)base;
    free(edit->text);
    free(edit->saved_text);
}

static struct plan_edit *new_edit(struct label what)
{
    struct plan_edit *edit = alloc_zeroed(1, sizeof *edit);
    edit->edit = (struct edit){what, swap_back, release_edit};
    return edit;
}

static bool make_edit(struct screen *screen, struct plan_edit *edit,
                      const struct scenario *scenario)
{
    bool ok = swap_in(screen, edit, scenario);
    if (ok)
        undo_push(&screen->edits, &edit->edit);
    else
        edit_free(&edit->edit);
    return ok;
}

struct scenario *screen_copy_scenario(const struct screen *screen)
{
    return scenario_copy(&screen->result->plan.scenario);
}

bool screen_commit(struct screen *screen, struct scenario *copy, struct label what)
{
    bool ok = make_edit(screen, new_edit(what), copy);
    free(copy);
    return ok;
}

bool screen_set(struct screen *screen, const struct field *field, const struct workload *workload,
                const char *text)
{
    struct scenario *copy = screen_copy_scenario(screen);
    struct error err;
    if (workload && text_equal(field->name, "name"))
        cases_rename(copy, workload->name, text);
    if (field_set(field, copy, screen_workload_in(screen, copy, workload), text, GIVEN_BY_EDIT,
                  &err))
        return screen_commit(screen, copy,
                             label_printf("%s: %.*s", field->label, (int)text_fit(text, 20),
                                          text[0] ? text : "default"));
    screen_say(screen, STYLE_ERROR, "%s: %s", field->label, err.cause);
    free(copy);
    return false;
}

struct workload *screen_workload_in(const struct screen *screen, struct scenario *copy,
                                    const struct workload *workload)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    if (!workload)
        return NULL;
    if (workload->kind == WORKLOAD_HOLDING)
        return &copy->holdings.items[workload - scenario->holdings.items];
    if (workload->kind == WORKLOAD_PROMISE)
        return &copy->promises.items[workload - scenario->promises.items];
    return &copy->workloads[workload - scenario->workloads];
}

bool screen_load(struct screen *screen, const struct scenario *scenario,
                 const struct plan_location *location, bool is_unsaved)
{
    struct plan_edit *edit = new_edit(label_printf("the change of plan"));
    edit->is_another_plan = true;
    edit->location = *location;
    edit->saved_text = is_unsaved ? NULL : scenario_text(scenario);
    edit->saved_files = scenario->kept_files;
    return make_edit(screen, edit, scenario);
}

void screen_note_saved(struct screen *screen, const struct plan_location *location)
{
    screen->location = *location;
    free(screen->saved_text);
    screen->saved_text = scenario_text(&screen->result->plan.scenario);
    screen->saved_files = screen->result->plan.scenario.kept_files;
    note_changes(screen);
}

void screen_use_saved_files(struct screen *screen, const char *name)
{
    struct scenario *saved = alloc_zeroed(1, sizeof *saved);
    const struct scenario *shown = &screen->result->plan.scenario;
    struct stored_plans found = {0};
    struct result *result = NULL;
    struct error ignored;
    if (plans_find(screen->app, name, &found, &ignored) &&
        kept_files_open(screen->app, &found.items[0], saved, &ignored) &&
        saved->kept_files != shown->kept_files)
        result = app_prepare_to_show(screen->app, saved, &ignored);
    if (result) {
        show_changed(screen, result, true);
        screen->when_ranked = NULL;
    }
    stored_plans_free(&found);
    free(saved);
}

bool screen_rank_again(struct screen *screen)
{
    struct error err;
    struct result *result = app_prepare_to_show(screen->app, &screen->result->plan.scenario, &err);
    if (result)
        show_changed(screen, result, true);
    return result || screen_fail(screen, &err);
}

/* The old ranking's offers stay where they are until the old app is closed. */
bool screen_adopt(struct screen *screen, struct app *fresh)
{
    struct app old = *screen->app;
    *screen->app = *fresh;
    screen->app->traces = old.traces;
    screen->app->shelf = old.shelf;
    bool ok = screen_rank_again(screen);
    if (ok) {
        screen->catalog_version++;
        old.traces = fresh->traces;
        old.shelf = fresh->shelf;
        *fresh = old;
    } else {
        *screen->app = old;
    }
    app_close(fresh);
    return ok;
}

struct ranking_job {
    struct screen_job job;
    enum ranking_depth depth;
    struct result *ranked;
};

/* It prepares the plan again, as a request log may have changed since it was last read. */
static bool rank(struct screen_job *base)
{
    struct ranking_job *job = (struct ranking_job *)base;
    job->ranked =
        result_rank(app_prepare(base->screen_app, &base->result->plan.scenario, &base->err),
                    job->depth, &base->is_cancelled, &base->err);
    return job->ranked != NULL;
}

static void release_ranking(struct screen_job *base)
{
    result_free(((struct ranking_job *)base)->ranked);
}

static struct screen_job *new_ranking(struct screen *screen)
{
    struct ranking_job *job = alloc_zeroed(1, sizeof *job);
    job->depth = screen_is_ranking(screen) ? RANK_DRAFT : RANK_BEST;
    if (screen->list_all)
        job->depth = RANK_ALL;
    return &job->job;
}

/* False while the job for this stage is at work. Nothing is said of a draft, as its order may
 * change. */
static bool take_next_stage(struct screen *screen)
{
    static const struct job_type draft_job = {JOB_ANSWER, rank, .release = release_ranking};
    static const struct job_type final_job = {JOB_ANSWER, rank, .release = release_ranking,
                                              .is_unhurried = true};
    bool was_pending = screen_is_ranking(screen);
    struct ranking_job *job = (struct ranking_job *)job_ask(
        screen, was_pending ? &draft_job : &final_job, 0, new_ranking);
    if (!job)
        return false;
    screen->is_final = !job->ranked || job->depth != RANK_DRAFT;
    if (job->ranked)
        show(screen, result_hold(job->ranked));
    if (was_pending && !job->ranked) {
        screen_fail(screen, &job->job.err);
        screen->ranking_fault = screen->message;
    } else if (screen->is_final && screen->when_ranked) {
        screen->when_ranked(screen);
    } else if (screen->is_final && !screen->message.text[0]) {
        rank_changes_say(screen);
    }
    return true;
}

void screen_advance_ranking(struct screen *screen)
{
    while (!screen->is_final && !screen->prices_are_behind && take_next_stage(screen))
        continue;
}
