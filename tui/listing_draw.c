/* Drawing a listing. */
#include <string.h>

#include "tui/listing.h"

static const char *heading_at(const struct listing *listing, int place)
{
    return listing->sort_column || listing->filter.text[0]
               ? NULL
               : listing->looks[listing->shown.items[place]].heading;
}

static void draw_cell(const struct listing *listing, struct area *line, size_t column,
                      enum style style, const char *text)
{
    struct buffer cell = {0};
    table_pad_cell(&cell, text, listing->widths[column], listing->table.columns[column].is_number);
    widget_text(area_cut_left(line, listing->widths[column]), style, buffer_text(&cell));
    area_cut_left(line, listing->gap);
    buffer_free(&cell);
}

/* The sort mark goes in the gap after its column, for which the fit keeps a cell. */
static void draw_header(struct screen *screen, const struct listing *listing, struct area line,
                        const struct view *view)
{
    const struct glyphs *glyphs = terminal_glyphs();
    for (size_t c = 0; c < listing->table.column_count; c++) {
        if (!listing->widths[c])
            continue;
        const struct table_column *column = &listing->table.columns[c];
        struct area spot = {line.top, line.left, 1, listing->widths[c]};
        int end = column->is_number ? spot.width : int_min(spot.width, text_width(column->name));
        screen_add_hotspot(
            screen, (struct hotspot){spot, view, .click = listing_sort_by, .value = (int)c + 1});
        draw_cell(listing, &line, c, screen->view == view ? STYLE_ACCENT : STYLE_STRONG,
                  column->name);
        if ((int)c + 1 == listing->sort_column)
            terminal_put(spot.top, spot.left + end, 1, STYLE_STRONG,
                         listing->is_descending ? glyphs->falling : glyphs->rising);
    }
}

static void draw_row(struct screen *screen, struct listing *listing, struct area line, int place,
                     const struct view *view)
{
    size_t row = (size_t)listing->shown.items[place];
    bool is_chosen = place == listing->position.cursor;
    bool is_marked = marks_have(&screen->marks, listing->looks[row].option);
    enum style style = listing->looks[row].style;
    if (is_marked && style == STYLE_PLAIN)
        style = STYLE_ACCENT;
    if (is_chosen)
        style = screen->view == view ? STYLE_SELECTED : STYLE_STRONG;
    screen_add_hotspot(screen,
                       (struct hotspot){line, view, &listing->position.cursor, .value = place,
                                        .key = style == STYLE_SELECTED ? KEYS_ENTER : 0});
    widget_text(line, style, "");
    const char *first = table_cell(&listing->table, row, 0);
    if (is_marked)
        draw_cell(listing, &line, 0, style,
                  label_printf("%s%s", terminal_glyphs()->chosen, first + (first[0] == ' ')).text);
    for (size_t c = is_marked; c < listing->table.column_count; c++)
        if (listing->widths[c])
            draw_cell(listing, &line, c, (int)c + 1 == listing->bar_column ? STYLE_SERIES : style,
                      table_cell(&listing->table, row, c));
}

static void scroll_to_cursor(struct listing *listing, int height)
{
    struct position *position = &listing->position;
    position_settle(position, (int)listing->shown.count, int_max(1, height));
    int rows = 0;
    for (int place = position->top; listing->shown.count && place <= position->cursor; place++)
        rows += 1 + (heading_at(listing, place) != NULL);
    while (rows > height && position->top < position->cursor)
        rows -= 1 + (heading_at(listing, position->top++) != NULL);
}

/* A mark goes before a number, or in the space that starts any other first cell. */
static void fit(const struct screen *screen, struct listing *listing, int width)
{
    memcpy(listing->widths, listing->index.widths, listing->table.column_count * sizeof(int));
    listing->widths[0] +=
        screen->marks.count && listing->looks->option && listing->table.columns->is_number;
    listing->gap = table_fit(&listing->table, width - (listing->sort_column > 0), listing->widths);
}

void listing_draw(struct screen *screen, struct listing *listing, struct area area,
                  const struct view *view)
{
    if (listing->is_pending)
        widget_text(area, STYLE_FAINT, WORDS_LISTING);
    if (area.height <= 0 || !listing->table.column_count || listing->is_pending)
        return;
    fit(screen, listing, area.width);
    screen_add_hotspot(screen, (struct hotspot){area, view});
    draw_header(screen, listing, area_cut_top(&area, 1), view);
    scroll_to_cursor(listing, area.height);
    if (!listing->shown.count && listing->filter.text[0])
        widget_text(area, STYLE_CAUTION, "Nothing matches the filter. Esc clears it.");
    for (int place = listing->position.top; place < (int)listing->shown.count && area.height > 0;
         place++) {
        if (heading_at(listing, place) && area.height > 1)
            widget_text(area_cut_top(&area, 1), STYLE_CAUTION, heading_at(listing, place));
        else if (heading_at(listing, place) && place != listing->position.cursor)
            return;
        draw_row(screen, listing, area_cut_top(&area, 1), place, view);
    }
}
