/* The ranking, on the right of the Rank view. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/describe/describe.h"
#include "tui/explain/view.h"
#include "tui/rank/view.h"
#include "tui/shell/rank_changes.h"
#include "tui/shell/study.h"
#include "tui/shell/undo.h"

enum { CHEAPER_ROWS = 3, MIN_PLAIN_ROWS = 3 };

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
    struct shortlist list = shortlist_pick(ranking, (size_t)int_max(MIN_PLAIN_ROWS, rows), cheaper);
    for (int plain = rows - 1; plain >= MIN_PLAIN_ROWS && rows_of(ranking, &list) > rows; plain--) {
        /* So many quotes come along that no cut will make it fit. */
        plain = rows_of(ranking, &list) - rows > 2 * plain ? MIN_PLAIN_ROWS : plain;
        free(list.items);
        list = shortlist_pick(ranking, (size_t)plain, cheaper);
    }
    if (shortlist_find(&list, screen_option(screen)) >= 0)
        return list;
    free(list.items);
    return (struct shortlist){0};
}

static uint64_t hash_inputs(const struct screen *screen, struct area area)
{
    const long inputs[] = {screen->ranking_version, area.height, area.width,
                           lists_everything(screen->rank), screen->view == &options_view};
    return hash_bytes(HASH_SEED, (const char *)inputs, sizeof inputs);
}

/* The cursor and screen->selected_rank can each be moved; whichever was, the other follows. */
static void refresh(struct screen *screen, struct area area)
{
    struct rank_state *state = rank_state(screen);
    int row = listing_row(&state->options);
    if (row >= 0 && state->listed_version == screen->ranking_version &&
        state->followed_rank == screen->selected_rank)
        state->followed_rank = screen->selected_rank = row ? state->listed.items[row]->rank : 0;
    bool is_current = state->made_from == hash_inputs(screen, area);
    bool was_chosen_elsewhere = state->followed_rank != screen->selected_rank;
    if (!is_current || was_chosen_elsewhere) {
        state->bar_cells = int_max(6, int_min(24, area.width / 7));
        bool is_filled = options_fill(screen, pick_best(screen, area.height - 1));
        state->made_from = is_filled ? hash_inputs(screen, area) : 0;
        listing_go_to(&state->options, shortlist_find(&state->listed, screen_option(screen)));
        listing_catch_up(screen, &state->options);
    }
    row = listing_row(&state->options);
    if (row >= 0)
        screen->selected_rank = row ? state->listed.items[row]->rank : 0;
    state->followed_rank = screen->selected_rank;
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
    paint_text(line, state->options.filter.text[0] ? STYLE_CAUTION : STYLE_FAINT,
               state->listed.count < ranking->options.count
                   ? label_printf("The best %zu of %zu options", state->listed.count,
                                  ranking->options.count)
                         .text
                   : listing_status(&state->options).text);
}

void options_draw(struct screen *screen, struct area area)
{
    struct area summary = area_cut_bottom(&area, summary_rows(area));
    struct area status = area_cut_bottom(&area, 1);
    refresh(screen, area);
    listing_draw(screen, &screen->rank->options, area, &options_view);
    draw_status(screen, status);
    summary_draw(screen, summary);
    if (screen->view == &options_view)
        screen_hint(screen,
                    "Ordered by present value. * a quote, + other purchases too, ! a risk.");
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
    if (screen_option(screen))
        screen_open(screen, &explain_view);
    else if (!screen_is_ranking(screen))
        relaxations_pane_apply(screen);
}

static void mark_choice(struct screen *screen)
{
    if (screen_option(screen) && is_choice_settled(screen))
        screen_toggle_mark(screen, screen_option(screen));
}

static void toggle_every_option(struct screen *screen)
{
    struct rank_state *state = rank_state(screen);
    state->shows_every_option = state->listed.count < screen->result->ranking.options.count;
    if (state->shows_every_option)
        return;
    state->options.sort_column = 0;
    state->options.filter.text[0] = '\0';
    screen->selected_rank = 0;
}

static void find_anywhere(struct screen *screen)
{
    rank_state(screen)->shows_every_option = true;
    listing_find(screen);
}

