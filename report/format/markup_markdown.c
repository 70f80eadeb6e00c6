/* A document as Markdown, with GitHub's tables, and graphs drawn in plain characters. */
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "report/format/markup.h"

enum { GRAPH_ROWS = 10, GRAPH_COLUMNS = 72, MAX_MONTH_COLUMNS = 8, AXIS_WIDTH = 7 };

/* A dollar sign before a digit is money; before anything else it could start mathematics. */
static void escape(struct buffer *out, const char *at)
{
    if (*at == '<')
        buffer_printf(out, "&lt;");
    else
        buffer_printf(out, "%s%c", *at == '$' && isdigit((unsigned char)at[1]) ? "" : "\\", *at);
}

static void add_inline(struct buffer *out, const char *text)
{
    markup_add_text(out, text, "\\`*_[]<>|#&~$", escape);
}

/* At the start of a line, spaces could begin code, and "-" or "1." a list. */
static void add_block(struct buffer *out, const char *text)
{
    struct buffer line = {0};
    add_inline(&line, text);
    const char *start = buffer_text(&line) + strspn(buffer_text(&line), " ");
    int digits = (int)strspn(start, "0123456789");
    bool is_marker = start[digits] && strchr(digits ? ".)" : "-+=", start[digits]);
    buffer_printf(out, "%.*s%s%s", digits, start, is_marker ? "\\" : "", start + digits);
    buffer_free(&line);
}

static void begin(struct buffer *out, const char *title)
{
    (void)out;
    (void)title;
}

static void add_text(struct buffer *out, enum text_role role, const char *text)
{
    static const char *const marks[TEXT_ROLE_COUNT][2] = {
        [TEXT_TITLE] = {"# ", ""},  [TEXT_HEADING] = {"## ", ""},    [TEXT_PLAIN] = {"", ""},
        [TEXT_LEAD] = {"**", "**"}, [TEXT_WARNING] = {"> **", "**"}, [TEXT_NOTE] = {"", ""}};
    buffer_printf(out, "%s", marks[role][0]);
    add_block(out, text);
    buffer_printf(out, "%s\n\n", marks[role][1]);
}

static void add_list(struct buffer *out, const struct lines *items)
{
    for (size_t i = 0; i < items->count; i++) {
        buffer_printf(out, "- ");
        add_block(out, items->items[i]);
        buffer_printf(out, "\n");
    }
    buffer_printf(out, "\n");
}

static void add_cell(struct buffer *out, const char *text, bool is_marked)
{
    const char *mark = is_marked && text[0] ? "**" : "";
    buffer_printf(out, "| %s", mark);
    add_inline(out, text);
    buffer_printf(out, "%s ", mark);
}

static void add_table(struct buffer *out, const struct table *table, int marked_row)
{
    for (size_t c = 0; c < table->column_count; c++)
        add_cell(out, table->columns[c].name, false);
    buffer_printf(out, "|\n");
    for (size_t c = 0; c < table->column_count; c++)
        buffer_printf(out, "|---%s", table->columns[c].is_number ? ":" : "");
    for (size_t row = 0; row < table_rows(table); row++) {
        buffer_printf(out, "|\n");
        for (size_t c = 0; c < table->column_count; c++)
            add_cell(out, table_cell(table, row, c), (int)row == marked_row);
    }
    buffer_printf(out, "|\n\n");
}

static void add_box(struct buffer *out, const struct table *table)
{
    add_table(out, table, NO_ROW);
}

static void add_figures(struct buffer *out, const struct table *table)
{
    add_table(out, table, 0);
}

static const char series_marks[MAX_GRAPH_SERIES + 1] = "#o+.";

/* The first series to reach that row in that month. Rows are `step_cents` apart, with 0 on the
 * axis. Any amount in a column is drawn at least one row high. */
static char mark_at(const struct graph *graph, int month, long row, double step_cents)
{
    double stack = 0;
    for (int s = 0; s < graph->series; s++) {
        double rows = (double)graph->cents[s][month] / step_cents;
        stack += rows * (double)row > 0 ? fabs(rows) : 0;
        if (graph->is_lines ? lround(rows) == row
                            : stack > 0 && double_max(1, round(stack)) >= fabs((double)row))
            return series_marks[s];
    }
    return row ? ' ' : '-';
}

static void add_graph_row(struct buffer *out, const struct graph *graph, long row,
                          double step_cents, int month_columns)
{
    buffer_printf(out, "%*s |", AXIS_WIDTH,
                  row % 2 ? "" : graph_amount((double)row * step_cents).text);
    for (int m = 0; m < graph->months; m++) {
        char mark = mark_at(graph, m, row, step_cents);
        for (int c = 0; c < month_columns; c++)
            buffer_add(out,
                       c == 0 || c + 1 < month_columns || !row || graph->is_lines ? &mark : " ", 1);
    }
    while (out->bytes[out->length - 1] == ' ')
        out->length--;
    buffer_printf(out, "\n");
}

static void add_graph(struct buffer *out, const struct graph *graph)
{
    double low_cents;
    double high_cents;
    graph_range(graph, &low_cents, &high_cents);
    double step_cents = (high_cents - low_cents) / GRAPH_ROWS;
    int month_columns = int_max(1, int_min(MAX_MONTH_COLUMNS, GRAPH_COLUMNS / graph->months));
    struct label first = month_label(graph->start);
    buffer_printf(out, "```text\n%s\n", graph->title.text);
    for (long row = lround(high_cents / step_cents); row >= lround(low_cents / step_cents); row--)
        add_graph_row(out, graph, row, step_cents, month_columns);
    buffer_printf(out, "%*s  %s", AXIS_WIDTH, "", first.text);
    if (graph->months > 1)
        buffer_printf(out, "%*s", month_columns * graph->months - text_width(first.text),
                      month_label(month_plus(graph->start, graph->months - 1)).text);
    buffer_printf(out, "\n%*s", AXIS_WIDTH, "");
    for (int s = 0; s < graph->series; s++)
        buffer_printf(out, "  %c %s", series_marks[s], graph->names[s].text);
    buffer_printf(out, "\n```\n\n");
}

static void add_blanks(struct buffer *out, const char *const *titles)
{
    for (; *titles; titles++)
        buffer_printf(out, "- %s:\n", *titles);
}

const struct markup markdown_markup = {begin,       add_text,  add_list,   add_table, add_box,
                                       add_figures, add_graph, add_blanks, ""};
