/* A bar for each input, from the present value at its low value to that at its high one. */
#include <math.h>

#include "tui/breakeven/view.h"

enum { INPUT, LOW, LOW_USD, HIGH, HIGH_USD, TURNS_AT, THEN_WINS };
enum { NAME_WIDTH = 27, VALUE_WIDTH = 7, TURN_WIDTH = 9, DETAIL_ROWS = 4 };

struct span {
    double low_usd;
    double planned_usd;
    double high_usd;
};

static void find_sensitivity(const struct query_job *job, struct query_answer *out)
{
    struct question q = job->question;
    out->table = what_if_sensitivity(&q);
}

/* Its values are factors, and the commitments stay as they are. */
static bool is_after_signing(const struct table *table, size_t row)
{
    return text_ends_with(table_cell(table, row, INPUT), "once signed");
}

static struct label value_at(const struct table *table, size_t row, size_t column)
{
    if (!table_cell(table, row, column)[0])
        return (struct label){""};
    return is_after_signing(table, row) ? label_printf("x%s", table_cell(table, row, column))
                                        : number_count(table_number(table, row, column));
}

static struct span span_of(const struct table *table, const struct option *first)
{
    double planned = (double)first->totals.present_value_cents / 100;
    struct span span = {planned, planned, planned};
    for (size_t i = 0; i < 2 * table_rows(table); i++) {
        double usd = table_number(table, i / 2, i % 2 ? HIGH_USD : LOW_USD);
        span.low_usd = fmin(span.low_usd, usd);
        span.high_usd = fmax(span.high_usd, usd);
    }
    return span;
}

static int cell_of(struct span span, double usd, int width)
{
    return (int)lround((usd - span.low_usd) / double_max(SLIVER, span.high_usd - span.low_usd) *
                       (width - 1));
}

/* The longer first, so that both show where they go the same way. */
static void draw_bars(struct area line, struct span span, const double *usd)
{
    int middle = cell_of(span, span.planned_usd, line.width);
    int longer = fabs(usd[1] - span.planned_usd) > fabs(usd[0] - span.planned_usd);
    for (int i = 0; i < 2; i++) {
        int side = longer != i;
        int end = isnan(usd[side]) ? middle : cell_of(span, usd[side], line.width);
        for (int cell = int_min(middle, end); cell <= int_max(middle, end); cell++)
            terminal_put(line.top, line.left + cell, 1, (enum style)(STYLE_SERIES + side),
                         terminal_glyphs()->fills[side]);
    }
    terminal_put(line.top, line.left + middle, 1, STYLE_FAINT, terminal_glyphs()->down);
}

/* Draws a row's words, and returns the room for its bars. */
static struct area draw_words(struct area line, enum style style, const struct label *cells)
{
    bool is_wide = line.width >= WIDE_COLUMNS - 2;
    paint_text(area_cut_left(&line, NAME_WIDTH + 12 * is_wide), style, cells[INPUT].text);
    for (int c = LOW; c <= HIGH_USD; c++)
        if (is_wide || c == LOW || c == HIGH)
            paint_pair(area_cut_left(&line, VALUE_WIDTH + 2 * is_wide), style, "", cells[c].text);
    paint_text(area_cut_right(&line, 36 * is_wide), style, cells[THEN_WINS].text);
    paint_text(area_cut_right(&line, 2 * is_wide), style, "");
    paint_pair(area_cut_right(&line, TURN_WIDTH), style, "",
               cells[TURNS_AT].text[0] ? cells[TURNS_AT].text : "none");
    area_cut_left(&line, 2);
    area_cut_right(&line, 1);
    return line;
}

static void draw_row(struct area line, enum style style, const struct table *table, size_t row,
                     struct span span)
{
    double usd[] = {table_number(table, row, LOW_USD), table_number(table, row, HIGH_USD)};
    struct label cells[] = {label_printf("%s", table_cell(table, row, INPUT)),
                            value_at(table, row, LOW),
                            breakeven_usd(usd[0]),
                            value_at(table, row, HIGH),
                            breakeven_usd(usd[1]),
                            value_at(table, row, TURNS_AT),
                            label_printf("%s", table_cell(table, row, THEN_WINS))};
    draw_bars(draw_words(line, style, cells), span, usd);
}

