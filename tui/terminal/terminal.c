#include "tui/terminal/terminal.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#define MOUSE_OFF "\033[?1006l\033[?1000l"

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

static void restore_and_die(int number)
{
    int old_errno = errno;
    ssize_t written = write(STDOUT_FILENO, terminal.leave, terminal.leave_length);
    (void)written;
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    raise(number); /* SA_RESETHAND has put the default action back */
    errno = old_errno;
}

static void catch_fatal_signals(void)
{
    static const int numbers[] = {SIGHUP,  SIGINT, SIGQUIT, SIGTERM,
                                  SIGSEGV, SIGBUS, SIGFPE,  SIGABRT};
    static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
    text_copy(terminal.leave, sizeof terminal.leave, tigetstr("kmous") ? MOUSE_OFF : "");
    terminal.leave_length = strlen(terminal.leave);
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
    /* From STYLE_ACCENT on: one of 8 colours, and of 256 a mid-tone that reads on black and white.
     */
    static const short palette[STYLE_SELECTED - STYLE_ACCENT][2] = {
        {COLOR_CYAN, 32},  {COLOR_MAGENTA, 166}, {COLOR_RED, 196},
        {COLOR_GREEN, 28}, {COLOR_CYAN, 32},     {COLOR_MAGENTA, 166},
        {COLOR_GREEN, 28}, {COLOR_RED, 134},     {COLOR_BLUE, 136},
        {-1, 30}};
    const char *no_colour = getenv("NO_COLOR");
    terminal.has_colour = !(no_colour && no_colour[0]) && has_colors() && start_color() == OK &&
                          use_default_colors() == OK;
    if (!terminal.has_colour)
        return;
    for (size_t i = 0; i < COUNT_OF(palette); i++)
        init_pair((short)(STYLE_ACCENT + i), palette[i][COLORS >= 256], -1);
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
    start_colour();
    catch_fatal_signals();
    if (terminal_input_open(err))
        return true;
    terminal_close();
    return false;
}

void terminal_close(void)
{
    endwin();
    delscreen(terminal.screen);
    terminal.screen = NULL;
}

const struct glyphs *terminal_glyphs(void)
{
    static const struct glyphs unicode = {.across = "─",
                                          .down = "│",
                                          .corners = {"┌", "┐", "└", "┘"},
                                          .less = "◂",
                                          .more = "▸",
                                          .rising = "▲",
                                          .falling = "▼",
                                          .tick = "┤",
                                          .shade = "▒",
                                          .chosen = "●",
                                          .differs = "≠",
                                          .bar = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"},
                                          .column = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
                                          .markers = {"●", "■", "▲", "◆", "○", "□"},
                                          .fills = {"█", "▒", "▓", "░", "▚", "≡"},
                                          .has_braille = true};
    static const struct glyphs ascii = {.across = "-",
                                        .down = "|",
                                        .corners = {"+", "+", "+", "+"},
                                        .less = "<",
                                        .more = ">",
                                        .rising = "^",
                                        .falling = "v",
                                        .tick = "|",
                                        .shade = "=",
                                        .chosen = "x",
                                        .differs = ">",
                                        .bar = {".", ".", ".", "=", "=", "=", "#", "#"},
                                        .column = {"_", "_", "_", "=", "=", "=", "#", "#"},
                                        .markers = {"*", "o", "+", "x", "@", "%"},
                                        .fills = {"#", "=", "%", ":", "/", "+"}};
    return terminal.is_utf8 ? &unicode : &ascii;
}

struct area terminal_area(void)
{
    return (struct area){0, 0, LINES, COLS};
}

void terminal_begin_frame(void)
{
    erase();
    terminal.cursor_row = -1;
}

static void use_style(enum style style)
{
    static const attr_t attributes[STYLE_SELECTED + 1] = {
        [STYLE_STRONG] = A_BOLD, [STYLE_FAINT] = A_DIM, [STYLE_ACCENT] = A_BOLD,
        [STYLE_ERROR] = A_BOLD,  [STYLE_GOOD] = A_BOLD, [STYLE_SELECTED] = A_REVERSE};
    bool is_coloured = terminal.has_colour && style >= STYLE_ACCENT && style < STYLE_SELECTED;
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
        wchar_t wide = (wchar_t)c;
        int cells = text_code_point_width(c);
        if (c < 0x80 || (terminal.is_utf8 && wcwidth(wide) == cells))
            addnwstr(&wide, 1);
        else
            addnstr("??", cells);
        width -= cells;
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

void terminal_repaint(void)
{
    clearok(stdscr, TRUE);
}
