#include "tui/shell/worker.h"

#include "tui/terminal/terminal.h"

static void work(struct thread *thread)
{
    struct worker *worker = (struct worker *)thread;
    worker->run(worker);
    atomic_store(&worker->is_done, true);
    terminal_wake();
}

void worker_start(struct worker *worker)
{
    worker->is_started = true;
    worker->thread.run = work;
    thread_start(&worker->thread);
}

void worker_join(struct worker *worker)
{
    thread_join(&worker->thread);
}
