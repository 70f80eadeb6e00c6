/* The planner's screen within the test's own process. It runs the real views and jobs, and draws
 * into curses' buffer with no terminal behind it.
 *
 * After each key every job is waited for, so a test sees one settled frame and never polls. To see
 * the screen while jobs are at work, hold them. */
#ifndef TESTS_SUPPORT_SCREEN_H
#define TESTS_SUPPORT_SCREEN_H

#include "tests/support/support.h"

/* For a suite whose tests call open_screen. */
void use_screen_buffer(TCase *tests);

/* At 80 by 24. The arguments are as on the command line, with spaces between: a plan, --set
 * FIELD=VALUE, both or neither. A screen that is open is closed first. */
const char *open_screen(const char *locale, const char *arguments);
/* As when the connection is lost: nothing is asked, and drafts stay. */
void close_screen(void);
void resize_screen(int columns, int rows);

/* Each word is tmux's name for a key, such as Enter or C-u, or else text. The list ends with NULL.
 */
void type_words(const char *const *words);
#define type(...) type_words((const char *const[]){__VA_ARGS__, NULL})
/* `key` is KEYS_CLICK, KEYS_WHEEL_UP or KEYS_WHEEL_DOWN. */
void use_mouse(int key, int row, int column);
/* Clicks where `text` first is on the screen. */
void click(const char *text);

/* From hold_jobs on, jobs run but the screen takes in none of their results, as if they were slow.
 * release_jobs waits for them all. */
void hold_jobs(void);
void release_jobs(void);
/* While jobs are held: draws until one of them has brought `text` to the foot. */
void await_progress(const char *text);

/* The screen's rows as lines, without the spaces at their ends. */
const char *screen_text(void);
bool has_quit(void);

struct cell_place {
    int row;
    int column;
};

/* Where `text` first is, in such lines. */
struct cell_place place_on_screen(const char *screen, const char *text);

/* Each checks the screen as it is now, and returns it. */
#define expect(text) expect_at(__FILE__, __LINE__, text, true)
#define expect_no(text) expect_at(__FILE__, __LINE__, text, false)
#define expect_both(text, beside) (expect(text), expect(beside))
const char *expect_at(const char *file, int line, const char *text, bool is_wanted);

#endif
