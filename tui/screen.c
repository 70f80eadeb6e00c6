#include "tui/screen.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "report/words.h"

void screen_open(struct screen *screen, const struct view *view)
{
    screen->view = view;
    screen->scroll_top = 0;
    if (view->enter)
        view->enter(screen);
}

void screen_next_page(struct screen *screen)
{
    screen->view->turn(screen, 1);
}

void screen_previous_page(struct screen *screen)
{
    screen->view->turn(screen, -1);
}

void screen_say(struct screen *screen, enum style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(screen->message.text, sizeof screen->message.text, format, args);
    va_end(args);
    screen->message_style = style;
}

bool screen_fail(struct screen *screen, const struct error *err)
{
    screen_say(screen, STYLE_ERROR, "%s", error_describe(err).text);
    return false;
}

void screen_hint(struct screen *screen, const char *text)
{
    text_copy(screen->hint.text, sizeof screen->hint.text, text);
}

void screen_add_hotspot(struct screen *screen, struct hotspot hotspot)
{
    LIST_APPEND(&screen->hotspots, hotspot);
}

bool screen_is_ranking(const struct screen *screen)
{
    return screen->result->ranking.is_pending;
}

const char *screen_unless_ranking(const struct screen *screen, const char *words)
{
    return screen_is_ranking(screen) ? WORDS_PENDING : words;
}

const struct option *screen_option(const struct screen *screen)
{
    const struct ranking *ranking = &screen->result->ranking;
    return ranking->options.count ? &ranking->options.items[int_max(0, screen->selected_rank - 1)]
                                  : NULL;
}

void screen_choose(struct screen *screen, int rank)
{
    screen->selected_rank = rank > 1 ? rank : 0;
}

static struct label quote_identity(int id)
{
    return label_printf("quote %d", id);
}

struct label option_identity(const struct option *option)
{
    if (option->strategy == STRATEGY_SINGLE && option->lead->id > 0 &&
        !offer_is_listed(option->lead))
        return quote_identity(option->lead->id);
    struct key key = {0};
    option_key_product(option, &key);
    struct label identity = label_printf("%" PRIx64, hash_bytes(HASH_SEED, key.bytes, key.length));
    key_free(&key);
    return identity;
}

void screen_mark_quote(struct screen *screen, int id)
{
    if (screen->marks.count < MOST_MARKS)
        lines_add_once(&screen->marks, "%s", quote_identity(id).text);
}

static int mark_of(const struct screen *screen, const struct option *option)
{
    for (size_t i = 0; i < screen->marks.count; i++)
        if (text_equal(screen->marks.items[i], option_identity(option).text))
            return (int)i;
    return -1;
}

int screen_marked(const struct screen *screen, const struct option *out[MOST_MARKS])
{
    const struct ranking *ranking = &screen->result->ranking;
    struct lines seen = {0};
    int count = 0;
    for (size_t i = 0; i < ranking->options.count && count < MOST_MARKS; i++) {
        const struct option *option = &ranking->options.items[i];
        if (mark_of(screen, option) >= 0)
            lines_add_once(&seen, "%s", option_identity(option).text);
        if ((int)seen.count > count)
            out[count++] = option;
    }
    lines_free(&seen);
    return count;
}

bool screen_is_marked(const struct screen *screen, const struct option *option)
{
    return mark_of(screen, option) >= 0;
}

/* Marks on options that an edit has taken out of the ranking go too. */
void screen_toggle_mark(struct screen *screen, const struct option *option)
{
    const struct option *marked[MOST_MARKS];
    int count = screen_marked(screen, marked);
    bool is_new = !screen_is_marked(screen, option);
    if (is_new && count == MOST_MARKS) {
        screen_say(screen, STYLE_CAUTION, "Compare takes %d options. Take a mark off first.",
                   MOST_MARKS);
        return;
    }
    struct label identity = option_identity(option);
    struct lines kept = {0};
    for (int i = 0; i < count; i++)
        if (!text_equal(option_identity(marked[i]).text, identity.text))
            lines_add(&kept, "%s", option_identity(marked[i]).text);
    if (is_new)
        lines_add(&kept, "%s", identity.text);
    lines_free(&screen->marks);
    screen->marks = kept;
    screen_say(screen, STYLE_PLAIN, "%s marked.%s", number_of((double)kept.count, "option").text,
               kept.count > 1 ? " 3 compares them." : "");
}
