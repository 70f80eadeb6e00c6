#include "tui/shell/save.h"

#include <stdlib.h>
#include <string.h>

#include "app/plans/autosave.h"
#include "base/io/file.h"
#include "report/describe/describe.h"
#include "tui/shell/edit_plan.h"
#include "tui/shell/jobs.h"

struct save_state {
    char pending_path[PATH_BYTES]; /* awaiting leave to overwrite */
    bool (*pending_write)(struct screen *, const char *path);
    struct plan_location target;         /* of the save that is under way */
    void (*after_save)(struct screen *); /* or NULL */
    struct draft_hold draft;
    bool is_draft_behind;
    bool has_warned;
};

void save_start(struct screen *screen)
{
    screen->save = alloc_zeroed(1, sizeof *screen->save);
}

/* Unless the user quit, the terminal has gone, and the draft is all that is left. */
void save_end(struct screen *screen)
{
    if (screen->is_done)
        draft_drop(&screen->save->draft);
    draft_release(&screen->save->draft);
    free(screen->save);
}

void save_draft(struct screen *screen)
{
    struct save_state *state = screen->save;
    struct error err;
    if (!screen->is_changed)
        draft_drop(&state->draft);
    state->is_draft_behind = screen->is_changed && !autosave_plan(screen->app, &state->draft,
                                                                  &screen->result->plan.scenario,
                                                                  &screen->location, &err);
    if (state->is_draft_behind)
        save_warn_of_autosave(screen, &err);
}

void save_warn_of_autosave(struct screen *screen, const struct error *err)
{
    if (!screen->save->has_warned)
        screen_say(screen, STYLE_CAUTION, "Unsaved work will not survive a crash, so save it. %s",
                   error_describe(err).text);
    screen->save->has_warned = true;
}

bool save_has_draft(const struct screen *screen)
{
    return !screen->save->is_draft_behind;
}

static bool answer_overwrite(struct screen *screen, const char *key)
{
    if (key[0] == 'y')
        screen->save->pending_write(screen, screen->save->pending_path);
    return key[0] == 'y' || key[0] == 'n';
}

bool save_confirm_path(struct screen *screen, const char *path,
                       bool (*write)(struct screen *, const char *path))
{
    struct save_state *state = screen->save;
    if (!path[0] || !text_copy(state->pending_path, sizeof state->pending_path, path)) {
        screen_say(screen, STYLE_ERROR, "Type a file name, or press Esc.");
        return false;
    }
    if (!file_exists(path))
        return write(screen, path);
    state->pending_write = write;
    screen_say(screen, STYLE_CAUTION, "%s exists.", path);
    prompt_ask_key(screen, label_printf("Overwrite it? (y/n)"), answer_overwrite);
    return true;
}

struct buffer save_suggest_path(const struct screen *screen, const char *ending)
{
    const char *location = plan_location_text(&screen->location);
    const char *name = location[0] ? location : screen->result->plan.scenario.file;
    struct buffer path = {0};
    buffer_add(&path, name, strlen(name) - (text_ends_with(name, ".json") ? strlen(".json") : 0));
    buffer_printf(&path, "%s", ending);
    return path;
}

static bool save_to_target(struct screen *screen);
static void ask_name(struct screen *screen, const char *offered);

static bool answer_clash(struct screen *screen, const char *key)
{
    if (key[0] == 'y')
        save_to_target(screen);
    else if (key[0] == 'n')
        ask_name(screen, plan_location_text(&screen->save->target));
    return key[0] == 'y' || key[0] == 'n';
}

static bool save_to_target(struct screen *screen)
{
    struct save_state *state = screen->save;
    struct plan_location *target = &state->target;
    bool was_read = target->revision != 0;
    struct error err;
    if (target->name[0] && !jobs_leave_store_free(screen, STORE_WRITING))
        return false;
    enum saving outcome = plans_save(screen->app, &screen->result->plan.scenario, target, &err);
    if (outcome == SAVING_FAILED)
        return screen_fail(screen, &err);
    if (outcome == SAVING_CLASHED) {
        screen_say(screen, STYLE_CAUTION, "%s %s. n keeps both, under another name for yours.",
                   plan_location_text(target),
                   was_read ? "has been saved elsewhere since you opened it" : "exists");
        prompt_ask_key(screen, label_printf("Overwrite it? (y/n)"), answer_clash);
        return true;
    }
    if (target->name[0])
        screen_use_saved_files(screen, target->name);
    screen_note_saved(screen, target);
    screen_say(screen, STYLE_STRONG, "Saved %s%s.", plan_location_text(target),
               target->name[0] ? " in Plans" : "");
    if (state->after_save)
        state->after_save(screen);
    return true;
}

static bool save_under(struct screen *screen, const char *text)
{
    struct plan_location *target = &screen->save->target;
    struct error err;
    if (!plan_location_parse(text, target, &err))
        return screen_fail(screen, &err);
    if (text_equal(target->path, screen->location.path) &&
        text_equal(target->name, screen->location.name))
        *target = screen->location;
    return save_to_target(screen);
}

static void ask_name(struct screen *screen, const char *offered)
{
    prompt_ask_path(screen, label_printf("Save as:"), offered, save_under);
    screen_say(screen, STYLE_PLAIN,
               "A name keeps it in Plans. One with .json or a / makes it a file.");
}

static void ask_first_name(struct screen *screen)
{
    char title[NAME_BYTES];
    text_copy(title, sizeof title, describe_title(&screen->result->plan.scenario));
    for (char *slash = strchr(title, '/'); slash; slash = strchr(slash, '/'))
        *slash = '-';
    ask_name(screen, plan_location_text(&screen->location)[0]
                         ? plan_location_text(&screen->location)
                         : title);
}

/* If the plan cannot be written where it is kept, this says why and asks for another name. */
static void save(struct screen *screen)
{
    screen->save->target = screen->location;
    if (!plan_location_text(&screen->location)[0])
        ask_first_name(screen);
    else if (!save_to_target(screen))
        prompt_ask_path(screen, label_printf("Save as:"), plan_location_text(&screen->location),
                        save_under);
}

void save_plan(struct screen *screen)
{
    screen->save->after_save = NULL;
    save(screen);
}

void save_plan_as(struct screen *screen)
{
    screen->save->after_save = NULL;
    ask_first_name(screen);
}

static bool answer_settle(struct screen *screen, const char *key)
{
    if (key[0] == 'y')
        save(screen);
    else if (key[0] == 'n')
        screen->save->after_save(screen);
    return key[0] == 'y' || key[0] == 'n';
}

void save_before(struct screen *screen, const char *doing, void (*then)(struct screen *))
{
    screen->save->after_save = then;
    if (screen->is_changed)
        prompt_ask_key(screen, label_printf("Save your changes before %s? (y/n)", doing),
                       answer_settle);
    else
        then(screen);
}

static void quit(struct screen *screen)
{
    screen->is_done = true;
}

void save_and_quit(struct screen *screen)
{
    save_before(screen, "quitting", quit);
}