static void accept_needs(struct screen *screen)
{
    const struct option *option = screen_option(screen);
    if (!is_choice_settled(screen))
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
    screen_set(screen, field_find(SECTION_PLAN, "accept"), buffer_text(&names));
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
    {KEYS_ENTER, 'l', "Explain", "Show how this option's size and cost come about", open_choice},
    {' ', 0, "Mark", "Mark it to compare, or take its mark off", mark_choice},
    {KEYS_TAB, KEYS_BACK_TAB, "Plan", "Go to the plan", rank_switch_pane},
    {'a', 0, "All", "Show every option, or only the best", toggle_every_option},
    {'/', KEYS_F3, "Find", "Find an option as you type", find_anywhere},
    {'y', 0, NULL, "Accept what this option needs, so that it ranks with the rest", accept_needs},
    {'A', 0, NULL, "Rank every region and size, or only the best of each", toggle_every_region},
    {'x', 0, NULL, "The offers that are left out, and why", rank_show_left_out},
    {0},
};
const struct view options_view = {"Ranking", &rank_view, rank_draw, keys, listing_of, move_choice};

/* The ranking's rows on the screen: those of the command line, with moves and bars. */

enum { MAX_COLUMNS = 20 };

/* Solid to the low end of the range, shaded to the estimate, and a line to the high end. */
static void add_bar(struct table *table, const struct option *option, double cents_per_cell,
                    int max_cells)
{
    const struct glyphs *glyphs = terminal_glyphs();
    const struct chances *chances = option->chances;
    double cells = double_max(0.125, (double)option->totals.present_value_cents / cents_per_cell);
    double low = chances ? double_min(cells, (double)chances->low_cents / cents_per_cell) : cells;
    double high = chances ? (double)chances->high_cents / cents_per_cell : 0;
    struct buffer bar = {0};
    for (int cell = 0; cell < max_cells; cell++) {
        const char *glyph = " ";
        if (cell == max_cells - 1 && double_max(cells, high) > max_cells + 0.5)
            glyph = glyphs->more;
        else if (cell < low && (high < cells + 0.5 || cell + 0.5 < low || !cell))
            glyph = glyphs->bar[(int)double_max(0, double_min(7, round((cells - cell) * 8) - 1))];
        else if (cell + 0.5 < cells)
            glyph = glyphs->shade;
        else if (cell + 0.5 < high)
            glyph = cell + 1.5 < high ? glyphs->across : glyphs->tick;
        buffer_printf(&bar, "%s", glyph);
    }
    table_add(table, buffer_text(&bar));
    buffer_free(&bar);
}

/* Options that cost many times the best would flatten the bars that matter. */
static double full_bar_cents(const struct ranking *ranking, const struct shortlist *list)
{
    double dearest = 1;
    for (size_t i = 0; i < list->count; i++) {
        const struct option *option = list->items[i];
        dearest = double_max(dearest, (double)option->totals.present_value_cents);
        dearest = double_max(dearest, option->chances ? (double)option->chances->high_cents : 0);
    }
    return double_min(
        dearest, double_max(1, 4 * (double)ranking->options.items->totals.present_value_cents));
}

/* Moves and the bar go before the last column, which has the risks. */
static struct table widened(const struct table *plain, bool is_narrow)
{
    static const char *const dropped_last_to_first[] = {"Wins",     "Present", "80% range",
                                                        "Instance", "Region",  NULL};
    struct table_column columns[MAX_COLUMNS];
    size_t last = plain->column_count - 1;
    for (size_t c = 0; c < last; c++) {
        columns[c] = plain->columns[c];
        int place = text_choice(dropped_last_to_first, columns[c].name);
        columns[c].drop_order = place < 0 ? 0 : 4 + place;
    }
    columns[last] = (struct table_column){"Moved", .drop_order = 2};
    columns[last + 1] = (struct table_column){is_narrow ? "" : "Present value", .drop_order = 3};
    columns[last + 2] = plain->columns[last];
    columns[last + 2].name = is_narrow ? "!" : columns[last + 2].name;
    columns[last + 2].drop_order = 0;
    return table_new("options", columns, last + 3);
}

/* How the rows look. */
struct row_form {
    int bar_cells;
    bool is_narrow;
    bool shows_moves;
};

