#include "tui/files.h"

#include <stdlib.h>
#include <string.h>

#include "scenarios/scenario_file.h"
#include "tui/edits.h"

struct files_state {
    char pending_path[PATH_BYTES]; /* awaiting leave to overwrite */
    bool (*pending_write)(struct screen *, const char *path);
    bool quits_after_save;
};

void files_start(struct screen *screen, bool was_named)
{
    (void)was_named;
    const char *file = screen->result->plan.scenario.file;
    screen->files = alloc_zeroed(1, sizeof *screen->files);
    if (file_is_regular(file))
        text_copy(screen->home.path, sizeof screen->home.path, file);
}

void files_end(struct screen *screen)
{
    free(screen->files);
}

void files_keep_draft(struct screen *screen)
{
    (void)screen;
}

static void stay(struct screen *screen)
{
    screen->files->quits_after_save = false;
}

static bool answer_overwrite(struct screen *screen, const char *key)
{
    if (key[0] == 'y')
        screen->files->pending_write(screen, screen->files->pending_path);
    stay(screen);
    return key[0] == 'y' || key[0] == 'n';
}

bool files_confirm(struct screen *screen, const char *path,
                   bool (*write)(struct screen *, const char *path))
{
    struct files_state *files = screen->files;
    if (!path[0] || !text_copy(files->pending_path, sizeof files->pending_path, path)) {
        screen_say(screen, STYLE_ERROR, "Type a file name, or press Esc.");
        return false;
    }
    if (!file_exists(path))
        return write(screen, path);
    files->pending_write = write;
    screen_say(screen, STYLE_CAUTION, "%s exists.", path);
    prompt_ask_key(screen, label_printf("Overwrite it? (y/n)"), answer_overwrite);
    screen->prompt.cancelled = stay;
    return true;
}

struct buffer files_suggest(const struct screen *screen, const char *ending)
{
    const char *name =
        screen->home.path[0] ? screen->home.path : screen->result->plan.scenario.file;
    struct buffer path = {0};
    buffer_add(&path, name, strlen(name) - (text_ends_with(name, ".json") ? strlen(".json") : 0));
    buffer_printf(&path, "%s", ending);
    return path;
}

static bool write_plan(struct screen *screen, const char *path)
{
    struct error err;
    struct home home = {0};
    if (!scenario_save(&screen->result->plan.scenario, path, &err))
        return screen_fail(screen, &err);
    text_copy(home.path, sizeof home.path, path);
    screen_note_saved(screen, &home);
    screen->is_done = screen->files->quits_after_save;
    screen_say(screen, STYLE_STRONG, "Saved %s.", path);
    return true;
}

static bool save_as(struct screen *screen, const char *path)
{
    return path[0] && text_equal(path, screen->home.path) ? write_plan(screen, path)
                                                          : files_confirm(screen, path, write_plan);
}

void files_save(struct screen *screen)
{
    struct buffer path = files_suggest(screen, ".json");
    prompt_ask_path(screen, label_printf("Save as:"),
                    screen->home.path[0] ? screen->home.path : path.bytes, save_as);
    screen->prompt.cancelled = stay;
    buffer_free(&path);
}

static bool answer_quit(struct screen *screen, const char *key)
{
    screen->is_done = key[0] == 'n';
    screen->files->quits_after_save = key[0] == 'y';
    if (key[0] == 'y')
        files_save(screen);
    return key[0] == 'y' || key[0] == 'n';
}

void files_quit(struct screen *screen)
{
    if (screen->is_changed)
        prompt_ask_key(screen, label_printf("Save your changes before quitting? (y/n)"),
                       answer_quit);
    else
        screen->is_done = true;
}
