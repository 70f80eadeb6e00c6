/* A graph as inline SVG. Series differ in dash or lightness too, for printing in grey. */
#include <math.h>

#include "report/format/markup.h"

enum { WIDTH = 700, HEIGHT = 144, LEFT = 46, RIGHT = 692, TOP = 24, BOTTOM = 126 };
enum { ROUGH_STEPS = 4, MAX_MONTH_LABELS = 12, LETTER_WIDTH = 6, KEY_WIDTH = 24 };

static const char *const colours[MAX_GRAPH_SERIES] = {"#1f5fa8", "#e08e2f", "#66727f", "#9ccfae"};
static const char *const dashes[MAX_GRAPH_SERIES] = {"none", "7 3", "2 3", "7 3 2 3"};

struct frame {
    const struct graph *graph;
    double low_cents;
    double high_cents;
    double step_cents;
};

static struct frame frame_of(const struct graph *graph)
{
    struct frame frame = {graph};
    graph_range(graph, &frame.low_cents, &frame.high_cents);
    double rough = (frame.high_cents - frame.low_cents) / ROUGH_STEPS;
    double power = pow(10, floor(log10(rough)));
    frame.step_cents = power * (rough > 5 * power   ? 10
                                : rough > 2 * power ? 5
                                : rough > power     ? 2
                                                    : 1);
    frame.high_cents = ceil(frame.high_cents / frame.step_cents) * frame.step_cents;
    return frame;
}

static double y_of(const struct frame *frame, double cents)
{
    return BOTTOM -
           (BOTTOM - TOP) * (cents - frame->low_cents) / (frame->high_cents - frame->low_cents);
}

static double x_of(const struct frame *frame, double month)
{
    return LEFT + (RIGHT - LEFT) * month / frame->graph->months;
}

static void add_axes(const struct frame *frame, struct buffer *out)
{
    static const int strides[] = {1, 2, 3, 6, 12, 24};
    const struct graph *graph = frame->graph;
    for (long i = lround(ceil(frame->low_cents / frame->step_cents));
         i <= lround(frame->high_cents / frame->step_cents); i++) {
        double cents = (double)i * frame->step_cents;
        buffer_printf(out,
                      "<path d=\"M%d %.1fH%d\" stroke=\"%s\"/>"
                      "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
                      LEFT, y_of(frame, cents), RIGHT, i ? "#e3e7ec" : "#66727f", LEFT - 5,
                      y_of(frame, cents) + 3, graph_amount(cents).text);
    }
    size_t stride = 0;
    while (stride + 1 < COUNT_OF(strides) && graph->months > MAX_MONTH_LABELS * strides[stride])
        stride++;
    for (int m = 0; x_of(frame, m + 0.5) + 3 * LETTER_WIDTH <= WIDTH && m < graph->months;
         m += strides[stride])
        buffer_printf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s</text>\n",
                      x_of(frame, m + 0.5), HEIGHT - 5,
                      month_label(month_plus(graph->start, m)).text);
}

static void add_columns(const struct frame *frame, struct buffer *out)
{
    const struct graph *graph = frame->graph;
    double width = double_min(60, 0.75 * (x_of(frame, 1) - LEFT));
    for (int m = 0; m < graph->months; m++) {
        double stacks[2] = {0};
        for (int s = 0; s < graph->series; s++) {
            double cents = (double)graph->cents[s][m];
            double from = y_of(frame, stacks[cents < 0]);
            stacks[cents < 0] += cents;
            double to = y_of(frame, stacks[cents < 0]);
            if (graph->cents[s][m])
                buffer_printf(
                    out,
                    "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n",
                    x_of(frame, m + 0.5) - width / 2, double_min(from, to), width, fabs(to - from),
                    colours[s]);
        }
    }
}

static void add_stroke(int series, struct buffer *out)
{
    buffer_printf(out,
                  "\" fill=\"none\" stroke=\"%s\" stroke-width=\"%s\" stroke-dasharray=\"%s\"/>\n",
                  colours[series], series ? "1.8" : "2.6", dashes[series]);
}

/* Each starts from nothing paid, and has a point at each month's end. */
static void add_lines(const struct frame *frame, struct buffer *out)
{
    const struct graph *graph = frame->graph;
    for (int s = 0; s < graph->series; s++) {
        buffer_printf(out, "<path d=\"M%d %.1f", LEFT, y_of(frame, 0));
        for (int m = 0; m < graph->months; m++)
            buffer_printf(out, "L%.1f %.1f", x_of(frame, m + 1),
                          y_of(frame, (double)graph->cents[s][m]));
        add_stroke(s, out);
    }
}

static void add_legend(const struct graph *graph, struct buffer *out)
{
    int x = RIGHT;
    for (int s = graph->series - 1; s >= 0; s--) {
        x -= KEY_WIDTH + 8 + LETTER_WIDTH * text_width(graph->names[s].text);
        if (graph->is_lines) {
            buffer_printf(out, "<path d=\"M%d 9h%d", x, KEY_WIDTH - 4);
            add_stroke(s, out);
        } else {
            buffer_printf(out, "<rect x=\"%d\" y=\"4\" width=\"10\" height=\"10\" fill=\"%s\"/>",
                          x + KEY_WIDTH - 14, colours[s]);
        }
        buffer_printf(out, "<text x=\"%d\" y=\"12\">%s</text>\n", x + KEY_WIDTH,
                      graph->names[s].text);
    }
}

void graph_to_svg(const struct graph *graph, struct buffer *out)
{
    struct frame frame = frame_of(graph);
    buffer_printf(out,
                  "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n"
                  "<text y=\"12\" font-weight=\"bold\">%s</text>\n",
                  WIDTH, HEIGHT, graph->title.text, graph->title.text);
    add_axes(&frame, out);
    (graph->is_lines ? add_lines : add_columns)(&frame, out);
    add_legend(graph, out);
    buffer_printf(out, "</svg>\n");
}
