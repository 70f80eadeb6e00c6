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
    for (size_t i = 0; screen->selected && i < ranking->options.count; i++)
        if (ranking->options.items[i].lead == screen->selected)
            return &ranking->options.items[i];
    return ranking->options.count ? &ranking->options.items[0] : NULL;
}

bool screen_apply(struct screen *screen, const struct scenario *scenario)
{
    struct error err;
    struct result *result = app_rank(screen->app, scenario, screen->list_all, &err);
    if (!result) {
        screen_say(screen, STYLE_ERROR, "%s", err.cause);
        return false;
    }
    result_free(screen->result);
    screen->result = result;
    screen->is_changed = true;
    if (result->plan.warnings.count)
        screen_say(screen, STYLE_CAUTION, "Note: %s", result->plan.warnings.items[0]);
    return true;
}
