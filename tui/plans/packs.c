/* Packing a plan for a colleague. */
#include <stdlib.h>

#include "app/plans/packs.h"
#include "app/prices/import.h"
#include "base/io/file.h"
#include "tui/plans/view.h"
#include "tui/prices/view.h"
#include "tui/shell/chore.h"
#include "tui/shell/save.h"
#include "tui/tui.h"

struct packing {
    struct chore chore;
    struct app app; /* the screen's, with a store of its own */
    struct scenario *scenario;
    char path[PATH_BYTES];
    struct buffer said;
    bool ok;
    struct error err;
};

static void pack(struct worker *worker)
{
    struct packing *job = (struct packing *)worker;
    job->app.stop = &worker->is_cancelled;
    struct result *result = app_connect(&job->app, &job->err)
                                ? app_rank(&job->app, job->scenario, RANK_ORDER_ONLY, &job->err)
                                : NULL;
    job->ok = result && packs_write(&job->app, result, job->path, &job->said, &job->err);
    result_free(result);
    app_disconnect(&job->app);
}

static void finish_packing(struct screen *screen, struct chore *chore)
{
    struct packing *job = (struct packing *)chore;
    if (job->ok)
        screen_say(screen, STYLE_CAUTION, "%s", buffer_text(&job->said));
    else
        screen_fail(screen, &job->err);
    buffer_free(&job->said);
    free(job->scenario);
    free(job);
}

static bool start_packing(struct screen *screen, const char *path)
{
    struct error err;
    if (!chore_is_idle(screen))
        return false;
    struct scenario *scenario = plans_scenario(screen, screen->plans->asked_about, &err);
    if (!scenario)
        return screen_fail(screen, &err);
    struct packing *job = alloc_zeroed(1, sizeof *job);
    job->chore.worker.run = pack;
    job->chore.title = label_printf("Packing");
    job->chore.finish = finish_packing;
    job->app = *screen->app;
    job->scenario = scenario;
    text_copy(job->path, sizeof job->path, path);
    chore_start(screen, &job->chore);
    return true;
}

static bool pack_as(struct screen *screen, const char *path)
{
    struct error err;
    return packs_check_path(path, &err) ? save_confirm_path(screen, path, start_packing)
                                        : screen_fail(screen, &err);
}

void plans_pack(struct screen *screen)
{
    const struct plan_entry *row = screen->plans->asked_about = plans_current(screen);
    if (!row || !plans_current_is_whole(screen) || !chore_is_idle(screen))
        return;
    struct buffer path = {0};
    if (row->section == PLANS_OPEN)
        path = save_suggest_path(screen, PACK_EXTENSION);
    else
        buffer_printf(&path, "%s" PACK_EXTENSION, plans_name(screen, row));
    prompt_ask_path(screen, label_printf("Pack it to:"), path.bytes, pack_as);
    screen_say(screen, STYLE_CAUTION,
               "The file will hold the plan, today's prices and your confidential quotes.");
    buffer_free(&path);
}

/* Visiting a packed plan that has come, and taking it in. */

static void say_taken_in(struct screen *screen, int import_id)
{
    (void)import_id;
    screen_say(screen, STYLE_PLAIN, "Back to your own plans and prices, with the new quotes.");
}

/* What was taken in during a visit becomes one change to the prices, which u takes back. */
static void return_from_visit(struct screen *screen, int import_before)
{
    struct error err;
    int latest;
    plans_refresh(screen);
    screen_say(screen, STYLE_PLAIN, "Back to your own plans and prices.");
    if (!app_latest_import(screen->app, &latest, &err))
        screen_fail(screen, &err);
    else if (latest != import_before)
        prices_take_in(screen, latest, label_printf("import %d", latest), say_taken_in, latest);
}

struct visiting {
    struct chore chore;
    struct app own; /* the screen's */
    char path[PATH_BYTES];
    struct app visited;
    struct scenario scenario;
    struct tui_start start; /* with no result after an error */
    int latest_import;
    struct error err;
};

static void run_visit(struct worker *worker)
{
    struct visiting *job = (struct visiting *)worker;
    struct app *visited = &job->visited;
    if (packs_visit(&job->own, job->path, visited, &job->err) &&
        app_latest_import(visited, &job->latest_import, &job->err) &&
        frozen_scenario(&visited->pack->plan, &job->scenario, &job->err))
        job->start.result = result_rank(app_prepare(visited, &job->scenario, &job->err),
                                        job->start.list_all ? RANK_ALL : RANK_BEST,
                                        &worker->is_cancelled, &job->err);
}

static void finish_visit(struct screen *screen, struct chore *chore)
{
    struct visiting *job = (struct visiting *)chore;
    if (chore->worker.is_cancelled) {
        result_free(job->start.result);
        screen_say(screen, STYLE_PLAIN, "Cancelled.");
    } else if (job->start.result) {
        tui_visit(&job->visited, &job->start);
        terminal_use_mouse(screen->uses_mouse);
        return_from_visit(screen, job->latest_import);
    } else {
        plans_ask_file(screen, job->path);
        screen_fail(screen, &job->err);
    }
    app_close(&job->visited);
    free(job);
}

bool plans_visit(struct screen *screen, const char *path)
{
    if (!chore_is_idle(screen))
        return false;
    struct visiting *job = alloc_zeroed(1, sizeof *job);
    job->chore = (struct chore){{.run = run_visit},
                                label_printf("Opening %.50s", file_base_name(path)),
                                finish_visit,
                                .changes_prices = true};
    job->own = *screen->app;
    job->start = (struct tui_start){.list_all = screen->list_all, .uses_mouse = screen->uses_mouse};
    text_copy(job->path, sizeof job->path, path);
    chore_start(screen, &job->chore);
    return true;
}

struct taking {
    struct chore chore;
    struct app app; /* the screen's, with a store of its own */
    char name[PATH_BYTES];
    struct buffer said;
    bool ok;
    struct error err;
};

static void run_take(struct worker *worker)
{
    struct taking *job = (struct taking *)worker;
    job->ok = app_connect(&job->app, &job->err) &&
              packs_take(&job->app, job->app.pack->path, job->name, &job->said, &job->err);
    app_disconnect(&job->app);
}

static bool take_as(struct screen *screen, const char *name);

static void ask_name(struct screen *screen, const char *offered)
{
    prompt_ask(screen, label_printf("Save it as:"), offered, take_as);
}

static void finish_take(struct screen *screen, struct chore *chore)
{
    struct taking *job = (struct taking *)chore;
    if (job->ok) {
        screen_say(screen, STYLE_STRONG, "%s", buffer_text(&job->said));
    } else {
        ask_name(screen, job->name);
        screen_fail(screen, &job->err);
    }
    buffer_free(&job->said);
    free(job);
}

static bool take_as(struct screen *screen, const char *name)
{
    if (screen->chore && !chore_is_idle(screen))
        return false;
    struct taking *job = alloc_zeroed(1, sizeof *job);
    job->chore = (struct chore){
        {.run = run_take}, label_printf("Taking it in"), finish_take, .is_firm = true};
    job->app = *screen->app;
    text_copy(job->name, sizeof job->name, name);
    chore_start(screen, &job->chore);
    return true;
}

void plans_take(struct screen *screen)
{
    if (!screen->app->pack) {
        screen_say(screen, STYLE_PLAIN, "Open a packed plan first, with o.");
        return;
    }
    struct buffer name = packs_usual_name(screen->app->pack->path);
    ask_name(screen, buffer_text(&name));
    screen_say(screen, STYLE_PLAIN, "This adds the plan, as packed, and its quotes to your store.");
    buffer_free(&name);
}
