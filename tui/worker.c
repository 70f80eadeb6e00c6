#include "tui/worker.h"

#include <signal.h>

#include "tui/terminal.h"

enum { STACK_BYTES = 8 << 20 };

static void *work(void *argument)
{
    struct worker *worker = argument;
    worker->run(worker);
    atomic_store(&worker->is_done, true);
    terminal_wake();
    return NULL;
}

/* Signals from outside must go to the thread that owns the terminal. */
void worker_start(struct worker *worker)
{
    static const int outside[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        sigaddset(&blocked, outside[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    worker->is_started = true;
    worker->has_thread = pthread_create(&worker->thread, &attributes, work, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (!worker->has_thread)
        work(worker);
}

void worker_join(struct worker *worker)
{
    if (worker->has_thread)
        pthread_join(worker->thread, NULL);
    worker->has_thread = false;
}
