/* Charts with axes, units and legends: in braille and blocks, or ASCII where the locale has none.
 */
#ifndef TUI_WIDGETS_PLOT_H
#define TUI_WIDGETS_PLOT_H

#include "tui/widgets/widgets.h"

struct axis {
    const char *title; /* with the unit */
    bool is_log;
    bool from_zero;
    /* A tick's text; NULL gives number_compact. `origin` is passed to it. */
    struct label (*name)(double value, int origin);
    int origin;
    bool is_whole; /* ticks only at whole numbers */
};
struct label axis_usd(double usd, int origin);
struct label axis_percent(double share, int origin);
/* Months counted from the one whose index is `origin`. */
struct label axis_month(double month, int origin);

enum series_kind {
    SERIES_LINE,
    SERIES_GUIDE, /* a faint line with no markers */
    SERIES_POINTS,
    SERIES_COLUMNS /* at whole x from 0; each such series stands on those before it */
};

/* It borrows its values. A NAN leaves a gap. */
struct series {
    const char *name;
    enum series_kind kind;
    const double *x; /* NULL for 0, 1, 2 and so on */
    const double *y;
    int count;
};

/* A point that is marked with an X and named on the chart. */
struct callout {
    const char *text; /* NULL for none */
    double x;
    double y;
};

struct plot {
    struct axis x;
    struct axis y;
    struct series series[SERIES_COUNT];
    int count;
    struct callout callout;
};

/* It needs about 7 rows and 30 columns, and says so in fewer. */
void plot_draw(struct area area, const struct plot *plot);

/* A row of a bar chart: the name, a bar as long as the amount, and the amount in words. */
struct plot_bar {
    struct label name;
    double amount;
    struct label figure;
};
/* Cuts off the rows that it takes. A bar of `full` fills the width; 0 takes the largest. */
void plot_bars(struct area *area, const struct plot_bar *bars, int count, double full);

#endif
