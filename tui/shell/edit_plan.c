/* Replacing the plan and its ranking. An edit ranks at once without trials, which follow. Where
 * even that would hold up the keys, the plan shows at once and the whole ranking follows. */
#include <stdlib.h>
#include <string.h>

#include "scenarios/scenario_file.h"
#include "tui/prices/view.h"
#include "tui/shell/rank_changes.h"
#include "tui/shell/save.h"
#include "tui/shell/undo.h"

/* It holds the other side of the change, so undoing and redoing are the same swap. */
struct plan_edit {
    struct edit edit;
    char *text;
    char file[PATH_BYTES];
    bool is_another_plan; /* then these are swapped too */
    struct plan_location location;
    char *saved_text;
};

/* The first place is kept whatever holds it. Any other choice follows its product. */
static int follow_choice(struct screen *screen, const struct ranking *ranking)
{
    const struct option *chosen = screen->selected_rank ? screen_option(screen) : NULL;
    if (!screen_is_ranking(screen))
        screen->followed = chosen ? option_identity(chosen) : 0;
    int rank = 0;
    for (size_t i = ranking->options.count; screen->followed && i-- > 0;) {
        const struct option *option = &ranking->options.items[i];
        if (chosen && option->lead == chosen->lead && option->strategy == chosen->strategy)
            return option->rank;
        if (option_identity(option) == screen->followed)
            rank = option->rank;
    }
    return rank;
}

static void show(struct screen *screen, struct result *result)
{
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
    studies_forget(screen);
    note_moves(screen, is_same_plan);
    show(screen, result);
    screen->plan_version++;
    screen->ranking_fault.text[0] = '\0';
    screen->is_final = screen->list_all && !screen_is_ranking(screen);
    if (warning)
        screen_say(screen, STYLE_CAUTION, "Note: %s", warning);
    else if (screen->moves)
        rank_changes_say(screen);
}

/* It goes by size and not by the clock, so that a plan behaves alike on every machine. The figures
 * are from the benchmarks. */
static bool ranks_in_a_moment(const struct plan *plan)
{
    enum { MOMENT_US = 120000, SIZING_US = 20000, OFFER_US = 6 };
    return (size_t)plan->scenario.workload_count *
               (SIZING_US + OFFER_US * plan->catalog->offers.count) <=
           MOMENT_US;
}

static struct result *rank_quickly(const struct screen *screen, const struct scenario *scenario,
                                   struct error *err)
{
    if (app_has_long_reading(screen->app, scenario))
        return app_prepare_to_show(screen->app, scenario, err);
    struct result *result = app_prepare(screen->app, scenario, err);
    return result && ranks_in_a_moment(&result->plan) && !prices_are_behind(screen)
               ? result_rank(result, screen->list_all ? RANK_ALL : RANK_ORDER_ONLY, NULL, err)
               : result;
}

static void note_changes(struct screen *screen)
{
    char *text = scenario_text(&screen->result->plan.scenario);
    screen->is_changed = !screen->saved_text || !text_equal(text, screen->saved_text);
    free(text);
    save_draft(screen);
}

static void swap_locations(struct screen *screen, struct plan_edit *edit)
{
    struct plan_location location = screen->location;
    char *saved_text = screen->saved_text;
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
    struct result *result = rank_quickly(screen, scenario, &err);
    if (!result && edit->is_another_plan)
        return screen_fail(screen, &err);
    if (!result) {
        screen_say(screen, STYLE_ERROR, "%s", err.cause);
        return false;
    }
    free(edit->text);
    edit->text = scenario_text(&screen->result->plan.scenario);
    text_copy(edit->file, sizeof edit->file, screen->result->plan.scenario.file);
    if (edit->is_another_plan)
        swap_locations(screen, edit);
    show_changed(screen, result, !edit->is_another_plan);
    note_changes(screen);
    return true;
}

static bool swap_back(struct screen *screen, struct edit *base)
{
    struct plan_edit *edit = (struct plan_edit *)base;
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    struct error err;
    bool ok = scenario_parse(edit->file, edit->text, scenario, &err)
                  ? swap_in(screen, edit, scenario)
                  : screen_fail(screen, &err);
    free(scenario);
    return ok;
}

static void release_edit(struct edit *base)
{
    struct plan_edit *edit = (struct plan_edit *)base;
    free(edit->text);
    free(edit->saved_text);
    free(edit);
}

static struct plan_edit *new_edit(struct label what)
{
    struct plan_edit *edit = alloc_zeroed(1, sizeof *edit);
    edit->edit = (struct edit){what, swap_back, swap_back, release_edit};
    return edit;
}

static bool make_edit(struct screen *screen, struct plan_edit *edit,
                      const struct scenario *scenario)
{
    bool ok = swap_in(screen, edit, scenario);
    if (ok)
        edits_push(screen, &edit->edit);
    else
        release_edit(&edit->edit);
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

bool screen_set(struct screen *screen, const struct field *field, const char *text)
{
    return screen_set_in(screen, field, NULL, text);
}

bool screen_set_in(struct screen *screen, const struct field *field,
                   const struct workload *workload, const char *text)
{
    struct scenario *copy = screen_copy_scenario(screen);
    struct error err;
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
    return make_edit(screen, edit, scenario);
}

void screen_note_saved(struct screen *screen, const struct plan_location *location)
{
    screen->location = *location;
    free(screen->saved_text);
    screen->saved_text = scenario_text(&screen->result->plan.scenario);
    note_changes(screen);
}

bool screen_rank_again(struct screen *screen)
{
    struct error err;
    struct result *result = rank_quickly(screen, &screen->result->plan.scenario, &err);
    if (result)
        show_changed(screen, result, true);
    return result || screen_fail(screen, &err);
}

/* The old ranking's offers stay where they are until the old app is closed. */
bool screen_adopt(struct screen *screen, struct app *fresh)
{
    struct app old = *screen->app;
    studies_end(screen);
    *screen->app = *fresh;
    screen->app->traces = old.traces;
    bool ok = screen_rank_again(screen);
    if (ok) {
        screen->catalog_version++;
        old.traces = fresh->traces;
        *fresh = old;
    } else {
        *screen->app = old;
    }
    app_close(fresh);
    return ok;
}

static void rank_fully(const struct study *study, enum ranking_depth depth, struct finding *out)
{
    out->result = result_rank(
        app_prepare(study->lasting_app, &study->question.result->plan.scenario, &out->err), depth,
        study->question.app->stop, &out->err);
}

static void rank_best(const struct study *study, struct finding *out)
{
    rank_fully(study, RANK_BEST, out);
}

static void rank_all(const struct study *study, struct finding *out)
{
    rank_fully(study, RANK_ALL, out);
}

static void give_up(struct screen *screen, const struct error *err)
{
    screen_fail(screen, err);
    screen->ranking_fault = screen->message;
}

void screen_fill_in(struct screen *screen)
{
    struct request request = {.run = screen->list_all ? rank_all : rank_best};
    const struct finding *finding =
        screen->is_final || prices_are_behind(screen) ? NULL : study_ask(screen, request);
    if (!finding)
        return;
    bool was_pending = screen_is_ranking(screen);
    screen->is_final = true;
    if (finding->result)
        show(screen, result_hold(finding->result));
    else if (was_pending)
        give_up(screen, &finding->err);
    if (!was_pending || !finding->result)
        return;
    studies_forget(screen);
    if (screen->moves && !screen->message.text[0])
        rank_changes_say(screen);
}
