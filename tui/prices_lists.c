/* The Prices view's lists, made from the catalog, the store and the ranking. */
#include <stdlib.h>

#include "app/quotes.h"
#include "app/warnings.h"
#include "report/quote_tables.h"
#include "report/standing.h"
#include "tui/prices.h"

enum { COLUMNS_AFTER_RANK = 2 };

static void forget_store(struct prices_state *state)
{
    catalog_free(&state->quotes);
    catalog_free(&state->history);
    import_log_free(&state->log);
    state->quotes = state->history = (struct catalog){0};
    state->log = (struct import_log){0};
}

struct prices_state *prices_state(struct screen *screen)
{
    if (!screen->prices)
        screen->prices = alloc_zeroed(1, sizeof *screen->prices);
    struct prices_state *state = screen->prices;
    struct error err;
    if (state->catalog_edition == screen->catalog_edition)
        return state;
    forget_store(state);
    state->catalog_edition = screen->catalog_edition;
    if (!app_load_history(screen->app, &state->history, &state->retired, &err) ||
        !app_load_quotes(screen->app, &state->quotes, &err) ||
        !app_read_imports(screen->app, &state->log, &err))
        screen_fail(screen, &err);
    return state;
}

void prices_release(struct screen *screen)
{
    struct prices_state *state = screen->prices;
    if (!state)
        return;
    for (int page = 0; page < PRICES_PAGE_COUNT; page++) {
        listing_free(&state->lists[page].listing);
        free(state->lists[page].offers);
    }
    forget_store(state);
    quote_form_free(state->form);
    importing_free(state->importing);
    updating_free(state->updating);
    free(state);
}

void prices_outdate(struct screen *screen)
{
    for (int page = 0; page < PRICES_PAGE_COUNT; page++)
        prices_state(screen)->lists[page].edition = 0;
}

struct price_view prices_view_of(struct screen *screen, bool for_people)
{
    const char *chip = prices_state(screen)->chip.text;
    return (struct price_view){&screen->app->catalog, screen->app->today, for_people,
                               .filter.chip = chip[0] ? chip : NULL};
}

static void add_standing(struct table *table, const struct ranking *ranking,
                         const struct option *option)
{
    int64_t best = option ? ranking->options.items->totals.present_value_cents : 0;
    table_add(table, option ? label_printf("%d", option->rank).text : "");
    table_add(table, option ? money_cents_compact(option->totals.total_cents).text : "");
    if (best > 0 && option->rank > 1)
        table_addf(table, "%+.0f%%",
                   100 * ((double)option->totals.present_value_cents / (double)best - 1));
    else
        table_add(table, "");
}

static bool is_doubtful(const struct screen *screen, const struct offer *offer)
{
    struct lines warnings = {0};
    warnings_of_price(screen->app, offer, &warnings);
    bool any = warnings.count > 0;
    lines_free(&warnings);
    return any;
}

/* Frees `plain`, which has a row for each offer. Quotes keep their totals longest, and list prices
 * their ages. */
static struct table with_standings(const struct screen *screen, struct table plain,
                                   const struct offer *const *offers, bool are_quotes)
{
    const struct table_column more[] = {{"Days old", true, .drop_order = are_quotes ? 7 : 0},
                                        {"From", .drop_order = are_quotes ? 9 : 3},
                                        {"Rank", true, .drop_order = are_quotes ? 0 : 1},
                                        {"Total", true, .drop_order = are_quotes ? 0 : 5},
                                        {"v. best", true, .drop_order = are_quotes ? 0 : 6}};
    LIST_OF(table_column) columns = {0};
    LIST_APPEND(&columns, (struct table_column)TEXT_COLUMN(" "));
    for (size_t c = 0; c < plain.column_count; c++) {
        struct table_column column = plain.columns[c];
        column.drop_order += 4 * text_equal(column.name, "As of");
        column.drop_order += 2 * text_equal(column.name, "Instance");
        LIST_APPEND(&columns, column);
    }
    for (size_t c = 0; c < COUNT_OF(more); c++)
        LIST_APPEND(&columns, more[c]);
    struct table table = table_new(plain.name, columns.items, columns.count);
    struct standings standings = standings_of(&screen->result->ranking);
    for (size_t row = 0; row < table_rows(&plain); row++) {
        const struct offer *offer = offers[row];
        const struct option *option = standings_find(&standings, offer);
        table_addf(&table, "%s%s",
                   option && screen_is_marked(screen, option) ? terminal_glyphs()->chosen : " ",
                   is_doubtful(screen, offer) ? "!" : "");
        for (size_t c = 0; c < plain.column_count; c++)
            table_add(&table, table_cell(&plain, row, c));
        table_addf(&table, "%d", screen->app->today.day - offer->as_of.day);
        table_add(&table, origin_names[offer->origin]);
        add_standing(&table, &screen->result->ranking, option);
    }
    standings_free(&standings);
    free(columns.items);
    table_free(&plain);
    return table;
}

