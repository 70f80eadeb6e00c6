/* The ranking, on the right of the Rank view. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/describe/describe.h"
#include "report/ranking/headline.h"
#include "tui/explain/view.h"
#include "tui/rank/view.h"
#include "tui/shell/edit_plan.h"

enum { CHEAPER_ROWS = 3, MIN_PLAIN_ROWS = 3 };

const struct option *options_cursor(struct screen *screen)
{
    const struct ranking *ranking = &screen->result->ranking;
    int rank = rank_state(screen)->cursor_rank;
    return ranking->options.count
               ? &ranking->options
                      .items[rank > 0 && rank <= (int)ranking->options.count ? rank - 1 : 0]
               : NULL;
}

/* Filtering and sorting are of the whole ranking. */
static bool lists_everything(const struct rank_state *state)
{
    const struct listing *listing = &state->options;
    return state->shows_every_option || listing->sort_column || listing->filter.text[0];
}

static int rows_of(const struct ranking *ranking, const struct shortlist *list)
{
    int rows = (int)list->count;
    for (size_t i = 0; i < list->count; i++)
        rows += shortlist_heading(ranking, list, i) != NULL;
    return rows;
}

/* As many as fill the rows, with room kept for those that are cheaper if accepted. None if every
 * option is to be listed. */
static struct shortlist pick_best(struct screen *screen, int rows)
{
    const struct ranking *ranking = &screen->result->ranking;
    if (lists_everything(screen->rank))
        return (struct shortlist){0};
    size_t cheaper = (size_t)int_max(CHEAPER_ROWS, rows / 4);
    struct shortlist list =
        shortlist_pick(ranking, (size_t)int_max(MIN_PLAIN_ROWS, rows), cheaper, true);
    for (int plain = rows - 1; plain >= MIN_PLAIN_ROWS && rows_of(ranking, &list) > rows; plain--) {
        /* So many quotes come along that no cut will make it fit. */
        plain = rows_of(ranking, &list) - rows > 2 * plain ? MIN_PLAIN_ROWS : plain;
        free(list.items);
        list = shortlist_pick(ranking, (size_t)plain, cheaper, true);
    }
    if (shortlist_find(&list, options_cursor(screen)) >= 0)
        return list;
    free(list.items);
    return (struct shortlist){0};
}

static uint64_t hash_inputs(const struct screen *screen, struct area area)
{
    const long inputs[] = {screen->ranking_version,
                           area.height,
                           area.width,
                           lists_everything(screen->rank),
                           screen->view == &options_view,
                           screen->selected_rank};
    return hash_bytes(HASH_SEED, (const char *)inputs, sizeof inputs);
}

static void put_cursor(struct rank_state *state, const struct option *option)
{
    state->cursor_rank = option->rank;
    state->cursor_identity = option->rank > 1 ? option_identity(option) : 0;
}

static void read_cursor(struct screen *screen)
{
    struct rank_state *state = rank_state(screen);
    int row = listing_row(&state->options);
    if (row >= 0 && state->listed_version == screen->ranking_version)
        put_cursor(state, state->listed.items[row]);
}

/* The cursor goes to an option that is chosen elsewhere, and else keeps to its own in a new
 * ranking. */
static void refresh(struct screen *screen, struct area area)
{
    struct rank_state *state = rank_state(screen);
    const struct ranking *ranking = &screen->result->ranking;
    read_cursor(screen);
    if (state->followed_rank != screen->selected_rank) {
        put_cursor(state, screen_option(screen));
    } else if (state->listed_version != screen->ranking_version) {
        state->cursor_rank = 1;
        for (size_t i = ranking->options.count; i-- > 0;)
            if (option_identity(&ranking->options.items[i]) == state->cursor_identity)
                state->cursor_rank = (int)i + 1;
    }
    state->followed_rank = screen->selected_rank;
    if (state->made_from != hash_inputs(screen, area)) {
        state->bar_cells = int_max(6, int_min(24, area.width / 7));
        bool is_filled = options_fill(screen, pick_best(screen, area.height - 1));
        state->made_from = is_filled ? hash_inputs(screen, area) : 0;
        listing_go_to(&state->options, shortlist_find(&state->listed, options_cursor(screen)));
        listing_catch_up(screen, &state->options);
        read_cursor(screen);
    }
}

/* Its height goes by the first option, so that the list stays put as the cursor moves. */
static int purchase_rows(const struct screen *screen, struct area pane)
{
    int count = screen->result->ranking.options.count
                    ? screen->result->ranking.options.items->purchase_count
                    : 0;
    return 2 + int_max(2, int_min(count, pane.height / 4 + 1));
}

static void draw_purchases(struct screen *screen, struct area area)
{
    struct table table =
        purchases_table(&screen->result->plan, options_cursor(screen), area.height - 2);
    paint_rule(area_cut_bottom(&area, 1), STYLE_FAINT);
    paint_table(&area, &table);
    table_free(&table);
}

static void draw_status(struct screen *screen, struct area line)
{
    const struct rank_state *state = screen->rank;
    const struct ranking *ranking = &screen->result->ranking;
    struct label left_out =
        label_printf("  x %s left out", number_grouped((double)ranking->rejections.count, 0).text);
    struct area spot =
        area_cut_right(&line, state->options.filter.text[0] ? 0 : text_width(left_out.text));
    paint_text(spot, STYLE_FAINT, left_out.text);
    screen_add_hotspot(screen, (struct hotspot){spot, .key = 'x'});
    if (!screen->is_final) {
        paint_text(line, STYLE_CAUTION, "Not final: still searching..");
        return;
    }
    if (screen_option(screen)->rank > 1 && !state->options.filter.text[0]) {
        paint_text(line, STYLE_CAUTION,
                   label_printf("Option %d is chosen, of %zu", screen_option(screen)->rank,
                                ranking->options.count)
                       .text);
        return;
    }
    paint_text(line, state->options.filter.text[0] ? STYLE_CAUTION : STYLE_FAINT,
               state->listed.count < ranking->options.count
                   ? label_printf("The best %zu of %zu options", state->listed.count,
                                  ranking->options.count)
                         .text
                   : listing_status(&state->options).text);
}

