/* The state that the views share. A key goes to a named action through its view's table, which the
 * key bar and the help also read. */
#ifndef TUI_SCREEN_H
#define TUI_SCREEN_H

#include "app/app.h"
#include "planner/fields.h"
#include "tui/terminal.h"

struct screen;

struct binding {
    int key;
    int alias;
    const char *label; /* on the key bar; NULL keeps it off */
    const char *help;
    void (*action)(struct screen *screen);
};

struct view {
    const char *title;
    void (*draw)(struct screen *screen, struct area area);
    /* Moves by some rows, as far as there are any. */
    void (*move)(struct screen *screen, int rows);
    const struct binding *keys; /* ends with {0} */
};

extern const struct view form_view, options_view, explain_view, left_out_view, help_view;
extern const struct binding common_keys[];

/* A cursor in a list that scrolls. */
struct position {
    int cursor;
    int top;
};
/* Keeps the cursor among `count` rows, and in view in a window of `height`. */
void position_settle(struct position *position, int count, int height);

/* A line of input at the foot of the screen. */
struct prompt {
    /* NULL while there is no prompt. False keeps the prompt open with what was typed. */
    bool (*accept)(struct screen *screen, const char *text);
    bool takes_one_key;
    bool is_untouched; /* typing then replaces the text that was offered */
    struct label question;
    char text[PATH_BYTES];
    size_t cursor; /* in bytes */
};

struct screen {
    struct app *app;
    struct result *result; /* the plan being edited, and its ranking */
    bool list_all;
    const struct view *view;
    const struct view *pane; /* the form or the options: whichever has the focus on the Rank view */
    struct position form;
    struct position options;
    int page_top;
    bool shows_every_field;
    bool shows_every_option;
    int selected_rank; /* of the chosen option; 0 follows the first */
    bool is_changed;
    bool quits_after_save;
    bool is_done;
    char path[PATH_BYTES];         /* where the plan was last read or saved; empty for an example */
    char pending_path[PATH_BYTES]; /* awaiting leave to overwrite */
    struct prompt prompt;
    struct error_text message; /* shown until the next key */
    enum style message_style;
    struct error_text hint; /* what the foot shows when there is no message */
};

void screen_open(struct screen *screen, const struct view *view);
void screen_say(struct screen *screen, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
void screen_hint(struct screen *screen, const char *text);
/* The chosen option, or NULL if there is none. */
const struct option *screen_option(const struct screen *screen);
/* Ranks a changed plan and shows it. If it is not valid, says why and keeps the old one. */
bool screen_apply(struct screen *screen, const struct scenario *scenario);

void prompt_ask(struct screen *screen, struct label question, const char *offered,
                bool (*accept)(struct screen *, const char *));
void prompt_ask_key(struct screen *screen, struct label question,
                    bool (*accept)(struct screen *, const char *));
void prompt_take_key(struct screen *screen, int key);
void prompt_draw(const struct screen *screen, int row, int width);

/* The two halves of the Rank view, and the view that holds them. */
void form_draw(struct screen *screen, struct area area);
void options_draw(struct screen *screen, struct area area);
void rank_draw(struct screen *screen, struct area area);

void files_save(struct screen *screen);
void files_export(struct screen *screen);
void files_quit(struct screen *screen);

#endif
