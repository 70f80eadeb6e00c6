#include "tui/chips/view.h"

#include <math.h>
#include <stdlib.h>

#include "report/catalog/chip_values.h"
#include "report/describe/describe.h"
#include "report/ranking/offer_rank.h"
#include "tui/prices/view.h"
#include "tui/shell/query.h"
#include "tui/widgets/plot.h"

enum { SHORT_DETAIL_ROWS = 9, TALL_DETAIL_ROWS = 20, CHART_COLUMNS = 34 };

struct chips_state {
    struct listing listing;
    int rental;
    struct chip_value *values; /* for each of the catalog's chips */
    int *places;               /* in the catalog, of each row's chip */
    long ranking_version;      /* the listing was made for these three */
    int listed_rental;
    bool has_fits;
};

static void run_fits(const struct query_job *job, struct query_answer *out)
{
    out->table = chips_fit_table(&job->question.result->plan);
}

/* NULL until it is ready. */
static const struct table *fits_of(struct screen *screen)
{
    const struct query_answer *answer = query_ask(screen, (struct query){.run = run_fits});
    return answer ? &answer->table : NULL;
}

static void add_chip(struct table *table, const struct chip *chip, const struct chip_value *value)
{
    table_add_chip(table, chip);
    table_add_figure(table, chip->scale_up_gb_s_per_direction, 0);
    table_add_figure(table, chip->tdp_w, 0);
    table_add_figure(table, value->usd_per_chip, 2);
    table_add(table, value->offer ? describe_seller(value->offer).text : "");
    table_add(table, value->offer ? describe_buy_as(value->offer).text : "");
    table_add_figure(table, value->usd_per_pflops, 2);
    table_add_figure(table, value->usd_per_tb, 1);
    table_add_figure(table, value->usd_per_tb_s, 2);
}

static void fill(const struct screen *screen, struct chips_state *state, const struct table *fits)
{
    static const struct table_column columns[] = {{"Chip", .min_width = 8},
                                                  {"Name", .min_width = 14, .drop_order = 4},
                                                  NUMBER_COLUMN("GB"),
                                                  NUMBER_COLUMN("TB/s"),
                                                  NUMBER_COLUMN("BF16"),
                                                  {"FP8", true, .drop_order = 2},
                                                  {"FP4", true, .drop_order = 5},
                                                  {"Link GB/s", true, .drop_order = 8},
                                                  {"Watts", true, .drop_order = 7},
                                                  NUMBER_COLUMN("$/hour"),
                                                  {"From", .min_width = 9, .drop_order = 3},
                                                  {"Buy as", .drop_order = 6},
                                                  NUMBER_COLUMN("$/PFLOPS"),
                                                  NUMBER_COLUMN("$/TB"),
                                                  NUMBER_COLUMN("$/TB/s"),
                                                  NUMBER_COLUMN("Runs on"),
                                                  NUMBER_COLUMN("Rank"),
                                                  {"Total", true, .drop_order = 1}};
    const struct catalog *catalog = &screen->app->catalog;
    struct table table = table_new("chips", columns, COUNT_OF(columns));
    free(state->values);
    free(state->places);
    state->values = chip_values_of(&screen->result->ranking, (enum rental)state->rental);
    state->places = alloc_zeroed(catalog->chips.count, sizeof *state->places);
    for (size_t i = 0; i < catalog->chips.count; i++) {
        const struct chip *chip = &catalog->chips.items[i];
        const struct option *best = state->values[i].option;
        if (catalog_chip(catalog, chip->id) != chip)
            continue;
        state->places[table_rows(&table)] = (int)i;
        add_chip(&table, chip, &state->values[i]);
        if (fits)
            table_add_copy(&table, fits, i, 0);
        else
            table_add(&table, "..");
        table_add_figure(&table, best ? best->rank : (double)NAN, 0);
        if (best)
            table_add_cents(&table, best->totals.total_cents);
        else
            table_add(&table, "-");
    }
    listing_fill(&state->listing, table);
}

