/* A thread that wakes the screen when it is done. */
#ifndef TUI_SHELL_WORKER_H
#define TUI_SHELL_WORKER_H

#include <stdatomic.h>

#include "base/thread.h"

/* Embed it first in a struct of your own, zeroed but for `run`. */
struct worker {
    struct thread thread;
    void (*run)(struct worker *worker);
    atomic_bool is_cancelled; /* for `run` to look at */
    atomic_bool is_done;
    bool is_started;
};

/* If the system has no thread to give, it runs before this returns. */
void worker_start(struct worker *worker);
/* Waits for it, if it has started. */
void worker_join(struct worker *worker);

#endif
