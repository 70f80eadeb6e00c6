/* Packed plans: making one for a colleague, visiting one that has come, and taking it in. */
#include <stdlib.h>

#include "app/kept_files.h"
#include "app/plans/packs.h"
#include "app/prices/import.h"
#include "base/io/file.h"
#include "tui/plans/view.h"
#include "tui/prices/view.h"
#include "tui/shell/save.h"

struct pack_job {
    struct screen_job job;
    struct scenario *scenario;
    char path[PATH_BYTES];
    struct buffer said;
};

static bool pack(struct screen_job *base)
{
    struct pack_job *job = (struct pack_job *)base;
    struct result *result = app_rank(&base->app, job->scenario, RANK_ORDER_ONLY, &base->err);
    bool ok = result && packs_write(&base->app, result, job->path, &job->said, &base->err);
    result_free(result);
    return ok;
}

static void finish_packing(struct screen *screen, struct screen_job *base)
{
    struct pack_job *job = (struct pack_job *)base;
    if (base->ok)
        screen_say(screen, STYLE_CAUTION, "%s", buffer_text(&job->said));
    else
        screen_fail(screen, &base->err);
    buffer_free(&job->said);
    free(job->scenario);
}

static const struct job_type pack_job = {JOB_STORE, pack, finish_packing, .uses_store = true};

static bool start_packing(struct screen *screen, const char *path)
{
    struct error err;
    if (!jobs_are_idle(screen))
        return false;
    struct scenario *scenario = plans_scenario(screen, screen->plans->asked_about, &err);
    if (!scenario)
        return screen_fail(screen, &err);
    struct pack_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Packing");
    job->scenario = scenario;
    text_copy(job->path, sizeof job->path, path);
    job_start(screen, &pack_job, &job->job);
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
    if (!row || !plans_current_is_readable(screen) || !jobs_are_idle(screen))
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

static void say_taken_in(struct screen *screen, int import_id)
{
    (void)import_id;
    screen_say(screen, STYLE_PLAIN, "Back to your own plans and prices, with the new quotes.");
}

/* What was taken in during a visit becomes one change to the prices, which u takes back. */
void plans_return_from_visit(struct screen *screen, int import_before)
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

struct visit_job {
    struct screen_job job;
    char path[PATH_BYTES];
    bool list_all;
    struct scenario scenario;
    struct visit *visit; /* owned, until the screen takes it */
};

static bool run_visit(struct screen_job *base)
{
    struct visit_job *job = (struct visit_job *)base;
    struct visit *visit = job->visit;
    if (packs_visit(&base->app, job->path, &visit->app, &base->err) &&
        app_latest_import(&visit->app, &visit->import_before, &base->err) &&
        kept_files_thaw(&visit->app, &visit->app.pack->plan, &job->scenario, &base->err))
        visit->result =
            result_rank(app_prepare(&visit->app, &job->scenario, &base->err),
                        job->list_all ? RANK_ALL : RANK_BEST, &base->is_cancelled, &base->err);
    return visit->result != NULL;
}

static void finish_visit(struct screen *screen, struct screen_job *base)
{
    struct visit_job *job = (struct visit_job *)base;
    if (base->ok && !base->is_cancelled) {
        screen->visit = job->visit;
        return;
    }
    if (base->is_cancelled) {
        screen_say(screen, STYLE_PLAIN, "Cancelled.");
    } else {
        plans_ask_file(screen, job->path);
        screen_fail(screen, &base->err);
    }
    result_free(job->visit->result);
    app_close(&job->visit->app);
    free(job->visit);
}

bool plans_visit(struct screen *screen, const char *path)
{
    /* As a JOB_PRICES it leaves no job running behind the visit's screen. */
    static const struct job_type type = {JOB_PRICES, run_visit, finish_visit};
    if (!jobs_are_idle(screen))
        return false;
    struct visit_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Opening %.50s", file_base_name(path));
    job->list_all = screen->list_all;
    job->visit = alloc_zeroed(1, sizeof *job->visit);
    text_copy(job->path, sizeof job->path, path);
    job_start(screen, &type, &job->job);
    return true;
}

struct take_job {
    struct screen_job job;
    char name[PATH_BYTES];
    struct buffer said;
};

static bool run_take(struct screen_job *base)
{
    struct take_job *job = (struct take_job *)base;
    return packs_take(&base->app, base->app.pack->path, job->name, &job->said, &base->err);
}

static bool take_as(struct screen *screen, const char *name);

static void ask_name(struct screen *screen, const char *offered)
{
    prompt_ask(screen, label_printf("Save it as:"), offered, take_as);
}

static void finish_take(struct screen *screen, struct screen_job *base)
{
    struct take_job *job = (struct take_job *)base;
    if (base->ok) {
        screen_say(screen, STYLE_STRONG, "%s", buffer_text(&job->said));
    } else {
        ask_name(screen, job->name);
        screen_fail(screen, &base->err);
    }
    buffer_free(&job->said);
}

static const struct job_type take_job = {JOB_STORE, run_take, finish_take, .uses_store = true,
                                         .is_firm = true};

static bool take_as(struct screen *screen, const char *name)
{
    if (jobs_on_show(screen) && !jobs_are_idle(screen))
        return false;
    struct take_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Taking it in");
    text_copy(job->name, sizeof job->name, name);
    job_start(screen, &take_job, &job->job);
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
