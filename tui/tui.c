/* The loop that hands keys and clicks to the views. */
#include "tui/tui.h"

#include <stdlib.h>

#include "scenarios/scenario_file.h"
#include "tui/frame.h"
#include "tui/plans/view.h"
#include "tui/rank/view.h"
#include "tui/shell/chore.h"
#include "tui/shell/rank_changes.h"
#include "tui/shell/save.h"
#include "tui/shell/study.h"
#include "tui/shell/undo.h"

enum { PAUSE_MS = 60, PROGRESS_MS = 100, WHEEL_ROWS = 3 };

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
    if (screen->prompt.accept && key != KEYS_CONTROL('l'))
        prompt_take_key(screen, key);
    else if (key == KEYS_ESCAPE && screen->chore && !screen->chore->is_firm &&
             !screen->chore->worker.is_cancelled)
        screen->chore->worker.is_cancelled = true;
    else if (key >= '1' && key < '1' + TAB_COUNT)
        screen_open(screen, tabs[key - '1']);
    else if (key == KEYS_WHEEL_UP || key == KEYS_WHEEL_DOWN)
        frame_move(screen, key == KEYS_WHEEL_UP ? -WHEEL_ROWS : WHEEL_ROWS);
    else if (!dispatch(screen, view->keys, key) &&
             !(view->listing && dispatch(screen, listing_keys, key)) &&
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

static void run(struct screen *screen)
{
    while (!screen->is_done) {
        screen_fill_in(screen);
        frame_draw(screen);
        int wait_ms = screen->chore ? PROGRESS_MS : WAIT_FOR_EVER;
        struct event event = terminal_wait(studies_review(screen) ? PAUSE_MS : wait_ms);
        if (event.key == KEYS_CLOSED)
            return;
        if (event.key == KEYS_IDLE && !chore_is_waiting(screen))
            studies_start(screen);
        else if (event.key != KEYS_IDLE && event.key != KEYS_WAKE)
            take_event(screen, event);
        if (screen->is_done)
            screen->is_done = chore_see_through(screen);
        else
            chore_collect(screen);
    }
}

static void begin(struct screen *screen, bool was_named)
{
    const struct plan *plan = &screen->result->plan;
    terminal_use_mouse(screen->uses_mouse);
    screen->saved_text = scenario_text(&plan->scenario);
    screen_open(screen, &rank_view);
    if (plan->warnings.count)
        screen_say(screen, STYLE_CAUTION, "Note: %s", plan->warnings.items[0]);
    save_start(screen);
    plans_greet(screen, was_named);
}

static void end(struct screen *screen)
{
    chore_end(screen);
    studies_end(screen);
    save_end(screen);
    for (int i = 0; i < TAB_COUNT; i++)
        if (tabs[i]->release)
            tabs[i]->release(screen);
    edits_free(screen);
    rank_changes_free(screen->moves);
    prompt_close(&screen->prompt);
    free(screen->hotspots.items);
    free(screen->saved_text);
}

static struct screen *new_screen(struct app *app, const struct tui_start *start)
{
    struct screen *screen = alloc_zeroed(1, sizeof *screen);
    screen->app = app;
    screen->result = start->result;
    screen->location = start->location;
    screen->list_all = start->list_all;
    screen->uses_mouse = start->uses_mouse;
    screen->is_final = true;
    screen->ranking_version = screen->catalog_version = 1;
    return screen;
}

void tui_visit(struct app *app, const struct tui_start *start)
{
    struct screen *screen = new_screen(app, start);
    begin(screen, true);
    run(screen);
    end(screen);
    result_free(screen->result);
    free(screen);
}

bool tui_run(struct app *app, const struct tui_start *start, struct error *err)
{
    struct screen *screen = new_screen(app, start);
    bool ok = terminal_open(err);
    if (ok) {
        begin(screen, start->was_named);
        run(screen);
        terminal_close();
        end(screen);
    }
    result_free(screen->result);
    free(screen);
    return ok;
}
