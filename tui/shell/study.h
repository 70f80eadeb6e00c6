/* Slow questions about the plan, answered on another thread so that no key waits.
 *
 * A view asks in every frame that needs the answer. Work starts once the keys pause, and is
 * cancelled when a frame no longer asks. Answers are kept until the plan or the prices change. */
#ifndef TUI_SHELL_STUDY_H
#define TUI_SHELL_STUDY_H

#include "app/analysis/what_if.h"
#include "tui/shell/screen.h"

struct study;

/* It starts zeroed, and owns whatever `run` puts in it. */
struct finding {
    struct table table;
    struct lines lines;
    struct {
        double *items;
        size_t count;
        size_t capacity;
    } figures;
    struct result *result;
    struct error err; /* with no cause, all went well */
};

/* Requests that are equal in every member share an answer. */
struct request {
    /* It may read the study, and must touch neither the screen nor the store. */
    void (*run)(const struct study *study, struct finding *out);
    int ranks[2]; /* of options, or 0 */
    struct label text;
    const void
        *subject; /* what `run` reads besides; it must not change until the tabs are released */
};

struct study {
    struct request request;
    struct question question;        /* its app stops ranking once the study is cancelled */
    const struct app *lasting_app;   /* for a result that outlives the study */
    const struct option *options[2]; /* those of the request's ranks, or NULL */
};

/* NULL until it is ready. Valid for this frame or action only. */
const struct finding *study_ask(struct screen *screen, struct request request);

/* Work whose outcome a view takes over. Embed it first in an allocated struct of your own. */
struct task {
    /* It may read the study, and must touch neither the screen nor the screen's store. */
    void (*run)(struct task *task, const struct study *study);
    void (*release)(struct task *task); /* on the screen's thread */
    bool is_quick;                      /* then it is run at once */
};
typedef struct task *task_maker(struct screen *screen);

/* NULL until it has run; then it is the caller's. `make` is called unless a task of its making is
 * under way for the same `inputs`, a hash of all that it depends on. */
struct task *study_take(struct screen *screen, task_maker *make, uint64_t inputs);

/* For the loop. The first is called after each frame, and is true if a study awaits the second. */
bool studies_review(struct screen *screen);
void studies_start(struct screen *screen);
/* Drops every answer. */
void studies_forget(struct screen *screen);
/* Forgets them if any is running, and is true if none was. */
bool studies_halt(struct screen *screen);
/* Forgets them, and waits for the threads. */
void studies_end(struct screen *screen);

#endif
