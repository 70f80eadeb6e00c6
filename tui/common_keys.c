/* The keys that work in every view. */
#include "tui/frame.h"
#include "tui/rank/view.h"
#include "tui/shell/export.h"
#include "tui/shell/jobs.h"
#include "tui/shell/save.h"

static bool is_at_top(const struct screen *screen)
{
    return screen->view == &rank_view || screen->view == &options_view;
}

static void step_back(struct screen *screen)
{
    const struct view *view = screen->view;
    struct listing *listing = screen_listing(screen);
    if (listing && listing->filter.text[0]) {
        listing->filter.text[0] = '\0';
        listing_arrange(listing);
    } else if (view == &help_view) {
        screen_open(screen, screen->behind_help);
    } else {
        screen_open(screen, view->parent ? view->parent : &options_view);
    }
}

static void escape(struct screen *screen)
{
    const struct view *view = screen->view;
    if (view != &rank_view && !(view->escape && view->escape(screen)))
        step_back(screen);
}

static void back_or_quit(struct screen *screen)
{
    if (is_at_top(screen))
        save_and_quit(screen);
    else
        step_back(screen);
}

static void show_help(struct screen *screen)
{
    if (screen->view != &help_view)
        screen->behind_help = screen->view;
    screen_open(screen, &help_view);
}

static void step_choice(struct screen *screen, int direction)
{
    const struct option *option = screen_option(screen);
    int rank = option ? option->rank + direction : 0;
    if (rank >= 1 && rank <= (int)screen->result->ranking.options.count)
        screen_choose(screen, rank);
}

static void choose_next(struct screen *screen)
{
    step_choice(screen, 1);
}

static void choose_previous(struct screen *screen)
{
    step_choice(screen, -1);
}

/* A change that the prices have not caught up with may yet be taken back, so it must wait. */
static void step_edits(struct screen *screen, bool is_undo)
{
    if (screen->prices_are_behind && !jobs_are_idle(screen))
        return;
    if (!undo_step(screen, &screen->edits, is_undo))
        screen_say(screen, STYLE_PLAIN, "There is nothing to %s.", is_undo ? "undo" : "redo");
}

static void undo(struct screen *screen)
{
    step_edits(screen, true);
}

static void redo(struct screen *screen)
{
    step_edits(screen, false);
}

static void toggle_mouse(struct screen *screen)
{
    screen->uses_mouse = !screen->uses_mouse;
    terminal_use_mouse(screen->uses_mouse);
    screen_say(screen, STYLE_PLAIN, "%s",
               screen->uses_mouse ? "The mouse works the planner."
                                  : "The mouse is left to the terminal, for selecting text.");
}

static void repaint(struct screen *screen)
{
    (void)screen;
    terminal_repaint();
}

#define MOVEMENT(name, rows)                                                                       \
    static void name(struct screen *screen)                                                        \
    {                                                                                              \
        frame_move(screen, rows);                                                                  \
    }
MOVEMENT(move_up, -1)
MOVEMENT(move_down, 1)
MOVEMENT(move_page_up, -terminal_area().height / 2)
MOVEMENT(move_page_down, terminal_area().height / 2)
MOVEMENT(move_home, -INT32_MAX / 2)
MOVEMENT(move_end, INT32_MAX / 2)

const struct binding common_keys[] = {
    {'q', 0, "Quit", "Go back; from the Rank view, quit", back_or_quit},
    {'?', KEYS_F1, "Help", "Show this help", show_help},
    {'u', 0, "Undo", "Undo the last edit", undo},
    {'w', KEYS_F2, "Save", "Save the plan", save_plan},
    {'e', KEYS_F5, "Export", "Export the chosen option", export_ask},
    {'O', 0, "Request", "Ask for offers: write a request for quotes", export_ask_request},
    {'U', KEYS_CONTROL('r'), "Redo", "Redo it", redo},
    {'W', 0, NULL, "Save the plan under another name, or as a file", save_plan_as},
    {']', 0, NULL, "Choose the next option", choose_next},
    {'[', 0, NULL, "Choose the option before", choose_previous},
    {'Q', KEYS_F10, NULL, "Quit from any view", save_and_quit},
    {KEYS_ESCAPE, 0, NULL, "Cancel, clear the filter, or go back", escape},
    {KEYS_UP, 'k', NULL, "Up a row", move_up},
    {KEYS_DOWN, 'j', NULL, "Down a row", move_down},
    {KEYS_PAGE_UP, 0, NULL, "Up a page", move_page_up},
    {KEYS_PAGE_DOWN, 0, NULL, "Down a page", move_page_down},
    {KEYS_HOME, 'g', NULL, "To the top", move_home},
    {KEYS_END, 'G', NULL, "To the bottom", move_end},
    {'M', 0, NULL, "Turn the mouse off or on", toggle_mouse},
    {KEYS_CONTROL('l'), 0, NULL, "Draw the screen again", repaint},
    {0},
};
