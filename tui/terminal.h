/* The terminal: setting it up, putting it back, reading keys and drawing clipped text.
 * Only terminal.c calls curses. */
#ifndef TUI_TERMINAL_H
#define TUI_TERMINAL_H

#include "base/error.h"
#include "base/text.h"

/* A key is a Unicode code point, or one of these. */
enum key_code {
    KEYS_NONE = 0,
    KEYS_TAB = '\t',
    KEYS_ENTER = '\n',
    KEYS_ESCAPE = 27,
    KEYS_UP = 0x110000,
    KEYS_DOWN,
    KEYS_LEFT,
    KEYS_RIGHT,
    KEYS_HOME,
    KEYS_END,
    KEYS_PAGE_UP,
    KEYS_PAGE_DOWN,
    KEYS_BACKSPACE,
    KEYS_DELETE,
    KEYS_F1,
    KEYS_RESIZE,
    KEYS_OTHER,
    KEYS_CLOSED /* the terminal has gone */
};

enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_ACCENT,
    STYLE_CAUTION,
    STYLE_ERROR,
    STYLE_SELECTED
};

struct glyphs {
    const char *across;
    const char *down;
    const char *corners[4]; /* top left, top right, bottom left, bottom right */
    const char *less;
    const char *more;
    const char *bar[8]; /* by eighths of a cell */
};

struct area {
    int top;
    int left;
    int height;
    int width;
};

bool terminal_open(struct error *err);
void terminal_close(void);
/* For UTF-8 or ASCII, as the locale allows. */
const struct glyphs *terminal_glyphs(void);
struct area terminal_area(void);

/* Waits without using the processor. */
int terminal_key(void);
/* "Enter", "PgUp", "j". */
struct label terminal_key_name(int key);

void terminal_begin_frame(void);
/* Draws `text` in exactly `width` cells, cut or padded. Control characters never get through. */
void terminal_put(int row, int column, int width, enum style style, const char *text);
/* Draws `text` in the cells that it needs, and returns the column after it. */
int terminal_append(int row, int column, enum style style, const char *text);
/* Shows the cursor there at the end of this frame. */
void terminal_place_cursor(int row, int column);
void terminal_end_frame(void);

#endif
