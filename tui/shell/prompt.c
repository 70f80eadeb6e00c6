/* The line editor at the foot of the screen. */
#include "tui/shell/prompt.h"

#include <stdlib.h>
#include <string.h>

#include "tui/shell/screen.h"

void prompt_close(struct prompt *prompt)
{
    lines_free(&prompt->choices);
    *prompt = (struct prompt){0};
}

void prompt_set_text(struct prompt *prompt, const char *text)
{
    text_copy(prompt->text, sizeof prompt->text, text);
    prompt->cursor = strlen(prompt->text);
}

void prompt_ask(struct screen *screen, struct label question, const char *offered,
                bool (*accept)(struct screen *, const char *))
{
    struct prompt prompt = {.accept = accept, .is_untouched = true, .question = question};
    prompt_set_text(&prompt, offered);
    prompt_close(&screen->prompt);
    screen->prompt = prompt;
}

void prompt_ask_key(struct screen *screen, struct label question,
                    bool (*accept)(struct screen *, const char *))
{
    prompt_ask(screen, question, "", accept);
    screen->prompt.takes_one_key = true;
}

void prompt_ask_path(struct screen *screen, struct label question, const char *offered,
                     bool (*accept)(struct screen *, const char *))
{
    prompt_ask(screen, question, offered, accept);
    prompt_offer(screen, PICK_PATH, (struct lines){0});
}

void prompt_offer(struct screen *screen, enum picking picking, struct lines choices)
{
    screen->prompt.picking = picking;
    screen->prompt.choices = choices;
    picker_refresh(&screen->prompt);
}

struct buffer prompt_expanded_path(const char *typed)
{
    const char *home = getenv("HOME");
    bool is_under_home = home && text_starts_with(typed, "~/");
    struct buffer path = {0};
    buffer_printf(&path, "%s%s", is_under_home ? home : "", typed + is_under_home);
    return path;
}

/* The answer may open another prompt, so this one is closed first. */
static void submit(struct screen *screen, const char *text)
{
    struct prompt asked = screen->prompt;
    struct buffer path = prompt_expanded_path(asked.text);
    screen->prompt = (struct prompt){0};
    if (!text)
        text = asked.picking == PICK_PATH ? buffer_text(&path) : asked.text;
    if (asked.accept(screen, text) || screen->prompt.accept)
        prompt_close(&asked);
    else
        screen->prompt = asked;
    buffer_free(&path);
}

static size_t before_cursor(const struct prompt *prompt)
{
    size_t place = prompt->cursor;
    while (place > 0 && ((unsigned char)prompt->text[--place] & 0xC0) == 0x80)
        continue;
    return place;
}

static size_t after_cursor(const struct prompt *prompt)
{
    const char *next = prompt->text + prompt->cursor;
    if (*next)
        text_next(&next);
    return (size_t)(next - prompt->text);
}

/* Puts a character, or with 0 nothing, in place of the bytes from `start` to `end`. */
static void replace(struct prompt *prompt, size_t start, size_t end, int character)
{
    struct buffer text = {0};
    buffer_add(&text, prompt->text, start);
    if (character)
        buffer_add_code_point(&text, (uint32_t)character);
    size_t cursor = text.length;
    buffer_printf(&text, "%s", prompt->text + end);
    if (text.length < sizeof prompt->text) {
        text_copy(prompt->text, sizeof prompt->text, text.bytes);
        prompt->cursor = cursor;
    }
    buffer_free(&text);
}

static void edit(struct prompt *prompt, int key)
{
    size_t length = strlen(prompt->text);
    if (key == KEYS_LEFT || key == KEYS_RIGHT)
        prompt->cursor = key == KEYS_LEFT ? before_cursor(prompt) : after_cursor(prompt);
    else if (key == KEYS_HOME || key == KEYS_CONTROL('a'))
        prompt->cursor = 0;
    else if (key == KEYS_END || key == KEYS_CONTROL('e'))
        prompt->cursor = length;
    else if (key == KEYS_BACKSPACE)
        replace(prompt, before_cursor(prompt), prompt->cursor, 0);
    else if (key == KEYS_DELETE)
        replace(prompt, prompt->cursor, after_cursor(prompt), 0);
    else if (key == KEYS_CONTROL('u'))
        replace(prompt, 0, length, 0);
    else if (key >= ' ' && key < KEYS_UP)
        replace(prompt, prompt->is_untouched ? 0 : prompt->cursor, prompt->cursor, key);
    prompt->is_untouched = false;
}

