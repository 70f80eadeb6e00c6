/* The ranking, on the right of the Rank view. */
#include <stdlib.h>

#include "planner/risks.h"
#include "report/ranking_text.h"
#include "report/words.h"
#include "tui/screen.h"

enum { CHEAPER_ROWS = 3, ROWS_ELSEWHERE = 17, FEWEST_PLAIN_ROWS = 3, ROOMY_HEIGHT = 30 };

/* By default, as many as fill the pane, with room kept for those that are cheaper if accepted. */
static struct shortlist listed_options(const struct screen *screen)
{
    const struct ranking *ranking = &screen->result->ranking;
    if (screen->shows_every_option)
        return shortlist_top(ranking, SIZE_MAX);
    int rows = terminal_area().height - ROWS_ELSEWHERE;
    int cheaper = int_max(CHEAPER_ROWS, rows / 5);
    return shortlist_pick(ranking,
                          (size_t)int_max(FEWEST_PLAIN_ROWS, rows - 2 * (cheaper - CHEAPER_ROWS)),
                          (size_t)cheaper);
}

/* The chosen option's place in the list, or -1. */
static int place_of(const struct screen *screen, const struct shortlist *list)
{
    const struct option *chosen = screen_option(screen);
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == chosen)
            return (int)i;
    return -1;
}

static void move_choice(struct screen *screen, int rows)
{
    struct shortlist list = listed_options(screen);
    int place = int_max(0, int_min(place_of(screen, &list) + rows, (int)list.count - 1));

    screen->selected_rank = place > 0 ? list.items[place]->rank : 0;
    free(list.items);
}

static void draw_list(struct screen *screen, struct area area, const struct shortlist *list,
                      int chosen)
{
    const struct ranking *ranking = &screen->result->ranking;
    struct position *position = &screen->options;
    int height = area.height - 1;
    /* Only the rows in view are put into words, however long the list. Headings take two at most.
     */
    int headings = 0;
    for (size_t i = 0; i < list->count; i++)
        headings += shortlist_heading(ranking, list, i) != NULL;
    position->cursor = chosen;
    position_settle(position, (int)list->count, int_max(1, height - headings));
    struct shortlist shown = {list->items + position->top,
                              (size_t)int_min(height, (int)list->count - position->top), 0};
    struct table table = shortlist_table(ranking, &shown, terminal_glyphs()->bar, area.width / 10);
    struct lines rows = {0};
    table_to_lines(&table, area.width, &rows);
    terminal_put(area.top, area.left, area.width,
                 screen->view == &options_view ? STYLE_ACCENT : STYLE_STRONG, rows.items[0]);
    for (int i = 0, row = 1; i < (int)shown.count && row <= height; i++) {
        const char *heading = shortlist_heading(ranking, &shown, (size_t)i);
        if (heading)
            terminal_put(area.top + row++, area.left, area.width, STYLE_CAUTION, heading);
        enum style style = screen->view == &options_view ? STYLE_SELECTED : STYLE_STRONG;
        if (row <= height)
            terminal_put(area.top + row++, area.left, area.width,
                         position->top + i == chosen ? style : STYLE_PLAIN, rows.items[i + 1]);
    }
    lines_free(&rows);
    table_free(&table);
}

static void describe_kinds(const struct ranking *ranking, int width, struct lines *out)
{
    struct kind_best best[KIND_COUNT];
    struct buffer line = {0};
    ranking_best_by_kind(ranking, best);
    buffer_printf(&line, "Best:");
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        if (!best[kind].option)
            continue;
        struct label entry =
            label_printf("%s %s", best[kind].short_name,
                         money_cents_compact(best[kind].option->totals.total_cents).text);
        if (text_width(line.bytes) + 1 + text_width(entry.text) > width) {
            lines_add(out, "%s", line.bytes);
            line.length = 0;
        }
        buffer_printf(&line, " %s", entry.text);
    }
    lines_add(out, "%s", line.bytes);
    buffer_free(&line);
}

static void describe_choice(const struct screen *screen, int width, struct lines *out)
{
    const struct plan *plan = &screen->result->plan;
    const struct option *option = screen_option(screen);
    const struct offer *offer = option->lead;
    struct risks risks = {0};
    risks_of_option(plan, option, &risks);
    lines_add(out, "#%d priced %s: %s %s", option->rank, date_label(offer->as_of).text,
              offer->instance, offer->region);
    if (option->needs)
        lines_wrap(out, "Needs ", words_needs(option->needs).text, width);
    for (size_t i = 0; i < risks.warnings.count; i++)
        lines_wrap(out, "! ", risks.warnings.items[i], width);
    risks_free(&risks);
}

/* Draws as many of the lines as fit, and frees them. */
static void draw_lines(struct area area, enum style style, struct lines *lines)
{
    for (int i = 0; i < area.height && i < (int)lines->count; i++)
        terminal_put(area.top + i, area.left, area.width, style, lines->items[i]);
    if ((int)lines->count > area.height && area.height > 0)
        terminal_append(area.top + area.height - 1, area.left + area.width - 3, style, " ..");
    lines_free(lines);
}

void options_draw(struct screen *screen, struct area area)
{
    const struct ranking *ranking = &screen->result->ranking;
    struct lines lines = {0};
    if (!ranking->options.count) {
        rejections_to_lines(ranking, (size_t)area.height, area.width, &lines);
        draw_lines(area, STYLE_PLAIN, &lines);
        return;
    }
    struct shortlist list = listed_options(screen);
    if (place_of(screen, &list) < 0)
        screen->selected_rank = 0;
    int bottom = area.top + area.height - 1;
    terminal_put(bottom, area.left, area.width, STYLE_FAINT,
                 label_printf("%zu of %zu, by present value; %zu left out (x: why)", list.count,
                              ranking->options.count, ranking->rejections.count)
                     .text);
    describe_kinds(ranking, area.width, &lines);
    bottom -= (int)lines.count;
    draw_lines((struct area){bottom, area.left, (int)lines.count, area.width}, STYLE_PLAIN, &lines);
    int detail_rows = area.height >= ROOMY_HEIGHT ? 7 : area.height / 6;
    describe_choice(screen, area.width, &lines);
    draw_lines((struct area){bottom - detail_rows, area.left, detail_rows, area.width}, STYLE_FAINT,
               &lines);
    area.height = bottom - detail_rows - area.top;
    draw_list(screen, area, &list, place_of(screen, &list));
    free(list.items);
}

static void explain_choice(struct screen *screen)
{
    screen_open(screen, &explain_view);
}

static void toggle_every_option(struct screen *screen)
{
    screen->shows_every_option = !screen->shows_every_option;
}

static const struct binding keys[] = {
    {KEYS_ENTER, 'l', "Explain", "Show how this option's size and cost come about", explain_choice},
    {'a', 0, "All", "Show every option, or only the best", toggle_every_option},
    {0},
};
const struct view options_view = {"In the ranking", rank_draw, move_choice, keys};
