/* A question at the foot of the screen, with a list to pick from above it if it has one. */
#ifndef TUI_SHELL_PROMPT_H
#define TUI_SHELL_PROMPT_H

#include "planner/plan/scenario.h"
#include "tui/terminal/paint.h"

struct screen;

/* The question about a draft that an earlier run left, of a plan or of a quote. */
#define ASK_ABOUT_LOST_WORK "(r)estore it, (d)iscard it, or (l)eave it for later?"

enum picking {
    PICK_NOTHING,
    PICK_ONE,  /* Enter takes the highlighted choice, or the text if nothing matches it */
    PICK_HINT, /* the same, but only the arrows highlight one, so any text can be given */
    PICK_MANY, /* the text is a list with commas, and Tab adds or removes the highlighted choice */
    PICK_PATH  /* Tab completes a file's name */
};

struct prompt {
    /* NULL while there is no prompt. False keeps the prompt open with what was typed. */
    bool (*accept)(struct screen *screen, const char *text);
    /* Either may be set after prompt_ask: the first is called after each key, the second on Esc. */
    void (*changed)(struct screen *screen, const char *text);
    void (*cancelled)(struct screen *screen);
    bool takes_one_key;
    bool is_untouched; /* typing then replaces the text that was offered */
    struct label question;
    char text[PATH_BYTES];
    size_t cursor; /* in bytes */
    enum picking picking;
    struct lines choices;
    bool has_ticked;
    int highlighted; /* among those that match, or -1 */
};

void prompt_ask(struct screen *screen, struct label question, const char *offered,
                bool (*accept)(struct screen *, const char *));
/* The answer is one key, in lower case. Letters in brackets, as in "(y)es", can be clicked. */
void prompt_ask_key(struct screen *screen, struct label question,
                    bool (*accept)(struct screen *, const char *));
/* The answer has ~/ expanded. */
void prompt_ask_path(struct screen *screen, struct label question, const char *offered,
                     bool (*accept)(struct screen *, const char *));
/* Gives the open prompt a list that filters as the user types, and takes ownership of it. A choice
 * is its value, then optionally a tab and a note. */
void prompt_offer(struct screen *screen, enum picking picking, struct lines choices);

/* For the loop. */
void prompt_take_key(struct screen *screen, int key);
void prompt_draw(struct screen *screen, struct area line);
void prompt_close(struct prompt *prompt);

/* Between prompt.c and picker.c. */
void prompt_set_text(struct prompt *prompt, const char *text);
struct buffer prompt_expanded_path(const char *typed);
void picker_refresh(struct prompt *prompt);
/* False if the key is left for the line editor, as Enter is once the choice is in the text. */
bool picker_take_key(struct prompt *prompt, int key);
/* At the bottom of the area. */
void picker_draw(struct screen *screen, struct area area);

#endif
