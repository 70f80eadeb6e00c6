#include "tui/terminal.h"

#include <curses.h>
#include <langinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

enum { ESCAPE_DELAY_MS = 25, MOST_FAILED_READS = 1000 };

/* A signal handler can take no arguments, so what it needs is kept here. */
static struct {
    SCREEN *screen;
    struct termios modes;
    char leave[256]; /* the sequences that end full-screen mode */
    size_t leave_length;
    bool is_utf8;
    bool has_colour;
    int cursor_row; /* -1 hides it */
    int cursor_column;
} terminal;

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
    {KEY_BACKSPACE, KEYS_BACKSPACE, "Backspace"},
    {KEY_DC, KEYS_DELETE, "Del"},
    {KEY_F(1), KEYS_F1, "F1"},
    {KEY_RESIZE, KEYS_RESIZE, ""},
    {KEY_ENTER, KEYS_ENTER, "Enter"},
    {KEY_BTAB, KEYS_TAB, "Tab"},
    {ERR, KEYS_ESCAPE, "Esc"},
};

static void restore_and_die(int number)
{
    ssize_t written = write(STDOUT_FILENO, terminal.leave, terminal.leave_length);
    (void)written;
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    raise(number); /* SA_RESETHAND has put the default action back */
}

static void catch_fatal_signals(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT, SIGQUIT, SIGTERM,
                                  SIGSEGV, SIGBUS, SIGFPE,  SIGABRT};
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        const char *sequence = tigetstr(capabilities[i]);
        if (sequence && !strchr(sequence, '$'))
            text_copy(terminal.leave + terminal.leave_length,
                      sizeof terminal.leave - terminal.leave_length, sequence);
        terminal.leave_length = strlen(terminal.leave);
    }
    struct sigaction action = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &action, NULL);
}

static void start_colour(void)
{
    const char *no_colour = getenv("NO_COLOR");
    terminal.has_colour = !(no_colour && no_colour[0]) && has_colors() && start_color() == OK &&
                          use_default_colors() == OK;
    if (!terminal.has_colour)
        return;
    init_pair(STYLE_ACCENT, COLOR_CYAN, -1);
    init_pair(STYLE_CAUTION, COLOR_MAGENTA, -1);
    init_pair(STYLE_ERROR, COLOR_RED, -1);
}

bool terminal_open(struct error *err)
{
    unsetenv("LINES"); /* with these set, curses keeps the old size after a resize */
    unsetenv("COLUMNS");
    tcgetattr(STDIN_FILENO, &terminal.modes);
    terminal.screen = newterm(NULL, stdout, stdin);
    if (terminal.screen && !tigetstr("cup"))
        terminal_close();
    if (!terminal.screen)
        return error_set(err, "cannot draw on this terminal; check TERM, or use `gpuplan rank`");
    terminal.is_utf8 = text_equal(nl_langinfo(CODESET), "UTF-8");
    cbreak();
    noecho();
    keypad(stdscr, TRUE);
    set_escdelay(ESCAPE_DELAY_MS);
    start_colour();
    catch_fatal_signals();
    return true;
}

void terminal_close(void)
{
    endwin();
    delscreen(terminal.screen);
    terminal.screen = NULL;
}

const struct glyphs *terminal_glyphs(void)
{
    static const struct glyphs unicode = {"─", "│", {"┌", "┐", "└", "┘"},
                                          "◂", "▸", {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"}};
    static const struct glyphs ascii = {"-", "|", {"+", "+", "+", "+"},
                                        "<", ">", {".", ".", ".", "=", "=", "=", "#", "#"}};
    return terminal.is_utf8 ? &unicode : &ascii;
}

struct area terminal_area(void)
{
    return (struct area){0, 0, LINES, COLS};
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
    timeout(-1);
    const char *cursor = bytes;
    uint32_t c = text_next(&cursor);
    return c && c != TEXT_INVALID ? (int)c : KEYS_OTHER;
}

int terminal_key(void)
{
    int key = ERR;
    /* A signal makes a read fail once. A closed terminal makes it fail for ever. */
    for (int tries = 0; key == ERR && tries < MOST_FAILED_READS; tries++)
        key = getch();
    if (key == ERR)
        return KEYS_CLOSED;
    if (key == 127 || key == '\b')
        return KEYS_BACKSPACE;
    if (key < KEY_MIN)
        return read_character(key);
    for (size_t i = 0; i < COUNT_OF(special_keys); i++)
        if (special_keys[i].curses == key)
            return (int)special_keys[i].code;
    return KEYS_OTHER;
}

struct label terminal_key_name(int key)
{
    for (size_t i = 0; i < COUNT_OF(special_keys); i++)
        if ((int)special_keys[i].code == key)
            return label_printf("%s", special_keys[i].name);
    return key == ' ' ? label_printf("Space") : label_printf("%c", key);
}

void terminal_begin_frame(void)
{
    erase();
    terminal.cursor_row = -1;
}

static void use_style(enum style style)
{
    static const attr_t attributes[] = {
        [STYLE_PLAIN] = A_NORMAL,    [STYLE_STRONG] = A_BOLD,    [STYLE_FAINT] = A_DIM,
        [STYLE_ACCENT] = A_BOLD,     [STYLE_CAUTION] = A_NORMAL, [STYLE_ERROR] = A_BOLD,
        [STYLE_SELECTED] = A_REVERSE};
    bool is_coloured = terminal.has_colour && style >= STYLE_ACCENT && style <= STYLE_ERROR;
    attr_set(attributes[style], (short)(is_coloured ? style : 0), NULL);
}

void terminal_put(int row, int column, int width, enum style style, const char *text)
{
    width = int_min(width, COLS - column);
    if (width <= 0 || move(row, column) == ERR)
        return;
    struct buffer shown = {0};
    buffer_add(&shown, text, text_fit(text, width));
    text_make_printable(shown.bytes);
    use_style(style);
    for (const char *cursor = shown.bytes; *cursor;) {
        uint32_t c = text_next(&cursor);
        wchar_t wide =
            (wchar_t)(c < 0x80 || (terminal.is_utf8 && wcwidth((wchar_t)c) >= 0) ? c : '?');
        addnwstr(&wide, 1);
        width -= text_code_point_width(c);
    }
    while (width-- > 0)
        addch(' ');
    buffer_free(&shown);
}

int terminal_append(int row, int column, enum style style, const char *text)
{
    terminal_put(row, column, text_width(text), style, text);
    return column + text_width(text);
}

void terminal_place_cursor(int row, int column)
{
    terminal.cursor_row = row;
    terminal.cursor_column = column;
}

void terminal_end_frame(void)
{
    curs_set(terminal.cursor_row >= 0);
    if (terminal.cursor_row >= 0)
        move(terminal.cursor_row, terminal.cursor_column);
    refresh();
}
