/* Giving a service a long request log. A chore reads it, and the edit is made after that. */
#include <stdlib.h>

#include "base/file.h"
#include "tui/edits.h"
#include "tui/form.h"
#include "tui/log_reading.h"

struct giving {
    struct log_reading reading;
    int workload;
    char old_trace[PATH_BYTES];
};

/* NULL if edits meanwhile have put something else in the service's place, or changed its log. */
static const struct workload *service_now(const struct screen *screen, const struct giving *job)
{
    const struct scenario *then = job->reading.scenario;
    const struct scenario *now = &screen->result->plan.scenario;
    const struct workload *found = &now->workloads[job->workload];
    bool is_same = job->workload < now->workload_count && found->kind == WORKLOAD_SERVING &&
                   text_equal(found->name, then->workloads[job->workload].name) &&
                   text_equal(found->trace, job->old_trace) && text_equal(now->file, then->file);
    return is_same ? found : NULL;
}

static void give(struct screen *screen, const struct log_reading *reading)
{
    const struct giving *job = (const struct giving *)reading;
    const struct workload *service = service_now(screen, job);
    const char *path = reading->scenario->workloads[job->workload].trace;
    if (service)
        screen_set_in(screen, field_find(SECTION_WORKLOAD, "trace"), service, path);
    else
        screen_say(screen, STYLE_CAUTION, "%s was not used, as its service has changed meanwhile.",
                   file_base_name(path));
}

bool form_trace_defer(struct screen *screen, const struct field *field,
                      const struct workload *workload, const char *text)
{
    if (field != field_find(SECTION_WORKLOAD, "trace"))
        return false;
    struct scenario *copy = screen_copy_scenario(screen);
    struct workload *twin = screen_twin(screen, copy, workload);
    struct error ignored; /* the ordinary edit says why */
    if (!field_set(field, copy, twin, text, GIVEN_BY_EDIT, &ignored) ||
        !app_has_long_reading(screen->app, copy)) {
        free(copy);
        return false;
    }
    struct giving *job = alloc_zeroed(1, sizeof *job);
    job->reading = (struct log_reading){
        {.title = label_printf("Reading %.50s", file_base_name(text))}, copy, give};
    job->workload = (int)(twin - copy->workloads);
    text_copy(job->old_trace, sizeof job->old_trace, workload->trace);
    log_reading_start(screen, &job->reading);
    return true;
}
