/* The planner's screen. */
#ifndef TUI_TUI_H
#define TUI_TUI_H

#include "app/app.h"

/* Runs until the user quits. Takes ownership of `result`, the plan to open on. */
bool tui_run(struct app *app, struct result *result, bool list_all, struct error *err);

#endif
