/* The planner's screen. */
#ifndef TUI_TUI_H
#define TUI_TUI_H

#include "app/plans/plans.h"

struct tui_start {
    struct result *result; /* the plan to open on, which tui_run frees */
    bool list_all;
    bool uses_mouse;
    bool was_named; /* by the user; otherwise it is the first example */
    struct plan_location location;
};

/* Runs until the user quits. */
bool tui_run(struct app *app, const struct tui_start *start, struct error *err);
/* The same from within a running planner, on its terminal. */
void tui_visit(struct app *app, const struct tui_start *start);

#endif
