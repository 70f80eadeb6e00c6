/* A listing's rows: which are shown, in what order, and drawing them. */
#include "tui/listing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct sort_key {
    int row;
    int direction;
    bool is_missing;
    double number;
    const char *text;
};

static struct sort_key key_of(const struct listing *listing, int row)
{
    size_t column = (size_t)listing->sort_column - 1;
    const char *cell = table_cell(&listing->table, (size_t)row, column);
    struct sort_key key = {row, listing->is_descending ? -1 : 1, !cell[0], 0, cell};
    if (!listing->table.columns[column].is_number)
        return key;
    const char *start = cell + strcspn(cell, "-0123456789"); /* the first figure of "~$2-3 x" */
    int length = *start ? 1 + (int)strspn(start + 1, "$0123456789.,kMBT%") : 0;
    struct decimal decimal;
    struct error err;
    key.is_missing =
        !decimal_parse(label_printf("%.*s", length, start).text, DECIMAL_POINT, &decimal, &err);
    key.number = key.is_missing ? 0 : decimal_value(decimal);
    key.text = "";
    return key;
}

static int in_order(const void *left, const void *right)
{
    const struct sort_key *a = left;
    const struct sort_key *b = right;
    int order = (a->number > b->number) - (a->number < b->number);
    order = order ? order : strcasecmp(a->text, b->text);
    order *= a->direction;
    if (a->is_missing != b->is_missing)
        return a->is_missing ? 1 : -1;
    return order ? order : a->row - b->row;
}

static void sort_rows(struct listing *listing)
{
    struct sort_key *keys = alloc_zeroed(listing->shown.count, sizeof *keys);
    for (size_t i = 0; i < listing->shown.count; i++)
        keys[i] = key_of(listing, listing->shown.items[i]);
    qsort(keys, listing->shown.count, sizeof *keys, in_order);
    for (size_t i = 0; i < listing->shown.count; i++)
        listing->shown.items[i] = keys[i].row;
    free(keys);
}

bool listing_row_has(const struct listing *listing, int row, const char *words)
{
    struct buffer text = {0};
    for (size_t c = 0; words[0] && c < listing->table.column_count; c++)
        buffer_join(&text, " ", table_cell(&listing->table, (size_t)row, c));
    bool has = words_are_in(words, buffer_text(&text));
    buffer_free(&text);
    return has;
}

void listing_arrange(struct listing *listing)
{
    int row = listing_row(listing);
    int rows = listing->table.column_count ? (int)table_rows(&listing->table) : 0;
    listing->shown.count = 0;
    for (int r = 0; r < rows; r++)
        if (listing_row_has(listing, r, listing->filter.text))
            LIST_APPEND(&listing->shown, r);
    if (listing->sort_column > (int)listing->table.column_count)
        listing->sort_column = 0;
    if (listing->sort_column && listing->shown.count)
        sort_rows(listing);
    if (!listing_go_to(listing, int_min(row, rows - 1)))
        listing->position.cursor = 0;
    listing->fitted_width = 0;
}

void listing_fill(struct listing *listing, struct table table)
{
    table_free(&listing->table);
    listing->table = table;
    listing->looks =
        arena_zeroed(&listing->table.arena, table_rows(&table) + 1, sizeof *listing->looks);
    listing->widths = arena_zeroed(&listing->table.arena, table.column_count, sizeof(int));
    listing_arrange(listing);
}

void listing_free(struct listing *listing)
{
    table_free(&listing->table);
    free(listing->shown.items);
    *listing = (struct listing){0};
}

int listing_row(const struct listing *listing)
{
    int last = (int)listing->shown.count - 1;
    return last < 0 ? -1 : listing->shown.items[int_min(listing->position.cursor, last)];
}

bool listing_go_to(struct listing *listing, int row)
{
    for (size_t i = 0; i < listing->shown.count; i++) {
        if (listing->shown.items[i] == row) {
            listing->position.cursor = (int)i;
            return true;
        }
    }
    return false;
}

void listing_move(struct listing *listing, int rows)
{
    listing->position.cursor =
        int_max(0, int_min(listing->position.cursor + rows, (int)listing->shown.count - 1));
}

struct label listing_status(const struct listing *listing)
{
    struct label place = label_printf(
        "%d of %zu", listing->shown.count ? listing->position.cursor + 1 : 0, listing->shown.count);
    const char *filter = listing->filter.text;
    return filter[0] ? label_printf("%.24s with '%.*s' (Esc clears)", place.text,
                                    (int)text_fit(filter, 12), filter)
                     : place;
}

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
    enum style style = listing->looks[row].style;
    if (is_chosen)
        style = screen->view == view ? STYLE_SELECTED : STYLE_STRONG;
    screen_add_hotspot(screen,
                       (struct hotspot){line, view, &listing->position.cursor, .value = place,
                                        .key = style == STYLE_SELECTED ? KEYS_ENTER : 0});
    widget_text(line, style, "");
    for (size_t c = 0; c < listing->table.column_count; c++)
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

void listing_draw(struct screen *screen, struct listing *listing, struct area area,
                  const struct view *view)
{
    if (area.height <= 0 || !listing->table.column_count)
        return;
    if (listing->fitted_width != area.width)
        listing->gap =
            table_fit(&listing->table, area.width - (listing->sort_column > 0), listing->widths);
    listing->fitted_width = area.width;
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
