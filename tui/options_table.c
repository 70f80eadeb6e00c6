/* The ranking's rows on the screen: those of the command line, with moves and bars. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tui/moves.h"
#include "tui/rank.h"
#include "tui/study.h"

enum { MOST_COLUMNS = 20 };

/* Solid to the low end of the range, shaded to the estimate, and a line to the high end. */
static void add_bar(struct table *table, const struct option *option, double cents_per_cell,
                    int most_cells)
{
    const struct glyphs *glyphs = terminal_glyphs();
    const struct chances *chances = option->chances;
    double cells = greater(0.125, (double)option->totals.present_value_cents / cents_per_cell);
    double low = chances ? lesser(cells, (double)chances->low_cents / cents_per_cell) : cells;
    double high = chances ? (double)chances->high_cents / cents_per_cell : 0;
    struct buffer bar = {0};
    for (int cell = 0; cell < most_cells; cell++) {
        const char *glyph = " ";
        if (cell == most_cells - 1 && greater(cells, high) > most_cells + 0.5)
            glyph = glyphs->more;
        else if (cell < low && (high < cells + 0.5 || cell + 0.5 < low || !cell))
            glyph = glyphs->bar[(int)greater(0, lesser(7, round((cells - cell) * 8) - 1))];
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
        dearest = greater(dearest, (double)option->totals.present_value_cents);
        dearest = greater(dearest, option->chances ? (double)option->chances->high_cents : 0);
    }
    return lesser(dearest,
                  greater(1, 4 * (double)ranking->options.items->totals.present_value_cents));
}

/* Moves and the bar go before the last column, which has the risks. */
static struct table widened(const struct table *plain, bool is_narrow)
{
    static const char *const dropped_last_to_first[] = {"Wins",     "Present", "80% range",
                                                        "Instance", "Region",  NULL};
    struct table_column columns[MOST_COLUMNS];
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
                 const struct shortlist *list, const struct moves *moves, struct row_form form)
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
        table_add(&table, form.shows_moves ? moves_of(moves, option, form.is_narrow).text : "");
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
    struct moves *moves; /* held */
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
    moves_free(job->moves);
    listing_free(&job->made);
    free(job);
}

static struct task *make_whole(struct screen *screen)
{
    struct whole_list *job = alloc_zeroed(1, sizeof *job);
    *job = (struct whole_list){
        {run_whole, release_whole, screen->result->ranking.options.count < MANY_LISTED_ROWS},
        moves_hold(screen->moves),
        row_form_of(screen),
        listing_like(&screen->rank->options)};
    return &job->task;
}

static void note_listed(struct screen *screen, struct shortlist list)
{
    free(screen->rank->listed.items);
    screen->rank->listed = list;
    screen->rank->listed_edition = screen->edition;
}

/* Rows that differ only in their form stay until the new ones come. */
static bool fill_whole(struct screen *screen)
{
    struct rank_state *state = screen->rank;
    struct row_form form = row_form_of(screen);
    const long inputs[] = {screen->edition, form.bar_cells, form.shows_moves};
    uint64_t from = hash_bytes(HASH_SEED, (const char *)inputs, sizeof inputs);
    if (state->whole_from == from)
        return true;
    bool lists_all = state->whole_from || state->options.is_pending;
    if (!lists_all || state->listed_edition != screen->edition) {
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
