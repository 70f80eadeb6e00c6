/* Slow questions about the plan, answered on another thread so that no key waits.
 *
 * A view asks in every frame that needs the answer. Work starts once the keys pause, and is
 * cancelled when a frame no longer asks. Answers are kept until the plan or the prices change. */
#ifndef TUI_STUDY_H
#define TUI_STUDY_H

#include "app/what_if.h"
#include "tui/screen.h"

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

/* For the loop. The first is called after each frame, and is true if a study awaits the second. */
bool studies_review(struct screen *screen);
void studies_start(struct screen *screen);
/* Drops every answer. The second also waits for the threads. */
void studies_forget(struct screen *screen);
void studies_end(struct screen *screen);

#endif
