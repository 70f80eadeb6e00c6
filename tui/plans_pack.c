/* Packing a plan for a colleague. */
#include <stdlib.h>

#include "app/packs.h"
#include "tui/chore.h"
#include "tui/files.h"
#include "tui/plans.h"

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
    return packs_check_path(path, &err) ? files_confirm(screen, path, start_packing)
                                        : screen_fail(screen, &err);
}

void plans_pack(struct screen *screen)
{
    const struct shelved *row = screen->plans->asked_about = plans_current(screen);
    if (!row || !plans_current_is_whole(screen) || !chore_is_idle(screen))
        return;
    struct buffer path = {0};
    if (row->shelf == SHELF_OPEN)
        path = files_suggest(screen, PACK_EXTENSION);
    else
        buffer_printf(&path, "%s" PACK_EXTENSION, plans_name(screen, row));
    prompt_ask_path(screen, label_printf("Pack it to:"), path.bytes, pack_as);
    screen_say(screen, STYLE_CAUTION,
               "The file will hold the plan, today's prices and your confidential quotes.");
    buffer_free(&path);
}
