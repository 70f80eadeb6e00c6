#include "tools/bench/edit_timing.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report/catalog/prediction_error.h"
#include "tools/bench/usage.h"

enum { EDITS = 8, FIRST_BYTE_MS = 10000, SAME_FRAME_MS = 10, SETTLED_MS = 500 };
/* Between edits, for the jobs that the last one started to finish and be drawn. */
enum { PAUSE_MS = 100 };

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
static double read_frames(int terminal, int first_ms, int gap_ms, struct buffer *seen)
{
    char bytes[8192];
    double last_s = 0;
    struct pollfd source = {terminal, POLLIN, 0};
    ssize_t count;
    while (poll(&source, 1, last_s > 0 ? gap_ms : first_ms) > 0 &&
           (count = read(terminal, bytes, sizeof bytes)) > 0) {
        last_s = now_s();
        if (seen)
            buffer_add(seen, bytes, (size_t)count);
    }
    return last_s;
}

/* Returns the milliseconds to the first frame that has new rows. One that is drawn before they come
 * says so, and is not counted. */
static double press(int terminal, const char *key)
{
    struct buffer frame = {0};
    double start_s = now_s();
    double end_s = write(terminal, key, 1) == 1
                       ? read_frames(terminal, FIRST_BYTE_MS, SAME_FRAME_MS, &frame)
                       : 0;
    if (end_s > 0 && strstr(buffer_text(&frame), "before the edit"))
        end_s = read_frames(terminal, FIRST_BYTE_MS, SAME_FRAME_MS, NULL);
    read_frames(terminal, SETTLED_MS, SETTLED_MS, NULL);
    buffer_free(&frame);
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
    bool ok =
        read_frames(terminal, FIRST_BYTE_MS, SETTLED_MS, NULL) > 0 && !isnan(press(terminal, "j"));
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

/* Ctrl-L clears the screen, which shows that all before it has been dealt with. */
static double press_and_redraw(int terminal, const char *key, size_t length)
{
    struct label keys = label_printf("%.*s\f", (int)length, key);
    struct pollfd source = {terminal, POLLIN, 0};
    struct buffer seen = {0};
    char bytes[8192];
    double start_s = now_s();
    bool ok = write(terminal, keys.text, length + 1) > 0;
    while (ok && !strstr(buffer_text(&seen), "\033[2J")) {
        ssize_t count =
            poll(&source, 1, FIRST_BYTE_MS) > 0 ? read(terminal, bytes, sizeof bytes) : 0;
        ok = count > 0;
        buffer_add(&seen, bytes, ok ? (size_t)count : 0);
    }
    double ms = ok ? 1000 * (now_s() - start_s) : (double)NAN;
    buffer_free(&seen);
    read_frames(terminal, SAME_FRAME_MS, SAME_FRAME_MS, NULL);
    poll(NULL, 0, PAUSE_MS);
    read_frames(terminal, 0, SAME_FRAME_MS, NULL);
    return ms;
}

static bool time_keys(int terminal, struct key_timing *out)
{
    static const char *const tour[] = {"jl", "\t a", "fh100\r",   "sTotal\r", "xj",    "2",
                                       "3",  "7\t",  "6",         "fus\r",    "/zz\r", "\t",
                                       "d",  "u",    "\r\r99\rs", "u",        "\t",    "8"};
    enum { KEYS_AFTER = 25, MAX_KEYS = COUNT_OF(tour) * (KEYS_AFTER + 10) };
    double ms[MAX_KEYS];
    size_t count = 0;
    *out = (struct key_timing){0};
    if (read_frames(terminal, FIRST_BYTE_MS, SETTLED_MS, NULL) <= 0)
        return false;
    for (size_t step = 0; step < COUNT_OF(tour); step++) {
        size_t length = strlen(tour[step]);
        for (size_t i = 0; i < length + KEYS_AFTER; i++, count++) {
            ms[count] = press_and_redraw(terminal, tour[step] + (i < length ? i : 0), i < length);
            if (isnan(ms[count]))
                return false;
            if (ms[count] > out->slowest_ms)
                *out = (struct key_timing){0, ms[count], tour[step]};
        }
    }
    out->median_ms = quantile_of(ms, count, 0.5);
    return true;
}

struct planner {
    int terminal;
    pid_t child;
};

static struct planner open_planner(const char *program, const char *example)
{
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    bool ok = terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0;
    return (struct planner){terminal, ok ? start(program, example, terminal) : -1};
}

/* Returns `ok`. It quits by the keys, or the next start would offer the unsaved edits. */
static bool close_planner(struct planner planner, bool ok)
{
    if (ok && write(planner.terminal, "Qn", 2) == 2)
        read_frames(planner.terminal, FIRST_BYTE_MS, SETTLED_MS, NULL);
    if (planner.child > 0 && kill(planner.child, SIGTERM) == 0)
        waitpid(planner.child, NULL, 0);
    if (planner.terminal >= 0)
        close(planner.terminal);
    return ok;
}

bool edit_timing_measure(const char *program, const char *example, struct edit_timing *out)
{
    struct planner planner = open_planner(program, example);
    return close_planner(planner,
                         planner.child > 0 && time_edits(planner.terminal, planner.child, out));
}

bool key_timing_measure(const char *program, const char *example, struct key_timing *out)
{
    struct planner planner = open_planner(program, example);
    return close_planner(planner, planner.child > 0 && time_keys(planner.terminal, out));
}
