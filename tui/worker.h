/* A thread that wakes the screen when it is done. */
#ifndef TUI_WORKER_H
#define TUI_WORKER_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/common.h"

/* Embed it first in a struct of your own, zeroed but for `run`. */
struct worker {
    void (*run)(struct worker *worker);
    atomic_bool is_cancelled; /* for `run` to look at */
    atomic_bool is_done;
    bool is_started;
    bool has_thread;
    pthread_t thread;
};

/* If the system has no thread to give, it runs before this returns. */
void worker_start(struct worker *worker);
/* Waits for it, if it has started. */
void worker_join(struct worker *worker);

#endif
