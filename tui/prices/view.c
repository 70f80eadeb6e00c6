/* The Prices view's layout and keys. */
#include "tui/prices/view.h"

#include "app/prices/quotes.h"
#include "report/ranking/offer_rank.h"

enum { SHORT_DETAIL_ROWS = 8, TALL_DETAIL_ROWS = 12, MIN_TERMS_ROWS = 16 };

static const char *const page_names[PRICES_PAGE_COUNT] = {"All prices", "Your quotes", "History",
                                                          "Imports"};
static const struct {
    const char *keys;
    const char *when_empty;
} pages[PRICES_PAGE_COUNT] = {
    {"Enter shows all; c copies it to a quote", "No price is on file. a adds a quote."},
    {"Enter changes; c copies; d removes; v sets terms side by side",
     "You have no quotes yet. a opens a form to type one into, i imports a vendor's sheet, and t "
     "writes an empty sheet to send out."},
    {"$/hour is for a whole instance",
     "No price has changed yet. r fetches the clouds' price lists, and i imports a file."},
    {"d takes an import back", "Nothing has been imported or typed in yet."},
};

static struct listing *listing_of(struct screen *screen)
{
    return &prices_list(screen)->listing;
}

static void draw_detail(struct screen *screen, struct area area)
{
    struct lines lines = {0};
    prices_write_offer(screen, area.width, &lines);
    paint_heading(&area, "This price");
    for (size_t i = 0; i < lines.count && area.height > 0; i++) {
        const char *line = lines.items[i];
        enum style style = text_starts_with(line, " !") ? STYLE_CAUTION : STYLE_PLAIN;
        if (area.height == 1 && i + 1 < lines.count)
            paint_text(area_cut_right(&area, 10), STYLE_FAINT, " (o: more)");
        paint_text(area_cut_top(&area, 1), line[0] == ' ' ? style : STYLE_STRONG, line);
    }
    lines_free(&lines);
}

static void draw_terms(struct screen *screen, struct area area)
{
    struct lines lines = {0};
    prices_write_terms(screen, area.width, &lines);
    paint_heading(&area, lines.items[0]);
    for (size_t i = 1; i < lines.count && area.height > 0; i++)
        paint_text(area_cut_top(&area, 1), i == 1 ? STYLE_STRONG : STYLE_PLAIN, lines.items[i]);
    lines_free(&lines);
}

static void draw(struct screen *screen, struct area area)
{
    struct prices_state *state = prices_state(screen);
    area_cut_left(&area, 1);
    struct area top = {area.top, area.left, 1, area.width};
    widget_pages(screen, &area, page_names, PRICES_PAGE_COUNT, &state->page);
    if (state->chip.text[0] && (state->page == PRICES_LIST || state->page == PRICES_HISTORY)) {
        struct label only = label_printf(" %.14s only (Esc: all) ", state->chip.text);
        paint_text(area_cut_right(&top, text_width(only.text)), STYLE_CAUTION, only.text);
    }
    struct listing *listing = listing_of(screen);
    if (!listing->is_pending && !table_rows(&listing->table)) {
        area_cut_top(&area, 1);
        paint_paragraph(&area, STYLE_PLAIN, "", pages[state->page].when_empty);
        return;
    }
    if (prices_offer(screen)) {
        int min = area.height >= TALL_ROWS ? TALL_DETAIL_ROWS : SHORT_DETAIL_ROWS;
        int spare = area.height - (int)table_rows(&listing->table) - 2;
        struct area foot = area_cut_bottom(&area, int_max(min, spare));
        if (state->page == PRICES_QUOTES && foot.height >= min + MIN_TERMS_ROWS)
            draw_terms(screen, area_cut_bottom(&foot, foot.height - min));
        draw_detail(screen, foot);
    }
    listing_draw(screen, listing, area, &prices_view);
    struct buffer hint = {0};
    buffer_printf(&hint, "%s. %s.", listing_status(listing).text, pages[state->page].keys);
    screen_hint(screen, hint.bytes);
    buffer_free(&hint);
}

static const struct offer *chosen_offer(struct screen *screen)
{
    const struct offer *offer = prices_offer(screen);
    if (!offer && prices_list_is_ready(screen))
        screen_say(screen, STYLE_PLAIN, "Choose a price or a quote first. Tab changes the page.");
    return offer;
}

/* As it was stored: without what the catalog fills in, and for a discount not one of its prices. */
static const struct offer *as_stored(struct screen *screen, const struct offer *offer)
{
    const struct offer *quote = NULL;
    struct error err;
    if (offer && offer->id > 0)
        app_find_quote(&screen->prices->records->quotes, label_printf("%d", offer->id).text, &quote,
                       &err);
    return quote;
}

