/* The planner's screen: the loop that draws it and hands keys and clicks to the views. */
#ifndef TUI_TUI_H
#define TUI_TUI_H

#include "app/plans/plans.h"
#include "tui/terminal/terminal.h"

struct tui_start {
    struct result *result; /* the plan to open on, ranked in full, which the screen takes over */
    bool list_all;
    bool uses_mouse;
    bool was_named; /* by the user; otherwise it is the first example */
    struct plan_location location;
};

/* Opens the terminal, and runs until the user quits. */
bool tui_run(struct app *app, const struct tui_start *start, struct error *err);

/* The steps of that loop, for a caller that brings its own events, as the tests do. The terminal
 * must be open. */
struct tui;

struct tui *tui_open(struct app *app, const struct tui_start *start);
/* Takes in the jobs that have ended. */
void tui_collect(struct tui *tui);
/* Draws a frame for terminal_end_frame to show, which may start jobs. */
void tui_draw(struct tui *tui);
/* False once the user has quit. */
bool tui_take(struct tui *tui, struct event event);
/* Whether a job is running, or has ended since tui_collect. Its end ends a terminal_sleep. */
bool tui_is_busy(const struct tui *tui);
/* Unless the user has quit, the drafts of unsaved work stay for the next start. */
void tui_close(struct tui *tui);

#endif
