/* The rows of the ranking's list: those of the command line, with each option's move and its bar.
 * The best few are made at once. Every option may be thousands, so a job makes those. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/ranking/shortlist.h"
#include "tui/rank/view.h"
#include "tui/shell/jobs.h"
#include "tui/shell/rank_changes.h"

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
    static const char *const dropped_last_to_first[] = {"Wins",     "Present", "Mean", "80% range",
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
struct row_layout {
    int bar_cells;
    bool is_narrow;
    bool shows_moves;
};

static struct row_layout row_layout_of(const struct screen *screen)
{
    bool is_narrow = screen->rank->bar_cells < 10;
    return (struct row_layout){screen->rank->bar_cells, is_narrow,
                               !is_narrow || screen->view != &options_view};
}

static void fill(struct listing *listing, const struct ranking *ranking,
                 const struct shortlist *list, const struct rank_changes *moves,
                 struct row_layout layout)
{
    struct table plain = shortlist_table(ranking, list, layout.is_narrow);
    struct table table = widened(&plain, layout.is_narrow);
    double cents_per_cell = full_bar_cents(ranking, list) / layout.bar_cells;
    for (size_t row = 0; row < list->count; row++) {
        const struct option *option = list->items[row];
        const char *watch = table_cell(&plain, row, plain.column_count - 1);
        const char *risk_mark = strchr(watch, '!') ? "!" : "";
        table_add_count(&table, option->rank);
        for (size_t c = 1; c + 1 < plain.column_count; c++)
            table_add_copy(&table, &plain, row, c);
        table_add(&table,
                  layout.shows_moves ? rank_changes_of(moves, option, layout.is_narrow).text : "");
        add_bar(&table, option, cents_per_cell, layout.bar_cells);
        table_add(&table, layout.is_narrow ? risk_mark : watch);
    }
    table_free(&plain);
    listing_fill(listing, table);
    listing->bar_column = (int)table.column_count - 1;
    for (size_t row = 0; row < list->count; row++)
        listing->looks[row] = (struct row_look){STYLE_PLAIN, shortlist_heading(ranking, list, row),
                                                option_identity(list->items[row])};
}

struct whole_list_job {
    struct screen_job job;
    struct rank_changes *moves; /* held */
    struct row_layout layout;
    struct listing made;
};

static bool run_whole(struct screen_job *base)
{
    struct whole_list_job *job = (struct whole_list_job *)base;
    struct shortlist list = shortlist_top(&base->result->ranking, SIZE_MAX);
    fill(&job->made, &base->result->ranking, &list, job->moves, job->layout);
    free(list.items);
    return true;
}

static void release_whole(struct screen_job *base)
{
    struct whole_list_job *job = (struct whole_list_job *)base;
    rank_changes_free(job->moves);
    listing_free(&job->made);
}

static const struct job_type whole_list_job = {JOB_ANSWER, run_whole, .release = release_whole};

static struct screen_job *new_whole(struct screen *screen)
{
    struct whole_list_job *job = alloc_zeroed(1, sizeof *job);
    job->moves = rank_changes_hold(screen->moves);
    job->layout = row_layout_of(screen);
    job->made = listing_like(&screen->rank->options);
    return &job->job;
}

static void note_listed(struct screen *screen, struct shortlist list)
{
    free(screen->rank->listed.items);
    screen->rank->listed = list;
    screen->rank->listed_version = screen->ranking_version;
}

/* Rows that differ only in their layout stay until the new ones come. */
static bool fill_whole(struct screen *screen)
{
    struct rank_state *state = screen->rank;
    struct row_layout layout = row_layout_of(screen);
    const long inputs[] = {screen->ranking_version, layout.bar_cells, layout.shows_moves};
    uint64_t from = hash_bytes(HASH_SEED, (const char *)inputs, sizeof inputs);
    if (state->whole_from == from)
        return true;
    bool lists_all = state->whole_from || state->options.is_pending;
    if (!lists_all || state->listed_version != screen->ranking_version) {
        state->whole_from = 0;
        listing_await(&state->options);
        note_listed(screen, shortlist_top(&screen->result->ranking, SIZE_MAX));
    }
    struct screen_job *job = job_ask(screen, &whole_list_job, from, new_whole);
    if (!job)
        return false;
    listing_take(&state->options, &((struct whole_list_job *)job)->made);
    job_cancel(job);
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
    fill(&state->options, &screen->result->ranking, &best, screen->moves, row_layout_of(screen));
    return true;
}
