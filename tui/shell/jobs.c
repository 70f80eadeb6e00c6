#include "tui/shell/jobs.h"

#include <stddef.h>
#include <stdlib.h>

/* A cancelled job may take a while to stop, so a held key could otherwise pile up threads. */
enum { MAX_RUNNING_ANSWERS = 4 };

static bool is_answer(const struct screen_job *job)
{
    return job->type->role == JOB_ANSWER;
}

static bool report(struct progress *progress, const char *name, int64_t done_bytes,
                   int64_t total_bytes)
{
    struct screen_job *job = (void *)((char *)progress - offsetof(struct screen_job, progress));
    (void)name;
    job->done_bytes = done_bytes;
    job->all_bytes = total_bytes;
    return !job->is_cancelled;
}

static void work(struct thread *thread)
{
    struct screen_job *job = (struct screen_job *)thread;
    job->ok = (!job->type->uses_store || app_connect(&job->app, &job->err)) && job->type->run(job);
    app_disconnect(&job->app);
    job->has_returned = true;
    terminal_wake();
}

static void launch(struct screen_job *job)
{
    job->state = JOB_RUNNING;
    job->thread.run = work;
    thread_start(&job->thread);
}

static void join(struct screen_job *job)
{
    thread_join(&job->thread);
    job->state = JOB_ENDED;
}

/* Finishing a job may ask a question, so none finishes while one is open. */
static bool is_ready(const struct screen *screen, const struct screen_job *job)
{
    return !is_answer(job) && job->state == JOB_ENDED && !screen->prompt.accept;
}

static bool is_catalog_about_to_change(const struct screen *screen)
{
    for (const struct screen_job *job = screen->jobs; job; job = job->next)
        if (job->type->role == JOB_PRICES && is_ready(screen, job))
            return true;
    return false;
}

static void launch_queued(struct screen *screen)
{
    int running = 0;
    if (is_catalog_about_to_change(screen))
        return;
    for (const struct screen_job *job = screen->jobs; job; job = job->next)
        running += is_answer(job) && job->state == JOB_RUNNING;
    for (struct screen_job *job = screen->jobs; job; job = job->next)
        if (job->state == JOB_QUEUED && !job->is_cancelled && running++ < MAX_RUNNING_ANSWERS)
            launch(job);
}

void job_start(struct screen *screen, const struct job_type *type, struct screen_job *job)
{
    struct screen_job **link = &screen->jobs;
    while (*link)
        link = &(*link)->next;
    *link = job;
    job->type = type;
    job->app = *screen->app;
    job->app.store = NULL;
    job->app.stop = &job->is_cancelled;
    job->screen_app = screen->app;
    job->result = result_hold(screen->result);
    job->progress.report = report;
    job->is_asked_for = job->is_new = true;
    if (is_answer(job))
        launch_queued(screen);
    else
        launch(job);
}

struct screen_job *job_find(struct screen *screen, const struct job_type *type, uint64_t key)
{
    struct screen_job *job = screen->jobs;
    while (job && (job->type != type || job->key != key || job->is_cancelled))
        job = job->next;
    if (job)
        job->is_asked_for = true;
    return job;
}

struct screen_job *job_ask(struct screen *screen, const struct job_type *type, uint64_t key,
                           struct screen_job *(*make)(struct screen *screen))
{
    struct screen_job *job = job_find(screen, type, key);
    if (!job) {
        job = make(screen);
        job->key = key;
        job_start(screen, type, job);
    }
    return job->state == JOB_ENDED ? job : NULL;
}

void job_cancel(struct screen_job *job)
{
    job->is_cancelled = true;
}

void jobs_cancel_answers(struct screen *screen)
{
    for (struct screen_job *job = screen->jobs; job; job = job->next)
        if (is_answer(job))
            job_cancel(job);
}

void jobs_cancel_unasked(struct screen *screen)
{
    for (struct screen_job *job = screen->jobs; job; job = job->next) {
        if (is_answer(job) && !job->is_asked_for && job->state != JOB_ENDED)
            job_cancel(job);
        job->is_asked_for = false;
    }
}

struct screen_job *jobs_on_show(const struct screen *screen)
{
    struct screen_job *job = screen->jobs;
    while (job && is_answer(job))
        job = job->next;
    return job;
}

bool jobs_are_idle(struct screen *screen)
{
    const struct screen_job *job = jobs_on_show(screen);
    if (job)
        screen_say(screen, STYLE_CAUTION, "%s: wait for that%s.", job->title.text,
                   job->type->is_firm ? "" : ", or press Esc to cancel it");
    return !job && screen_has_own_store(screen);
}

bool jobs_leave_store_free(struct screen *screen, enum store_use use)
{
    struct error err;
    return jobs_are_idle(screen) &&
           (app_store_is_free(screen->app, use, &err) || screen_fail(screen, &err));
}

bool jobs_are_running(const struct screen *screen)
{
    for (const struct screen_job *job = screen->jobs; job; job = job->next)
        if (job->state == JOB_RUNNING)
            return true;
    return false;
}

bool jobs_are_awaited(const struct screen *screen)
{
    for (const struct screen_job *job = screen->jobs; job; job = job->next)
        if (job->is_new && job->state != JOB_ENDED && !job->type->is_unhurried &&
            !job->is_cancelled)
            return true;
    return false;
}

void jobs_note_frame(struct screen *screen)
{
    for (struct screen_job *job = screen->jobs; job; job = job->next)
        job->is_new = false;
}

/* The job leaves the list first, so that its `finish` may start the next. */
static void retire(struct screen *screen, struct screen_job **link)
{
    struct screen_job *job = *link;
    *link = job->next;
    if (job->type->finish)
        job->type->finish(screen, job);
    if (job->type->release)
        job->type->release(job);
    result_free(job->result);
    free(job);
}

static bool can_retire(const struct screen *screen, const struct screen_job *job)
{
    if (is_answer(job))
        return job->is_cancelled && job->state != JOB_RUNNING;
    return is_ready(screen, job) && (job->type->role != JOB_PRICES || !jobs_are_running(screen));
}

void jobs_collect(struct screen *screen)
{
    for (struct screen_job *job = screen->jobs; job; job = job->next)
        if (job->state == JOB_RUNNING && job->has_returned)
            join(job);
    if (is_catalog_about_to_change(screen))
        jobs_cancel_answers(screen);
    for (struct screen_job **link = &screen->jobs; *link;) {
        if (can_retire(screen, *link))
            retire(screen, link);
        else
            link = &(*link)->next;
    }
    launch_queued(screen);
}

/* A firm job may replace the catalog, so whatever can run beside one is joined too. */
bool jobs_finish_firm(struct screen *screen)
{
    jobs_cancel_answers(screen);
    for (struct screen_job *job = screen->jobs; job; job = job->next)
        if (job->type->is_firm || job->type->role <= JOB_FILE)
            join(job);
    for (struct screen_job **link = &screen->jobs; *link;) {
        if (!(*link)->type->is_firm) {
            link = &(*link)->next;
            continue;
        }
        screen->message.text[0] = '\0';
        retire(screen, link);
        if (screen->message.text[0] && screen->message_style == STYLE_ERROR)
            return false;
    }
    return true;
}

void jobs_end(struct screen *screen)
{
    while (screen->jobs) {
        for (struct screen_job *job = screen->jobs; job; job = job->next)
            job_cancel(job);
        for (struct screen_job *job = screen->jobs; job; job = job->next)
            join(job);
        retire(screen, &screen->jobs);
    }
}
