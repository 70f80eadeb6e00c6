/* The terminal: setting it up, putting it back, reading keys and drawing clipped text.
 * Only terminal.c and input.c call curses. */
#ifndef TUI_TERMINAL_TERMINAL_H
#define TUI_TERMINAL_TERMINAL_H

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
    KEYS_F2,
    KEYS_F3,
    KEYS_F4,
    KEYS_F5,
    KEYS_F6,
    KEYS_F7,
    KEYS_F8,
    KEYS_F9,
    KEYS_F10,
    KEYS_BACK_TAB,
    KEYS_OTHER,
    KEYS_CLICK,
    KEYS_WHEEL_UP,
    KEYS_WHEEL_DOWN,
    KEYS_WAKE,  /* a resize, terminal_wake, or the end of a wait: draw again */
    KEYS_CLOSED /* the terminal has gone */
};
#define KEYS_CONTROL(letter) ((letter) - 'a' + 1)

struct event {
    int key;
    int row; /* of the mouse */
    int column;
};

enum { SERIES_COUNT = 6, WAIT_FOR_EVER = -1 };

enum style {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_ACCENT,
    STYLE_CAUTION,
    STYLE_ERROR,
    STYLE_GOOD,
    STYLE_SERIES, /* the first of SERIES_COUNT colours for charts */
    STYLE_SELECTED = STYLE_SERIES + SERIES_COUNT
};

struct glyphs {
    const char *across;
    const char *down;
    const char *corners[4]; /* top left, top right, bottom left, bottom right */
    const char *less;
    const char *more;
    const char *rising;
    const char *falling;
    const char *tick;  /* on an upright axis, and at the end of a range */
    const char *shade; /* lighter than a bar */
    const char *chosen;
    const char *differs;
    const char *bar[8];                /* by eighths of a cell, from the left */
    const char *column[8];             /* and from the bottom */
    const char *markers[SERIES_COUNT]; /* so that colour never tells series apart alone */
    const char *fills[SERIES_COUNT];
    bool has_braille;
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

void terminal_use_mouse(bool is_on);
/* Waits without using the processor, for at most `max_ms` or WAIT_FOR_EVER. */
struct event terminal_wait(int max_ms);
/* The same, but keys do not end it and are left unread. */
void terminal_sleep(int max_ms);
/* Ends either wait. Any thread may call it. */
void terminal_wake(void);
/* "Enter", "PgUp", "j". */
struct label terminal_key_name(int key);

void terminal_begin_frame(void);
/* Draws `text` in exactly `width` cells, cut or padded. Control characters never get through. */
void terminal_put(int row, int column, int width, enum style style, const char *text);
/* Draws `text` in the cells that it needs, and returns the column after it. */
int terminal_append(int row, int column, enum style style, const char *text);
/* Shows the cursor there at the end of this frame. */
void terminal_place_cursor(int row, int column);
/* Nothing reaches the terminal until this is called, so a frame may be begun again. */
void terminal_end_frame(void);
/* Sends the whole screen again with the next frame. */
void terminal_repaint(void);

/* For terminal.c. */
bool terminal_input_open(struct error *err);

#endif