static void type(struct screen *screen, int key)
{
    struct prompt *prompt = &screen->prompt;
    edit(prompt, key);
    picker_refresh(prompt);
    if (prompt->changed)
        prompt->changed(screen, prompt->text);
}

static bool is_full(const struct prompt *prompt)
{
    enum { MAX_CHARACTER_BYTES = 4 };
    return strlen(prompt->text) + MAX_CHARACTER_BYTES >= sizeof prompt->text;
}

void prompt_take_key(struct screen *screen, int key)
{
    struct prompt *prompt = &screen->prompt;
    if (key == KEYS_ESCAPE) {
        void (*cancelled)(struct screen *) = prompt->cancelled;
        prompt_close(prompt);
        if (cancelled)
            cancelled(screen);
    } else if (prompt->takes_one_key) {
        bool is_capital = key >= 'A' && key <= 'Z';
        submit(screen, label_printf("%c", key < 0x80 ? key + is_capital * ('a' - 'A') : '?').text);
    } else if (picker_take_key(prompt, key)) {
        return;
    } else if (key == KEYS_ENTER && is_full(prompt)) {
        screen_say(screen, STYLE_ERROR,
                   "This fills the line, so its end may be cut off. Shorten it, or press Esc.");
    } else if (key == KEYS_ENTER) {
        submit(screen, NULL);
    } else {
        type(screen, key);
    }
}

static void add_key_spot(struct screen *screen, int row, int column, int width, int key)
{
    screen_add_hotspot(screen, (struct hotspot){{row, column, 1, width}, .key = key});
}

/* Both "(t)raining" and "(y/n)". */
static void offer_letters(struct screen *screen, struct area line)
{
    const char *question = screen->prompt.question.text;
    for (const char *c = question; c[0] && c[1] && c[2]; c++)
        if (strchr("(/", c[0]) && strchr(")/", c[2]))
            add_key_spot(screen, line.top, line.left + text_width(question) - text_width(c + 1),
                         (int)strcspn(c + 1, " /"), c[1]);
}

static void draw_keys(struct screen *screen, struct area *line)
{
    static const char *const tab_does[] = {
        [PICK_MANY] = "Tab Tick  ", [PICK_PATH] = "Tab Complete  "};
    const struct prompt *prompt = &screen->prompt;
    const char *const words[] = {"Esc Cancel ", prompt->takes_one_key ? NULL : "Enter OK  ",
                                 tab_does[prompt->picking]};
    static const int keys[] = {KEYS_ESCAPE, KEYS_ENTER, KEYS_TAB};
    int kept = prompt->takes_one_key ? 1 : 22;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (!words[i] || line->width < text_width(words[i]) + kept)
            return;
        struct area spot = area_cut_right(line, text_width(words[i]));
        paint_text(spot, STYLE_FAINT, words[i]);
        add_key_spot(screen, spot.top, spot.left, spot.width, keys[i]);
    }
}

void prompt_draw(struct screen *screen, struct area line)
{
    const struct prompt *prompt = &screen->prompt;
    area_cut_left(&line, 1);
    if (prompt->takes_one_key)
        offer_letters(screen, line);
    int asking = text_width(prompt->question.text) + 1;
    paint_text(area_cut_left(&line, int_min(asking, line.width - (prompt->takes_one_key ? 1 : 14))),
               STYLE_ACCENT, prompt->question.text);
    draw_keys(screen, &line);
    const char *shown = prompt->text; /* scrolled so that the cursor is in view */
    const char *cursor = prompt->text + prompt->cursor;
    int lead = text_width(shown) - text_width(cursor);
    while (shown < cursor && lead >= line.width - 1)
        lead -= text_code_point_width(text_next(&shown));
    terminal_put(line.top, line.left, int_min(text_width(shown), line.width - 1),
                 prompt->is_untouched ? STYLE_SELECTED : STYLE_PLAIN, shown);
    terminal_place_cursor(line.top, line.left + lead);
}
