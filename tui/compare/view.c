#include "tui/compare/view.h"

#include <stdlib.h>
#include <string.h>

#include "report/ranking/comparison.h"
#include "tui/explain/view.h"
#include "tui/shell/query.h"
#include "tui/widgets/option_picker.h"

enum { TITLE_WIDTH = 18, WIDEST_CELL = 62, GAP = 2 };
_Static_assert((int)MAX_USUALLY_COMPARED <= (int)MAX_MARKS, "what is shown can be marked");

struct compare_state {
    bool shows_all;
    bool hides_same;
};

/* What is shown. The caller frees the list's items. */
struct choice {
    struct shortlist list;
    int marked;
    int quotes; /* in the ranking, if the marks were too few */
};

/* Rows of text, of which the first `skipped` are above the window. */
struct scroller {
    struct area area;
    int skipped;
    int count;
};

static struct choice choice_of(const struct screen *screen)
{
    const struct option *marked[MAX_MARKS];
    struct choice choice = {.marked = screen_marked(screen, marked)};
    for (int i = 0; i < choice.marked; i++)
        LIST_APPEND(&choice.list, marked[i]);
    if (choice.marked < 2 && screen_option(screen))
        choice.quotes = comparison_fill(&screen->result->ranking, &choice.list);
    return choice;
}

static void find_comparison(const struct query_job *job, struct query_answer *out)
{
    struct shortlist list = {0};
    for (int i = 0; i < MAX_MARKS && job->options[i]; i++)
        LIST_APPEND(&list, job->options[i]);
    out->table = comparison_table(&job->job.result->ranking, &list, &job->job.app.withdrawn, true);
    free(list.items);
}

static const struct query_answer *comparison_of(struct screen *screen, const struct shortlist *list)
{
    struct query query = {find_comparison};
    for (size_t i = 0; i < list->count; i++)
        query.ranks[i] = list->items[i]->rank;
    return query_ask(screen, query);
}

static int quotes_left_out(const struct ranking *ranking)
{
    int count = 0;
    for (size_t i = 0; i < ranking->rejections.count; i++) {
        const struct offer *offer = ranking->rejections.items[i].offer;
        count += offer->origin == ORIGIN_QUOTE && !offer_is_listed(offer);
    }
    return count;
}

static void draw_notes(struct area *area, const struct ranking *ranking,
                       const struct choice *choice)
{
    int left_out = quotes_left_out(ranking);
    struct label shown = label_printf("the first options");
    if (choice->quotes)
        shown = choice->quotes > MAX_MARKS
                    ? label_printf("each vendor's best")
                    : label_printf("your quote%s", choice->quotes > 1 ? "s" : "");
    if (choice->marked < 2)
        paint_text(
            area_cut_top(area, 1), STYLE_FAINT,
            label_printf("%s %.30s. a adds an option, d drops one.",
                         choice->marked ? "Your one mark, with" : "Nothing is marked: showing",
                         shown.text)
                .text);
    if (left_out)
        paint_text(area_cut_top(area, 1), STYLE_CAUTION,
                   label_printf("%.20s cannot carry this plan. 1, then x, says why.",
                                number_of(left_out, "quote").text)
                       .text);
}

/* An area with no height if the row is out of sight. */
static struct area next_row(struct scroller *rows)
{
    return area_cut_top(&rows->area, rows->count++ >= rows->skipped);
}

static int cell_width(const struct table *table, int width)
{
    return int_min(WIDEST_CELL, (width - TITLE_WIDTH + GAP) / (int)table_rows(table));
}

/* Each of a cell's items starts a line. */
static void wrap_cell(const char *text, int width, struct lines *out)
{
    for (const char *end = NULL; (end = strstr(text, COMPARISON_BETWEEN));
         text = end + strlen(COMPARISON_BETWEEN))
        lines_wrap(out, "", arena_text(&out->arena, text, (size_t)(end - text)), width);
    lines_wrap(out, "", text, width);
}

/* One column of the table, which on the screen is a row. */
static void draw_aspect(struct scroller *rows, const struct table *table, size_t column,
                        enum style style)
{
    struct lines cells[MAX_MARKS] = {0};
    int width = cell_width(table, rows->area.width);
    bool is_flagged = column && comparison_differs(table, column);
    const char *title = table->columns[column].name;
    size_t height = 1;
    for (size_t i = 0; i < table_rows(table); i++) {
        wrap_cell(table_cell(table, i, column), width - GAP, &cells[i]);
        height = cells[i].count > height ? cells[i].count : height;
    }
    for (size_t row = 0; row < height; row++) {
        struct area line = next_row(rows);
        paint_text(area_cut_left(&line, 2), STYLE_ACCENT,
                   is_flagged && !row ? terminal_glyphs()->differs : "");
        paint_text(area_cut_left(&line, TITLE_WIDTH - 2), is_flagged ? STYLE_ACCENT : STYLE_FAINT,
                   row || !column ? "" : title);
        for (size_t i = 0; i < table_rows(table); i++) {
            paint_text(area_cut_left(&line, width - GAP), style,
                       row < cells[i].count ? cells[i].items[row] : "");
            area_cut_left(&line, GAP);
        }
    }
    for (size_t i = 0; i < table_rows(table); i++)
        lines_free(&cells[i]);
}

