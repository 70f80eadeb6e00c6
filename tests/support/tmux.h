/* The planner in a real terminal: tmux types, and reads the screen back. It is for what needs a
 * terminal or a second process, and a few whole tasks. Other tests use tests/support/screen.h. */
#ifndef TESTS_SUPPORT_TMUX_H
#define TESTS_SUPPORT_TMUX_H

#include "tests/support/support.h"

#define tmux(...) run_program("tmux", "-u", "-S", "tmux.socket", "-f", "/dev/null", __VA_ARGS__)
/* tmux's names for keys, or text. After "Escape", wait before the next press. */
#define press(...) ck_assert_int_eq(tmux("send-keys", __VA_ARGS__).status, 0)

/* For a suite whose tests call start_planner. */
void use_tmux(TCase *tests);

/* At 80 by 24, until it has drawn. When it ends, the shell prints "ended STATUS" and the
 * terminal's icanon mode. */
const char *start_planner(const char *locale, const char *arguments);
void stop_planner(void);
void resize_planner(int columns, int rows);

/* Each returns the screen, once it shows `text` or no longer does. */
const char *wait_for(const char *text);
const char *wait_until_gone(const char *text);
/* Keys sent together may be drawn one by one, so a frame with `text` alone is not yet a failure. */
const char *wait_for_both(const char *text, const char *beside);
/* Clicks where `text` first is on the screen, once it is there. */
void click_on(const char *text);
/* Sends xterm's report of a mouse button: 0 is the left, and 64 and 65 the wheel. */
void send_mouse(int button, int row, int column);
/* A click at the top left and `bytes` in one write, as a slow link would deliver them. */
void click_corner_and_send(const char *bytes);

#endif
