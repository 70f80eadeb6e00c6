#include "tui/widgets/widgets.h"

#include <math.h>

void position_settle(struct position *position, int count, int height)
{
    position->cursor = int_max(0, int_min(position->cursor, count - 1));
    position->top =
        int_max(position->cursor - height + 1, int_min(position->top, position->cursor));
    position->top = int_max(0, int_min(position->top, count - height));
}

void page_turn(int *page, int by, int count)
{
    *page = ((*page + by) % count + count) % count;
}

void widget_pages(struct screen *screen, struct area *area, const char *const *names, int count,
                  int *current)
{
    struct area line = area_cut_top(area, 1);
    page_turn(current, 0, count);
    for (int i = 0; i < count; i++) {
        struct label name = label_printf(i == *current ? "[%s]" : " %s ", names[i]);
        struct area tab = area_cut_left(&line, text_width(name.text) + 1);
        paint_text(tab, i == *current ? STYLE_ACCENT : STYLE_PLAIN, name.text);
        screen_add_hotspot(screen, (struct hotspot){tab, .target = current, .value = i});
    }
    paint_rule(line, STYLE_FAINT);
}

void widget_scroll(struct screen *screen, struct area area, struct lines *lines)
{
    int count = (int)lines->count;
    screen->scroll_top = int_max(0, int_min(screen->scroll_top, count - area.height));
    int end = int_min(count, screen->scroll_top + area.height);
    if (count > area.height)
        screen_hint(screen, label_printf("Lines %d to %d of %d. The arrows scroll.",
                                         screen->scroll_top + 1, end, count)
                                .text);
    for (int i = screen->scroll_top; i < end; i++)
        paint_text(area_cut_top(&area, 1), lines->items[i][0] == ' ' ? STYLE_PLAIN : STYLE_STRONG,
                   lines->items[i]);
    lines_free(lines);
}