/* Returns how many rows there are, in sight or not. */
static int draw_aspects(struct scroller rows, const struct table *table, struct compare_state state)
{
    const char *heading = "Each carries the whole plan; rates are by the GPU-hour";
    size_t end = state.shows_all ? table->column_count : comparison_deciding_count(table);
    for (size_t column = 1; column < end; column++) {
        bool differs = comparison_differs(table, column);
        heading = comparison_heading(table, column) ? comparison_heading(table, column) : heading;
        if (state.hides_same && !differs)
            continue;
        if (heading) {
            struct area line = next_row(&rows);
            paint_heading(&line, heading);
        }
        heading = NULL;
        draw_aspect(&rows, table, column, differs ? STYLE_PLAIN : STYLE_FAINT);
    }
    return rows.count;
}

static struct compare_state *state_of(struct screen *screen)
{
    if (!screen->compare)
        screen->compare = alloc_zeroed(1, sizeof *screen->compare);
    return screen->compare;
}

static void explain_option(struct screen *screen, int rank)
{
    screen_choose(screen, rank);
    screen_open(screen, &explain_view);
}

static void draw_table(struct screen *screen, struct area area, const struct table *table,
                       const struct shortlist *list)
{
    const struct compare_state state = *state_of(screen);
    struct scroller head = {area};
    draw_aspect(&head, table, 0, STYLE_STRONG);
    struct area names = area_cut_top(&area, head.count);
    area_cut_left(&names, TITLE_WIDTH);
    for (size_t i = 0; i < list->count; i++)
        screen_add_hotspot(
            screen, (struct hotspot){area_cut_left(&names, cell_width(table, area.width)),
                                     .click = explain_option, .value = list->items[i]->rank});
    int count = draw_aspects((struct scroller){{.width = area.width}}, table, state);
    screen->scroll_top = int_max(0, int_min(screen->scroll_top, count - area.height));
    draw_aspects((struct scroller){area, screen->scroll_top}, table, state);
    if (!state.shows_all && count <= area.height) {
        screen_hint(screen,
                    "Enter shows the costs by part, every term and the warnings. * is a quote.");
        return;
    }
    screen_hint(screen, label_printf("Lines %d to %d of %d. %s marks a difference%s.",
                                     screen->scroll_top + 1,
                                     int_min(count, screen->scroll_top + area.height), count,
                                     terminal_glyphs()->differs,
                                     state.hides_same ? "; the rest is hidden" : ", and * a quote")
                            .text);
}

static void draw(struct screen *screen, struct area area)
{
    struct choice choice = choice_of(screen);
    area_cut_left(&area, 1);
    if (!choice.list.count) {
        option_draw_none(screen, area);
        return;
    }
    const struct query_answer *found = comparison_of(screen, &choice.list);
    draw_notes(&area, &screen->result->ranking, &choice);
    if (found && found->table.column_count)
        draw_table(screen, area, &found->table, &choice.list);
    else
        paint_text(area, STYLE_FAINT, "Working out the prices to win..");
    free(choice.list.items);
}

/* Marks what is shown, and then adds or drops one. */
static bool change(struct screen *screen, const char *text, bool adds)
{
    const struct option *option = option_picked(screen, text);
    struct choice choice = choice_of(screen);
    for (size_t i = 0; option && i < choice.list.count; i++)
        if (!screen_is_marked(screen, choice.list.items[i]))
            screen_toggle_mark(screen, choice.list.items[i]);
    free(choice.list.items);
    if (!option)
        return false;
    if (screen_is_marked(screen, option) == adds) {
        screen_say(screen, STYLE_CAUTION, "Option %d is %s.", option->rank,
                   adds ? "here already" : "not one of these");
        return false;
    }
    screen_toggle_mark(screen, option);
    screen_say(screen, STYLE_PLAIN, "%s option %d.", adds ? "Added" : "Dropped", option->rank);
    return true;
}

static bool take_addition(struct screen *screen, const char *text)
{
    return change(screen, text, true);
}

static bool take_removal(struct screen *screen, const char *text)
{
    return change(screen, text, false);
}

static void add(struct screen *screen)
{
    struct choice choice = choice_of(screen);
    if (choice.list.count >= MAX_MARKS)
        screen_say(screen, STYLE_CAUTION, "Compare takes %d options. d drops one.", MAX_MARKS);
    else
        option_picker_ask(screen, "Add which option?", NULL, take_addition);
    free(choice.list.items);
}

static void drop(struct screen *screen)
{
    struct choice choice = choice_of(screen);
    if (choice.list.count && choice.list.count <= 2)
        screen_say(screen, STYLE_CAUTION, "Compare needs two options. a adds another first.");
    else
        option_picker_ask(screen, "Drop which option?", &choice.list, take_removal);
    free(choice.list.items);
}

static void clear(struct screen *screen)
{
    screen->marks.count = 0;
    screen_say(screen, STYLE_PLAIN, "The marks are off.");
}

static void toggle_same(struct screen *screen)
{
    state_of(screen)->hides_same = !state_of(screen)->hides_same;
    state_of(screen)->shows_all |= state_of(screen)->hides_same;
}

static void toggle_details(struct screen *screen)
{
    state_of(screen)->shows_all = !state_of(screen)->shows_all;
    state_of(screen)->hides_same = false;
}

static void release(struct screen *screen)
{
    free(screen->compare);
}

static const struct binding keys[] = {
    {KEYS_ENTER, 0, "Details", "Show every cost and term, or only what decides", toggle_details},
    {'a', '+', "Add", "Add an option or a quote", add},
    {'d', '-', "Drop", "Drop one", drop},
    {'f', KEYS_F4, "Differences", "Show only the rows that differ, or all again", toggle_same},
    {'c', 0, "Clear", "Take every mark off", clear},
    {0},
};
const struct view compare_view = {"Compare", .draw = draw, .keys = keys, .release = release};
