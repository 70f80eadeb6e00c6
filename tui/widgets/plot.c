#include "tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>

#include "tui/widgets/plot_scale.h"

/* A braille cell has two dots across and four down. */
enum { DOTS_ACROSS = 2, DOTS_DOWN = 4, BRAILLE = 0x2800, MARKERS_ON_A_LINE = 4 };

struct canvas {
    const struct plot *plot;
    struct area area;
    struct scale x;
    struct scale y;
    bool has_columns;
    struct cell {
        unsigned char dots;
        bool is_filled; /* by a column */
    } * cells;
};

struct dot {
    int across;
    int down;
};

static enum style style_of(int series)
{
    return (enum style)(STYLE_SERIES + series);
}

static enum style ink_of(const struct plot *plot, int series)
{
    return plot->series[series].kind == SERIES_GUIDE ? STYLE_FAINT : style_of(series);
}

static const char *sign_of(const struct plot *plot, int series)
{
    const struct glyphs *glyphs = terminal_glyphs();
    if (plot->series[series].kind == SERIES_GUIDE)
        return glyphs->has_braille ? glyphs->across : ".";
    return (plot->series[series].kind == SERIES_COLUMNS ? glyphs->fills : glyphs->markers)[series];
}

static double x_of(const struct series *series, int i)
{
    return series->x ? series->x[i] : i;
}

/* Where a column starts: on the earlier ones that have its sign. */
static double base_of(const struct plot *plot, int series, int i)
{
    double base = 0;
    for (const struct series *s = plot->series; s < plot->series + series; s++)
        if (s->kind == SERIES_COLUMNS && i < s->count && s->y[i] * plot->series[series].y[i] > 0)
            base += s->y[i];
    return base;
}

static void cover_series(struct canvas *canvas, int index)
{
    const struct series *series = &canvas->plot->series[index];
    bool is_columns = series->kind == SERIES_COLUMNS;
    for (int i = 0; i < series->count; i++) {
        scale_cover(&canvas->x, x_of(series, i));
        scale_cover(&canvas->y, series->y[i] + (is_columns ? base_of(canvas->plot, index, i) : 0));
    }
    if (!is_columns)
        return;
    scale_cover(&canvas->x, -0.5);
    scale_cover(&canvas->x, series->count - 0.5);
    scale_cover(&canvas->y, 0);
}

static struct dot dot_at(const struct canvas *canvas, double x, double y)
{
    int height = canvas->area.height * DOTS_DOWN;
    return (struct dot){
        (int)lround(scale_share(&canvas->x, x) * (canvas->area.width * DOTS_ACROSS - 1)),
        int_max(0, height - 1 - (int)(scale_share(&canvas->y, y) * height + 0.01))};
}

static void put_cell(const struct canvas *canvas, struct dot dot, enum style style,
                     const char *glyph)
{
    terminal_put(canvas->area.top + dot.down / DOTS_DOWN,
                 canvas->area.left + dot.across / DOTS_ACROSS, 1, style, glyph);
}

static void put_dot(const struct canvas *canvas, struct dot dot, int series)
{
    static const unsigned char bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    struct cell *cell =
        &canvas->cells[dot.down / DOTS_DOWN * canvas->area.width + dot.across / DOTS_ACROSS];
    struct buffer glyph = {0};
    if (cell->is_filled && dot.across / DOTS_ACROSS % 2) /* so that both can be seen */
        return;
    cell->dots |= bits[dot.down % DOTS_DOWN][dot.across % DOTS_ACROSS];
    buffer_add_code_point(&glyph, BRAILLE + (uint32_t)cell->dots);
    put_cell(canvas, dot, ink_of(canvas->plot, series),
             terminal_glyphs()->has_braille ? buffer_text(&glyph) : sign_of(canvas->plot, series));
    buffer_free(&glyph);
}

static void put_segment(const struct canvas *canvas, struct dot from, struct dot to, int series)
{
    int steps = int_max(1, int_max(abs(to.across - from.across), abs(to.down - from.down)));
    for (int i = 0; i <= steps; i++) {
        double along = (double)i / steps;
        put_dot(canvas,
                (struct dot){from.across + (int)lround(along * (to.across - from.across)),
                             from.down + (int)lround(along * (to.down - from.down))},
                series);
    }
}

static bool has_point(const struct canvas *canvas, const struct series *series, int i)
{
    return i >= 0 && scale_takes(&canvas->x, x_of(series, i)) &&
           scale_takes(&canvas->y, series->y[i]);
}

