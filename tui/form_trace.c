/* Giving a service a long request log. A chore reads it, and the edit is made after that. */
#include <stdlib.h>

#include "base/file.h"
#include "tui/chore.h"
#include "tui/edits.h"
#include "tui/form.h"

struct reading {
    struct chore chore;
    struct app app;
    struct scenario *copy; /* with the log named */
    int workload;
    bool is_read;
    struct error err;
};

/* The app remembers what the log came to. */
static void run_reading(struct worker *worker)
{
    struct reading *job = (struct reading *)worker;
    job->is_read = app_check(&job->app, job->copy, &job->err);
}

/* NULL if edits meanwhile have put something else in the service's place. */
static const struct workload *service_now(const struct screen *screen, const struct reading *job)
{
    const struct scenario *now = &screen->result->plan.scenario;
    const struct workload *found = &now->workloads[job->workload];
    bool is_same = job->workload < now->workload_count && found->kind == WORKLOAD_SERVING &&
                   text_equal(found->name, job->copy->workloads[job->workload].name) &&
                   text_equal(now->file, job->copy->file);
    return is_same ? found : NULL;
}

static void finish_reading(struct screen *screen, struct chore *chore)
{
    struct reading *job = (struct reading *)chore;
    const char *path = job->copy->workloads[job->workload].trace;
    if (!job->is_read)
        screen_fail(screen, &job->err);
    else if (!service_now(screen, job))
        screen_say(screen, STYLE_CAUTION, "%s was not used, as its service has moved or gone.",
                   file_base_name(path));
    else if (!chore->worker.is_cancelled)
        screen_set_in(screen, field_find(SECTION_WORKLOAD, "trace"), service_now(screen, job),
                      path);
    free(job->copy);
    free(job);
}

bool form_trace_defer(struct screen *screen, const struct field *field,
                      const struct workload *workload, const char *text)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    if (field != field_find(SECTION_WORKLOAD, "trace") || !app_trace_is_long(scenario, text))
        return false;
    struct reading *job = alloc_zeroed(1, sizeof *job);
    job->chore = (struct chore){
        {.run = run_reading}, label_printf("Reading %.50s", file_base_name(text)), finish_reading};
    job->app = *screen->app;
    job->copy = screen_copy_scenario(screen);
    job->workload = (int)(workload - scenario->workloads);
    if (field_set(field, job->copy, &job->copy->workloads[job->workload], text, GIVEN_BY_EDIT,
                  &job->err)) {
        chore_start_or_do(screen, &job->chore);
        return true;
    }
    free(job->copy);
    free(job);
    return false;
}
