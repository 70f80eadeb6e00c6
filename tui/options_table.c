/* The ranking's rows on the screen: those of the command line, with marks, moves and bars. */
#include <math.h>
#include <string.h>

#include "tui/moves.h"
#include "tui/rank.h"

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

static void add_row(const struct screen *screen, struct table *table, const struct table *plain,
                    size_t row, bool is_narrow)
{
    const struct shortlist *list = &screen->rank->listed;
    const struct option *option = list->items[row];
    table_addf(table, "%s%d", screen_is_marked(screen, option) ? terminal_glyphs()->chosen : "",
               option->rank);
    for (size_t c = 1; c + 1 < plain->column_count; c++)
        table_add(table, table_cell(plain, row, c));
    bool yields_to_bars = is_narrow && screen->view == &options_view;
    table_add(table, yields_to_bars ? "" : moves_of(screen->moves, option, is_narrow).text);
}

void options_fill(struct screen *screen, int bar_cells)
{
    struct rank_state *state = rank_state(screen);
    const struct ranking *ranking = &screen->result->ranking;
    const struct shortlist *list = &state->listed;
    bool is_narrow = bar_cells < 10;
    struct table plain = shortlist_table(ranking, list, is_narrow);
    struct table table = widened(&plain, is_narrow);
    double cents_per_cell = full_bar_cents(ranking, list) / bar_cells;
    for (size_t row = 0; row < list->count; row++) {
        const char *watch = table_cell(&plain, row, plain.column_count - 1);
        add_row(screen, &table, &plain, row, is_narrow);
        add_bar(&table, list->items[row], cents_per_cell, bar_cells);
        table_add(&table,
                  is_narrow ? label_printf("%s", strchr(watch, '!') ? "!" : "").text : watch);
    }
    listing_fill(&state->options, table);
    state->options.bar_column = (int)table.column_count - 1;
    for (size_t row = 0; row < list->count; row++)
        state->options.looks[row] = (struct row_look){
            screen_is_marked(screen, list->items[row]) ? STYLE_ACCENT : STYLE_PLAIN,
            shortlist_heading(ranking, list, row)};
    table_free(&plain);
}
