/* The short way to write a JOB_ANSWER whose outcome is a table, some lines or a ranking. A view
 * passes the same query in every frame, and draws the answer once there is one. */
#ifndef TUI_SHELL_QUERY_H
#define TUI_SHELL_QUERY_H

#include "app/analysis/what_if.h"
#include "tui/shell/jobs.h"

struct query_job;

/* It starts zeroed, and owns whatever the query's `run` puts in it. */
struct query_answer {
    struct table table;
    struct lines lines;
    struct result *result;
    struct error err; /* with no cause, all went well */
};

/* Queries that are equal in every member share an answer. All but `run` are for it to read. */
struct query {
    void (*run)(const struct query_job *job, struct query_answer *out); /* on the job's thread */
    int ranks[MAX_MARKS];                                               /* of options; 0 for none */
    int number;
    struct label text;
    const void *subject; /* it must not change until the views are released */
};

struct query_job {
    struct screen_job job;
    struct query query;
    struct question question;                /* the job's app and result */
    const struct option *options[MAX_MARKS]; /* those of the query's ranks, or NULL */
    struct query_answer answer;
};

/* NULL until it is ready. The answer is valid for this frame or action only. */
const struct query_answer *query_ask(struct screen *screen, struct query query);

#endif
