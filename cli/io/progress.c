#include <math.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/text/number.h"
#include "cli/io/progress.h"
#include <stdio.h>

enum { BAR_CELLS = 20, NAME_CELLS = 28, REDRAW_MS = 100, SEARCH_DELAY_MS = 500 };

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* `share` is NAN if it is not known. */
static void draw_share(struct progress_bar *bar, const char *name, double share, const char *amount)
{
    if (now_ms() < bar->next_ms)
        return;
    bar->next_ms = now_ms() + REDRAW_MS;
    bar->is_drawn = true;
    while (text_width(name) > NAME_CELLS)
        text_next(&name);
    struct label shown = label_printf("%s", name);
    text_make_printable(shown.text);
    fprintf(stderr, "\r%s ", shown.text);
    if (!isnan(share))
        fprintf(stderr, "[%-*.*s] %3.0f%% ", BAR_CELLS, (int)(share * BAR_CELLS),
                "####################", 100 * share);
    fprintf(stderr, "%s\033[K", amount);
}

static bool draw(struct progress *progress, const char *name, int64_t done_bytes,
                 int64_t total_bytes)
{
    draw_share((struct progress_bar *)progress, name,
               total_bytes > 0 ? double_min(1, (double)done_bytes / (double)total_bytes)
                               : (double)NAN,
               done_bytes > 0
                   ? label_printf("%.40s MB", number_grouped((double)done_bytes / 1e6, 0).text).text
                   : "");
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

static struct {
    struct progress_bar bar;
    const char *title;
} search;

static void tell(struct watcher *watcher, double share_done)
{
    (void)watcher;
    if (search.title)
        draw_share(&search.bar, search.title, share_done, "");
}

struct watcher *progress_watcher(void)
{
    static struct watcher watcher = {tell};
    return isatty(STDERR_FILENO) ? &watcher : NULL;
}

void progress_begin_stage(const char *title)
{
    progress_bar_clear(&search.bar);
    search.bar.next_ms = now_ms() + SEARCH_DELAY_MS;
    search.title = title;
}

void progress_end_stage(void)
{
    progress_begin_stage(NULL);
}
