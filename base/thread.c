#include "base/thread.h"

#include <signal.h>
#include <unistd.h>

enum { STACK_BYTES = 8 << 20 };

static void *enter(void *argument)
{
    struct thread *thread = argument;
    thread->run(thread);
    return NULL;
}

void thread_start(struct thread *thread)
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
    thread->is_joinable = pthread_create(&thread->id, &attributes, enter, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    if (!thread->is_joinable)
        thread->run(thread);
}

void thread_join(struct thread *thread)
{
    if (thread->is_joinable)
        pthread_join(thread->id, NULL);
    thread->is_joinable = false;
}
