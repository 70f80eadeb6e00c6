#include "tui/widgets/form.h"

#include <stdlib.h>
#include <string.h>

enum { NARROW_BOX = 34, WIDE_BOX = 48 };

void form_begin(struct form *form)
{
    form->rows.count = 0;
    arena_free(&form->text);
}

void form_add(struct form *form, struct form_row row)
{
    row.name = arena_printf(&form->text, "%s", row.name);
    row.value = arena_printf(&form->text, "%s", row.value ? row.value : "");
    LIST_APPEND(&form->rows, row);
}

void form_move(struct form *form, int rows)
{
    form->position.cursor =
        int_max(0, int_min(form->position.cursor + rows, (int)form->rows.count - 1));
}

void form_free(struct form *form)
{
    free(form->rows.items);
    arena_free(&form->text);
    undo_clear(&form->typing);
    *form = (struct form){0};
}

struct area form_cut_box(struct area *area)
{
    struct area box = area_cut_left(area, int_max(NARROW_BOX, int_min(WIDE_BOX, area->width / 3)));
    area_cut_left(area, 1);
    return box;
}

/* The arrows round a value step it when clicked. */
static void offer_arrows(struct screen *screen, struct area line, const char *value)
{
    const struct glyphs *glyphs = terminal_glyphs();
    const char *more = strstr(value, glyphs->more);
    int right = line.left + line.width;
    if (!more || !text_starts_with(value, glyphs->less))
        return;
    screen_add_hotspot(screen, (struct hotspot){{line.top, right - text_width(value) - 1, 1, 2},
                                                .key = KEYS_LEFT});
    screen_add_hotspot(
        screen, (struct hotspot){{line.top, right - text_width(more), 1, 2}, .key = KEYS_RIGHT});
}

static void draw_row(const struct form_row *row, struct area line, bool has_focus)
{
    static const enum style styles[] = {
        [FORM_HEADING] = STYLE_STRONG, [FORM_ACTION] = STYLE_ACCENT};
    enum style style = row->is_wrong ? STYLE_ERROR : styles[row->kind];
    style = has_focus ? STYLE_SELECTED : style;
    if (row->kind == FORM_FIELD)
        paint_text(area_cut_left(&line, 1), style, row->is_wrong ? "!" : "");
    paint_pair(line, style, row->name, row->value);
}

void form_draw(struct screen *screen, struct form *form, struct area box, const char *title,
               const struct view *view)
{
    struct position *position = &form->position;
    int count = (int)form->rows.count;
    screen_add_hotspot(screen, (struct hotspot){box, view});
    struct area inside = paint_box(box, screen->view == view ? STYLE_ACCENT : STYLE_FAINT, title);
    position_settle(position, count, int_max(1, inside.height));
    if (position->top + inside.height < count)
        terminal_append(box.top + box.height - 1, box.left + box.width - 13, STYLE_FAINT,
                        " more below ");
    for (int i = position->top; i < count && inside.height > 0; i++) {
        const struct form_row *row = &form->rows.items[i];
        bool has_focus = screen->view == view && i == position->cursor;
        struct area line = area_cut_top(&inside, 1);
        screen_add_hotspot(
            screen,
            (struct hotspot){line, view, &position->cursor, .value = i,
                             .key = has_focus || row->kind == FORM_ACTION ? KEYS_ENTER : 0});
        draw_row(row, line, has_focus);
        if (has_focus)
            offer_arrows(screen, line, row->value);
    }
}

static void step(struct screen *screen, bool is_undo)
{
    if (!undo_step(screen, &screen_form(screen)->typing, is_undo))
        screen_say(screen, STYLE_PLAIN, "There is nothing in this form to %s.",
                   is_undo ? "undo" : "redo");
}

void form_undo(struct screen *screen)
{
    step(screen, true);
}

void form_redo(struct screen *screen)
{
    step(screen, false);
}

void form_page_down(struct screen *screen)
{
    screen->scroll_top += terminal_area().height / 2;
}

void form_page_up(struct screen *screen)
{
    screen->scroll_top = int_max(0, screen->scroll_top - terminal_area().height / 2);
}

static bool go_to_named(struct screen *screen, const char *name)
{
    struct form *form = screen_form(screen);
    for (size_t i = 0; i < form->rows.count; i++) {
        if (text_equal(form->rows.items[i].name, name)) {
            form->position.cursor = (int)i;
            return true;
        }
    }
    screen_say(screen, STYLE_CAUTION, "No row has '%s'.", name);
    return false;
}

static void find(struct screen *screen)
{
    const struct form *form = screen_form(screen);
    struct lines choices = {0};
    for (size_t i = 0; i < form->rows.count; i++)
        lines_add(&choices, "%s\t%s", form->rows.items[i].name, form->rows.items[i].value);
    prompt_ask(screen, label_printf("Find:"), "", go_to_named);
    prompt_offer(screen, PICK_ONE, choices);
}

const struct binding form_keys[] = {
    {'/', KEYS_F3, "Find", "Go to a row by its name or its value", find},
    {0},
};
