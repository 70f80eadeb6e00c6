/* A progress bar on standard error, for work that takes long enough to wonder about. */
#ifndef CLI_IO_PROGRESS_H
#define CLI_IO_PROGRESS_H

#include "base/io/input.h"
#include "planner/plan/plan.h"

struct progress_bar {
    struct progress progress;
    int64_t next_ms;
    bool is_drawn;
};
/* NULL unless standard error is a terminal. */
struct progress *progress_bar_start(struct progress_bar *bar);
void progress_bar_clear(struct progress_bar *bar);

/* The one bar for searches. It appears once a search has run for half a second, and has to be
 * cleared before anything else is written. NULL unless standard error is a terminal. */
struct watcher *progress_watcher(void);
/* Clears that bar, and gives the next search its title, which must last. */
void progress_begin_stage(const char *title);
void progress_end_stage(void);

#endif