static struct row_form row_form_of(const struct screen *screen)
{
    bool is_narrow = screen->rank->bar_cells < 10;
    return (struct row_form){screen->rank->bar_cells, is_narrow,
                             !is_narrow || screen->view != &options_view};
}

static void fill(struct listing *listing, const struct ranking *ranking,
                 const struct shortlist *list, const struct rank_changes *moves,
                 struct row_form form)
{
    struct table plain = shortlist_table(ranking, list, form.is_narrow);
    struct table table = widened(&plain, form.is_narrow);
    double cents_per_cell = full_bar_cents(ranking, list) / form.bar_cells;
    for (size_t row = 0; row < list->count; row++) {
        const struct option *option = list->items[row];
        const char *watch = table_cell(&plain, row, plain.column_count - 1);
        const char *risk_mark = strchr(watch, '!') ? "!" : "";
        table_addf(&table, "%d", option->rank);
        for (size_t c = 1; c + 1 < plain.column_count; c++)
            table_add(&table, table_cell(&plain, row, c));
        table_add(&table,
                  form.shows_moves ? rank_changes_of(moves, option, form.is_narrow).text : "");
        add_bar(&table, option, cents_per_cell, form.bar_cells);
        table_add(&table, form.is_narrow ? risk_mark : watch);
    }
    table_free(&plain);
    listing_fill(listing, table);
    listing->bar_column = (int)table.column_count - 1;
    for (size_t row = 0; row < list->count; row++)
        listing->looks[row] = (struct row_look){STYLE_PLAIN, shortlist_heading(ranking, list, row),
                                                option_identity(list->items[row])};
}

struct whole_list {
    struct task task;
    struct rank_changes *moves; /* held */
    struct row_form form;
    struct listing made;
};

static void run_whole(struct task *task, const struct study *study)
{
    struct whole_list *job = (struct whole_list *)task;
    const struct ranking *ranking = &study->question.result->ranking;
    struct shortlist list = shortlist_top(ranking, SIZE_MAX);
    fill(&job->made, ranking, &list, job->moves, job->form);
    free(list.items);
}

static void release_whole(struct task *task)
{
    struct whole_list *job = (struct whole_list *)task;
    rank_changes_free(job->moves);
    listing_free(&job->made);
    free(job);
}

static struct task *make_whole(struct screen *screen)
{
    struct whole_list *job = alloc_zeroed(1, sizeof *job);
    *job = (struct whole_list){
        {run_whole, release_whole, screen->result->ranking.options.count < MANY_LISTED_ROWS},
        rank_changes_hold(screen->moves),
        row_form_of(screen),
        listing_like(&screen->rank->options)};
    return &job->task;
}

static void note_listed(struct screen *screen, struct shortlist list)
{
    free(screen->rank->listed.items);
    screen->rank->listed = list;
    screen->rank->listed_version = screen->ranking_version;
}

/* Rows that differ only in their form stay until the new ones come. */
static bool fill_whole(struct screen *screen)
{
    struct rank_state *state = screen->rank;
    struct row_form form = row_form_of(screen);
    const long inputs[] = {screen->ranking_version, form.bar_cells, form.shows_moves};
    uint64_t from = hash_bytes(HASH_SEED, (const char *)inputs, sizeof inputs);
    if (state->whole_from == from)
        return true;
    bool lists_all = state->whole_from || state->options.is_pending;
    if (!lists_all || state->listed_version != screen->ranking_version) {
        state->whole_from = 0;
        listing_await(&state->options);
        note_listed(screen, shortlist_top(&screen->result->ranking, SIZE_MAX));
    }
    struct task *task = study_take(screen, make_whole, from);
    if (!task)
        return false;
    listing_take(&state->options, &((struct whole_list *)task)->made);
    release_whole(task);
    state->whole_from = from;
    return true;
}

bool options_fill(struct screen *screen, struct shortlist best)
{
    struct rank_state *state = rank_state(screen);
    if (!best.count)
        return fill_whole(screen);
    note_listed(screen, best);
    state->whole_from = 0;
    fill(&state->options, &screen->result->ranking, &best, screen->moves, row_form_of(screen));
    return true;
}
