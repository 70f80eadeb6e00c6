#include "tui/shell/screen.h"

#include <stdio.h>
#include <string.h>

#include "report/describe/describe.h"

void screen_open(struct screen *screen, const struct view *view)
{
    screen->view = view;
    screen->scroll_top = 0;
    screen->seeking = NULL;
    if (view->enter)
        view->enter(screen);
}

struct listing *screen_listing(struct screen *screen)
{
    return screen->view->listing ? screen->view->listing(screen) : NULL;
}

struct form *screen_form(struct screen *screen)
{
    return screen->view->form ? screen->view->form(screen) : NULL;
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

bool screen_has_own_store(struct screen *screen)
{
    if (screen->app->pack)
        screen_say(screen, STYLE_CAUTION,
                   "Not in a packed plan. Q leaves it; i under 8 Plans takes it into your store.");
    return !screen->app->pack;
}

bool screen_is_ranking(const struct screen *screen)
{
    return screen->result->ranking.is_pending;
}

bool screen_require_final(struct screen *screen)
{
    if (!screen->is_final)
        screen_say(screen, STYLE_CAUTION, "The ranking is not final yet. Try again in a moment.");
    return screen->is_final;
}

const char *screen_unless_ranking(const struct screen *screen, const char *words)
{
    if (screen->ranking_fault.text[0])
        return screen->ranking_fault.text;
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

uint64_t option_identity(const struct option *option)
{
    enum { PRODUCT_BITS = 52 };
    if (option->is_best_use && option->lead->id > 0)
        return (uint64_t)option->lead->id;
    struct key key = {0};
    option_key_product(option, &key);
    key_add_number(&key, option->strategy);
    key_add_number(&key, option->strategy == STRATEGY_SINGLE ? 0 : option->provider_count);
    /* Rows that have one lead may differ only in these. Other needs go when they are accepted, and
     * a simple option should keep its mark then. */
    key_add_number(&key, option->strategy >= STRATEGY_SPLIT
                             ? option->needs
                             : option->needs & 1U << NEED_MORE_PROVIDERS);
    uint64_t hash = hash_bytes(HASH_SEED, key.bytes, key.length);
    key_free(&key);
    return UINT64_C(1) << PRODUCT_BITS | (hash & ((UINT64_C(1) << PRODUCT_BITS) - 1));
}

bool marks_have(const struct marks *marks, uint64_t identity)
{
    for (int i = 0; i < marks->count; i++)
        if (marks->identities[i] == identity)
            return true;
    return false;
}

/* False if it is there already, or there is no room. */
static bool marks_add(struct marks *marks, uint64_t identity)
{
    if (marks->count == MAX_MARKS || marks_have(marks, identity))
        return false;
    marks->identities[marks->count++] = identity;
    return true;
}

void screen_mark_quote(struct screen *screen, int id)
{
    marks_add(&screen->marks, (uint64_t)id);
}

int screen_marked(const struct screen *screen, const struct option *out[MAX_MARKS])
{
    const struct ranking *ranking = &screen->result->ranking;
    struct marks seen = {0};
    for (size_t i = 0; i < ranking->options.count && seen.count < screen->marks.count; i++) {
        uint64_t identity = option_identity(&ranking->options.items[i]);
        if (marks_have(&screen->marks, identity) && marks_add(&seen, identity))
            out[seen.count - 1] = &ranking->options.items[i];
    }
    return seen.count;
}

bool screen_is_marked(const struct screen *screen, const struct option *option)
{
    return marks_have(&screen->marks, option_identity(option));
}

/* Marks on options that an edit has taken out of the ranking go too. */
void screen_toggle_mark(struct screen *screen, const struct option *option)
{
    const struct option *marked[MAX_MARKS];
    int count = screen_marked(screen, marked);
    bool is_new = !screen_is_marked(screen, option);
    if (is_new && count == MAX_MARKS) {
        screen_say(screen, STYLE_CAUTION, "Compare takes %d options. Take a mark off first.",
                   MAX_MARKS);
        return;
    }
    uint64_t identity = option_identity(option);
    struct marks kept = {0};
    for (int i = 0; i < count; i++)
        if (option_identity(marked[i]) != identity)
            marks_add(&kept, option_identity(marked[i]));
    if (is_new)
        marks_add(&kept, identity);
    screen->marks = kept;
    screen_say(screen, STYLE_PLAIN, "%s marked.%s", number_of(kept.count, "option").text,
               kept.count > 1 ? " 3 compares them." : "");
}
