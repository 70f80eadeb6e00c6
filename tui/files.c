/* Saving, exporting and quitting, with the questions that keep work from being lost. */
#include <stdlib.h>
#include <string.h>

#include "scenarios/scenario_file.h"
#include "tui/screen.h"

/* Keeps the typed path, with ~ expanded, for the write that may follow a question. */
static bool choose_path(struct screen *screen, const char *typed)
{
    const char *home = getenv("HOME");
    bool is_under_home = home && text_starts_with(typed, "~/");
    struct buffer path = {0};
    buffer_printf(&path, "%s%s", is_under_home ? home : "", typed + is_under_home);
    bool ok =
        text_copy(screen->pending_path, sizeof screen->pending_path, path.bytes) && path.length;
    buffer_free(&path);
    if (!ok)
        screen_say(screen, STYLE_ERROR, "Type a file name, or press Esc.");
    return ok;
}

static bool say_failure(struct screen *screen, const struct error *err)
{
    screen_say(screen, STYLE_ERROR, "%s", error_describe(err).text);
    return false;
}

static bool write_plan(struct screen *screen)
{
    struct error err;
    if (!scenario_save(&screen->result->plan.scenario, screen->pending_path, &err))
        return say_failure(screen, &err);
    text_copy(screen->path, sizeof screen->path, screen->pending_path);
    screen->is_changed = false;
    screen->is_done = screen->quits_after_save;
    screen_say(screen, STYLE_STRONG, "Saved %s.", screen->path);
    return true;
}

static bool write_ledger(struct screen *screen)
{
    const struct option *option = screen_option(screen);
    struct error err;
    if (!app_export(screen->result, option, screen->pending_path, &err))
        return say_failure(screen, &err);
    screen_say(screen, STYLE_STRONG, "Wrote option %d to %s: %s in all.", option->rank,
               screen->pending_path, money_cents_full(option->totals.total_cents).text);
    return true;
}

static bool answer_overwrite(struct screen *screen, const char *key, bool (*write)(struct screen *))
{
    if (key[0] == 'y')
        write(screen);
    screen->quits_after_save = false;
    return key[0] == 'y' || key[0] == 'n';
}

static bool overwrite_plan(struct screen *screen, const char *key)
{
    return answer_overwrite(screen, key, write_plan);
}

static bool overwrite_ledger(struct screen *screen, const char *key)
{
    return answer_overwrite(screen, key, write_ledger);
}

static bool ask_overwrite(struct screen *screen, bool (*answer)(struct screen *, const char *))
{
    screen_say(screen, STYLE_CAUTION, "%s exists.", screen->pending_path);
    prompt_ask_key(screen, label_printf("Overwrite it? (y/n)"), answer);
    return true;
}

static bool save_as(struct screen *screen, const char *typed)
{
    if (!choose_path(screen, typed))
        return false;
    bool is_another =
        file_exists(screen->pending_path) && !text_equal(screen->pending_path, screen->path);
    return is_another ? ask_overwrite(screen, overwrite_plan) : write_plan(screen);
}

static bool export_as(struct screen *screen, const char *typed)
{
    if (!choose_path(screen, typed))
        return false;
    return file_exists(screen->pending_path) ? ask_overwrite(screen, overwrite_ledger)
                                             : write_ledger(screen);
}

/* The plan's own file, or its example's name, with another extension. */
static void ask_path(struct screen *screen, struct label question, const char *extension,
                     bool (*accept)(struct screen *, const char *))
{
    const char *name = screen->path[0] ? screen->path : screen->result->plan.scenario.file;
    struct buffer path = {0};
    buffer_add(&path, name, strlen(name) - (text_ends_with(name, ".json") ? strlen(".json") : 0));
    buffer_printf(&path, "%s", extension);
    prompt_ask(screen, question, path.bytes, accept);
    buffer_free(&path);
}

void files_save(struct screen *screen)
{
    if (screen->path[0])
        prompt_ask(screen, label_printf("Save as:"), screen->path, save_as);
    else
        ask_path(screen, label_printf("Save as:"), ".json", save_as);
}

void files_export(struct screen *screen)
{
    const struct option *option = screen_option(screen);
    if (option)
        ask_path(screen, label_printf("Export option %d to:", option->rank), ".csv", export_as);
    else
        screen_say(screen, STYLE_ERROR, "There is no option to export. x shows why.");
}

static bool answer_quit(struct screen *screen, const char *key)
{
    screen->is_done = key[0] == 'n';
    screen->quits_after_save = key[0] == 'y';
    if (screen->quits_after_save)
        files_save(screen);
    return screen->is_done || screen->quits_after_save;
}

void files_quit(struct screen *screen)
{
    if (screen->is_changed)
        prompt_ask_key(screen, label_printf("Save your changes before quitting? (y/n)"),
                       answer_quit);
    else
        screen->is_done = true;
}
