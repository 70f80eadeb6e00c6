/* Changes to the prices in the store, as edits that can be undone and redone.
 *
 * The screen ranks on a catalog that was read from the store. After each change a job opens the
 * store afresh, and the screen adopts that app. If the plan cannot be ranked on it, the change is
 * taken back, so that the screen and the store never disagree. */
#include <stdlib.h>

#include "app/history.h"
#include "tui/prices/view.h"
#include "tui/shell/edit_plan.h"

struct store_edit {
    struct edit edit;
    struct import_undo undo;
};

void prices_reopen(const struct app *like, struct reopened *out)
{
    out->ok = app_open(&out->app, like->store_path, date_label(like->today).text, &out->err);
    if (!out->ok)
        app_close(&out->app);
}

static bool show_or_take_back(struct screen *screen, struct import_undo *undo,
                              struct reopened *fresh)
{
    struct error err;
    if (fresh->ok ? screen_adopt(screen, &fresh->app) : screen_fail(screen, &fresh->err))
        return true;
    return !app_swap_import(screen->app, undo, &err) && screen_fail(screen, &err);
}

enum swap_purpose { UNDOING, REDOING, REMOVING };

/* Takes an edit's imports out of the store, or puts them back. */
struct swap_job {
    struct screen_job job;
    enum swap_purpose purpose;
    struct store_edit *edit; /* owned */
    struct reopened fresh;
};

/* A cancel cannot stop the transaction, so it is reversed. The job then fails with no cause. */
static bool run_swap(struct screen_job *base)
{
    struct swap_job *job = (struct swap_job *)base;
    if (!app_swap_import(&base->app, &job->edit->undo, &base->err))
        return false;
    if (base->is_cancelled && app_swap_import(&base->app, &job->edit->undo, &base->err))
        return false;
    prices_reopen(&base->app, &job->fresh);
    return true;
}

static void finish_swap(struct screen *screen, struct screen_job *base)
{
    struct swap_job *job = (struct swap_job *)base;
    struct edit *edit = &job->edit->edit;
    screen->message.text[0] = '\0';
    if (!base->ok && base->err.cause[0])
        screen_fail(screen, &base->err);
    else if (!base->ok)
        screen_say(screen, STYLE_PLAIN, "Cancelled. Nothing was changed.");
    bool ok = base->ok && show_or_take_back(screen, &job->edit->undo, &job->fresh);
    if (job->purpose != REMOVING) {
        if (ok)
            edit_say(screen, edit, job->purpose == UNDOING);
        undo_put_back(&screen->edits, edit, ok == (job->purpose == REDOING));
    } else if (ok) {
        screen_say(screen, STYLE_PLAIN, "Took back import %d. u restores it.",
                   job->edit->undo.ids[0]);
        undo_push(&screen->edits, edit);
    } else {
        edit_free(edit);
    }
}

static void start_swap(struct screen *screen, struct store_edit *edit, enum swap_purpose purpose)
{
    static const struct job_type type = {JOB_PRICES, run_swap, finish_swap, .uses_store = true};
    static const char *const titles[] = {"Undoing", "Redoing", "Taking the import back"};
    struct swap_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("%s", titles[purpose]);
    job->purpose = purpose;
    job->edit = edit;
    job_start(screen, &type, &job->job);
}

static enum edit_outcome apply(struct screen *screen, struct edit *edit, bool is_undo)
{
    if (!jobs_are_idle(screen))
        return EDIT_FAILED;
    start_swap(screen, (struct store_edit *)edit, is_undo ? UNDOING : REDOING);
    return EDIT_IN_JOB;
}

static void release(struct edit *edit)
{
    buffer_free(&((struct store_edit *)edit)->undo.script);
}

static struct store_edit *new_edit(struct import_undo undo, struct label what)
{
    struct store_edit *edit = alloc_zeroed(1, sizeof *edit);
    *edit = (struct store_edit){{what, apply, release}, undo};
    return edit;
}

void prices_undo_import(struct screen *screen, int id)
{
    start_swap(
        screen,
        new_edit((struct import_undo){{id}, 1}, label_printf("the removal of import %d", id)),
        REMOVING);
}

bool prices_changed(struct screen *screen, struct import_undo undo, struct label what,
                    struct reopened *fresh)
{
    struct store_edit *edit = new_edit(undo, what);
    bool ok = show_or_take_back(screen, &edit->undo, fresh);
    if (ok)
        undo_push(&screen->edits, &edit->edit);
    else
        edit_free(&edit->edit);
    return ok;
}

struct reload_job {
    struct screen_job job;
    struct store_edit *edit; /* the undo stack's, so that it keeps its place among later edits */
    void (*then)(struct screen *screen, int subject);
    int subject;
    struct reopened fresh;
};

static bool run_reload(struct screen_job *base)
{
    prices_reopen(&base->app, &((struct reload_job *)base)->fresh);
    return true;
}

static void finish_reload(struct screen *screen, struct screen_job *base)
{
    struct reload_job *job = (struct reload_job *)base;
    screen->prices_are_behind = false;
    if (show_or_take_back(screen, &job->edit->undo, &job->fresh))
        job->then(screen, job->subject);
    else
        undo_drop(&screen->edits, &job->edit->edit);
}

void prices_take_in(struct screen *screen, int import_id, struct label what,
                    void (*then)(struct screen *screen, int subject), int subject)
{
    static const struct job_type type = {JOB_PRICES, run_reload, finish_reload, .is_firm = true};
    struct reload_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Taking in %.60s", what.text);
    job->edit = new_edit((struct import_undo){{import_id}, 1}, what);
    job->then = then;
    job->subject = subject;
    undo_push(&screen->edits, &job->edit->edit);
    job_start(screen, &type, &job->job);
    screen->prices_are_behind = true;
    screen_rank_again(screen);
}
