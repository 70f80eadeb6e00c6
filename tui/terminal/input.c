/* Keys, the mouse, and the pipe by which threads and signals end a wait. */
#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tui/terminal/terminal.h"

enum { ESCAPE_DELAY_MS = 25, MAX_EMPTY_READS = 100 };

/* A signal handler can take no arguments, so what it needs is kept here. */
static struct {
    bool is_set_up; /* once, since a job may still wake it after the terminal is closed */
    int pipe[2];
    struct sigaction curses_resize;
} waking;

static const struct special_key {
    int curses;
    enum key_code code;
    const char *name;
} special_keys[] = {
    {KEY_UP, KEYS_UP, "Up"},
    {KEY_DOWN, KEYS_DOWN, "Down"},
    {KEY_LEFT, KEYS_LEFT, "Left"},
    {KEY_RIGHT, KEYS_RIGHT, "Right"},
    {KEY_HOME, KEYS_HOME, "Home"},
    {KEY_END, KEYS_END, "End"},
    {KEY_PPAGE, KEYS_PAGE_UP, "PgUp"},
    {KEY_NPAGE, KEYS_PAGE_DOWN, "PgDn"},
    {KEY_BACKSPACE, KEYS_BACKSPACE, "Bksp"},
    {127, KEYS_BACKSPACE, "Bksp"},
    {'\b', KEYS_BACKSPACE, "Bksp"},
    {KEY_DC, KEYS_DELETE, "Del"},
    {KEY_RESIZE, KEYS_WAKE, ""},
    {KEY_ENTER, KEYS_ENTER, "Enter"},
    {'\r', KEYS_ENTER, "Enter"}, /* curses leaves it untranslated right behind a mouse report */
    {'\t', KEYS_TAB, "Tab"},
    {KEY_BTAB, KEYS_BACK_TAB, "S-Tab"},
    {KEYS_ESCAPE, KEYS_ESCAPE, "Esc"},
};

void terminal_wake(void)
{
    int saved = errno;
    ssize_t written = write(waking.pipe[1], "", 1); /* a full pipe wakes it as well */
    (void)written;
    errno = saved;
}

/* Without the pipe, a resize just before the wait would go unseen until the next key. */
static void note_resize(int number)
{
    void (*handler)(int) = waking.curses_resize.sa_handler;
    if (handler != SIG_DFL && handler != SIG_IGN)
        handler(number);
    terminal_wake();
}

static bool set_up_waking(struct error *err)
{
    if (pipe(waking.pipe) != 0)
        return error_set(err, "cannot start the screen: %s", strerror(errno));
    fcntl(waking.pipe[0], F_SETFL, O_NONBLOCK);
    fcntl(waking.pipe[1], F_SETFL, O_NONBLOCK);
    struct sigaction action = {.sa_handler = note_resize, .sa_flags = SA_RESTART};
    sigaction(SIGWINCH, &action, &waking.curses_resize);
    waking.is_set_up = true;
    return true;
}

bool terminal_input_open(struct error *err)
{
    if (!waking.is_set_up && !set_up_waking(err))
        return false;
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    timeout(0);
    mouseinterval(0);
    return true;
}

void terminal_use_mouse(bool is_on)
{
    mousemask(is_on ? BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0,
              NULL);
}

/* The character that starts with `lead`. Curses' own decoding stalls on bytes outside the locale.
 */
static int read_character(int lead)
{
    char bytes[5] = {(char)lead};
    int length = 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    timeout(ESCAPE_DELAY_MS);
    for (int i = 1; i < length; i++)
        bytes[i] = (char)getch();
    timeout(0);
    const char *cursor = bytes;
    uint32_t c = text_next(&cursor);
    return c && c != TEXT_INVALID ? (int)c : KEYS_OTHER;
}

/* Curses may hand over a press and its release as one key, the later first. */
static struct event read_mouse(void)
{
    struct event event = {.key = KEYS_WAKE};
    MEVENT mouse;
    while (event.key == KEYS_WAKE && getmouse(&mouse) == OK) {
        if (mouse.bstate & BUTTON1_PRESSED)
            event = (struct event){KEYS_CLICK, mouse.y, mouse.x};
        else if (mouse.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED))
            event = (struct event){mouse.bstate & BUTTON4_PRESSED ? KEYS_WHEEL_UP : KEYS_WHEEL_DOWN,
                                   mouse.y, mouse.x};
    }
    return event;
}

static int key_of(int curses)
{
    for (size_t i = 0; i < COUNT_OF(special_keys); i++)
        if (special_keys[i].curses == curses)
            return (int)special_keys[i].code;
    if (curses >= KEY_F(1) && curses <= KEY_F(10))
        return KEYS_F1 + curses - KEY_F(1);
    return curses < KEY_MIN ? read_character(curses) : KEYS_OTHER;
}

static bool drain_pipe(void)
{
    char bytes[256];
    return read(waking.pipe[0], bytes, sizeof bytes) > 0;
}

void terminal_sleep(int max_ms)
{
    poll(&(struct pollfd){waking.pipe[0], POLLIN, 0}, 1, max_ms);
    drain_pipe();
}

struct event terminal_wait(int max_ms)
{
    /* A closed terminal is always ready, and never has a key. */
    for (int tries = 0; tries < MAX_EMPTY_READS; tries++) {
        int key = getch();
        if (key != ERR)
            return key == KEY_MOUSE ? read_mouse() : (struct event){.key = key_of(key)};
        if (drain_pipe())
            return (struct event){.key = KEYS_WAKE};
        struct pollfd sources[] = {{STDIN_FILENO, POLLIN, 0}, {waking.pipe[0], POLLIN, 0}};
        int ready = poll(sources, COUNT_OF(sources), max_ms);
        if (ready <= 0)
            return (struct event){.key = KEYS_WAKE};
    }
    return (struct event){.key = KEYS_CLOSED};
}

struct label terminal_key_name(int key)
{
    for (size_t i = 0; i < COUNT_OF(special_keys); i++)
        if ((int)special_keys[i].code == key)
            return label_printf("%s", special_keys[i].name);
    if (key >= KEYS_F1)
        return label_printf("F%d", key - KEYS_F1 + 1);
    if (key < ' ')
        return label_printf("^%c", key + 'A' - 1);
    return key == ' ' ? label_printf("Space") : label_printf("%c", key);
}
