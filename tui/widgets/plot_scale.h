/* An axis laid over a range of values. */
#ifndef TUI_WIDGETS_PLOT_SCALE_H
#define TUI_WIDGETS_PLOT_SCALE_H

#include "tui/widgets/plot.h"

enum { MAX_TICKS = 24 };

struct scale {
    const struct axis *axis;
    double low;
    double high;
    double ticks[MAX_TICKS];
    int tick_count;
};

/* Starts empty. */
struct scale scale_new(const struct axis *axis);
bool scale_takes(const struct scale *scale, double value);
void scale_cover(struct scale *scale, double value);
/* Picks about `most` round ticks. */
void scale_settle(struct scale *scale, int max);
/* In its place for an upright axis: widens the range so that ticks are a whole number of rows
 * apart, each `lift` of a row above its row's lower edge. */
void scale_settle_on_rows(struct scale *scale, int rows, double lift);
/* From 0 at the low end to 1 at the high. */
double scale_share(const struct scale *scale, double value);
struct label scale_tick_name(const struct scale *scale, int tick);

#endif