static struct listing *listing_of(struct screen *screen)
{
    enum { RANK_COLUMN = 17 };
    if (!screen->chips) {
        screen->chips = alloc_zeroed(1, sizeof *screen->chips);
        screen->chips->listing.sort_column = RANK_COLUMN;
    }
    struct chips_state *state = screen->chips;
    const struct table *fits = fits_of(screen);
    if (state->ranking_version != screen->ranking_version ||
        state->listed_rental != state->rental || state->has_fits != (fits != NULL))
        fill(screen, state, fits);
    state->ranking_version = screen->ranking_version;
    state->listed_rental = state->rental;
    state->has_fits = fits != NULL;
    return &state->listing;
}

static void put_part(struct area *area, const char *title, struct buffer *text)
{
    if (text->length)
        paint_paragraph(area, STYLE_PLAIN, label_printf("%-7s", title).text, text->bytes);
    buffer_free(text);
}

static void describe_design(const struct chip *chip, struct buffer *out)
{
    buffer_printf(out, "%s", chip->vendor);
    if (chip->year > 0)
        buffer_printf(out, ", %d", chip->year);
    if (chip->tflops_fp8 > 0)
        buffer_printf(out, "; FP8 %s TFLOP/s", number_grouped(chip->tflops_fp8, 0).text);
    if (chip->scale_up[0] && chip->scale_up_domain > 0)
        buffer_printf(out, "; %s joins %d", chip->scale_up, chip->scale_up_domain);
    if (chip->tdp_w > 0)
        buffer_printf(out, "; %g W", chip->tdp_w);
}

static void draw_detail(struct screen *screen, struct area area, size_t place)
{
    const struct catalog *catalog = &screen->app->catalog;
    const struct chip *chip = &catalog->chips.items[place];
    const struct offer *offer = screen->chips->values[place].offer;
    const struct option *best = screen->chips->values[place].option;
    const struct table *fits = fits_of(screen);
    bool is_roomy = area.height > SHORT_DETAIL_ROWS;
    struct buffer text = {0};
    buffer_printf(&text, "%s: ", chip->name[0] ? chip->name : chip->id);
    describe_design(chip, &text);
    paint_heading(&area, text.bytes);
    buffer_free(&text);
    /* The source keeps its rows, however many workloads there are. */
    struct area above = area;
    above.height -= 2;
    if (offer)
        buffer_printf(
            &text, "$%.2f an hour: %s, %s%s, seen %s", screen->chips->values[place].usd_per_chip,
            describe_seller(offer).text, describe_buy_as(offer).text,
            offer->facts.is_marketplace ? ", a marketplace" : "", date_label(offer->as_of).text);
    if (offer && is_roomy)
        buffer_printf(&text, "; %s %s; %s", describe_machine(offer).text, offer->region,
                      offer->source);
    put_part(&above, "Price", &text);
    if (best) {
        buffer_printf(&text, "%s. ", describe_product(best).text);
        offer_rank_option_words(&screen->result->ranking, best, &text);
    } else if (screen_is_ranking(screen)) {
        buffer_printf(&text, WORDS_PENDING);
    } else {
        struct label reason = chip_unranked_reason(catalog, chip);
        buffer_printf(&text, "None in this ranking%s%s.", reason.text[0] ? ": " : "", reason.text);
    }
    put_part(&above, "Option", &text);
    for (size_t c = 1; fits && c < fits->column_count; c++) {
        buffer_printf(&text, "%s", table_cell(fits, place, c));
        put_part(&above, c == 1 ? "Fit" : "", &text);
    }
    area_cut_top(&area, above.top - area.top);
    buffer_printf(&text, "%s%s%s", date_label(chip->as_of).text, chip->as_of.day ? ": " : "",
                  chip->source);
    put_part(&area, "Source", &text);
}

static int by_amount(const void *left, const void *right)
{
    double a = ((const struct plot_bar *)left)->amount;
    double b = ((const struct plot_bar *)right)->amount;
    return (a > b) - (a < b);
}

