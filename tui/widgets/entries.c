#include "tui/widgets/entries.h"

enum { NARROW_BOX = 34, WIDE_BOX = 48 };

void entries_draw(struct screen *screen, struct area *area, const char *title,
                  const struct entry *entries, int count, struct position *position)
{
    struct area box = area_cut_left(area, int_max(NARROW_BOX, int_min(WIDE_BOX, area->width / 3)));
    struct area inside = paint_box(box, STYLE_ACCENT, title);
    area_cut_left(area, 1);
    position_settle(position, count, int_max(1, inside.height));
    if (position->top + inside.height < count)
        terminal_append(box.top + box.height - 1, box.left + 2, STYLE_FAINT,
                        label_printf(" %d more ", count - position->top - inside.height).text);
    for (int i = position->top; i < count && inside.height > 0; i++) {
        const struct entry *entry = &entries[i];
        struct area line = area_cut_top(&inside, 1);
        enum style style = entry->value ? STYLE_PLAIN : STYLE_ACCENT;
        if (i == position->cursor || entry->is_wrong)
            style = i == position->cursor ? STYLE_SELECTED : STYLE_ERROR;
        screen_add_hotspot(screen, (struct hotspot){line, .target = &position->cursor, .value = i,
                                                    .key = KEYS_ENTER});
        paint_text(area_cut_left(&line, 1), style, entry->is_wrong ? "!" : "");
        paint_text(area_cut_right(&line, 1), style, "");
        paint_pair(line, style, entry->name, entry->value ? entry->value : "");
    }
}

void entries_page_down(struct screen *screen)
{
    screen->scroll_top += terminal_area().height / 2;
}

void entries_page_up(struct screen *screen)
{
    screen->scroll_top = int_max(0, screen->scroll_top - terminal_area().height / 2);
}
