#include "tests/support/screen.h"

#include <curses.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <unistd.h>

#include "tui/tui.h"

static struct {
    struct app app;
    struct tui *tui; /* NULL while no screen is open */
    bool holds_jobs;
    bool has_quit;
} planner;

static const struct {
    const char *name;
    int key;
} named_keys[] = {{"Up", KEYS_UP},
                  {"Down", KEYS_DOWN},
                  {"Left", KEYS_LEFT},
                  {"Right", KEYS_RIGHT},
                  {"Home", KEYS_HOME},
                  {"End", KEYS_END},
                  {"PPage", KEYS_PAGE_UP},
                  {"NPage", KEYS_PAGE_DOWN},
                  {"Enter", KEYS_ENTER},
                  {"Tab", KEYS_TAB},
                  {"BTab", KEYS_BACK_TAB},
                  {"Escape", KEYS_ESCAPE},
                  {"BSpace", KEYS_BACKSPACE},
                  {"DC", KEYS_DELETE},
                  {"Space", ' '},
                  {"F3", KEYS_F3},
                  {"F4", KEYS_F4},
                  {"F6", KEYS_F6},
                  {"C-u", KEYS_CONTROL('u')}};

static void settle(void)
{
    for (;;) {
        if (!planner.holds_jobs)
            tui_collect(planner.tui);
        tui_draw(planner.tui);
        if (planner.holds_jobs || !tui_is_busy(planner.tui))
            return;
        terminal_sleep(WAIT_FOR_EVER);
    }
}

/* Curses writes to standard output, which only has to take the bytes. */
static void open_terminal(const char *locale)
{
    struct error err;
    int nowhere = open("/dev/null", O_RDWR);
    ck_assert(dup2(nowhere, STDIN_FILENO) >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0);
    close(nowhere);
    ck_assert(setlocale(LC_CTYPE, locale) || setlocale(LC_CTYPE, "en_US.UTF-8"));
    setenv("TERM", "xterm", 1);
    ck_assert_msg(terminal_open(&err), "%s", err.cause);
    resizeterm(24, 80);
}

static struct tui_start start_from(const char *arguments)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    struct tui_start start = {.uses_mouse = true};
    struct lines changes = {0};
    struct error err;
    const char *name = NULL;
    for (size_t length; *(arguments += strspn(arguments, " ")); arguments += length) {
        length = strcspn(arguments, " ");
        const char *word = keep("%.*s", (int)length, arguments);
        if (strchr(word, '='))
            lines_add(&changes, "%s", word);
        else if (!text_equal(word, "--set"))
            name = word;
    }
    if (app_open(&planner.app, NULL, NULL, &err) &&
        plans_load_changed(&planner.app, name, texts_of_lines(&changes), scenario, &start.location,
                           &err))
        start.result = app_rank(&planner.app, scenario, RANK_BEST, &err);
    ck_assert_msg(start.result, "%s", error_describe(&err).text);
    start.was_named = name != NULL;
    lines_free(&changes);
    free(scenario);
    return start;
}

const char *open_screen(const char *locale, const char *arguments)
{
    close_screen();
    struct tui_start start = start_from(arguments);
    open_terminal(locale);
    planner.tui = tui_open(&planner.app, &start);
    planner.holds_jobs = planner.has_quit = false;
    settle();
    return screen_text();
}

void close_screen(void)
{
    if (!planner.tui)
        return;
    terminal_close();
    tui_close(planner.tui);
    app_close(&planner.app);
    planner.tui = NULL;
}

void use_screen_buffer(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, close_screen);
}

void resize_screen(int columns, int rows)
{
    resizeterm(rows, columns);
    settle();
}

static void send_event(struct event event)
{
    ck_assert_msg(planner.tui, "the screen has closed");
    planner.has_quit = !tui_take(planner.tui, event);
    if (planner.has_quit)
        close_screen();
    else
        settle();
}

void type_words(const char *const *words)
{
    for (; *words; words++) {
        size_t named = 0;
        while (named < COUNT_OF(named_keys) && !text_equal(named_keys[named].name, *words))
            named++;
        if (named < COUNT_OF(named_keys))
            send_event((struct event){named_keys[named].key});
        else
            for (const char *text = *words; *text;)
                send_event((struct event){(int)text_next(&text)});
    }
}

void use_mouse(int key, int row, int column)
{
    send_event((struct event){key, row, column});
}

void click(const char *text)
{
    const char *screen = expect(text);
    struct cell_place place = place_on_screen(screen, text);
    use_mouse(KEYS_CLICK, place.row, place.column);
}

void hold_jobs(void)
{
    planner.holds_jobs = true;
}

void release_jobs(void)
{
    planner.holds_jobs = false;
    settle();
}

void await_progress(const char *text)
{
    enum { TRIES = 4000, PAUSE_MS = 10 };
    for (int tries = 0; tries < TRIES && !strstr(screen_text(), text); tries++) {
        poll(NULL, 0, PAUSE_MS);
        settle();
    }
    expect(text);
}

const char *screen_text(void)
{
    enum { WIDEST_ROW = 1024 };
    struct buffer text = {0};
    ck_assert_msg(planner.tui, "the screen has closed");
    terminal_end_frame();
    for (int row = 0; row < LINES; row++) {
        wchar_t characters[WIDEST_ROW] = {0};
        mvinnwstr(row, 0, characters, WIDEST_ROW - 1);
        size_t length = wcslen(characters);
        while (length && characters[length - 1] == L' ')
            length--;
        for (size_t i = 0; i < length; i++)
            buffer_add_code_point(&text, (uint32_t)characters[i]);
        buffer_printf(&text, "\n");
    }
    const char *kept = keep_copy(buffer_text(&text));
    buffer_free(&text);
    return kept;
}

bool has_quit(void)
{
    return planner.has_quit;
}

const char *expect_at(const char *file, int line, const char *text, bool is_wanted)
{
    const char *screen = screen_text();
    ck_assert_msg((strstr(screen, text) != NULL) == is_wanted, "%s:%d: '%s' is %son:\n%s", file,
                  line, text, is_wanted ? "not " : "", screen);
    return screen;
}

struct cell_place place_on_screen(const char *screen, const char *text)
{
    const char *found = strstr(screen, text);
    struct cell_place place = {0};
    ck_assert_ptr_nonnull(found);
    for (const char *end; (end = strchr(screen, '\n')) && end < found; place.row++)
        screen = end + 1;
    place.column = text_width(keep("%.*s", (int)(found - screen), screen));
    return place;
}
