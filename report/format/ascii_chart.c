#include "report/format/ascii_chart.h"

#include <math.h>
#include <string.h>

#include "base/text/money.h"

enum { ROWS = 12, AXIS_WIDTH = 10, MAX_COLUMNS = 110, MONTH_WIDTH = 7 };

static const char marks[] = " *o#"; /* by a bit for each line */

/* Columns run from the start of the first month to the end of the last. */
static double cents_at(const struct chart *chart, int line, int column, int columns)
{
    double place = (double)column / (columns - 1) * chart->months;
    int month = int_min((int)place, chart->months - 1);
    double before = month ? (double)chart->cents[line][month - 1] : 0;
    return before + (place - month) * ((double)chart->cents[line][month] - before);
}

static void add_row(const struct chart *chart, int row, int columns, double top_cents,
                    struct lines *out)
{
    char cells[MAX_COLUMNS + 1] = "";
    for (int column = 0; column < columns; column++) {
        unsigned lines = 0;
        for (int line = 0; line < 2; line++)
            lines |=
                (unsigned)(lround(cents_at(chart, line, column, columns) / top_cents * ROWS) == row)
                << line;
        cells[column] = marks[lines];
    }
    while (columns && cells[columns - 1] == ' ')
        cells[--columns] = '\0';
    lines_add(out, "%*s |%s", AXIS_WIDTH - 2,
              row % 3 ? "" : money_cents_compact(llround(top_cents * row / ROWS)).text, cells);
}

void chart_to_lines(const struct chart *chart, int width, struct lines *out)
{
    int columns = int_max(3 * MONTH_WIDTH, int_min(width - AXIS_WIDTH, MAX_COLUMNS));
    char axis[MAX_COLUMNS + 1] = "";
    double top_cents = 1;
    for (int m = 0; m < chart->months; m++)
        top_cents = double_max(top_cents,
                               double_max((double)chart->cents[0][m], (double)chart->cents[1][m]));
    for (int row = ROWS; row >= 0; row--)
        add_row(chart, row, columns, top_cents, out);
    memset(axis, '-', (size_t)columns);
    if (chart->marked_month >= 0)
        axis[lround((chart->marked_month + 0.5) / chart->months * (columns - 1))] = '^';
    lines_add(out, "%*s+%s", AXIS_WIDTH - 1, "", axis);
    lines_add(out, "%*s%s%*s", AXIS_WIDTH, "", month_label(chart->start).text,
              columns - MONTH_WIDTH, month_label(month_plus(chart->start, chart->months - 1)).text);
    lines_add(out, "%*s%c %s   %c %s   %c both%s", AXIS_WIDTH, "", marks[1], chart->names[0],
              marks[2], chart->names[1], marks[3],
              chart->marked_month >= 0 ? "   ^ they cross" : "");
}
