#include "report/format/markup.h"

#include <math.h>
#include <string.h>

void markup_add_text(struct buffer *out, const char *text, const char *special,
                     void (*escape)(struct buffer *out, const char *at))
{
    struct arena arena = {0};
    char *printable = arena_text(&arena, text, strlen(text));
    text_make_printable(printable);
    for (const char *c = printable; *c; c++)
        if (strchr(special, *c))
            escape(out, c);
        else
            buffer_add(out, c, 1);
    arena_free(&arena);
}

void graph_range(const struct graph *graph, double *low_cents, double *high_cents)
{
    *low_cents = 0;
    *high_cents = 100;
    for (int m = 0; m < graph->months; m++) {
        double stacks[2] = {0}; /* above 0, and below */
        for (int s = 0; s < graph->series; s++) {
            double cents = (double)graph->cents[s][m];
            double *end = &stacks[cents < 0];
            *end = cents + (graph->is_lines ? 0 : *end);
            *low_cents = double_min(*low_cents, *end);
            *high_cents = double_max(*high_cents, *end);
        }
    }
}

struct label graph_amount(double cents)
{
    return label_printf("%s%.20s", cents < 0 ? "-" : "", number_compact(fabs(cents) / 100).text);
}
