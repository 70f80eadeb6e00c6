#include "tools/edit_timing.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "report/errors.h"

enum { EDITS = 8, FIRST_BYTE_MS = 10000, SAME_FRAME_MS = 10, SETTLED_MS = 500 };

double now_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static pid_t start(const char *program, const char *example, int terminal)
{
    pid_t child = fork();
    if (child != 0)
        return child;
    setsid();
    int own = open(ptsname(terminal), O_RDWR);
    ioctl(own, TIOCSWINSZ, &(struct winsize){.ws_row = 60, .ws_col = 200});
    dup2(own, STDIN_FILENO);
    dup2(own, STDOUT_FILENO);
    setenv("TERM", "xterm-256color", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    execl(program, program, example, NULL);
    _exit(127);
}

/* Reads until it has been quiet for `gap_ms`. Returns when the last byte came, or 0 if none did. */
static double read_frames(int terminal, int first_ms, int gap_ms)
{
    char bytes[8192];
    double last_s = 0;
    struct pollfd source = {terminal, POLLIN, 0};
    while (poll(&source, 1, last_s > 0 ? gap_ms : first_ms) > 0 &&
           read(terminal, bytes, sizeof bytes) > 0)
        last_s = now_s();
    return last_s;
}

/* Returns the milliseconds to the frame that answers it, once trials have filled in too. */
static double press(int terminal, const char *key)
{
    double start_s = now_s();
    double end_s =
        write(terminal, key, 1) == 1 ? read_frames(terminal, FIRST_BYTE_MS, SAME_FRAME_MS) : 0;
    read_frames(terminal, SETTLED_MS, SETTLED_MS);
    return end_s > 0 ? 1000 * (end_s - start_s) : (double)NAN;
}

static double context_switches(pid_t child)
{
    FILE *status = fopen(label_printf("/proc/%ld/status", (long)child).text, "r");
    char line[256];
    double count = status ? 0 : (double)NAN;
    while (status && fgets(line, sizeof line, status))
        if (strstr(line, "ctxt_switches:"))
            count += strtod(line + strcspn(line, "0123456789"), NULL);
    if (status)
        fclose(status);
    return count;
}

static bool time_edits(int terminal, pid_t child, struct edit_timing *out)
{
    double ms[EDITS];
    bool ok = read_frames(terminal, FIRST_BYTE_MS, SETTLED_MS) > 0 && !isnan(press(terminal, "j"));
    for (int i = 0; ok && i < EDITS; i++) {
        ms[i] = press(terminal, i % 2 ? "h" : "l");
        ok = !isnan(ms[i]);
    }
    if (!ok)
        return false;
    double before = context_switches(child);
    sleep(1);
    *out = (struct edit_timing){quantile_of(ms, EDITS, 0.5), quantile_of(ms, EDITS, 1),
                                context_switches(child) - before};
    return true;
}

bool edit_timing_measure(const char *program, const char *example, struct edit_timing *out)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0)
        return false;
    pid_t child =
        grantpt(terminal) == 0 && unlockpt(terminal) == 0 ? start(program, example, terminal) : -1;
    bool ok = child > 0 && time_edits(terminal, child, out);
    if (ok && write(terminal, "Qn", 2) == 2) /* or the next start would offer the unsaved edits */
        read_frames(terminal, FIRST_BYTE_MS, SETTLED_MS);
    if (child > 0 && kill(child, SIGTERM) == 0)
        waitpid(child, NULL, 0);
    close(terminal);
    return ok;
}
