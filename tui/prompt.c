/* The line editor at the foot of the screen. */
#include <string.h>

#include "tui/screen.h"

#define CONTROL(letter) ((letter) - 'a' + 1)

void prompt_ask(struct screen *screen, struct label question, const char *offered,
                bool (*accept)(struct screen *, const char *))
{
    struct prompt prompt = {.accept = accept, .is_untouched = true, .question = question};
    text_copy(prompt.text, sizeof prompt.text, offered);
    prompt.cursor = strlen(prompt.text);
    screen->prompt = prompt;
}

void prompt_ask_key(struct screen *screen, struct label question,
                    bool (*accept)(struct screen *, const char *))
{
    screen->prompt = (struct prompt){.accept = accept, .takes_one_key = true, .question = question};
}

/* The answer may open another prompt, so this one is closed first. */
static void submit(struct screen *screen, const char *text)
{
    struct prompt asked = screen->prompt;
    screen->prompt.accept = NULL;
    if (!asked.accept(screen, text ? text : asked.text))
        screen->prompt = asked;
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
    else if (key == KEYS_HOME || key == CONTROL('a'))
        prompt->cursor = 0;
    else if (key == KEYS_END || key == CONTROL('e'))
        prompt->cursor = length;
    else if (key == KEYS_BACKSPACE)
        replace(prompt, before_cursor(prompt), prompt->cursor, 0);
    else if (key == KEYS_DELETE)
        replace(prompt, prompt->cursor, after_cursor(prompt), 0);
    else if (key == CONTROL('u'))
        replace(prompt, 0, length, 0);
    else if (key >= ' ' && key < KEYS_UP)
        replace(prompt, prompt->is_untouched ? 0 : prompt->cursor, prompt->cursor, key);
    prompt->is_untouched = false;
}

void prompt_take_key(struct screen *screen, int key)
{
    if (key == KEYS_ESCAPE) {
        screen->prompt.accept = NULL;
        screen->quits_after_save = false;
    } else if (screen->prompt.takes_one_key) {
        submit(screen, label_printf("%c", key < 0x80 ? key | 0x20 : '?').text);
    } else if (key == KEYS_ENTER) {
        submit(screen, NULL);
    } else {
        edit(&screen->prompt, key);
    }
}

void prompt_draw(const struct screen *screen, int row, int width)
{
    const struct prompt *prompt = &screen->prompt;
    const char *keys = prompt->takes_one_key ? "Esc Cancel " : "Enter OK  Esc Cancel ";
    int end = width - text_width(keys) - 1;
    int column = terminal_append(row, 1, STYLE_ACCENT, prompt->question.text) + 1;
    if (column < end)
        terminal_append(row, end + 1, STYLE_FAINT, keys);
    const char *shown = prompt->text; /* scrolled so that the cursor is in view */
    const char *cursor = prompt->text + prompt->cursor;
    int lead = text_width(shown) - text_width(cursor);
    while (shown < cursor && column + lead >= end)
        lead -= text_code_point_width(text_next(&shown));
    terminal_put(row, column, int_min(text_width(shown), end - column),
                 prompt->is_untouched ? STYLE_SELECTED : STYLE_PLAIN, shown);
    terminal_place_cursor(row, int_min(column + lead, width - 1));
}
