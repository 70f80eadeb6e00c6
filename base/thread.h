/* Threads for slow work. Signals from outside are left to the thread that starts them. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include <pthread.h>

#include "base/common.h"

/* Make it the first member of a struct that holds the work, zeroed but for `run`. */
struct thread {
    void (*run)(struct thread *thread);
    bool is_joinable;
    pthread_t id;
};

/* If the system has no thread to give, it runs before this returns. */
void thread_start(struct thread *thread);
/* Waits for it, if it has started. */
void thread_join(struct thread *thread);

#endif
