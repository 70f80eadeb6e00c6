/* What the Prices view says in words: one offer in full, and quotes side by side. */
#include <stdlib.h>

#include "app/warnings.h"
#include "report/catalog/quote_tables.h"
#include "report/describe/describe.h"
#include "report/describe/offer_terms.h"
#include "report/ranking/offer_rank.h"
#include "tui/prices/view.h"

static void add_part(struct lines *out, const char *title, struct buffer *text, int width)
{
    if (text->length)
        lines_wrap(out, label_printf(" %-16s", title).text, text->bytes, width);
    buffer_free(text);
}

void prices_write_offer(struct screen *screen, int width, struct lines *out)
{
    const struct offer *offer = prices_offer(screen);
    struct buffer text = {0};
    struct lines warnings = {0};
    if (prices_list(screen)->listing.is_pending)
        lines_add(out, WORDS_LISTING);
    if (!offer)
        return;
    terms_headline(offer, &text);
    lines_wrap(out, "", text.bytes, width);
    buffer_free(&text);
    offer_rank_words(&screen->result->ranking, offer, &text);
    lines_wrap(out, " ", text.bytes, width);
    buffer_free(&text);
    warnings_of_price(screen->app, offer, &warnings);
    for (size_t i = 0; i < warnings.count; i++)
        lines_wrap(out, " ! ", warnings.items[i], width);
    lines_free(&warnings);
    int days = screen->app->today.day - offer->as_of.day;
    buffer_printf(&text, "%s (%s); %s: %s", date_label(offer->as_of).text,
                  days ? label_printf("%.30s %s", number_of(abs(days), "day").text,
                                      days > 0 ? "ago" : "from now")
                             .text
                       : "today",
                  origin_names[offer->origin], offer->source);
    add_part(out, "seen", &text, width);
    if ((offer->facts.benchmark || offer->facts.estimate) && offer_is_priced(offer))
        buffer_printf(&text, "%s", describe_against_market(offer).text);
    add_part(out, "market", &text, width);
    price_history_words(&screen->prices->records->history, offer, &text);
    add_part(out, "history, a node", &text, width);
    for (size_t i = 0; i < term_count; i++) {
        term_write(&terms[i], offer, &text);
        add_part(out, terms[i].title, &text, width);
    }
}

void prices_write_terms(struct screen *screen, int width, struct lines *out)
{
    enum { MAX_COMPARED = 24 };
    if (prices_list(screen)->listing.is_pending) {
        lines_add(out, WORDS_LISTING);
        return;
    }
    struct quote_view view = {&screen->app->catalog, screen->app->today};
    const struct offer **quotes = prices_shown(screen, &view.count);
    struct lines lines = {0};
    lines_add(
        out, "%s",
        view.count > MAX_COMPARED
            ? label_printf("The terms of the first %d quotes; f filters the list", MAX_COMPARED)
                  .text
            : "The terms of the listed quotes");
    view.quotes = quotes;
    view.count = view.count > MAX_COMPARED ? MAX_COMPARED : view.count;
    struct table table = quotes_comparison(&view);
    table_to_lines_sideways(&table, width - 3, &lines);
    for (size_t i = 0; i < lines.count; i++)
        lines_add(out, " %s", lines.items[i]);
    lines_free(&lines);
    table_free(&table);
    free(quotes);
}

static void draw(struct screen *screen, struct area area)
{
    struct lines lines = {0};
    area_cut_left(&area, 1);
    prices_state(screen)->write_text(screen, area.width - 1, &lines);
    widget_scroll(screen, area, &lines);
}

static const struct binding keys[] = {{0}};
static const struct view text_view = {"Prices", &prices_view, draw, keys};

void prices_show_text(struct screen *screen, prices_writer *write)
{
    prices_state(screen)->write_text = write;
    screen_open(screen, &text_view);
}