static void draw_line(const struct canvas *canvas, int index)
{
    const struct series *s = &canvas->plot->series[index];
    for (int i = 0; i < s->count; i++) {
        int from = has_point(canvas, s, i - 1) ? i - 1 : i;
        if (has_point(canvas, s, i))
            put_segment(canvas, dot_at(canvas, x_of(s, from), s->y[from]),
                        dot_at(canvas, x_of(s, i), s->y[i]), index);
    }
}

/* On a line they are few, and out of step with those of the other lines. */
static void draw_markers(const struct canvas *canvas, int index)
{
    const struct series *s = &canvas->plot->series[index];
    int stride = s->kind == SERIES_LINE ? int_max(1, s->count / MARKERS_ON_A_LINE) : 1;
    for (int i = s->count - 1 - index * stride / canvas->plot->count; i >= 0; i -= stride)
        if (has_point(canvas, s, i))
            put_cell(canvas, dot_at(canvas, x_of(s, i), s->y[i]), style_of(index),
                     terminal_glyphs()->markers[index]);
}

/* A cell goes to the series that covers its middle. The first also shows eighths at its top. */
static void draw_column(const struct canvas *canvas, int index, int i, int across)
{
    const struct glyphs *glyphs = terminal_glyphs();
    int height = canvas->area.height;
    double base = base_of(canvas->plot, index, i);
    double end = base + canvas->plot->series[index].y[i];
    double low = scale_share(&canvas->y, double_min(base, end)) * height;
    double high = scale_share(&canvas->y, double_max(base, end)) * height;
    for (int row = (int)lround(low); row < height && row < high - 0.001 && high > low; row++) {
        const char *glyph = row + 0.5 <= high ? glyphs->fills[index] : NULL;
        if (index == 0 && end > 0)
            glyph = glyphs->column[(int)double_max(0, double_min(7, round((high - row) * 8) - 1))];
        if (!glyph || across >= canvas->area.width)
            continue;
        terminal_put(canvas->area.top + height - 1 - row, canvas->area.left + across, 1,
                     style_of(index), glyph);
        canvas->cells[(height - 1 - row) * canvas->area.width + across].is_filled = true;
    }
}

/* Where several columns fall in one cell, the tallest shows. */
static void draw_columns(const struct canvas *canvas, int index)
{
    const struct series *s = &canvas->plot->series[index];
    for (int i = 0; i < s->count; i++) {
        int left = (int)(scale_share(&canvas->x, i - 0.5) * canvas->area.width);
        int right = (int)(scale_share(&canvas->x, i + 0.5) * canvas->area.width);
        double pitch = canvas->area.width / (canvas->x.high - canvas->x.low);
        right = pitch >= 3 ? left + (int)pitch - 1 : int_max(right, left + 1);
        for (int across = left; isfinite(s->y[i]) && across < right; across++)
            draw_column(canvas, index, i, across);
    }
}

static void draw_callout(const struct canvas *canvas)
{
    const struct callout *callout = &canvas->plot->callout;
    if (!callout->text || !scale_takes(&canvas->x, callout->x) ||
        !scale_takes(&canvas->y, callout->y))
        return;
    struct dot dot = dot_at(canvas, callout->x, callout->y);
    struct area area = canvas->area;
    int width = int_min(text_width(callout->text), area.width);
    int row = dot.down / DOTS_DOWN;
    int column = dot.across / DOTS_ACROSS;
    bool is_above = row > 0 && (column >= width || row == area.height - 1);
    column = int_max(0, int_min(is_above ? column - width : column + 1, area.width - width));
    paint_text((struct area){area.top + row + (is_above ? -1 : 1), area.left + column, 1, width},
               STYLE_STRONG, callout->text);
    put_cell(canvas, dot, STYLE_STRONG, "X");
}

/* The upright axis's title, then the series, on as many rows as they need. */
static void draw_legend(struct area *area, const struct plot *plot)
{
    struct area line = area_cut_top(area, 1);
    paint_text(area_cut_left(&line, text_width(plot->y.title) + 2), STYLE_FAINT, plot->y.title);
    for (int i = 0; i < plot->count; i++) {
        const struct series *series = &plot->series[i];
        if (!series->name)
            continue;
        if (line.width < text_width(series->name) + 2)
            line = area_cut_top(area, 1);
        paint_text(area_cut_left(&line, 2), ink_of(plot, i), sign_of(plot, i));
        paint_text(area_cut_left(&line, text_width(series->name) + 2), STYLE_PLAIN, series->name);
    }
}

