/* Reading a scenario's long request logs as a chore. The app remembers what they came to, so what
 * waited for them then takes no time. */
#ifndef TUI_SHELL_LOG_READING_H
#define TUI_SHELL_LOG_READING_H

#include "tui/shell/chore.h"

/* Embed it first in an allocated struct of your own, and set the first three. */
struct log_reading {
    struct chore chore;        /* only its title */
    struct scenario *scenario; /* taken over */
    /* Not called if the scenario is at fault, or the planner is ending. */
    void (*then)(struct screen *screen, const struct log_reading *reading);
    struct app app;
    bool is_read;
    struct error err;
};

/* Frees `reading` at the end. */
void log_reading_start(struct screen *screen, struct log_reading *reading);

#endif
