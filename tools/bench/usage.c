#include "tools/bench/usage.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define RSS_BYTES 1.0
#else
#define RSS_BYTES 1024.0
#endif

double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double ms_of(struct timeval time)
{
    return 1000.0 * (double)time.tv_sec + (double)time.tv_usec / 1000;
}

struct usage usage_of(const char *const *words, unsigned limit_s)
{
    double start_s = now_s();
    pid_t child = fork();
    if (child == 0) {
        char *const *arguments; /* execv changes none, whatever its type says */
        memcpy(&arguments, &words, sizeof arguments);
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        alarm(limit_s); /* it outlasts the exec */
        execv(words[0], arguments);
        _exit(127);
    }
    int status = 1;
    struct rusage used = {0};
    bool has_ended = child > 0 && wait4(child, &status, 0, &used) == child;
    bool was_stopped = has_ended && WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
    if (!has_ended || (status != 0 && !was_stopped)) {
        fprintf(stderr, "%s %s %s failed\n", words[0], words[1], words[2]);
        exit(EXIT_FAILURE);
    }
    return (struct usage){1000 * (now_s() - start_s), ms_of(used.ru_utime) + ms_of(used.ru_stime),
                          (double)used.ru_maxrss * RSS_BYTES / 1e6, was_stopped};
}
