#include "tui/widgets/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tui/shell/search.h"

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
    key.number = table_number(&listing->table, (size_t)row, column);
    key.is_missing = isnan(key.number);
    key.text = NULL;
    return key;
}

static int in_order(const void *left, const void *right)
{
    const struct sort_key *a = left;
    const struct sort_key *b = right;
    int order = (a->number > b->number) - (a->number < b->number);
    order = a->text ? strcasecmp(a->text, b->text) : order;
    order *= a->direction;
    if (a->is_missing != b->is_missing)
        return a->is_missing ? 1 : -1;
    return order ? order : a->row - b->row;
}

static void sort_rows(struct listing *listing)
{
    struct listing_index *index = &listing->index;
    size_t rows = listing->table.column_count ? table_rows(&listing->table) : 0;
    if (index->order.count == rows && index->sort_column == listing->sort_column &&
        index->is_descending == listing->is_descending)
        return;
    struct sort_key *keys = alloc_zeroed(rows, sizeof *keys);
    for (int row = 0; row < (int)rows; row++)
        keys[row] = listing->sort_column ? key_of(listing, row) : (struct sort_key){row};
    if (listing->sort_column)
        qsort(keys, rows, sizeof *keys, in_order);
    index->order.count = 0;
    for (size_t i = 0; i < rows; i++)
        LIST_APPEND(&index->order, keys[i].row);
    index->sort_column = listing->sort_column;
    index->is_descending = listing->is_descending;
    free(keys);
}

void listing_arrange(struct listing *listing)
{
    if (listing->is_pending)
        return;
    int row = listing_row(listing);
    struct search search = search_for(listing->filter.text);
    if (listing->sort_column > (int)listing->table.column_count)
        listing->sort_column = 0;
    sort_rows(listing);
    const struct row_numbers *order = &listing->index.order;
    bool *is_shown = alloc_zeroed(order->count, sizeof *is_shown);
    for (size_t r = 0; r < order->count; r++)
        is_shown[r] = search_finds(&search, listing->index.texts[r]);
    listing->shown.count = 0;
    for (size_t i = 0; i < order->count; i++)
        if (is_shown[order->items[i]])
            LIST_APPEND(&listing->shown, order->items[i]);
    if (!listing_go_to(listing, int_min(row, (int)order->count - 1)))
        listing->position.cursor = 0;
    free(is_shown);
    search_free(&search);
}

static void index_texts(struct listing *listing)
{
    struct table *table = &listing->table;
    struct buffer text = {0};
    listing->index.texts = arena_zeroed(&table->arena, table_rows(table), sizeof(const char *));
    for (size_t row = 0; row < table_rows(table); row++) {
        text.length = 0;
        for (size_t c = 0; c < table->column_count; c++) {
            buffer_add(&text, table_cell(table, row, c), strlen(table_cell(table, row, c)));
            buffer_add(&text, " ", 1);
        }
        search_fold(text.bytes);
        listing->index.texts[row] = arena_text(&table->arena, text.bytes, text.length);
    }
    buffer_free(&text);
}

/* Once it has a new table and its index. */
static void show_rows(struct listing *listing)
{
    if (listing->is_pending && listing->awaited_row >= 0)
        LIST_APPEND(&listing->shown, listing->awaited_row);
    listing->is_pending = false;
    listing_arrange(listing);
}

void listing_fill(struct listing *listing, struct table table)
{
    struct arena *arena = &listing->table.arena;
    table_free(&listing->table);
    listing->table = table;
    listing->looks = arena_zeroed(arena, table_rows(&table) + 1, sizeof *listing->looks);
    listing->widths = arena_zeroed(arena, table.column_count, sizeof(int));
    listing->index.widths = arena_zeroed(arena, table.column_count, sizeof(int));
    listing->index.order.count = 0;
    table_measure(&table, listing->index.widths);
    index_texts(listing);
    show_rows(listing);
}

