#include "tui/screen.h"

#include <stdio.h>

void position_settle(struct position *position, int count, int height)
{
    position->cursor = int_max(0, int_min(position->cursor, count - 1));
    position->top =
        int_max(position->cursor - height + 1, int_min(position->top, position->cursor));
    position->top = int_max(0, int_min(position->top, count - height));
}

void screen_open(struct screen *screen, const struct view *view)
{
    screen->view = view;
    screen->page_top = 0;
}

void screen_say(struct screen *screen, enum style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(screen->message.text, sizeof screen->message.text, format, args);
    va_end(args);
    screen->message_style = style;
}

void screen_hint(struct screen *screen, const char *text)
{
    text_copy(screen->hint.text, sizeof screen->hint.text, text);
}

const struct option *screen_option(const struct screen *screen)
{
    const struct ranking *ranking = &screen->result->ranking;
    return ranking->options.count ? &ranking->options.items[int_max(0, screen->selected_rank - 1)]
                                  : NULL;
}

/* The first place is kept whatever holds it. Any other choice follows its product. */
static int follow_choice(const struct screen *screen, const struct ranking *ranking)
{
    const struct option *chosen = screen->selected_rank ? screen_option(screen) : NULL;
    int rank = 0;
    for (size_t i = ranking->options.count; chosen && i-- > 0;) {
        const struct option *option = &ranking->options.items[i];
        if (option->lead == chosen->lead && option->strategy == chosen->strategy)
            return option->rank;
        rank = option_same_product(option, chosen) ? option->rank : rank;
    }
    return rank;
}

bool screen_apply(struct screen *screen, const struct scenario *scenario)
{
    struct error err;
    struct result *result =
        app_rank(screen->app, scenario, screen->list_all ? RANK_ALL : RANK_BEST, &err);
    if (!result) {
        screen_say(screen, STYLE_ERROR, "%s", err.cause);
        return false;
    }
    screen->selected_rank = follow_choice(screen, &result->ranking);
    result_free(screen->result);
    screen->result = result;
    screen->is_changed = true;
    if (result->plan.warnings.count)
        screen_say(screen, STYLE_CAUTION, "Note: %s", result->plan.warnings.items[0]);
    return true;
}
