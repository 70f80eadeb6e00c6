/* Saved and approved plans as plain values. db/ reads them from the store, and the front ends
 * list them without depending on db/. */
#ifndef PLANNER_PLAN_STORED_PLAN_H
#define PLANNER_PLAN_STORED_PLAN_H

#include "base/text/date.h"

struct stored_plan {
    const char *name;
    const char *text; /* the scenario, as JSON */
    struct date saved_on;
    int revision;      /* no two saves in one store share one, even of different plans */
    const char *files; /* what it keeps of configs and traces, as JSON; NULL or empty for nothing */
};

/* Start from {0}, and end with stored_plans_free. */
struct stored_plans {
    struct stored_plan *items;
    size_t count;
    size_t capacity;
    struct arena arena;
};

struct stored_approval {
    const char *name;
    struct date approved_on;
    const char *title; /* these three repeat the document, for lists */
    const char *option;
    int64_t total_cents;  /* in dollars, with tax and contingency */
    int revision;         /* no two in one store share one */
    const char *document; /* JSON; empty in a list of all */
};

/* Start from {0}, and end with stored_approvals_free. */
struct stored_approvals {
    struct stored_approval *items;
    size_t count;
    size_t capacity;
    struct arena arena;
};

void stored_plans_free(struct stored_plans *plans);
void stored_approvals_free(struct stored_approvals *approvals);

#endif