static struct table list_prices(struct screen *screen, struct prices_list *list)
{
    struct price_view view = prices_view_of(screen, true);
    size_t count;
    list->offers = prices_in_order(&view, &count);
    struct table table =
        with_standings(screen, offers_table(&view, list->offers, count), list->offers, false);
    if (!list->listing.table.column_count)
        list->listing.sort_column = (int)table.column_count - COLUMNS_AFTER_RANK;
    return table;
}

static struct table list_quotes(struct screen *screen, struct prices_list *list)
{
    const struct catalog *quotes = &screen->prices->quotes;
    list->offers = alloc_zeroed(quotes->offers.count, sizeof(const struct offer *));
    for (size_t i = 0; i < quotes->offers.count; i++)
        list->offers[i] = &quotes->offers.items[i];
    struct quote_view view = {&screen->app->catalog, screen->app->today, list->offers,
                              quotes->offers.count};
    return with_standings(screen, quotes_list(&view), list->offers, true);
}

static struct table list_history(struct screen *screen, struct prices_list *list)
{
    struct price_view view = prices_view_of(screen, true);
    (void)list;
    return price_history_table(&view, &screen->prices->history, screen->prices->retired);
}

static struct table list_imports(struct screen *screen, struct prices_list *list)
{
    (void)list;
    return imports_table(&screen->prices->log);
}

struct prices_list *prices_list(struct screen *screen)
{
    static struct table (*const makers[PRICES_PAGE_COUNT])(
        struct screen *, struct prices_list *) = {list_prices, list_quotes, list_history,
                                                  list_imports};
    struct prices_state *state = prices_state(screen);
    struct prices_list *list = &state->lists[state->page];
    if (list->edition == screen->edition)
        return list;
    free(list->offers);
    list->offers = NULL;
    listing_fill(&list->listing, makers[state->page](screen, list));
    for (size_t row = 0; list->offers && row < table_rows(&list->listing.table); row++)
        if (text_ends_with(table_cell(&list->listing.table, row, 0), "!"))
            list->listing.looks[row].style = STYLE_CAUTION;
    list->edition = screen->edition;
    return list;
}

const struct offer *prices_offer(struct screen *screen)
{
    const struct prices_list *list = prices_list(screen);
    int row = listing_row(&list->listing);
    return list->offers && row >= 0 ? list->offers[row] : NULL;
}

const struct offer **prices_shown(struct screen *screen, size_t *count)
{
    const struct prices_list *list = prices_list(screen);
    *count = list->offers ? list->listing.shown.count : 0;
    const struct offer **offers = alloc_zeroed(*count, sizeof(const struct offer *));
    for (size_t i = 0; i < *count; i++)
        offers[i] = list->offers[list->listing.shown.items[i]];
    return offers;
}

static struct prices_list *open_unfiltered(struct screen *screen, enum prices_page page)
{
    screen->prices->page = (int)page;
    screen->prices->lists[page].listing.filter.text[0] = '\0';
    screen_open(screen, &prices_view);
    return prices_list(screen);
}

void prices_show_chip(struct screen *screen, const char *chip)
{
    prices_state(screen)->chip = label_printf("%s", chip);
    open_unfiltered(screen, PRICES_LIST)->listing.position.cursor = 0;
}

const struct offer *prices_show_quote(struct screen *screen, int id)
{
    const struct catalog *quotes = &prices_state(screen)->quotes;
    struct prices_list *list = open_unfiltered(screen, PRICES_QUOTES);
    for (size_t i = 0; i < quotes->offers.count; i++)
        if (quotes->offers.items[i].id == id && listing_go_to(&list->listing, (int)i))
            return &quotes->offers.items[i];
    return NULL;
}
