#include "tui/widgets/plot_scale.h"

#include <math.h>
#include <string.h>

/* 2.50M as 2.5M, and 1.00 as 1. */
static struct label short_number(double value)
{
    struct label label = number_compact(fabs(value) < 1e-12 ? 0 : value);
    size_t end = strspn(label.text, "-0123456789.,");
    size_t kept = end;
    while (memchr(label.text, '.', kept) && strchr("0.", label.text[kept - 1]))
        kept--;
    memmove(label.text + kept, label.text + end, strlen(label.text + end) + 1);
    return label;
}

struct label axis_usd(double usd, int origin)
{
    (void)origin;
    return label_printf("%s$%.20s", usd < -SLIVER ? "-" : "", short_number(fabs(usd)).text);
}

struct label axis_percent(double share, int origin)
{
    (void)origin;
    return label_printf("%.20s%%", short_number(100 * share).text);
}

struct label axis_month(double month, int origin)
{
    return month_label((struct month){origin + (int)lround(month)});
}

struct scale scale_new(const struct axis *axis)
{
    struct scale scale = {.axis = axis, .low = INFINITY, .high = -INFINITY};
    if (axis->from_zero)
        scale_cover(&scale, 0);
    return scale;
}

bool scale_takes(const struct scale *scale, double value)
{
    return isfinite(value) && (!scale->axis->is_log || value > 0);
}

static double along(const struct scale *scale, double value)
{
    return scale->axis->is_log ? log10(value) : value;
}

void scale_cover(struct scale *scale, double value)
{
    if (!scale_takes(scale, value))
        return;
    scale->low = double_min(scale->low, along(scale, value));
    scale->high = double_max(scale->high, along(scale, value));
}

static double round_step(const struct axis *axis, double min)
{
    static const double month_steps[] = {1, 2, 3, 6, 12, 24, 60};
    static const double rungs[] = {1, 2, 5};
    if (axis->is_log)
        return ceil(min);
    for (size_t i = 0; axis->name == axis_month && i < COUNT_OF(month_steps); i++)
        if (month_steps[i] >= min)
            return month_steps[i];
    min = axis->is_whole ? double_max(1, min) : min;
    double decade = pow(10, floor(log10(min)));
    for (size_t i = 0; i < COUNT_OF(rungs); i++)
        if (rungs[i] * decade >= min * (1 - SLIVER))
            return rungs[i] * decade;
    return 10 * decade;
}

static void give_width(struct scale *scale)
{
    if (scale->low > scale->high)
        scale->low = scale->high = 0;
    if (scale->high - scale->low <= SLIVER * fabs(scale->high))
        scale->high = scale->low + double_max(1, fabs(scale->low) / 10);
}

static void place_ticks(struct scale *scale, double step, double end)
{
    double first = ceil(scale->low / step - SLIVER);
    for (int i = 0; i < MAX_TICKS && (first + i) * step <= end + step * SLIVER; i++)
        scale->ticks[scale->tick_count++] =
            scale->axis->is_log ? pow(10, (first + i) * step) : (first + i) * step;
}

void scale_settle(struct scale *scale, int max)
{
    give_width(scale);
    if (scale->axis->is_log) {
        scale->low = floor(scale->low + SLIVER);
        scale->high = double_max(scale->low + 1, ceil(scale->high - SLIVER));
    }
    place_ticks(scale,
                round_step(scale->axis,
                           (scale->high - scale->low) / int_max(1, int_min(max, MAX_TICKS - 3))),
                scale->high);
}

/* Of the round steps, the one that draws the values tallest, with a row between ticks if it can. */
void scale_settle_on_rows(struct scale *scale, int rows, double lift)
{
    enum { MAX_STEPS = 10 };
    give_width(scale);
    double span = scale->high - scale->low;
    double best_step = span;
    double best_low = scale->low;
    double best_row = span / (rows - 1);
    double min_cost = INFINITY;
    for (int steps = 2; steps <= MAX_STEPS; steps++) {
        double step = round_step(scale->axis, span / steps);
        double low = step * floor(scale->low / step + SLIVER);
        double rows_a_step = floor((rows - lift - SLIVER) * step / (scale->high - low));
        if (scale->axis->is_log) { /* a decade is too much to leave empty */
            rows_a_step = floor((rows - 1 - lift) * step / span);
            low += floor((scale->low - low) / step * rows_a_step) * step / rows_a_step;
        }
        double cost =
            step / rows_a_step * (rows_a_step < 2 ? 1.5 : 1) * double_max(1, sqrt(3 * step / span));
        if (rows_a_step < 1 || (rows_a_step >= rows && !scale->axis->is_log) ||
            cost > min_cost * (1 + SLIVER))
            continue;
        min_cost = cost;
        best_step = step;
        best_low = low;
        best_row = step / rows_a_step;
    }
    scale->low = best_low - lift * best_row;
    scale->high = scale->low + rows * best_row;
    place_ticks(scale, best_step, scale->high - best_row / 4);
}

double scale_share(const struct scale *scale, double value)
{
    return double_max(
        0, double_min(1, (along(scale, value) - scale->low) / (scale->high - scale->low)));
}

struct label scale_tick_name(const struct scale *scale, int tick)
{
    const struct axis *axis = scale->axis;
    return axis->name ? axis->name(scale->ticks[tick], axis->origin)
                      : short_number(scale->ticks[tick]);
}