static void show_offer(struct screen *screen)
{
    if (chosen_offer(screen))
        prices_show_text(screen, prices_write_offer);
}

static void open_row(struct screen *screen)
{
    const struct offer *quote = prices_offer(screen);
    if (quote && screen->prices->page == PRICES_QUOTES)
        quote_form_change(screen, quote);
    else
        show_offer(screen);
}

static void copy_offer(struct screen *screen)
{
    const struct offer *offer = chosen_offer(screen);
    if (offer)
        quote_form_copy(screen, as_stored(screen, offer) ? as_stored(screen, offer) : offer);
}

static void say_removed(struct screen *screen, int id)
{
    screen_say(screen, STYLE_PLAIN, "Removed quote %d. u brings it back.", id);
}

static void remove_quote(struct screen *screen, const struct offer *quote)
{
    int id = quote->id;
    struct error err;
    if (!jobs_leave_store_free(screen, STORE_WRITING))
        return;
    if (app_remove_quotes(screen->app, &quote, 1, &err))
        prices_take_in(screen, app_own_import(screen->app),
                       label_printf("the removal of quote %d", id), say_removed, id);
    else
        screen_fail(screen, &err);
}

static void remove_row(struct screen *screen)
{
    const struct offer *quote = as_stored(screen, prices_offer(screen));
    int row = listing_row(listing_of(screen));
    if (!jobs_are_idle(screen) || !prices_list_is_ready(screen))
        return;
    if (screen->prices->page == PRICES_IMPORTS && row >= 0)
        prices_undo_import(screen, screen->prices->records->log.items[row].id);
    else if (quote)
        remove_quote(screen, quote);
    else
        screen_say(screen, STYLE_PLAIN, "Only a quote or an import can be removed.");
}

static void mark(struct screen *screen)
{
    const struct offer *offer = chosen_offer(screen);
    const struct option *option = offer ? offer_rank_option(&screen->result->ranking, offer) : NULL;
    struct buffer why = {0};
    if (option) {
        screen_toggle_mark(screen, option);
    } else if (offer) {
        offer_rank_words(&screen->result->ranking, offer, &why);
        screen_say(screen, STYLE_CAUTION, "It cannot be compared. %s", why.bytes);
    }
    buffer_free(&why);
}

static void show_terms(struct screen *screen)
{
    prices_state(screen)->page = PRICES_QUOTES;
    if (prices_offer(screen) || listing_of(screen)->is_pending)
        prices_show_text(screen, prices_write_terms);
}

static void turn(struct screen *screen, int by)
{
    page_turn(&prices_state(screen)->page, by, PRICES_PAGE_COUNT);
}

static bool list_every_chip(struct screen *screen)
{
    bool is_narrowed = prices_state(screen)->chip.text[0] && !listing_of(screen)->filter.text[0];
    if (is_narrowed)
        prices_show_chip(screen, "");
    return is_narrowed;
}

static const struct binding keys[] = {
    {'a', '+', "Add quote", "Type a quote into a form, and see it ranked", quote_form_add},
    {' ', 0, "Mark", "Mark this price's option for Compare, or take its mark off", mark},
    {'i', 0, "Import", "Import quotes, a price list, chips or instances from a file",
     importing_ask},
    {'r', 0, "Update", "Fetch the clouds' price lists over the network", updating_ask},
    {KEYS_TAB, KEYS_RIGHT, "Page", "The next page", screen_next_page},
    {KEYS_BACK_TAB, KEYS_LEFT, NULL, "The page before", screen_previous_page},
    {'l', 0, NULL, "The next page", screen_next_page},
    {'h', 0, NULL, "The page before", screen_previous_page},
    {KEYS_ENTER, 0, NULL, "Show all about a price, or change one of your quotes", open_row},
    {'o', 0, NULL, "Show all about this price or quote", show_offer},
    {'c', 0, NULL, "Start a new quote from this price or quote", copy_offer},
    {'d', KEYS_DELETE, NULL, "Remove this quote, or take back this import", remove_row},
    {'v', 0, NULL, "Show every term of the listed quotes side by side", show_terms},
    {'t', 0, NULL, "Write an empty sheet for a vendor to fill in", prices_ask_template},
    {'x', 0, NULL, "Write this list as CSV, with every column", prices_ask_export},
    {0},
};

const struct view prices_view = {"Prices",
                                 .draw = draw,
                                 .keys = keys,
                                 .listing = listing_of,
                                 .release = prices_release,
                                 .turn = turn,
                                 .escape = list_every_chip};