struct listing listing_like(const struct listing *listing)
{
    return (struct listing){.sort_column = listing->sort_column,
                            .is_descending = listing->is_descending};
}

void listing_await(struct listing *listing)
{
    if (!listing->is_pending)
        listing->awaited_row = listing_row(listing);
    listing->is_pending = true;
    listing->shown.count = 0;
}

void listing_take(struct listing *listing, struct listing *made)
{
    struct listing old = *listing;
    listing->table = made->table;
    listing->looks = made->looks;
    listing->bar_column = made->bar_column;
    listing->index = made->index;
    listing->widths = made->widths;
    made->table = old.table;
    made->index = old.index;
    listing_free(made);
    show_rows(listing);
}

void listing_free(struct listing *listing)
{
    table_free(&listing->table);
    free(listing->shown.items);
    free(listing->index.order.items);
    *listing = (struct listing){0};
}

bool listing_seek(struct listing *listing, int direction, int skip)
{
    struct search search = search_for(listing->sought.text);
    int count = (int)listing->shown.count;
    bool is_found = false;
    for (int i = skip; !is_found && i < count + skip; i++) {
        int place = (listing->position.cursor + direction * i + 2 * count) % count;
        is_found = search_finds(&search, listing->index.texts[listing->shown.items[place]]);
        listing->position.cursor = is_found ? place : listing->position.cursor;
    }
    search_free(&search);
    return is_found;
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
    if (listing->is_pending)
        return (struct label){"Keys work meanwhile"};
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
    paint_text(area_cut_left(line, listing->widths[column]), style, buffer_text(&cell));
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
    if (listing->is_stale)
        style = STYLE_FAINT;
    else if (is_chosen)
        style = screen->view == view ? STYLE_SELECTED : STYLE_STRONG;
    screen_add_hotspot(screen,
                       (struct hotspot){line, view, &listing->position.cursor, .value = place,
                                        .key = style == STYLE_SELECTED ? KEYS_ENTER : 0});
    paint_text(line, style, "");
    const char *first = table_cell(&listing->table, row, 0);
    if (is_marked)
        draw_cell(listing, &line, 0, style,
                  label_printf("%s%s", terminal_glyphs()->chosen, first + (first[0] == ' ')).text);
    for (size_t c = is_marked; c < listing->table.column_count; c++)
        if (listing->widths[c])
            draw_cell(listing, &line, c,
                      (int)c + 1 == listing->bar_column && !listing->is_stale ? STYLE_SERIES
                                                                              : style,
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
        paint_text(area, STYLE_FAINT, WORDS_LISTING);
    if (area.height <= 0 || !listing->table.column_count || listing->is_pending)
        return;
    fit(screen, listing, area.width);
    screen_add_hotspot(screen, (struct hotspot){area, view});
    draw_header(screen, listing, area_cut_top(&area, 1), view);
    scroll_to_cursor(listing, area.height);
    if (!listing->shown.count && listing->filter.text[0])
        paint_text(area, STYLE_CAUTION, "Nothing matches the filter. Esc clears it.");
    for (int place = listing->position.top; place < (int)listing->shown.count && area.height > 0;
         place++) {
        if (heading_at(listing, place) && area.height > 1)
            paint_text(area_cut_top(&area, 1), STYLE_CAUTION, heading_at(listing, place));
        else if (heading_at(listing, place) && place != listing->position.cursor)
            return;
        draw_row(screen, listing, area_cut_top(&area, 1), place, view);
    }
}

bool listing_is_ready(struct screen *screen, const struct listing *listing)
{
    if (listing->is_pending)
        screen_say(screen, STYLE_CAUTION, "The list is on its way. Try again once it shows.");
    return !listing->is_pending;
}

static void seek_in(struct screen *screen, struct listing *listing, int direction, int skip)
{
    screen->seeking = listing->is_pending ? listing : NULL;
    if (!listing->is_pending && !listing_seek(listing, direction, skip))
        screen_say(screen, STYLE_CAUTION, "No row has '%s'.", listing->sought.text);
}

void listing_catch_up(struct screen *screen, struct listing *listing)
{
    if (screen->seeking == listing)
        seek_in(screen, listing, 1, 0);
}

static void seek_typed(struct screen *screen, const char *text)
{
    struct listing *listing = screen_listing(screen);
    text_copy(listing->sought.text, sizeof listing->sought.text, text);
    seek_in(screen, listing, 1, 0);
}

static bool keep(struct screen *screen, const char *text)
{
    (void)screen;
    (void)text;
    return true;
}

void listing_find(struct screen *screen)
{
    prompt_ask(screen, label_printf("Find:"), "", keep);
    screen->prompt.changed = seek_typed;
}

static void find_again(struct screen *screen, int direction)
{
    if (screen_listing(screen)->sought.text[0])
        seek_in(screen, screen_listing(screen), direction, 1);
    else
        screen_say(screen, STYLE_PLAIN, "/ starts a search, which n and N repeat.");
}

static void find_next(struct screen *screen)
{
    find_again(screen, 1);
}

static void find_previous(struct screen *screen)
{
    find_again(screen, -1);
}

static void filter_typed(struct screen *screen, const char *text)
{
    struct listing *listing = screen_listing(screen);
    text_copy(listing->filter.text, sizeof listing->filter.text, text);
    listing_arrange(listing);
}

static void clear_filter(struct screen *screen)
{
    filter_typed(screen, "");
}

static void filter(struct screen *screen)
{
    prompt_ask(screen, label_printf("Show rows with:"), screen_listing(screen)->filter.text, keep);
    screen->prompt.changed = filter_typed;
    screen->prompt.cancelled = clear_filter;
}

void listing_sort_by(struct screen *screen, int column)
{
    struct listing *listing = screen_listing(screen);
    if (!listing || (column && column == listing->bar_column))
        return;
    listing->is_descending = column == listing->sort_column && !listing->is_descending;
    listing->sort_column = column;
    listing_arrange(listing);
}

#define OWN_ORDER "(as listed)"

static bool sort_by_name(struct screen *screen, const char *name)
{
    const struct table *table = &screen_listing(screen)->table;
    int column = (int)table->column_count;
    while (column > 0 && !(name[0] && text_equal(table->columns[column - 1].name, name)))
        column--;
    bool is_known = column || !name[0] || text_equal(name, OWN_ORDER);
    if (is_known)
        listing_sort_by(screen, column);
    else
        screen_say(screen, STYLE_ERROR, "No column is called '%s'.", name);
    return is_known;
}

static void sort(struct screen *screen)
{
    const struct listing *listing = screen_listing(screen);
    const struct table *table = &listing->table;
    struct lines names = {0};
    lines_add(&names, OWN_ORDER);
    for (int c = 0; c < (int)table->column_count; c++)
        if (table->columns[c].name[0] && c + 1 != listing->bar_column)
            lines_add(&names, "%s%s", table->columns[c].name,
                      c + 1 == listing->sort_column ? "\tagain reverses it" : "");
    prompt_ask(screen, label_printf("Sort by:"),
               listing->sort_column ? table->columns[listing->sort_column - 1].name : OWN_ORDER,
               sort_by_name);
    prompt_offer(screen, PICK_ONE, names);
}

const struct binding listing_keys[] = {
    {'/', KEYS_F3, "Find", "Find a row as you type", listing_find},
    {'f', KEYS_F4, "Filter", "Show only the rows that have some words; Esc clears it", filter},
    {'s', KEYS_F6, "Sort", "Sort by a column; the same one again reverses it", sort},
    {'n', 0, NULL, "Find the next", find_next},
    {'N', 0, NULL, "Find the one before", find_previous},
    {0},
};
