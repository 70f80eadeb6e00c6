/* A listing's rows: which are shown, and in what order. */
#include "tui/listing.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "tui/search.h"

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
    struct label figure;
    text_copy(figure.text, (size_t)int_min(length + 1, (int)sizeof figure.text), start);
    key.is_missing = !length || !decimal_parse(figure.text, DECIMAL_POINT, &decimal, &err);
    key.number = key.is_missing ? 0 : decimal_value(decimal);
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
