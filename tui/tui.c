/* The frame around every view, and the loop that hands keys to them. */
#include "tui/tui.h"

#include <stdlib.h>

#include "base/file.h"
#include "tui/screen.h"

enum { LEAST_ROWS = 16, LEAST_COLUMNS = 72, MOST_MESSAGE_ROWS = 3 };

static void show_rank(struct screen *screen)
{
    screen_open(screen, screen->pane);
}

static void show_explanation(struct screen *screen)
{
    screen_open(screen, &explain_view);
}

static void show_left_out(struct screen *screen)
{
    screen_open(screen, &left_out_view);
}

static void show_help(struct screen *screen)
{
    screen_open(screen, &help_view);
}

static void go_back(struct screen *screen)
{
    if (screen->view == screen->pane)
        files_quit(screen);
    else
        show_rank(screen);
}

static void switch_pane(struct screen *screen)
{
    if (screen->view == screen->pane)
        screen->pane = screen->pane == &form_view ? &options_view : &form_view;
    show_rank(screen);
}

#define MOVEMENT(name, rows)                                                                       \
    static void name(struct screen *screen)                                                        \
    {                                                                                              \
        screen->view->move(screen, rows);                                                          \
    }
MOVEMENT(move_up, -1)
MOVEMENT(move_down, 1)
MOVEMENT(move_page_up, 6 - terminal_area().height)
MOVEMENT(move_page_down, terminal_area().height - 6)
MOVEMENT(move_home, -INT32_MAX / 2)
MOVEMENT(move_end, INT32_MAX / 2)

const struct binding common_keys[] = {
    {KEYS_TAB, 0, "Pane", "Go between the plan and the ranking", switch_pane},
    {'w', 0, "Save", "Save the plan as a scenario file", files_save},
    {'e', 0, "Export", "Export the chosen option's ledger as CSV", files_export},
    {'?', KEYS_F1, "Help", "Show this help", show_help},
    {'q', 0, "Quit", "Go back; from the Rank view, quit", go_back},
    {'1', KEYS_ESCAPE, NULL, "The Rank view", show_rank},
    {'2', 0, NULL, "Explain the chosen option", show_explanation},
    {'x', 0, NULL, "The offers that are left out, and why", show_left_out},
    {KEYS_UP, 'k', NULL, "Up a row", move_up},
    {KEYS_DOWN, 'j', NULL, "Down a row", move_down},
    {KEYS_PAGE_UP, 0, NULL, "Up a page", move_page_up},
    {KEYS_PAGE_DOWN, ' ', NULL, "Down a page", move_page_down},
    {KEYS_HOME, 'g', NULL, "To the top", move_home},
    {KEYS_END, 'G', NULL, "To the bottom", move_end},
    {0},
};

static void draw_tabs(const struct screen *screen)
{
    int column = terminal_append(0, 0, screen->view == screen->pane ? STYLE_SELECTED : STYLE_PLAIN,
                                 " 1 Rank ");
    column = terminal_append(
        0, column, screen->view == &explain_view ? STYLE_SELECTED : STYLE_PLAIN, " 2 Explain ");
    terminal_append(0, column, screen->view == &left_out_view ? STYLE_SELECTED : STYLE_PLAIN,
                    " x Left out ");
}

static int draw_keys(const struct screen *screen, const struct binding *keys, int row, int column)
{
    bool is_page = screen->view != screen->pane;
    for (const struct binding *binding = keys; binding->key; binding++) {
        if (!binding->label || (is_page && binding->action == switch_pane))
            continue;
        column =
            terminal_append(row, column + 1, STYLE_ACCENT, terminal_key_name(binding->key).text);
        column = terminal_append(row, column + 1, STYLE_PLAIN,
                                 is_page && binding->action == go_back ? "Back" : binding->label) +
                 1;
    }
    return column;
}

/* A long message grows upwards, over the view. */
static void draw_foot(const struct screen *screen, struct area all)
{
    bool has_message = screen->message.text[0];
    struct lines lines = {0};
    lines_wrap(&lines, " ", has_message ? screen->message.text : screen->hint.text, all.width);
    int rows =
        int_min((int)lines.count, has_message || screen->prompt.accept ? MOST_MESSAGE_ROWS : 1);
    for (int i = 0; i < rows; i++)
        terminal_put(all.height - 1 - rows + i, 0, all.width,
                     has_message ? screen->message_style : STYLE_FAINT, lines.items[i]);
    lines_free(&lines);
    if (screen->prompt.accept)
        prompt_draw(screen, all.height - 1, all.width);
    else
        draw_keys(screen, common_keys, all.height - 1,
                  draw_keys(screen, screen->view->keys, all.height - 1, 0));
}

static void draw(struct screen *screen)
{
    struct area all = terminal_area();
    terminal_begin_frame();
    if (all.height < LEAST_ROWS || all.width < LEAST_COLUMNS) {
        terminal_append(0, 0, STYLE_PLAIN, "The window is too small.");
        terminal_append(1, 0, STYLE_PLAIN,
                        label_printf("It needs %d by %d.", LEAST_COLUMNS, LEAST_ROWS).text);
    } else {
        screen_hint(screen, "");
        draw_tabs(screen);
        screen->view->draw(screen, (struct area){1, 0, all.height - 3, all.width});
        draw_foot(screen, all);
    }
    terminal_end_frame();
}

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
    screen->message.text[0] = '\0';
    if (screen->prompt.accept)
        prompt_take_key(screen, key);
    else if (!dispatch(screen, screen->view->keys, key) && !dispatch(screen, common_keys, key))
        screen_say(screen, STYLE_PLAIN, "That key does nothing here.%s ? lists the keys.",
                   screen->view == &form_view ? " Enter edits a field;" : "");
}

static void run(struct screen *screen)
{
    const struct plan *plan = &screen->result->plan;
    if (file_is_regular(plan->scenario.file))
        text_copy(screen->path, sizeof screen->path, plan->scenario.file);
    if (plan->warnings.count)
        screen_say(screen, STYLE_CAUTION, "Note: %s", plan->warnings.items[0]);
    while (!screen->is_done) {
        draw(screen);
        int key = terminal_key();
        if (key == KEYS_CLOSED)
            return;
        if (key != KEYS_RESIZE)
            take_key(screen, key);
    }
}

bool tui_run(struct app *app, struct result *result, bool list_all, struct error *err)
{
    struct screen *screen = alloc_zeroed(1, sizeof *screen);
    screen->app = app;
    screen->result = result;
    screen->list_all = list_all;
    screen->view = screen->pane = &form_view;
    bool ok = terminal_open(err);
    if (ok) {
        run(screen);
        terminal_close();
    }
    result_free(screen->result);
    free(screen);
    return ok;
}