static void draw_head(struct area *area, struct span span)
{
    static const struct label titles[] = {{"input"}, {"low"},      {"cost"},     {"high"},
                                          {"cost"},  {"turns at"}, {"then wins"}};
    struct area legend = area_cut_top(area, 1);
    struct label planned =
        label_printf("Present value  %s as planned, %.12s  ", terminal_glyphs()->down,
                     breakeven_usd(span.planned_usd).text);
    paint_text(area_cut_left(&legend, text_width(planned.text)), STYLE_FAINT, planned.text);
    for (int side = 0; side < 2; side++) {
        paint_text(area_cut_left(&legend, 2), (enum style)(STYLE_SERIES + side),
                   terminal_glyphs()->fills[side]);
        paint_text(area_cut_left(&legend, 14), STYLE_PLAIN, side ? "at the high" : "at the low");
    }
    paint_pair(draw_words(area_cut_top(area, 1), STYLE_STRONG, titles), STYLE_FAINT,
               breakeven_usd(span.low_usd).text, breakeven_usd(span.high_usd).text);
}

static void draw_detail(struct area area, const struct table *table, size_t row)
{
    struct buffer text = {0};
    for (size_t c = LOW; c <= HIGH; c += 2) {
        double usd = table_number(table, row, c + 1);
        buffer_printf(&text, "At %s, %s. ", value_at(table, row, c).text,
                      isnan(usd) ? "nothing is feasible" : breakeven_usd(usd).text);
    }
    if (table_cell(table, row, TURNS_AT)[0])
        buffer_printf(&text, "At %s the winner changes to %s.", value_at(table, row, TURNS_AT).text,
                      table_cell(table, row, THEN_WINS));
    else
        buffer_printf(&text, "No other option wins in that range.");
    if (is_after_signing(table, row))
        buffer_printf(&text, " This is its 80%% range, with option 1's commitments kept.");
    paint_heading(&area, table_cell(table, row, INPUT));
    paint_paragraph(&area, STYLE_PLAIN, "", text.bytes);
    buffer_free(&text);
}

static void take_click(struct screen *screen, int row)
{
    struct breakeven_state *state = breakeven_state(screen);
    state->page = BREAKEVEN_SENSITIVITY;
    state->positions[state->page].cursor = row;
}

void breakeven_draw_sensitivity(struct screen *screen, struct area area)
{
    struct position *position = &breakeven_state(screen)->positions[BREAKEVEN_SENSITIVITY];
    const struct table *table = breakeven_ask(screen, (struct query){find_sensitivity}, area);
    int count = table ? (int)table_rows(table) : 0;
    if (table && !count)
        paint_text(area, STYLE_PLAIN, "No input that was tried moves the cost.");
    if (!count)
        return;
    struct span span = span_of(table, screen->result->ranking.options.items);
    draw_head(&area, span);
    struct area rows = area_cut_top(&area, int_min(count + 1, area.height - DETAIL_ROWS));
    position_settle(position, count, rows.height);
    for (int row = position->top; row < count && rows.height > 0; row++) {
        struct area line = area_cut_top(&rows, 1);
        screen_add_hotspot(screen, (struct hotspot){line, .click = take_click, .value = row});
        draw_row(line, row == position->cursor ? STYLE_SELECTED : STYLE_PLAIN, table, (size_t)row,
                 span);
    }
    draw_detail(area, table, (size_t)position->cursor);
}

void sensitivity_sweep(struct screen *screen)
{
    struct breakeven_state *state = breakeven_state(screen);
    const struct query_answer *found =
        screen_option(screen) ? query_ask(screen, (struct query){find_sensitivity}) : NULL;
    size_t row = (size_t)state->positions[BREAKEVEN_SENSITIVITY].cursor;
    if (!found || row >= table_rows(&found->table))
        return;
    if (is_after_signing(&found->table, row)) {
        screen_say(screen, STYLE_PLAIN,
                   "That is learnt after signing, and is no field of the plan. s picks a field.");
        return;
    }
    state->sweep.field = label_printf("%s", table_cell(&found->table, row, INPUT));
    state->sweep.range = label_printf("%.16s..%.16s", value_at(&found->table, row, LOW).text,
                                      value_at(&found->table, row, HIGH).text);
    state->page = BREAKEVEN_SWEEP;
}
