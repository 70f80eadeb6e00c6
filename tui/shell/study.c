#include "tui/shell/study.h"

#include <stdlib.h>

#include "tui/shell/worker.h"

enum { MAX_RUNNING = 2 };

struct inquiry {
    struct worker worker;
    struct study study;
    struct finding finding;
    struct app app;        /* shares all that it points to with the screen's */
    struct result *result; /* held */
    bool is_wanted;        /* asked for since the last review */
    struct task *task;     /* in place of a request, with the next two */
    task_maker *make;
    uint64_t inputs;
    struct inquiry *next;
};

struct studies {
    struct inquiry *oldest;
};

static void run_inquiry(struct worker *worker)
{
    struct inquiry *inquiry = (struct inquiry *)worker;
    if (inquiry->task)
        inquiry->task->run(inquiry->task, &inquiry->study);
    else
        inquiry->study.request.run(&inquiry->study, &inquiry->finding);
}

static struct inquiry *new_inquiry(const struct screen *screen, struct request request)
{
    struct inquiry *inquiry = alloc_zeroed(1, sizeof *inquiry);
    const struct ranking *ranking = &screen->result->ranking;
    inquiry->worker.run = run_inquiry;
    inquiry->result = result_hold(screen->result);
    inquiry->app = *screen->app;
    inquiry->app.stop = &inquiry->worker.is_cancelled;
    inquiry->study =
        (struct study){request, {&inquiry->app, inquiry->result, true}, screen->app, {NULL}};
    for (size_t i = 0; i < COUNT_OF(request.ranks); i++)
        if (request.ranks[i] > 0 && request.ranks[i] <= (int)ranking->options.count)
            inquiry->study.options[i] = &ranking->options.items[request.ranks[i] - 1];
    return inquiry;
}

static void free_inquiry(struct inquiry *inquiry)
{
    worker_join(&inquiry->worker);
    if (inquiry->task)
        inquiry->task->release(inquiry->task);
    table_free(&inquiry->finding.table);
    lines_free(&inquiry->finding.lines);
    free(inquiry->finding.figures.items);
    result_free(inquiry->finding.result);
    result_free(inquiry->result);
    free(inquiry);
}

static bool answers(const struct inquiry *inquiry, const struct request *request)
{
    const struct request *own = &inquiry->study.request;
    return !inquiry->worker.is_cancelled && own->run == request->run &&
           own->subject == request->subject && own->ranks[0] == request->ranks[0] &&
           own->ranks[1] == request->ranks[1] && text_equal(own->text.text, request->text.text);
}

static struct inquiry **first_link(struct screen *screen)
{
    if (!screen->studies)
        screen->studies = alloc_zeroed(1, sizeof *screen->studies);
    return &screen->studies->oldest;
}

const struct finding *study_ask(struct screen *screen, struct request request)
{
    struct inquiry **link = first_link(screen);
    while (*link && !answers(*link, &request))
        link = &(*link)->next;
    if (!*link)
        *link = new_inquiry(screen, request);
    (*link)->is_wanted = true;
    return (*link)->worker.is_done ? &(*link)->finding : NULL;
}

static bool is_under_way(const struct inquiry *inquiry, task_maker *make, uint64_t inputs)
{
    return !inquiry->worker.is_cancelled && inquiry->make == make && inquiry->inputs == inputs;
}

static struct inquiry *new_task(struct screen *screen, task_maker *make, uint64_t inputs)
{
    struct inquiry *inquiry = new_inquiry(screen, (struct request){0});
    inquiry->task = make(screen);
    inquiry->make = make;
    inquiry->inputs = inputs;
    if (inquiry->task->is_quick) {
        run_inquiry(&inquiry->worker);
        inquiry->worker.is_done = true;
    }
    return inquiry;
}

struct task *study_take(struct screen *screen, task_maker *make, uint64_t inputs)
{
    struct inquiry **link = first_link(screen);
    while (*link && !is_under_way(*link, make, inputs))
        link = &(*link)->next;
    if (!*link)
        *link = new_task(screen, make, inputs);
    struct inquiry *inquiry = *link;
    inquiry->is_wanted = true;
    if (!inquiry->worker.is_done)
        return NULL;
    struct task *task = inquiry->task;
    inquiry->task = NULL;
    *link = inquiry->next;
    free_inquiry(inquiry);
    return task;
}

static bool is_running(const struct inquiry *inquiry)
{
    return inquiry->worker.is_started && !inquiry->worker.is_done;
}

/* The oldest that has not started, if there is a thread for it. */
static struct inquiry *next_to_start(struct screen *screen)
{
    struct inquiry *next = NULL;
    int running = 0;
    for (struct inquiry *inquiry = *first_link(screen); inquiry; inquiry = inquiry->next) {
        running += is_running(inquiry);
        if (!next && !inquiry->worker.is_started && !inquiry->worker.is_cancelled)
            next = inquiry;
    }
    return running < MAX_RUNNING ? next : NULL;
}

bool studies_review(struct screen *screen)
{
    for (struct inquiry **link = first_link(screen); *link;) {
        struct inquiry *inquiry = *link;
        bool is_done = inquiry->worker.is_done;
        if (is_done)
            worker_join(&inquiry->worker);
        if (!inquiry->is_wanted && (!is_done || inquiry->task))
            inquiry->worker.is_cancelled = true;
        inquiry->is_wanted = false;
        if (inquiry->worker.is_cancelled && !is_running(inquiry)) {
            *link = inquiry->next;
            free_inquiry(inquiry);
        } else {
            link = &inquiry->next;
        }
    }
    return next_to_start(screen) != NULL;
}

void studies_start(struct screen *screen)
{
    for (struct inquiry *next = next_to_start(screen); next; next = next_to_start(screen))
        worker_start(&next->worker);
}

void studies_forget(struct screen *screen)
{
    for (struct inquiry *inquiry = *first_link(screen); inquiry; inquiry = inquiry->next)
        inquiry->worker.is_cancelled = true;
}

bool studies_halt(struct screen *screen)
{
    for (const struct inquiry *inquiry = *first_link(screen); inquiry; inquiry = inquiry->next) {
        if (is_running(inquiry)) {
            studies_forget(screen);
            return false;
        }
    }
    return true;
}

void studies_end(struct screen *screen)
{
    studies_forget(screen);
    for (struct inquiry *inquiry = *first_link(screen), *next = NULL; inquiry; inquiry = next) {
        next = inquiry->next;
        free_inquiry(inquiry);
    }
    free(screen->studies);
    screen->studies = NULL;
}
