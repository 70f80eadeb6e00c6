/* Cost, time and memory by part, and the roofline. */
#include <math.h>
#include <stdlib.h>

#include "tui/explain/view.h"
#include "tui/widgets/plot.h"

enum { MAX_BARS = MAX_WORKLOADS + CATEGORY_COUNT };
#define MIN_SHOWN_SHARE 0.0005

struct bars {
    int count;
    struct plot_bar items[MAX_BARS];
};

static void add_bar(struct bars *bars, const char *name, double amount, double whole,
                    struct label figure)
{
    struct plot_bar *bar = &bars->items[bars->count++];
    *bar = (struct plot_bar){.amount = amount, .figure = figure};
    text_copy(bar->name.text, sizeof bar->name.text, name);
    if (whole > 0)
        bar->figure = label_printf("%.40s %5.1f%%", figure.text, 100 * amount / whole);
}

static int larger_first(const void *left, const void *right)
{
    const struct plot_bar *a = left;
    const struct plot_bar *b = right;
    return (a->amount < b->amount) - (a->amount > b->amount);
}

/* The largest first. Those that have no row are counted on the last. */
static void draw_bars(struct area *area, struct bars *bars, double full)
{
    int shown = bars->count <= area->height ? bars->count : int_max(0, area->height - 1);
    qsort(bars->items, (size_t)bars->count, sizeof *bars->items, larger_first);
    plot_bars(area, bars->items, shown, full);
    paint_text(area_cut_top(area, 1), STYLE_FAINT,
               shown < bars->count ? label_printf(".. and %d more", bars->count - shown).text : "");
    bars->count = 0;
}

static void add_cash(struct bars *bars, const char *name, int64_t cents,
                     const struct option *option)
{
    if (cents)
        add_bar(bars, name, (double)cents, (double)option->totals.total_cents,
                money_cents_compact(cents));
}

void explain_draw_cost(struct area *area, const struct plan *plan, const struct option *option)
{
    struct cost_parts parts = cost_parts_of(plan, option);
    struct bars bars = {0};
    paint_heading(area, label_printf("Cost by part: %.30s in cash",
                                     money_cents_full(option->totals.total_cents).text)
                            .text);
    for (int category = 0; category < CATEGORY_COUNT; category++)
        add_cash(&bars, categories[category].name, parts.by_category_cents[category], option);
    draw_bars(area, &bars, 0);
    if (plan->scenario.workload_count < 2 || area->height < 2)
        return;
    paint_heading(area, "By workload");
    for (int w = 0; w < plan->scenario.workload_count; w++)
        add_cash(&bars, plan_workload(plan, w)->name, parts.by_workload_cents[w], option);
    add_cash(&bars, "(shared or unused)", parts.shared_cents, option);
    draw_bars(area, &bars, 0);
}

static struct label duration(double seconds, double longest_s)
{
    return longest_s < 1 ? label_printf("%.2f ms", seconds * 1000)
                         : label_printf("%.2f s", seconds);
}

void explain_draw_time(struct area *area, const struct chip_parts *parts)
{
    struct bars bars = {0};
    for (int i = 0; i < parts->step_count; i++) {
        const struct step_parts *step = &parts->steps[i];
        paint_heading(area,
                      label_printf("One %s step, with %.30s: %.20s", step->name, step->load.text,
                                   duration(step->total_s, step->total_s).text)
                          .text);
        for (int part = 0; part < step->part_count; part++)
            if (step->part_s[part] >= step->total_s * MIN_SHOWN_SHARE)
                add_bar(&bars, step->part_names[part], step->part_s[part], step->total_s,
                        duration(step->part_s[part], step->total_s));
        draw_bars(area, &bars, step->total_s);
    }
}

static struct label gibibytes(double bytes)
{
    return label_printf("%.1f GiB", bytes / BYTES_PER_GIB);
}

