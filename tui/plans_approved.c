/* Reading approved plans for the list. One keeps every quote that it was compared with, so it can
 * be large; then it is read on another thread, and only if the cursor comes to it. */
#include <stdlib.h>

#include "tui/plans.h"
#include "tui/study.h"

struct approval_reading {
    struct task task;
    struct shelved *row; /* only its name is for the other thread */
    struct approval approval;
    bool ok;
    struct error err;
};

static void release(struct task *task)
{
    approval_free(&((struct approval_reading *)task)->approval);
    free(task);
}

static void run(struct task *task, const struct study *study)
{
    struct approval_reading *job = (struct approval_reading *)task;
    struct app app = *study->question.app;
    job->ok = app_connect(&app, &job->err) &&
              approvals_load(&app, job->row->plan.name, &job->approval, &job->err);
    app_disconnect(&app);
}

static struct approval_reading *new_reading(struct shelved *row)
{
    struct approval_reading *job = alloc_zeroed(1, sizeof *job);
    job->task = (struct task){run, release};
    job->row = row;
    return job;
}

/* Frees the job. */
static void fill_in(struct screen *screen, struct approval_reading *job)
{
    job->row->is_unread = false;
    if (job->ok) {
        job->row->approval =
            arena_copy(&screen->plans->arena, &job->approval, 1, sizeof job->approval);
        job->approval = (struct approval){0};
    } else {
        job->row->problem = error_describe(&job->err);
    }
    release(&job->task);
}

void plans_read_now(struct screen *screen, struct shelved *row)
{
    struct approval_reading *job = new_reading(row);
    job->ok = approvals_load(screen->app, row->plan.name, &job->approval, &job->err);
    fill_in(screen, job);
}

static struct task *make(struct screen *screen)
{
    const struct shelved *current = plans_current(screen);
    struct shelved *row = screen->plans->newest;
    while (row != current)
        row = row->older;
    return &new_reading(row)->task;
}

void plans_read_current(struct screen *screen)
{
    const struct shelved *current = plans_current(screen);
    if (!current || !current->is_unread)
        return;
    struct approval_reading *job =
        (struct approval_reading *)study_take(screen, make, (uint64_t)current->plan.revision);
    if (!job)
        return;
    struct shelved *row = job->row;
    fill_in(screen, job);
    row->work = plans_describe(screen, row);
    plans_refresh(screen);
}

bool plans_current_is_whole(struct screen *screen)
{
    const struct shelved *row = plans_current(screen);
    if (!row || row->shelf != SHELF_APPROVED || row->approval)
        return true;
    if (row->is_unread)
        screen_say(screen, STYLE_CAUTION, "%s is large: press that again once it is shown.",
                   row->plan.name);
    else
        screen_say(screen, STYLE_ERROR, "%s", row->problem.text);
    return false;
}