void options_draw(struct screen *screen, struct area area)
{
    struct area purchases =
        area_cut_top(&area, screen->rank->purchase_rows = purchase_rows(screen, area));
    struct area summary = area_cut_bottom(&area, summary_rows(area));
    struct area status = area_cut_bottom(&area, 1);
    refresh(screen, area);
    draw_purchases(screen, purchases);
    listing_draw(screen, &screen->rank->options, area, &options_view);
    draw_status(screen, status);
    summary_draw(screen, summary);
    if (screen->view == &options_view)
        screen_hint(screen,
                    "Ordered by present value. * a quote, + other purchases too, ! a risk.");
}

void options_draw_stale(struct screen *screen, struct area area)
{
    struct listing *listing = &screen->rank->options;
    area_cut_top(&area, screen->rank->purchase_rows);
    area_cut_bottom(&area, summary_rows(area));
    paint_text(area_cut_bottom(&area, 1), STYLE_CAUTION,
               "Not final: these are from before the edit");
    listing->is_stale = true;
    listing_draw(screen, listing, area, &options_view);
    listing->is_stale = false;
}

/* While the list is pending, a search or a filter may yet move the choice. */
static bool is_choice_settled(struct screen *screen)
{
    return !screen_option(screen) || listing_is_ready(screen, &rank_state(screen)->options);
}

static void open_choice(struct screen *screen)
{
    if (!is_choice_settled(screen))
        return;
    if (screen_option(screen)) {
        screen_choose(screen, options_cursor(screen)->rank);
        screen_open(screen, &explain_view);
    } else if (!screen_is_ranking(screen)) {
        relaxations_pane_apply(screen);
    }
}

static void choose(struct screen *screen)
{
    if (!screen_option(screen) || !is_choice_settled(screen))
        return;
    screen_choose(screen, options_cursor(screen)->rank);
    screen_say(screen, STYLE_PLAIN, "Option %d is now the one that Budget shows and e exports.",
               screen_option(screen)->rank);
}

static void mark_choice(struct screen *screen)
{
    if (screen_option(screen) && is_choice_settled(screen))
        screen_toggle_mark(screen, options_cursor(screen));
}

static void toggle_every_option(struct screen *screen)
{
    struct rank_state *state = rank_state(screen);
    state->shows_every_option = state->listed.count < screen->result->ranking.options.count;
    if (state->shows_every_option)
        return;
    state->options.sort_column = 0;
    state->options.filter.text[0] = '\0';
    listing_arrange(&state->options);
    listing_go_to(&state->options, 0);
}

static void find_anywhere(struct screen *screen)
{
    rank_state(screen)->shows_every_option = true;
    listing_find(screen);
}

static void accept_needs(struct screen *screen)
{
    const struct option *option = options_cursor(screen);
    if (!is_choice_settled(screen) || (screen_is_ranking(screen) && !screen_require_final(screen)))
        return;
    if (!option || !option->needs) {
        screen_say(screen, STYLE_PLAIN, "This needs nothing accepted.");
        return;
    }
    unsigned needs = option->needs | screen->result->plan.scenario.accept;
    struct buffer names = {0};
    for (int need = 0; need < NEED_COUNT; need++)
        if (needs & 1U << need)
            buffer_join(&names, ",", need_names[need]);
    screen_set(screen, field_find(SECTION_PLAN, "accept"), NULL, buffer_text(&names));
    buffer_free(&names);
}

static void toggle_every_region(struct screen *screen)
{
    screen->list_all = !screen->list_all;
    rank_state(screen)->shows_every_option = screen->list_all;
    if (screen_rank_again(screen))
        screen_say(screen, STYLE_PLAIN, "Ranking %s.",
                   screen->list_all ? "every region and size"
                                    : "the best region and size of each product");
}

static struct listing *listing_of(struct screen *screen)
{
    return &rank_state(screen)->options;
}

/* Moving on from the end of the best ones opens the whole list. */
static void move_choice(struct screen *screen, int rows)
{
    struct rank_state *state = rank_state(screen);
    bool is_at_end = state->options.position.cursor + 1 == (int)state->options.shown.count;
    state->shows_every_option |= rows > 0 && is_at_end;
    listing_move(&state->options, rows);
}

static const struct binding keys[] = {
    {KEYS_ENTER, 'l', "Explain", "Choose this option, and show how its cost comes about",
     open_choice},
    {'c', 0, "Choose", "Choose this option for Budget, exports and approval", choose},
    {' ', 0, "Mark", "Mark it to compare, or take its mark off", mark_choice},
    {KEYS_TAB, KEYS_BACK_TAB, "Plan", "Go to the plan", rank_switch_pane},
    {'a', 0, "All", "Show every option, or only the best", toggle_every_option},
    {'/', KEYS_F3, "Find", "Find an option as you type", find_anywhere},
    {'y', 0, NULL, "Accept what this option needs, so that it ranks with the rest", accept_needs},
    {'A', 0, NULL, "Rank every region and size, or only the best of each", toggle_every_region},
    {'b', 0, NULL, "Why not buy an NVL72?", rank_weigh_rack},
    {'x', 0, NULL, "The offers that are left out, and why", rank_show_left_out},
    {0},
};
const struct view options_view = {"Ranking", &rank_view, rank_draw, keys, listing_of, move_choice};
