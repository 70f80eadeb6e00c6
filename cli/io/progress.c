#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/text/number.h"
#include "cli/io/progress.h"
#include <stdio.h>

enum { BAR_CELLS = 20, NAME_CELLS = 28, REDRAW_MS = 100 };

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool draw(struct progress *progress, const char *name, int64_t done_bytes,
                 int64_t total_bytes)
{
    struct progress_bar *bar = (struct progress_bar *)progress;
    if (now_ms() < bar->next_ms)
        return true;
    bar->next_ms = now_ms() + REDRAW_MS;
    bar->is_drawn = true;
    while (text_width(name) > NAME_CELLS)
        text_next(&name);
    struct label shown = label_printf("%s", name);
    text_make_printable(shown.text);
    fprintf(stderr, "\r%s ", shown.text);
    if (total_bytes > 0) {
        double share = double_min(1, (double)done_bytes / (double)total_bytes);
        fprintf(stderr, "[%-*.*s] %3.0f%% ", BAR_CELLS, (int)(share * BAR_CELLS),
                "####################", 100 * share);
    }
    if (done_bytes > 0)
        fprintf(stderr, "%s MB", number_grouped((double)done_bytes / 1e6, 0).text);
    fputs("\033[K", stderr);
    return true;
}

struct progress *progress_bar_start(struct progress_bar *bar)
{
    *bar = (struct progress_bar){{draw}, now_ms() + REDRAW_MS, false};
    return isatty(STDERR_FILENO) ? &bar->progress : NULL;
}

void progress_bar_clear(struct progress_bar *bar)
{
    if (bar->is_drawn)
        fputs("\r\033[K", stderr);
    bar->is_drawn = false;
}
