#include "tests/support/tmux.h"

#include <time.h>

#include "tests/support/screen.h"

enum { MAX_TRIES = 800, PAUSE_NS = 30000000, SETTLING_NS = 15000000 };

/* A frame reaches tmux in several writes, and a capture may fall between them. */
static bool is_steady(const char *screen)
{
    nanosleep(&(struct timespec){.tv_nsec = SETTLING_NS}, NULL);
    return strcmp(screen, tmux("capture-pane", "-p").out) == 0;
}

static const char *wait_while(const char *text, bool is_shown, const char *beside)
{
    const char *screen = "";
    for (int tries = 0; tries < MAX_TRIES; tries++) {
        screen = tmux("capture-pane", "-p").out;
        bool is_awaited = (strstr(screen, text) != NULL) != is_shown && strstr(screen, beside);
        if (is_awaited && is_steady(screen))
            return screen;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
    }
    stop_planner();
    fprintf(stderr, "%s", screen);
    ck_abort_msg("'%s' never %s beside '%s'", text, is_shown ? "went" : "came", beside);
    return screen;
}

const char *wait_for(const char *text)
{
    return wait_while(text, false, "");
}

const char *wait_for_both(const char *text, const char *beside)
{
    return wait_while(text, false, beside);
}

const char *wait_until_gone(const char *text)
{
    return wait_while(text, true, "");
}

const char *start_planner(const char *locale, const char *arguments)
{
    const char *command =
        keep("trap : INT; TERM=tmux-256color LC_ALL=%s '%s' %s; echo \"ended $?\"; "
             "stty -a | tr ' ' '\\n' | grep icanon; sleep 20",
             locale, program_path(), arguments);
    ck_assert_int_eq(tmux("new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", command).status,
                     0);
    return wait_for("8 Plans");
}

/* The socket goes too, so that the next start does not meet a server that is leaving. */
void stop_planner(void)
{
    tmux("kill-server");
    remove("tmux.socket");
}

void resize_planner(int columns, int rows)
{
    ck_assert_int_eq(
        tmux("resize-window", "-x", keep("%d", columns), "-y", keep("%d", rows)).status, 0);
}

/* Terminal databases differ on which of xterm's two encodings tmux uses. */
static bool is_sgr_mouse(void)
{
    return strchr(run_program("tput", "-T", "tmux-256color", "kmous").out, '<') != NULL;
}

void send_mouse(int button, int row, int column)
{
    bool is_sgr = is_sgr_mouse();
    for (int is_release = 0; is_release <= (button == 0); is_release++) {
        if (is_sgr)
            press("-l", keep("\033[<%d;%d;%d%c", button, column + 1, row + 1, "Mm"[is_release]));
        else
            press("-H", "1b", "5b", "4d", keep("%x", 32 + (is_release ? 3 : button)),
                  keep("%x", 33 + column), keep("%x", 33 + row));
    }
}

void click_corner_and_send(const char *bytes)
{
    const char *click = is_sgr_mouse() ? "\033[<0;1;1M\033[<0;1;1m" : "\033[M !!\033[M#!!";
    press("-l", keep("%s%s", click, bytes));
}

void click_on(const char *text)
{
    struct cell_place place = place_on_screen(wait_for(text), text);
    send_mouse(0, place.row, place.column);
}

void use_tmux(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, stop_planner);
}
