#include "tui/shell/chore.h"

#include "tui/shell/study.h"

enum { BAR_CELLS = 20 };

bool chore_is_idle(struct screen *screen)
{
    if (screen->chore)
        screen_say(screen, STYLE_CAUTION, "%s: wait for that%s.", screen->chore->title.text,
                   screen->chore->is_firm ? "" : ", or press Esc to cancel it");
    return !screen->chore && screen_has_own_store(screen);
}

bool chore_store_is_free(struct screen *screen, enum store_use use)
{
    struct error err;
    return chore_is_idle(screen) &&
           (app_store_is_free(screen->app, use, &err) || screen_fail(screen, &err));
}

bool chore_store_is_readable(const struct screen *screen)
{
    struct error ignored;
    return app_store_is_free(screen->app, STORE_READING, &ignored);
}

static bool report(struct progress *progress, const char *name, int64_t done_bytes,
                   int64_t total_bytes)
{
    struct chore *chore = (void *)((char *)progress - offsetof(struct chore, progress));
    (void)name;
    chore->done_bytes = done_bytes;
    chore->all_bytes = total_bytes;
    return !chore->worker.is_cancelled;
}

void chore_start(struct screen *screen, struct chore *chore)
{
    struct chore **link = &screen->chore;
    while (*link)
        link = &(*link)->aside;
    *link = chore;
    chore->aside = NULL;
    chore->progress.report = report;
    worker_start(&chore->worker);
}

void chore_start_aside(struct screen *screen, struct chore *chore)
{
    chore->is_firm = true;
    chore_start(screen, chore);
}

static void finish(struct screen *screen, struct chore **link)
{
    struct chore *chore = *link;
    worker_join(&chore->worker);
    *link = chore->aside;
    chore->finish(screen, chore);
}

static bool can_finish(struct screen *screen, const struct chore *chore)
{
    return chore->worker.is_done &&
           (!chore->changes_prices || (!chore->aside && studies_halt(screen)));
}

/* Finishing may ask a question, so it waits for one that is open. */
void chore_collect(struct screen *screen)
{
    struct chore **link = &screen->chore;
    while (*link && !screen->prompt.accept && !can_finish(screen, *link))
        link = &(*link)->aside;
    if (*link && !screen->prompt.accept)
        finish(screen, link);
}

bool chore_is_waiting(const struct screen *screen)
{
    const struct chore *chore = screen->chore;
    return chore && chore->changes_prices && chore->worker.is_done && !screen->prompt.accept;
}

void chore_draw(const struct screen *screen, struct area line)
{
    const struct chore *chore = screen->chore;
    const char *step = chore->step;
    double done = (double)chore->done_bytes;
    double all = (double)chore->all_bytes;
    struct area end = area_cut_right(&line, BAR_CELLS + 26);
    paint_text(line, STYLE_STRONG,
               label_printf(" %.60s %.30s", chore->title.text, step ? step : "").text);
    struct area bar = area_cut_left(&end, BAR_CELLS);
    if (all > 0)
        paint_bar(bar, STYLE_ACCENT, double_min(1, done / all));
    struct label amount = all > 0 ? label_printf("%.0f%%", 100 * double_min(1, done / all))
                                  : label_printf("%.0f MB", done / 1e6);
    paint_text(end, STYLE_PLAIN,
               label_printf(" %8.20s  %s", done > 0 ? amount.text : "",
                            chore->is_firm               ? ""
                            : chore->worker.is_cancelled ? "Cancelling"
                                                         : "Esc Cancel")
                   .text);
}

bool chore_see_through(struct screen *screen)
{
    while (screen->chore && (screen->chore->aside || screen->chore->is_firm)) {
        screen->message.text[0] = '\0';
        finish(screen, screen->chore->aside ? &screen->chore->aside : &screen->chore);
        if (screen->message.text[0] && screen->message_style == STYLE_ERROR)
            return false;
    }
    return true;
}

void chore_end(struct screen *screen)
{
    while (screen->chore) {
        screen->chore->worker.is_cancelled = true;
        finish(screen, screen->chore->aside ? &screen->chore->aside : &screen->chore);
    }
}
