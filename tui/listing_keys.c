/* Finding, filtering and sorting in whichever listing has the focus. */
#include "tui/listing.h"

static struct listing *focused(struct screen *screen)
{
    return screen->view->listing(screen);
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
    struct listing *listing = focused(screen);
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
    if (focused(screen)->sought.text[0])
        seek_in(screen, focused(screen), direction, 1);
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
    struct listing *listing = focused(screen);
    text_copy(listing->filter.text, sizeof listing->filter.text, text);
    listing_arrange(listing);
}

static void clear_filter(struct screen *screen)
{
    filter_typed(screen, "");
}

static void filter(struct screen *screen)
{
    prompt_ask(screen, label_printf("Show rows with:"), focused(screen)->filter.text, keep);
    screen->prompt.changed = filter_typed;
    screen->prompt.cancelled = clear_filter;
}

void listing_sort_by(struct screen *screen, int column)
{
    struct listing *listing = screen->view->listing ? focused(screen) : NULL;
    if (!listing || (column && column == listing->bar_column))
        return;
    listing->is_descending = column == listing->sort_column && !listing->is_descending;
    listing->sort_column = column;
    listing_arrange(listing);
}

#define OWN_ORDER "(as listed)"

static bool sort_by_name(struct screen *screen, const char *name)
{
    const struct table *table = &focused(screen)->table;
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
    const struct listing *listing = focused(screen);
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
