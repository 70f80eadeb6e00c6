#include "tui/tui.h"

#include <stdlib.h>
#include <time.h>

#include "scenarios/scenario_file.h"
#include "tui/frame.h"
#include "tui/plans/view.h"
#include "tui/rank/view.h"
#include "tui/shell/edit_plan.h"
#include "tui/shell/jobs.h"
#include "tui/shell/rank_changes.h"
#include "tui/shell/save.h"

/* A frame waits PATIENCE_MS for the jobs that it has started. That is short enough for a key to be
 * answered within 50 ms, and long enough for a plan of one workload to be ranked. */
enum { PATIENCE_MS = 30, PROGRESS_MS = 100, WHEEL_ROWS = 3 };

struct tui {
    struct screen *own;
    struct screen *shown; /* the same, or during a visit the packed plan's */
};

static bool dispatch(struct screen *screen, const struct binding *keys, int key)
{
    for (const struct binding *binding = keys; binding->key; binding++) {
        if (binding->key == key || binding->alias == key) {
            binding->action(screen);
            return true;
        }
    }
    return false;
}

static void take_key(struct screen *screen, int key)
{
    const struct view *view = screen->view;
    struct screen_job *job = jobs_on_show(screen);
    if (screen->prompt.accept && key != KEYS_CONTROL('l'))
        prompt_take_key(screen, key);
    else if (key == KEYS_ESCAPE && job && !job->type->is_firm && !job->is_cancelled)
        job_cancel(job);
    else if (key >= '1' && key < '1' + TAB_COUNT)
        screen_open(screen, tabs[key - '1']);
    else if (key == KEYS_WHEEL_UP || key == KEYS_WHEEL_DOWN)
        frame_move(screen, key == KEYS_WHEEL_UP ? -WHEEL_ROWS : WHEEL_ROWS);
    else if (!dispatch(screen, view->keys, key) &&
             !(screen_listing(screen) && dispatch(screen, listing_keys, key)) &&
             !(screen_form(screen) && dispatch(screen, form_keys, key)) &&
             !dispatch(screen, common_keys, key))
        screen_say(screen, STYLE_PLAIN, "That key does nothing here.%s ? lists the keys.",
                   view == &rank_view ? " Enter edits a field;" : "");
}

static struct hotspot hotspot_at(const struct screen *screen, struct event event)
{
    for (size_t i = screen->hotspots.count; i-- > 0;)
        if (area_holds(screen->hotspots.items[i].area, event.row, event.column))
            return screen->hotspots.items[i];
    return (struct hotspot){0};
}

static void take_event(struct screen *screen, struct event event)
{
    screen->message.text[0] = '\0';
    screen->when_ranked = NULL;
    struct hotspot spot = event.key >= KEYS_CLICK ? hotspot_at(screen, event) : (struct hotspot){0};
    if (spot.view && spot.view != screen->view)
        screen_open(screen, spot.view);
    if (event.key != KEYS_CLICK) {
        take_key(screen, event.key);
        return;
    }
    if (spot.target)
        *spot.target = spot.value;
    if (spot.click)
        spot.click(screen, spot.value);
    if (spot.key)
        take_key(screen, spot.key);
}

static struct screen *open_screen(struct app *app, const struct tui_start *start)
{
    struct screen *screen = alloc_zeroed(1, sizeof *screen);
    const struct plan *plan = &start->result->plan;
    screen->app = app;
    screen->result = start->result;
    screen->location = start->location;
    screen->list_all = start->list_all;
    screen->uses_mouse = start->uses_mouse;
    screen->is_final = true;
    screen->ranking_version = screen->catalog_version = 1;
    screen->saved_text = scenario_text(&plan->scenario);
    screen->saved_files = plan->scenario.kept_files;
    terminal_use_mouse(screen->uses_mouse);
    screen_open(screen, &rank_view);
    if (plan->warnings.count)
        screen_say(screen, STYLE_CAUTION, "Note: %s", plan->warnings.items[0]);
    save_start(screen);
    plans_greet(screen, start->was_named);
    return screen;
}

static void close_screen(struct screen *screen)
{
    jobs_end(screen);
    save_end(screen);
    for (int i = 0; i < TAB_COUNT; i++)
        if (tabs[i]->release)
            tabs[i]->release(screen);
    undo_clear(&screen->edits);
    rank_changes_free(screen->moves);
    prompt_close(&screen->prompt);
    result_free(screen->result);
    free(screen->hotspots.items);
    free(screen->saved_text);
    free(screen);
}

static void begin_visit(struct tui *tui)
{
    struct visit *visit = tui->own->visit;
    struct tui_start start = {visit->result, tui->own->list_all, tui->own->uses_mouse, true};
    tui->shown = open_screen(&visit->app, &start);
}

static void end_visit(struct tui *tui)
{
    close_screen(tui->shown);
    tui->shown = tui->own;
    app_close(&tui->own->visit->app);
    free(tui->own->visit);
    tui->own->visit = NULL;
}

struct tui *tui_open(struct app *app, const struct tui_start *start)
{
    struct tui *tui = alloc_zeroed(1, sizeof *tui);
    tui->own = tui->shown = open_screen(app, start);
    return tui;
}

void tui_collect(struct tui *tui)
{
    jobs_collect(tui->shown);
    if (tui->shown->visit)
        begin_visit(tui);
}

void tui_draw(struct tui *tui)
{
    screen_advance_ranking(tui->shown);
    frame_draw(tui->shown);
    jobs_cancel_unasked(tui->shown);
}

bool tui_take(struct tui *tui, struct event event)
{
    struct screen *screen = tui->shown;
    if (event.key != KEYS_WAKE)
        take_event(screen, event);
    screen->is_done = screen->is_done && jobs_finish_firm(screen);
    if (screen->is_done && screen != tui->own) {
        int import_before = tui->own->visit->import_before;
        end_visit(tui);
        terminal_use_mouse(tui->own->uses_mouse);
        plans_return_from_visit(tui->own, import_before);
    }
    return !tui->own->is_done;
}

bool tui_is_busy(const struct tui *tui)
{
    return jobs_are_running(tui->shown);
}

void tui_close(struct tui *tui)
{
    if (tui->shown != tui->own)
        end_visit(tui);
    close_screen(tui->own);
    free(tui);
}

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Drawing is what starts most jobs, and one's answer may start the next, so the frame is drawn
 * again each time that a job ends. Only the last one is sent to the terminal. */
static void show_frame(struct tui *tui)
{
    int64_t deadline_ms = now_ms() + PATIENCE_MS;
    for (;;) {
        tui_collect(tui);
        tui_draw(tui);
        int64_t left_ms = deadline_ms - now_ms();
        if (left_ms <= 0 || !jobs_are_awaited(tui->shown))
            break;
        terminal_sleep((int)left_ms);
    }
    jobs_note_frame(tui->shown);
    terminal_end_frame();
}

bool tui_run(struct app *app, const struct tui_start *start, struct error *err)
{
    if (!terminal_open(err)) {
        result_free(start->result);
        return false;
    }
    struct tui *tui = tui_open(app, start);
    struct event event;
    do {
        show_frame(tui);
        event = terminal_wait(jobs_on_show(tui->shown) ? PROGRESS_MS : WAIT_FOR_EVER);
    } while (event.key != KEYS_CLOSED && tui_take(tui, event));
    terminal_close();
    tui_close(tui);
    return true;
}