/* The whole width is what the chip can hold. */
static void draw_gauge(struct area line, double used_share)
{
    const struct glyphs *glyphs = terminal_glyphs();
    paint_text(area_cut_left(&line, 1), STYLE_PLAIN, "[");
    paint_text(area_cut_right(&line, 1), STYLE_PLAIN, "]");
    for (struct area rest = line; rest.width > 0;)
        paint_text(area_cut_left(&rest, 1), STYLE_FAINT, glyphs->across);
    paint_bar(line, STYLE_SERIES, used_share);
}

void explain_draw_memory(struct area *area, const struct chip_parts *parts)
{
    double used = memory_total_bytes(&parts->memory);
    struct bars bars = {0};
    paint_heading(area, label_printf("Memory on a chip: %.16s of %.16s usable, %.16s free",
                                     gibibytes(used).text, gibibytes(parts->usable_bytes).text,
                                     gibibytes(parts->usable_bytes - used).text)
                            .text);
    draw_gauge(area_cut_top(area, 1), used / parts->usable_bytes);
    for (int part = 0; part < MEMORY_PART_COUNT; part++)
        if (parts->memory.bytes[part] >= parts->usable_bytes * MIN_SHOWN_SHARE)
            add_bar(&bars, memory_part_names[part], parts->memory.bytes[part], parts->usable_bytes,
                    gibibytes(parts->memory.bytes[part]));
    draw_bars(area, &bars, parts->usable_bytes);
}

static void draw_reading(struct area line, const struct chip_parts *parts,
                         const struct step_parts *step)
{
    double flops_per_byte = step->work.flops / step->work.bytes;
    double memory_roof = flops_per_byte * parts->peak_bytes_per_s;
    double flops = step->work.flops / step->total_s;
    paint_text(line, STYLE_PLAIN,
               label_printf("%s: %.12s TFLOP/s at %.12s FLOP/byte, %.0f%% of the %s roof",
                            step->name, number_rounded(flops / 1e12).text,
                            number_rounded(flops_per_byte).text,
                            100 * flops / double_min(memory_roof, parts->peak_flops),
                            memory_roof < parts->peak_flops ? "memory" : "arithmetic")
                   .text);
}

void explain_draw_roofline(struct area *area, const struct chip_parts *parts)
{
    double ridge = parts->peak_flops / parts->peak_bytes_per_s;
    double x[COUNT_OF(parts->steps)];
    double y[COUNT_OF(parts->steps)];
    double roof_x[] = {ridge / 10, ridge, ridge * 3};
    double roof_y[] = {0, parts->peak_flops / 1e12, parts->peak_flops / 1e12};
    struct plot plot = {{"FLOP a byte of memory traffic", .is_log = true},
                        {"TFLOP/s a chip", .is_log = true}};
    paint_heading(area,
                  label_printf("Roofline: %.12s TFLOP/s in %s, and %.3g TB/s of memory",
                               number_rounded(parts->peak_flops / 1e12).text,
                               format_names[parts->arithmetic], parts->peak_bytes_per_s / 1e12)
                      .text);
    struct area foot = area_cut_bottom(area, parts->step_count);
    for (int i = 0; i < parts->step_count; i++) {
        const struct step_parts *step = &parts->steps[i];
        x[i] = step->work.flops / step->work.bytes;
        y[i] = step->work.flops / step->total_s / 1e12;
        roof_x[0] = double_min(roof_x[0], x[i] / 1.2);
        roof_x[2] = double_max(roof_x[2], x[i] * 1.2);
        plot.series[plot.count++] = (struct series){step->name, SERIES_POINTS, &x[i], &y[i], 1};
        draw_reading(area_cut_top(&foot, 1), parts, step);
    }
    roof_x[0] = pow(10, floor(log10(roof_x[0])));
    roof_x[2] = pow(10, ceil(log10(roof_x[2])));
    roof_y[0] = roof_x[0] * parts->peak_bytes_per_s / 1e12;
    plot.series[plot.count++] =
        (struct series){"the data sheet's roof", SERIES_GUIDE, roof_x, roof_y, 3};
    plot_draw(area_cut_top(area, area->height), &plot);
}
