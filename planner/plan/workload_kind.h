/* The kinds of work that a plan can hold. workload_kinds.def is their one table.
 *
 * Code asks what a kind is like (does it end by a deadline, has it a model, does it take requests)
 * and not which kind it is. What only one kind can answer is a function that its row names. */
#ifndef PLANNER_PLAN_WORKLOAD_KIND_H
#define PLANNER_PLAN_WORKLOAD_KIND_H

#include "planner/catalog/measured_run.h"

enum workload_kind {
    WORKLOAD_BLANK = BLANK,
#define WORKLOAD_KIND(id, ...) WORKLOAD_##id,
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND
    WORKLOAD_KIND_COUNT,
    /* These two are not work, and have no row. They are described by the same fields. */
    WORKLOAD_HOLDING = WORKLOAD_KIND_COUNT,
    WORKLOAD_PROMISE
};
extern const char *const workload_kind_names[]; /* of the kinds of work; ends with NULL */

enum timing {
    TIMING_RUN,     /* a fixed amount of work, which more chips finish sooner, by a deadline */
    TIMING_STANDING /* it needs chips in every hour of its months */
};

enum load_source {
    LOAD_FIXED,
    LOAD_REQUESTS, /* it has traffic, which replicas carry as it comes */
    LOAD_BACKLOG   /* its requests can wait, so it takes chips for just as long as it needs them */
};

/* A question that the screen asks to start a new plan, with the answer that it offers. */
struct starter_question {
    const char *field;
    const char *words;
    const char *answer;
};
enum { STARTER_QUESTIONS = 3 };

struct workload_type {
    enum timing timing;
    enum run_kind measured_as; /* RUN_BLANK if it has no model */
    enum load_source load;
    const char *amount_field;
    const char *summary;
    const char *purpose;
    struct starter_question questions[STARTER_QUESTIONS];
};
extern const struct workload_type workload_types[WORKLOAD_KIND_COUNT];

/* False for a holding and a promise, as are those below. */
static inline bool kind_is_work(enum workload_kind kind)
{
    return kind > WORKLOAD_BLANK && kind < WORKLOAD_KIND_COUNT;
}

static inline bool kind_is_run(enum workload_kind kind)
{
    return kind_is_work(kind) && workload_types[kind].timing == TIMING_RUN;
}

static inline bool kind_has_model(enum workload_kind kind)
{
    return kind_is_work(kind) && workload_types[kind].measured_as != RUN_BLANK;
}

static inline bool kind_has_traffic(enum workload_kind kind)
{
    return kind_is_work(kind) && workload_types[kind].load == LOAD_REQUESTS;
}

static inline bool kind_has_backlog(enum workload_kind kind)
{
    return kind_is_work(kind) && workload_types[kind].load == LOAD_BACKLOG;
}

static inline bool kind_has_requests(enum workload_kind kind)
{
    return kind_has_traffic(kind) || kind_has_backlog(kind);
}

/* Whether a model answers its requests with text, as a per-token service could. */
static inline bool kind_generates(enum workload_kind kind)
{
    return kind_is_work(kind) && workload_types[kind].measured_as == RUN_SERVING;
}

/* "training workload", "holding" */
struct label workload_kind_noun(enum workload_kind kind);

#endif