static void draw_chart(const struct screen *screen, struct area area, int measure)
{
    static const char *const titles[] = {"$ an hour a PFLOP/s", "$ an hour a TB of memory",
                                         "$ an hour a TB/s"};
    const struct chips_state *state = screen->chips;
    struct plot_bar *bars = alloc_zeroed(state->listing.shown.count, sizeof *bars);
    int count = 0;
    for (size_t i = 0; i < state->listing.shown.count; i++) {
        int place = state->places[state->listing.shown.items[i]];
        const struct chip_value *value = &state->values[place];
        const double amounts[] = {value->usd_per_pflops, value->usd_per_tb, value->usd_per_tb_s};
        if (!isnan(amounts[measure]))
            bars[count++] =
                (struct plot_bar){label_printf("%s", screen->app->catalog.chips.items[place].id),
                                  amounts[measure], number_grouped(amounts[measure], 2)};
    }
    qsort(bars, (size_t)count, sizeof *bars, by_amount);
    area_cut_left(&area, 2);
    paint_heading(&area, titles[measure]);
    plot_bars(&area, bars, int_min(count, area.height), 0);
    free(bars);
}

static void draw(struct screen *screen, struct area area)
{
    struct listing *listing = listing_of(screen);
    struct chips_state *state = screen->chips;
    area_cut_left(&area, 1);
    struct area top = area_cut_top(&area, 1);
    paint_text(area_cut_left(&top, 12), STYLE_STRONG, "Best price:");
    widget_pages(screen, &top, rental_names, RENTAL_COUNT, &state->rental);
    int row = listing_row(listing);
    bool is_tall = area.height >= TALL_ROWS;
    struct area foot = area_cut_bottom(
        &area, is_tall ? TALL_DETAIL_ROWS : int_min(SHORT_DETAIL_ROWS, area.height - 5));
    listing_draw(screen, listing, area, &chips_view);
    for (int measure = 3; is_tall && foot.width >= 2 * CHART_COLUMNS + 30 && measure-- > 0;)
        draw_chart(screen, area_cut_right(&foot, CHART_COLUMNS), measure);
    if (row >= 0)
        draw_detail(screen, foot, (size_t)state->places[row]);
    struct buffer hint = {0};
    buffer_printf(&hint, "%s. BF16 is dense TFLOP/s. Each $ is for an hour; $/TB is of memory.",
                  listing_status(listing).text);
    screen_hint(screen, hint.bytes);
    buffer_free(&hint);
}

static const struct chip *chosen_chip(struct screen *screen)
{
    int row = listing_row(listing_of(screen));
    return row < 0 ? NULL : &screen->app->catalog.chips.items[screen->chips->places[row]];
}

static void show_prices(struct screen *screen)
{
    if (chosen_chip(screen))
        prices_show_chip(screen, chosen_chip(screen)->id);
}

static void mark(struct screen *screen)
{
    const struct chip *chip = chosen_chip(screen);
    const struct option *best =
        chip ? screen->chips->values[chip - screen->app->catalog.chips.items].option : NULL;
    if (best)
        screen_toggle_mark(screen, best);
    else
        screen_say(screen, STYLE_CAUTION, "%s",
                   screen_unless_ranking(screen, "This chip has no option in the ranking."));
}

static void next_rental(struct screen *screen)
{
    listing_of(screen);
    screen->chips->rental = (screen->chips->rental + 1) % RENTAL_COUNT;
}

static void previous_rental(struct screen *screen)
{
    listing_of(screen);
    screen->chips->rental = (screen->chips->rental + RENTAL_COUNT - 1) % RENTAL_COUNT;
}

static void release(struct screen *screen)
{
    if (!screen->chips)
        return;
    listing_free(&screen->chips->listing);
    free(screen->chips->values);
    free(screen->chips->places);
    free(screen->chips);
}

static const struct binding keys[] = {
    {KEYS_ENTER, 0, "Prices", "List this chip's prices", show_prices},
    {KEYS_TAB, KEYS_RIGHT, "Buy as", "Take the best price from the next kind of rental",
     next_rental},
    {KEYS_BACK_TAB, KEYS_LEFT, NULL, "From the kind before", previous_rental},
    {'l', 0, NULL, "From the next kind", next_rental},
    {'h', 0, NULL, "From the kind before", previous_rental},
    {' ', 0, NULL, "Mark this chip's best option for Compare, or take its mark off", mark},
    {0},
};

const struct view chips_view = {"Chips", .draw = draw, .keys = keys, .listing = listing_of,
                                .release = release};