static void draw_upright_axis(struct canvas *canvas, struct area *foot)
{
    const struct glyphs *glyphs = terminal_glyphs();
    /* Columns stand on the lower edges of rows, so that is where their ticks are. */
    const char *tick = canvas->has_columns ? glyphs->column[0] : glyphs->tick;
    int width = 0;
    for (int i = 0; i < canvas->y.tick_count; i++)
        width = int_max(width, text_width(scale_tick_name(&canvas->y, i).text));
    struct area side = area_cut_left(&canvas->area, width + 1);
    for (int row = 0; row < side.height; row++)
        terminal_put(side.top + row, side.left + width, 1, STYLE_FAINT, glyphs->down);
    for (int i = 0; i < canvas->y.tick_count; i++) {
        int row = side.top + dot_at(canvas, 1, canvas->y.ticks[i]).down / DOTS_DOWN;
        terminal_put(
            row, side.left, width + 1, STYLE_FAINT,
            label_printf("%*.40s%s", width, scale_tick_name(&canvas->y, i).text, tick).text);
    }
    area_cut_left(foot, width);
    paint_text(area_cut_left(foot, 1), STYLE_FAINT, glyphs->corners[2]);
}

/* Its title sits in the rule, and the ticks' names under it. */
static void draw_level_axis(const struct canvas *canvas, struct area foot, int margin)
{
    struct area rule = area_cut_top(&foot, 1);
    const char *title = canvas->plot->x.title;
    if (title)
        paint_text(area_cut_right(&rule, text_width(title) + 1), STYLE_FAINT,
                   label_printf(" %s", title).text);
    while (rule.width)
        paint_text(area_cut_left(&rule, 1), STYLE_FAINT, terminal_glyphs()->across);
    int free_from = -margin;
    for (int i = 0; i < canvas->x.tick_count; i++) {
        struct label name = scale_tick_name(&canvas->x, i);
        int width = text_width(name.text);
        int middle = (int)(scale_share(&canvas->x, canvas->x.ticks[i]) * (foot.width - 1));
        int start = int_max(-margin, int_min(middle - width / 2, foot.width - width));
        if (start < free_from)
            continue;
        terminal_put(foot.top, foot.left + start, width, STYLE_FAINT, name.text);
        free_from = start + width + 1;
    }
}

static void draw_series(const struct canvas *canvas)
{
    const struct plot *plot = canvas->plot;
    for (int i = 0; i < plot->count; i++)
        if (plot->series[i].kind == SERIES_COLUMNS)
            draw_columns(canvas, i);
    for (int i = plot->count; i-- > 0;)
        if (plot->series[i].kind == SERIES_LINE || plot->series[i].kind == SERIES_GUIDE)
            draw_line(canvas, i);
    for (int i = 0; i < plot->count; i++)
        if (plot->series[i].kind == SERIES_LINE || plot->series[i].kind == SERIES_POINTS)
            draw_markers(canvas, i);
    draw_callout(canvas);
}

void plot_draw(struct area area, const struct plot *plot)
{
    if (area.height < 6 || area.width < 28) {
        paint_text(area, STYLE_FAINT, "The chart needs a larger window.");
        return;
    }
    struct area foot = area_cut_bottom(&area, 2);
    draw_legend(&area, plot);
    if (area.height < 2)
        return;
    struct canvas canvas = {plot, area, scale_new(&plot->x), scale_new(&plot->y)};
    for (int i = 0; i < plot->count; i++) {
        cover_series(&canvas, i);
        canvas.has_columns |= plot->series[i].kind == SERIES_COLUMNS;
    }
    scale_settle_on_rows(&canvas.y, area.height, canvas.has_columns ? 0 : 0.5);
    scale_settle(&canvas.x, area.width / 11);
    draw_upright_axis(&canvas, &foot);
    if (canvas.area.width < 2)
        return;
    draw_level_axis(&canvas, foot, area.width - canvas.area.width);
    canvas.cells =
        alloc_zeroed((size_t)canvas.area.width * (size_t)canvas.area.height, sizeof *canvas.cells);
    draw_series(&canvas);
    free(canvas.cells);
}

void plot_bars(struct area *area, const struct plot_bar *bars, int count, double full)
{
    int name_width = 0;
    int figure_width = 0;
    for (int i = 0; i < count; i++) {
        name_width = int_max(name_width, text_width(bars[i].name.text));
        figure_width = int_max(figure_width, text_width(bars[i].figure.text));
        full = double_max(full, fabs(bars[i].amount));
    }
    name_width = int_min(name_width, area->width / 2);
    for (int i = 0; i < count; i++) {
        struct area line = area_cut_top(area, 1);
        paint_pair(area_cut_left(&line, name_width + figure_width + 2), STYLE_PLAIN,
                   bars[i].name.text, bars[i].figure.text);
        area_cut_left(&line, 1);
        paint_bar(line, style_of(bars[i].amount < 0 ? 2 : 0),
                  full > 0 ? fabs(bars[i].amount) / full : 0);
    }
}
